//! A cap on the terms of a kernel learner.

use regretless_divergences::{Minimize, NoPenalty, Regularizer};
use regretless_geometry::{Expansion, Kernel, Result, Whole};
use regretless_numerics::NonNegative;
use serde::{Deserialize, Serialize};

use crate::{Engine, Learner, Schedule};

/// A kernel engine that keeps only its largest terms, so that a round takes bounded time.
///
/// The point stays in its set, but dropping terms voids the engine's bounds.
/// [`error`](Self::error) tells how much was dropped. The certificate of a run holds regardless.
///
/// ```
/// use regretless_algorithms::{Budgeted, Learner, Rate, methods};
/// use regretless_geometry::{GaussianKernel, Vector, Whole};
///
/// let engine = methods::kernel_descent(Whole, GaussianKernel::new(0.5)?, 1, Rate::constant(0.5)?)?;
/// let mut learner = Budgeted::new(engine, 30);
/// for t in 0..2000 {
///     let input = 3.0 * f64::from(t).sin();
///     let mut gradient = learner.point().feature(&[input])?;
///     gradient.scale(learner.point().dot(&gradient) - input.cos()); // of the squared loss
///     learner.update(&gradient)?;
/// }
/// assert!(learner.point().terms().len() <= 30 && learner.error() > 0.0);
/// assert!((learner.point().evaluate(&[0.0])? - 1.0).abs() < 0.3);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(
    serialize = "Engine<S, X, P>: Serialize",
    deserialize = "Engine<S, X, P>: Deserialize<'de>"
))]
pub struct Budgeted<S: Schedule, X = Whole, P = NoPenalty> {
    engine: Engine<S, X, P>,
    max_terms: usize,
    error: NonNegative,
}

impl<S: Schedule, X, P> Budgeted<S, X, P> {
    /// `engine`, with at most `max_terms` terms in its point after each update.
    pub fn new(engine: Engine<S, X, P>, max_terms: usize) -> Self {
        Self { engine, max_terms, error: NonNegative::ZERO }
    }

    /// The sum over rounds of the norm of what was dropped.
    pub fn error(&self) -> f64 {
        self.error.get()
    }
}

impl<S: Schedule, X, P, K: Kernel> Learner for Budgeted<S, X, P>
where
    S::Regularizer: Regularizer<Point = Expansion<K>, Iterate = Expansion<K>> + Minimize<X, P>,
{
    type Point = Expansion<K>;

    fn point(&self) -> &Expansion<K> {
        self.engine.point()
    }

    fn update(&mut self, gradient: &Expansion<K>) -> Result<()> {
        self.update_delayed(gradient, 0)
    }

    fn update_delayed(&mut self, gradient: &Expansion<K>, delay: u64) -> Result<()> {
        self.engine.update_delayed(gradient, delay)?;
        self.error = (self.error() + self.engine.truncate(self.max_terms)?).try_into()?;
        Ok(())
    }
}
