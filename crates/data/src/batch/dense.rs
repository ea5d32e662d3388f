//! Rows that have a number in every column, as a matrix with no entries.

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
    pub(super) fn with_room(values: usize) -> Self {
        Self { values: Vec::with_capacity(values), ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> u32 {
        self.rows
    }

    /// The values of these `rows`, end to end.
    #[inline(always)]
    pub(super) fn values_of(&self, rows: Range<u32>) -> &[f64] {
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

    pub(super) fn has_room_for(&self, other: &Self) -> bool {
        let agree = self.rows == 0 || other.rows == 0 || self.ids == other.ids;
        agree && self.values.len() + other.values.len() <= self.values.capacity()
    }

    /// Appends the rows of `other`. If both have rows, they must have the same ids.
    pub(super) fn append(&mut self, other: &Self) {
        if self.rows == 0 {
            self.ids.clone_from(&other.ids);
        }
        self.values.extend_from_slice(&other.values);
        self.rows += other.rows;
    }
}
