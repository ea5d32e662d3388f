//! From the text of a cell to a value.

use crate::{
    Labels, Value,
    columns::Spelling,
    csv::{Decimal, is_missing, trim},
    fault::{Excerpt, Fault},
    parse::number,
};

/// How one table spells numbers, and what is missing. Cells come trimmed.
#[derive(Clone)]
pub(crate) struct CellRules {
    pub(crate) decimal: Decimal,
    /// The user's spellings of a missing cell, in place of the usual ones.
    markers: Option<Vec<String>>,
    spelling: Spelling,
}

impl CellRules {
    pub(crate) fn new(layout: &crate::Layout, spelling: Spelling) -> Self {
        let decimal = layout.decimal_comma().map_or(Decimal::LikelyPoint, Decimal::named);
        Self { decimal, markers: layout.missing_values().map(<[_]>::to_vec), spelling }
    }

    #[inline(always)]
    pub(crate) fn is_missing(&self, cell: &[u8]) -> bool {
        match &self.markers {
            None => is_missing(cell),
            Some(markers) => cell.is_empty() || markers.iter().any(|it| it.as_bytes() == cell),
        }
    }

    pub(crate) fn value<'a>(&self, cell: &'a [u8]) -> Result<Value<'a>, Fault> {
        // Models of format 1 may have `nan` as a category, or one that ends in a vertical tab.
        let is_exact = self.spelling == Spelling::Exact;
        if self.is_missing(cell) && !(is_exact && matches!(cell, b"nan" | b"-nan" | b"NAN")) {
            return Ok(Value::Missing);
        }
        let text = number::utf8(cell)?;
        let text = if is_exact { text } else { text.trim() };
        Ok(if text.is_empty() { Value::Missing } else { Value::Text(text) })
    }

    /// The same for a cell that may have padding. Most have none, and are as they stand.
    #[inline(always)]
    pub(crate) fn padded_value<'a>(&self, cell: &'a str) -> Result<Value<'a>, Fault> {
        let bytes = cell.as_bytes();
        let (Some(first), Some(last)) = (bytes.first(), bytes.last()) else {
            return Ok(Value::Missing);
        };
        if first.is_ascii_graphic() && last.is_ascii_graphic() && !self.is_missing(bytes) {
            Ok(Value::Text(cell))
        } else {
            self.value(trim(bytes))
        }
    }

    /// The decimal mark, if a cell that is a plain decimal with it needs no other look.
    pub(crate) fn plain_mark(&self) -> Option<u8> {
        self.decimal.sure_mark().filter(|_| self.markers.is_none())
    }

    pub(crate) fn number(&self, cell: &[u8]) -> Result<Option<f64>, Fault> {
        if self.is_missing(cell) {
            return Ok(None);
        }
        let value = self.decimal.read(cell)?;
        let value = value.ok_or_else(|| Fault::TextAmongNumbers(Excerpt::of(cell)))?;
        number::in_range(value, cell).map(Some)
    }

    pub(crate) fn label(&self, cell: &[u8], labels: &Labels) -> Result<f64, Fault> {
        match labels {
            Labels::Positive(name) if cell.eq_ignore_ascii_case(name.as_bytes()) => Ok(1.0),
            _ if self.is_missing(cell) => Err(Fault::NoLabel),
            Labels::Classes => labels.read(cell, None),
            _ => labels.read(cell, self.decimal.read(cell)?),
        }
    }

    pub(crate) fn weight(&self, cell: &[u8]) -> Result<f64, Fault> {
        number::weight(cell, self.decimal.read(cell)?)
    }
}
