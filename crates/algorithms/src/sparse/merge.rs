//! One sparse learner from those of several shards.

use regretless_geometry::Result;

use super::{CoordinateTable, LastGradient, Normalized, SparseLearner, Storage};
use crate::Portion;
use crate::portion::UNLIKE;

impl SparseLearner {
    /// A learner that stands at the mean of these, and goes on as if it had had all their rounds.
    ///
    /// With a step for each feature, the mean of coordinate `j` is weighted by each learner's `Σ g_j²`.
    /// Otherwise it is weighted by their rounds, and taken of the mirror images. It has the first
    /// learner's step and penalty. No regret bound covers the mean.
    ///
    /// ```
    /// use regretless_algorithms::{Portion, RowLearner, SparseLearner, methods};
    /// use regretless_geometry::{Row, Whole};
    /// # struct Slope(f64);
    /// # impl regretless_divergences::ScalarLoss for Slope {
    /// #     fn value(&self, p: f64) -> f64 { self.0 * p }
    /// #     fn slope(&self, _: f64) -> f64 { self.0 }
    /// # }
    ///
    /// // Both step by 1, in opposite directions. One has four times the other's precision.
    /// let mut left = SparseLearner::new(&methods::adagrad(Whole, 0, 1.0)?)?;
    /// let (mut right, row) = (left.clone(), Row::new(&[0], &[1.0])?);
    /// left.learn(row, &Slope(-2.0))?;
    /// right.learn(row, &Slope(1.0))?;
    /// let merged = SparseLearner::merged(&[Portion::new(&left), Portion::new(&right)])?;
    /// assert!((merged.weights()[0] - 0.6).abs() < 1e-12);
    /// # Ok::<(), regretless_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is none, their methods or their sets differ, or the ids are not distinct or do not fit the set.
    pub fn merged(portions: &[Portion<'_, Self>]) -> Result<Self> {
        let (mut separable, mut normalized) = (Vec::new(), Vec::new());
        for portion in portions {
            match &portion.learner.storage {
                Storage::Separable(storage) => separable.push(portion.of(storage)),
                Storage::Normalized(storage) => normalized.push(portion.of(&**storage)),
            }
        }
        let storage = match (&separable[..], &normalized[..]) {
            (all, []) => Storage::Separable(CoordinateTable::merged(all)?),
            ([], all) => Storage::Normalized(Box::new(Normalized::merged(all)?)),
            _ => return Err(UNLIKE),
        };
        Ok(Self {
            storage,
            hint: portions[0].learner.hint.as_ref().map(|_| LastGradient::default()),
        })
    }
}
