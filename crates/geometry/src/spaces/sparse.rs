//! Sparse vectors with unbounded indices.

use regretless_numerics::check::{MODERATE, SIZE_LIMIT};
use serde::{Deserialize, Serialize};

use super::Vector;
use crate::{Error, Result};

/// A vector with finitely many non-zeros, at any `u64` indices. Memory follows the non-zeros.
///
/// ```
/// use regretless_geometry::{SparseVector, Vector};
///
/// let vector = SparseVector::new([(1 << 40, 4.0), (7, 1.0), (7, 2.0)])?;
/// assert_eq!(vector.get(7), 3.0);
/// assert_eq!(vector.length(), 5.0);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(u64, f64)>", into = "Vec<(u64, f64)>")]
pub struct SparseVector {
    /// Strictly increasing.
    indices: Vec<u64>,
    values: Vec<f64>,
}

impl SparseVector {
    /// The sum of `(index, value)` entries, given in any order.
    ///
    /// # Errors
    ///
    /// If a value, or the sum of the values at one index, is not finite.
    pub fn new(entries: impl IntoIterator<Item = (u64, f64)>) -> Result<Self> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(index, _)| index);
        let mut vector = Self::default();
        for repeats in entries.chunk_by(|left, right| left.0 == right.0) {
            let (index, value) = (repeats[0].0, repeats.iter().map(|entry| entry.1).sum::<f64>());
            if !value.is_finite() {
                return Err(Error::invalid_entry("a sparse vector", index, "finite", value));
            }
            vector.push(index, value);
        }
        Ok(vector)
    }

    /// The entry at `index`.
    pub fn get(&self, index: u64) -> f64 {
        self.indices.binary_search(&index).map_or(0.0, |position| self.values[position])
    }

    /// The stored entries, by increasing index.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (u64, f64)> {
        self.indices.iter().copied().zip(self.values.iter().copied())
    }

    fn push(&mut self, index: u64, value: f64) {
        if value != 0.0 {
            self.indices.push(index);
            self.values.push(value);
        }
    }
}

impl Vector for SparseVector {
    fn dot(&self, other: &Self) -> f64 {
        let (short, long) =
            if self.values.len() <= other.values.len() { (self, other) } else { (other, self) };
        short.entries().map(|(index, value)| value * long.get(index)).sum()
    }

    fn length(&self) -> f64 {
        self.values.length()
    }

    fn scale(&mut self, factor: f64) {
        if factor == 0.0 {
            *self = Self::default();
        }
        self.values.scale(factor);
    }

    fn add_scaled(&mut self, factor: f64, other: &Self) {
        let old = std::mem::take(self);
        let mut own = old.entries().peekable();
        for (index, addend) in other.entries() {
            while let Some((earlier, value)) = own.next_if(|entry| entry.0 < index) {
                self.push(earlier, value);
            }
            let shared = own.next_if(|entry| entry.0 == index).map_or(0.0, |entry| entry.1);
            self.push(index, shared + factor * addend);
        }
        own.for_each(|(index, value)| self.push(index, value));
    }

    fn assign(&mut self, other: &Self) {
        self.indices.clone_from(&other.indices);
        self.values.clone_from(&other.values);
    }

    fn check(&self, name: &'static str, other: &Self) -> Result<()> {
        match other.entries().find(|entry| entry.1.is_nan() || entry.1.abs() > SIZE_LIMIT) {
            Some((index, value)) => Err(Error::invalid_entry(name, index, MODERATE, value)),
            None => Ok(()),
        }
    }
}

impl TryFrom<Vec<(u64, f64)>> for SparseVector {
    type Error = Error;

    fn try_from(entries: Vec<(u64, f64)>) -> Result<Self> {
        Self::new(entries)
    }
}

impl From<SparseVector> for Vec<(u64, f64)> {
    fn from(vector: SparseVector) -> Self {
        vector.entries().collect()
    }
}
