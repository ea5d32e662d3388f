//! One row of a table, by the positions of a schema's columns.

use regretless_readers::cells::{CellRules, Edition, Notation, Start, StoredRow};

use super::{Column, Fields};
use crate::{Result, Value};

/// The numbers that a source has read in bulk, for the columns from `first` on. Each is in range, or
/// is NaN where its cell takes a closer look.
#[derive(Clone, Copy, Default)]
pub(crate) struct PlainNumbers<'a> {
    pub(crate) first: usize,
    pub(crate) numbers: &'a [f64],
}

impl<'a> PlainNumbers<'a> {
    /// Those of these `columns`, if it has them all.
    #[inline(always)]
    pub(crate) fn of(&self, columns: std::ops::Range<usize>) -> Option<&'a [f64]> {
        self.numbers.get(columns.start.checked_sub(self.first)?..columns.end - self.first)
    }
}

/// A row of any source, with the place of each column in it.
pub(crate) struct Located<'a, R: ?Sized> {
    pub(crate) row: &'a R,
    pub(crate) columns: &'a [Column],
    pub(crate) positions: &'a [Option<usize>],
    pub(crate) cells: &'a CellRules,
    pub(crate) numbers: PlainNumbers<'a>,
    /// The number in a column that the row leaves out.
    pub(crate) absent: Option<f64>,
}

impl<R: StoredRow + ?Sized> Located<'_, R> {
    /// Whether a column's cell has nothing in it at all.
    #[inline(always)]
    pub(crate) fn is_empty(&self, column: usize) -> bool {
        self.positions[column]
            .is_some_and(|position| matches!(self.row.cell(position), Ok(Value::Missing)))
    }

    fn stored_number(&self, column: usize) -> Result<Option<f64>> {
        let Some(position) = self.positions[column] else {
            return Ok(self.absent);
        };
        let (stored, notation) = (self.row.cell(position)?, self.notation(column));
        if notation.start == Start::Open { Ok(None) } else { self.cells.number(stored, notation) }
    }
}

impl<R: StoredRow + ?Sized> Fields for Located<'_, R> {
    #[inline(always)]
    fn value(&self, column: usize) -> Result<Value<'_>> {
        let Some(position) = self.positions[column] else { return Ok(Value::Missing) };
        Ok(self.cells.value(self.row.cell(position)?))
    }

    #[inline(always)]
    fn number(&self, column: usize) -> Result<Option<f64>> {
        match self.numbers.numbers.get(column.wrapping_sub(self.numbers.first)) {
            Some(&number) if !number.is_nan() => Ok(Some(number)),
            _ => self.stored_number(column),
        }
    }

    #[inline(always)]
    fn notation(&self, column: usize) -> &Notation {
        &self.columns[column].notation
    }

    #[inline(always)]
    fn edition(&self) -> Edition {
        self.cells.edition
    }
}
