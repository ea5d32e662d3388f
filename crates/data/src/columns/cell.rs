//! From the text of a cell to a number or a label.

use crate::{
    Labels,
    csv::{Decimal, is_missing},
    fault::{Excerpt, Fault},
    parse::number,
};

/// The number in a trimmed cell of a numeric column, unless it is missing.
#[inline]
pub(crate) fn read_number(cell: &[u8], decimal: Decimal) -> Result<Option<f64>, Fault> {
    if is_missing(cell) {
        return Ok(None);
    }
    let value = decimal.read(cell)?.ok_or_else(|| Fault::TextAmongNumbers(Excerpt::of(cell)))?;
    number::in_range(value, cell).map(Some)
}

/// The label in a trimmed cell.
pub(crate) fn read_label(cell: &[u8], decimal: Decimal, labels: &Labels) -> Result<f64, Fault> {
    let is_named =
        matches!(labels, Labels::Positive(name) if cell.eq_ignore_ascii_case(name.as_bytes()));
    if is_missing(cell) && !is_named {
        return Err(Fault::NoLabel);
    }
    labels.read(cell, decimal.read(cell)?)
}
