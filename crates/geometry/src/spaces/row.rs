//! A borrowed sparse row of features.

use std::ops::Range;

use regretless_numerics::{check, table};

use crate::{Error, Result};

/// The non-zero features of one example, borrowed. Indices are distinct, in any order.
///
/// ```
/// use regretless_geometry::Row;
///
/// let row = Row::new(&[2, 0], &[0.5, 1.0])?;
/// assert_eq!(row.dimension(), 3);
/// assert_eq!(row.dot(&[1.0, 7.0, 4.0]), 3.0);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    indices: &'a [u32],
    values: &'a [f64],
    dimension: usize,
    upcoming: &'a [u32],
}

impl<'a> Row<'a> {
    /// The largest size of a feature's value.
    pub const VALUE_LIMIT: f64 = 1e50;

    /// The row with `values` at `indices`. Increasing indices are the quickest to check.
    ///
    /// # Errors
    ///
    /// If the lengths differ, an index repeats, or a value is NaN or beyond [`Self::VALUE_LIMIT`].
    pub fn new(indices: &'a [u32], values: &'a [f64]) -> Result<Self> {
        if !indices.is_sorted_by(|left, right| left < right) {
            let mut sorted = indices.to_vec();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Error::invalid_number(
                    "an index of a row",
                    "given once",
                    pair[0].into(),
                ));
            }
        }
        Self::from_distinct(indices, values)
    }

    /// As [`Self::new`], for indices already known to be distinct. If one repeats all the same, a
    /// learner takes a wrong step on that feature.
    ///
    /// # Errors
    ///
    /// If the lengths differ, or a value is NaN or beyond [`Self::VALUE_LIMIT`].
    #[inline]
    pub fn from_distinct(indices: &'a [u32], values: &'a [f64]) -> Result<Self> {
        // Rows usually lie end to end, and far from the cache. This loads those that come soon.
        table::prefetch_lines::<6, _>(values, 4 * values.len());
        table::prefetch_lines::<3, _>(indices, 8 * indices.len());
        check::length("the row's values", indices.len(), values.len())?;
        Ok(Self::checked(indices, values, checked_dimension(indices, values)?))
    }

    /// One whose entries have been [checked](checked_dimension).
    #[inline(always)]
    pub(super) fn checked(indices: &'a [u32], values: &'a [f64], dimension: usize) -> Self {
        Self { indices, values, dimension, upcoming: &[] }
    }

    /// The same row, with the indices of one that comes soon, best about four rows on. A learner
    /// loads their state while it works on this row. Any indices will do, and only speed changes.
    ///
    /// ```
    /// # use regretless_geometry::Row;
    /// let (row, later) = (Row::new(&[2], &[0.5])?, Row::new(&[7, 9], &[1.0, 1.0])?);
    /// assert_eq!(row.with_upcoming(later.indices()), row);
    /// # Ok::<(), regretless_geometry::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn with_upcoming(self, upcoming: &'a [u32]) -> Self {
        Self { upcoming, ..self }
    }

    /// The entries in `range`, with no further check. Rows that lie end to end are checked soonest as one,
    /// and are then taken apart. Each keeps the [dimension](Self::dimension) of the whole.
    ///
    /// ```
    /// # use regretless_geometry::Row;
    /// let two_rows = Row::from_distinct(&[0, 7, 0, 2], &[1.0, 0.5, 1.0, 4.0])?;
    /// assert_eq!(two_rows.part(2..4), Row::new(&[0, 2], &[1.0, 4.0])?);
    /// assert_eq!(two_rows.part(2..4).dimension(), 8);
    /// # Ok::<(), regretless_geometry::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the row has no such entries.
    #[inline]
    #[must_use]
    pub fn part(self, range: Range<usize>) -> Self {
        Self { indices: &self.indices[range.clone()], values: &self.values[range], ..self }
    }

    /// The indices given to [`Self::with_upcoming`], or none.
    #[inline]
    pub fn upcoming(&self) -> &'a [u32] {
        self.upcoming
    }

    /// The indices of the features.
    #[inline]
    pub fn indices(&self) -> &'a [u32] {
        self.indices
    }

    /// The values of the features.
    #[inline]
    pub fn values(&self) -> &'a [f64] {
        self.values
    }

    /// One more than the largest index, of this row or of the one that it is a [part](Self::part) of.
    #[inline]
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// Each `(index, value)`.
    #[inline(always)]
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone + use<'a> {
        self.indices.iter().zip(self.values).map(|(&index, &value)| (index as usize, value))
    }

    /// `⟨weights, self⟩`. Features past the end of `weights` count as 0.
    #[inline]
    pub fn dot(&self, weights: &[f64]) -> f64 {
        self.entries().fold(0.0, |sum, (index, value)| {
            sum + weights.get(index).map_or(0.0, |weight| weight * value)
        })
    }
}

/// One more than the largest index, if all `values` are within their limit.
#[inline(always)]
pub(super) fn checked_dimension(indices: &[u32], values: &[f64]) -> Result<usize> {
    let holds = |value: f64| value.abs() <= Row::VALUE_LIMIT;
    check::entries("the row's values", "a number of size at most 1e50", values, holds)?;
    let last = regretless_numerics::vectorized(
        indices.len(),
        #[inline(always)]
        || indices.iter().fold(0, |last, &index| index.max(last)),
    );
    Ok(if indices.is_empty() { 0 } else { (last as usize).saturating_add(1) })
}

/// Rows are equal if their features are, whatever comes after them.
impl PartialEq for Row<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.indices == other.indices && self.values == other.values
    }
}
