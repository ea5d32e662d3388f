//! Borrowed rows that have the same features.

use regretless_numerics::check;

use super::Row;
use crate::Result;

/// A matrix whose columns are features, checked once for all its [rows](Row).
///
/// ```
/// use regretless_geometry::{DenseRows, Row};
///
/// let rows = DenseRows::from_distinct(&[0, 7], &[1.0, 0.5, 1.0, 4.0])?;
/// assert_eq!(rows.row(1), Row::new(&[0, 7], &[1.0, 4.0])?);
/// assert!(DenseRows::from_distinct(&[0, 7], &[1.0, 0.5, 1.0, f64::NAN]).is_err());
/// assert!(DenseRows::from_distinct(&[0, 7], &[1.0, 0.5, 1.0]).is_err());
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct DenseRows<'a> {
    indices: &'a [u32],
    values: &'a [f64],
    dimension: usize,
}

impl<'a> DenseRows<'a> {
    /// The rows that each have these `indices`, which are [known to be distinct](Row::from_distinct), and as many
    /// of the `values` in turn.
    ///
    /// # Errors
    ///
    /// If the last row is cut short, or a value is NaN or beyond [`Row::VALUE_LIMIT`].
    #[inline]
    pub fn from_distinct(indices: &'a [u32], values: &'a [f64]) -> Result<Self> {
        let whole = values.len().checked_next_multiple_of(indices.len()).unwrap_or(0);
        check::length("the rows' values", whole, values.len())?;
        Ok(Self { indices, values, dimension: super::row::checked_dimension(indices, values)? })
    }

    /// The row at `position`.
    ///
    /// # Panics
    ///
    /// If there is none.
    #[inline]
    pub fn row(&self, position: usize) -> Row<'a> {
        let values = &self.values[position * self.indices.len()..][..self.indices.len()];
        Row::checked(self.indices, values, self.dimension)
    }
}
