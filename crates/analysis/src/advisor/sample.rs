//! A sample of gradients.

use regretless_geometry::Row;
use regretless_numerics::{check, reduce};

use crate::Result;

/// Some gradients, or rows of features that stand in for them, to measure a problem by.
///
/// It keeps their non-zero entries, so its time and memory do not depend on the dimension. A
/// thousand are usually enough. See [`choose_adaptive`](super::choose_adaptive) for an example.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GradientSample {
    entries: Vec<(usize, f64)>,
    /// The number of non-zero entries in each gradient.
    lengths: Vec<usize>,
    dimension: usize,
}

impl GradientSample {
    /// An empty sample.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a dense gradient.
    ///
    /// # Errors
    ///
    /// If an entry is NaN or above `1e100` in size. The sample is then as it was.
    pub fn record(&mut self, gradient: &[f64]) -> Result<()> {
        check::moderate("the gradient", gradient)?;
        self.push(gradient.len(), gradient.iter().copied().enumerate());
        Ok(())
    }

    /// Adds a sparse gradient. A linear model's gradient is a multiple of its row, so the row will do.
    pub fn record_row(&mut self, row: Row<'_>) {
        self.push(row.dimension(), row.entries());
    }

    /// The number of gradients.
    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    /// Whether there is no gradient.
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// The least dimension that holds every gradient.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    fn push(&mut self, dimension: usize, entries: impl Iterator<Item = (usize, f64)>) {
        let before = self.entries.len();
        self.entries.extend(entries.filter(|&(_, value)| value != 0.0));
        self.lengths.push(self.entries.len() - before);
        self.dimension = self.dimension.max(dimension);
    }

    pub(super) fn check_within(&self, dimension: usize) -> Result<()> {
        Ok(check::length("a gradient of the sample", dimension, self.dimension.max(dimension))?)
    }

    /// The non-zero entries of each gradient.
    pub(super) fn gradients(&self) -> impl Iterator<Item = &[(usize, f64)]> {
        let mut rest = &self.entries[..];
        self.lengths.iter().filter_map(move |&length| rest.split_off(..length))
    }

    /// `‖weight ⊙ g‖_p` for each gradient.
    pub(super) fn norms(&self, p: f64, weight: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut weighted = Vec::new();
        let norm = |gradient: &[(usize, f64)]| {
            weighted.clear();
            weighted.extend(gradient.iter().map(|&(j, value)| weight(j) * value));
            reduce::lp_norm(&weighted, p)
        };
        self.gradients().map(norm).collect()
    }
}
