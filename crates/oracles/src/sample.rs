//! An oracle's answer.

use std::fmt;

use regretless_divergences::Function;

/// One round: the loss `f_t`, and a subgradient of it at a point.
///
/// ```
/// use regretless_oracles::{Exact, Oracle, Quadratic};
///
/// let mut oracle = Exact::new(1, Quadratic::isotropic(2.0, vec![0.0])?);
/// let sample = oracle.query(&[3.0])?;
/// assert_eq!(sample.gradient(), [6.0]);
///
/// // The round's regret against the point 1.
/// assert_eq!(sample.loss().value(sample.point())? - sample.loss().value(&[1.0])?, 8.0);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    point: &'a [f64],
    loss: &'a dyn Function,
    gradient: &'a [f64],
    delay: u64,
}

impl<'a> Sample<'a> {
    /// A round without delay. `gradient` must be a subgradient of `loss` at `point`.
    pub fn new(point: &'a [f64], loss: &'a dyn Function, gradient: &'a [f64]) -> Self {
        Self { point, loss, gradient, delay: 0 }
    }

    /// The same round, marked as taken at the point that was queried `rounds` rounds ago.
    #[must_use]
    pub fn with_delay(self, rounds: u64) -> Self {
        Self { delay: rounds, ..self }
    }

    /// This round's loss, which can be evaluated anywhere.
    pub fn loss(&self) -> &'a dyn Function {
        self.loss
    }

    /// A subgradient of the loss at [`point`](Self::point).
    pub fn gradient(&self) -> &'a [f64] {
        self.gradient
    }

    /// Where the gradient was taken: the queried point, or an earlier one under delay.
    pub fn point(&self) -> &'a [f64] {
        self.point
    }

    /// How many rounds ago [`point`](Self::point) was queried.
    pub fn delay(&self) -> u64 {
        self.delay
    }
}

impl fmt::Debug for Sample<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Sample")
            .field("point", &self.point)
            .field("gradient", &self.gradient)
            .field("delay", &self.delay)
            .finish_non_exhaustive()
    }
}
