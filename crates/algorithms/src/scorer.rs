//! A round in two halves: score a row, then step on a loss of that score.

use regretless_divergences::ScalarLoss;
use regretless_geometry::{Result, Row};

use crate::RowLearner;

/// A learner over rows whose loss, of type `L`, may be chosen after its margin is known.
///
/// That lets it be one part of a larger model. A class of a softmax needs the other classes'
/// margins to know its loss, and a member of a mixture needs the mixture's.
///
/// ```
/// use regretless_algorithms::{RowLearner, Scored, Scorer, SparseLearner, methods};
/// use regretless_divergences::ScalarLoss;
/// use regretless_geometry::{AnySet, Row, Whole};
///
/// struct Aim(f64);
///
/// impl ScalarLoss for Aim {
///     fn value(&self, margin: f64) -> f64 { 0.5 * (margin - self.0).powi(2) }
///     fn slope(&self, margin: f64) -> f64 { margin - self.0 }
/// #   fn curvature(&self, _: f64) -> f64 { 1.0 }
/// }
///
/// // Two learners share a label of 6. Each aims at what the other leaves.
/// let new = || SparseLearner::new(&methods::adagrad(AnySet::from(Whole), 0, 1.0)?);
/// let (mut left, mut right, row) = (new()?, new()?, Row::new(&[0], &[1.0])?);
/// for _ in 0..200 {
///     let (first, second) = (Scorer::<Aim>::score(&mut left, row)?, right.score(row)?);
///     let aims = (Aim(6.0 - second.margin()), Aim(6.0 - first.margin()));
///     first.step(&aims.0)?;
///     second.step(&aims.1)?;
/// }
/// assert!((left.predict(row) + right.predict(row) - 6.0).abs() < 1e-6);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
pub trait Scorer<L> {
    /// Starts a round. Dropping the result ends it with no step.
    ///
    /// # Errors
    ///
    /// If the learner cannot take the row. It is then as it was.
    fn score<'a>(&'a mut self, row: Row<'a>) -> Result<impl Scored<L> + 'a>;
}

/// A row that a [`Scorer`] has scored, and not yet learned from.
pub trait Scored<L> {
    /// The learner's margin on the row.
    fn margin(&self) -> f64;

    /// Ends the round with a step on `loss`, a function of the margin.
    ///
    /// # Errors
    ///
    /// If the learner cannot take the loss. No step is taken then.
    fn step(self, loss: &L) -> Result<()>;
}

impl<L: ScalarLoss, R: RowLearner> Scorer<L> for R {
    fn score<'a>(&'a mut self, row: Row<'a>) -> Result<impl Scored<L> + 'a> {
        Ok(Pending { margin: self.predict(row), learner: self, row })
    }
}

struct Pending<'a, R> {
    learner: &'a mut R,
    row: Row<'a>,
    margin: f64,
}

impl<L: ScalarLoss, R: RowLearner> Scored<L> for Pending<'_, R> {
    fn margin(&self) -> f64 {
        self.margin
    }

    fn step(self, loss: &L) -> Result<()> {
        self.learner.learn(self.row, loss).map(drop)
    }
}
