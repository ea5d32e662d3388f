//! The features of many rows, as they lie in memory.

use std::ops::Range;

use super::Batch;

/// The features of consecutive rows of a [`Batch`], for a learner that checks them all at once.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stored<'a> {
    /// The ids and the values of the rows that list their features, end to end.
    pub listed: (&'a [u32], &'a [f64]),
    /// The ids that all other rows share, and their values, row after row. Those are the rows of a table of numbers
    /// that have no zero and no blank.
    pub dense: (&'a [u32], &'a [f64]),
}

/// Where a row is in a [`Stored`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Its entries among the listed ones.
    Listed(Range<usize>),
    /// Its position among the dense rows.
    Dense(usize),
}

impl<'a> Stored<'a> {
    /// That of rows which all list their features.
    pub fn listed(ids: &'a [u32], values: &'a [f64]) -> Self {
        Self { listed: (ids, values), ..Self::default() }
    }
}

impl Batch {
    /// The features of the rows at `positions`, and the place of each row among them.
    ///
    /// # Panics
    ///
    /// If there are no such rows.
    #[inline]
    pub fn features(&self, positions: Range<usize>) -> (Stored<'_>, impl Iterator<Item = Place>) {
        let rows = &self.rows[positions];
        let ends = rows.first().zip(rows.last());
        let listed = ends.map_or(0..0, |(first, last)| first.features.start..last.features.end);
        let mut numbers = rows.iter().filter_map(|row| row.dense);
        let dense =
            (self.dense.rows() > 0).then(|| numbers.clone().next().zip(numbers.next_back()));
        let dense = dense.flatten().map_or(0..0, |(first, last)| first..last + 1);
        let stored = Stored {
            listed: (&self.indices[listed.clone()], &self.values[listed.clone()]),
            dense: (&self.dense.ids, self.dense.values_of(dense.clone())),
        };
        let places = rows.iter().map(move |row| match row.dense {
            Some(number) => Place::Dense((number - dense.start) as usize),
            None => {
                Place::Listed(row.features.start - listed.start..row.features.end - listed.start)
            }
        });
        (stored, places)
    }
}
