//! Numbers that were missing before their column had any.
//!
//! Nothing could be filled in for them then. Left at 0 they would pass for values, and give even a constant column
//! a weight. So when the first rows are learned again, each is at the median of its column's other rows.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use super::{KeptRow, WarmUp};
use crate::median::median;

#[derive(Default)]
struct Column {
    blank_rows: BTreeSet<usize>,
    values: Vec<f64>,
}

impl WarmUp {
    /// Lists these `features` as blanks of the last so many `rows`.
    pub(crate) fn note_blanks(&mut self, features: &[u32], rows: usize) {
        for row in self.rows.len().saturating_sub(rows)..self.rows.len() {
            self.blanks.extend(features.iter().map(|&index| (row, index)));
        }
    }

    /// The same rows, with their blanks filled in.
    pub(super) fn filled(&self) -> Cow<'_, Self> {
        let (mut filled, mut columns) = (Cow::Borrowed(self), BTreeMap::<u32, Column>::new());
        for &(row, index) in &self.blanks {
            columns.entry(index).or_default().blank_rows.insert(row);
        }
        if columns.is_empty() {
            return filled;
        }
        for (row, KeptRow { indices, values, .. }) in self.rows.iter().enumerate() {
            for (index, &value) in indices.iter().zip(values) {
                if let Some(column) = columns.get_mut(index) {
                    column.blank_rows.remove(&row);
                    column.values.push(value);
                }
            }
        }
        for (index, Column { blank_rows, mut values }) in
            columns.into_iter().filter(|it| !it.1.values.is_empty())
        {
            values.resize(self.rows.len() - blank_rows.len(), 0.0);
            let middle = median(&mut values);
            for row in blank_rows.into_iter().filter(|_| middle != 0.0) {
                let row = &mut filled.to_mut().rows[row];
                row.indices.push(index);
                row.values.push(middle);
            }
        }
        filled
    }
}
