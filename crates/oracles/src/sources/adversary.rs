//! `f_t = ⟨g_t, ·⟩`, with `g_t` chosen after seeing `x_t`.

use std::fmt;

use regretless_geometry::Result;

use crate::round::Round;
use crate::{Linear, Oracle, Sample};

/// Linear losses from a closure that sees the point. For other losses, see
/// [`Scripted`](crate::Scripted).
///
/// ```
/// use regretless_oracles::{Adversary, Oracle};
///
/// // Punishes whichever of two experts has more weight.
/// let mut spiteful = Adversary::new(2, |weights, losses| {
///     losses[usize::from(weights[1] > weights[0])] = 1.0;
/// });
/// assert_eq!(spiteful.gradient_at(&[0.4, 0.6])?, [0.0, 1.0]);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone)]
pub struct Adversary<C> {
    respond: C,
    round: Round<Linear>,
}

impl<C: FnMut(&[f64], &mut [f64])> Adversary<C> {
    /// Each round, `respond(point, gradient)` writes the gradient, which starts as zeros. An entry
    /// that is NaN or above `1e100` in size makes the query fail.
    pub fn new(dimension: usize, respond: C) -> Self {
        Self { respond, round: Round::new(dimension) }
    }
}

impl<C: FnMut(&[f64], &mut [f64])> Oracle for Adversary<C> {
    fn dimension(&self) -> usize {
        self.round.dimension()
    }

    fn query(&mut self, point: &[f64]) -> Result<Sample<'_>> {
        let spent = self.round.open(point)?;
        let loss = Linear::written(spent, point.len(), |gradient| (self.respond)(point, gradient))?;
        self.round.answer(loss)
    }
}

impl<C> fmt::Debug for Adversary<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Adversary").field("round", &self.round).finish_non_exhaustive()
    }
}
