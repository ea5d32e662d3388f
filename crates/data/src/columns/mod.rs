//! The columns of a table, and the features that they give.
//!
//! Every source of tables shows a row as [`Fields`]. [`encode`] hands that to each column's
//! [kind](kinds), which alone decides the column's features.

mod cell;
mod column;
mod features;
mod kinds;

pub(crate) use cell::{read_label, read_number};
pub(crate) use column::{Column, Role};
pub(crate) use features::{Rules, Spelling};
pub(crate) use kinds::ColumnKind;

use self::features::Features;
use crate::{Value, fault::Fault, parse::Parsed};

/// One row of a table, by the positions of the schema's columns.
pub(crate) trait Fields {
    /// What a column holds. A text is trimmed, and is not a marker of a missing value.
    fn value(&self, column: usize) -> Result<Value<'_>, Fault>;

    /// The number that a column must hold, unless it is missing. It is in range.
    fn number(&self, column: usize) -> Result<Option<f64>, Fault>;
}

/// Appends the features of one row to `rows`, in the order of `columns`.
#[inline]
pub(crate) fn encode(
    columns: &[Column],
    rules: Rules,
    fields: &impl Fields,
    rows: &mut Parsed,
) -> Result<(), Fault> {
    let start = rows.entries.len();
    for (position, column) in columns.iter().enumerate() {
        if let Role::Feature(kind) = &column.role {
            let mut features = Features::new(position, column, rules, rows);
            let outcome = kind.encode(position, fields, &mut features);
            outcome.map_err(|fault| fault.in_column(&column.name))?;
        }
    }
    if rules.mask.is_some() { rows.normalize(start) } else { Ok(()) }
}
