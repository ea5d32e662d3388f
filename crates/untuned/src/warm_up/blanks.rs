//! Numbers that were missing before their column had any.
//!
//! Nothing could be filled in for them then. Left at 0 they would pass for values, and give even a constant column
//! a weight. So when the first rows are learned again, each is at the median of its column's other rows.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use super::{KeptRow, WarmUp};
use crate::{AutoLearner, labels::median};

impl AutoLearner {
    /// Says that the row which was last learned lacked these `features` because their numbers were missing, and that
    /// no mean was known to put in their place. When its [first rows](Self::WARM_UP_ROWS) are learned again, it takes
    /// each for its column's median, and not for 0. After those rows, this does nothing.
    ///
    /// ```
    /// # use {regretless_geometry::Row, regretless_oracles::Loss, regretless_untuned::AutoLearner};
    /// let mut learner = AutoLearner::new(Loss::SQUARED).with_intercept(true);
    /// learner.learn(Row::new(&[0], &[1.0])?, &Loss::SQUARED.at(9.0))?;
    /// learner.note_blanks(&[1]);
    /// for label in [2.0, 4.0].repeat(10) {
    ///     learner.learn(Row::new(&[0, 1], &[1.0, 0.1])?, &Loss::SQUARED.at(label))?;
    /// }
    /// // Feature 1 has always been 0.1, as far as is known.
    /// assert_eq!(learner.weights()[1], 0.0);
    /// # Ok::<(), regretless_untuned::Error>(())
    /// ```
    pub fn note_blanks(&mut self, features: &[u32]) {
        if let Some(WarmUp { rows, blanks, .. }) = &mut self.warm_up
            && let Some(last) = rows.len().checked_sub(1)
        {
            blanks.extend(features.iter().map(|&index| (last, index)));
        }
    }
}

#[derive(Default)]
struct Column {
    blank_rows: BTreeSet<usize>,
    values: Vec<f64>,
}

impl WarmUp {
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
