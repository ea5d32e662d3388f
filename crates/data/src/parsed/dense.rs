//! Rows that have a number in every column, as a matrix of their values.

use std::ops::Range;

/// The rows of a table of numbers that have no zero and no blank. Their ids are the same, and are kept once.
#[derive(Clone, Debug, Default)]
pub(crate) struct DenseBlock {
    pub(crate) ids: Vec<u32>,
    /// Row after row.
    pub(crate) values: Vec<f64>,
    rows: u32,
}

impl DenseBlock {
    #[inline(always)]
    pub(crate) fn rows(&self) -> u32 {
        self.rows
    }

    /// The values of these `rows`, end to end.
    #[inline(always)]
    pub(crate) fn values_of(&self, rows: Range<u32>) -> &[f64] {
        &self.values[rows.start as usize * self.ids.len()..rows.end as usize * self.ids.len()]
    }

    /// Takes the values that have been appended since the last row for another, and gives its number.
    #[inline(always)]
    pub(crate) fn end_row(&mut self) -> u32 {
        self.rows += 1;
        self.rows - 1
    }

    /// Drops those values instead.
    #[inline(always)]
    pub(crate) fn abandon_row(&mut self) {
        self.values.truncate(self.rows as usize * self.ids.len());
    }

    pub(crate) fn clear(&mut self) {
        self.ids.clear();
        self.values.clear();
        self.rows = 0;
    }
}
