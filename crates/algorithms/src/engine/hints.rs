//! Guesses at the next gradient.

use regretless_geometry::Vector;
use serde::{Deserialize, Serialize};

/// Where an optimistic engine gets `h_{t+1}`, its guess at the next gradient.
///
/// It steps along `g_t + h_{t+1} − h_t`, with one projection a round, and an adaptive schedule
/// observes `g_t − h_t`. So regret grows only with the error of the hints.
///
/// ```
/// use regretless_algorithms::{Hints, Learner, methods};
/// use regretless_geometry::Whole;
///
/// let mut learner = methods::adagrad(Whole, 1, 1.0)?.with_hints(Hints::LastGradient)?;
/// learner.update(&[3.0])?;
/// assert_eq!(learner.point(), [-2.0]); // one step for the gradient, and one for the guess
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Hints {
    /// The engine is not optimistic.
    None,
    /// `h_{t+1} = g_t`.
    LastGradient,
    /// `h_{t+1} = g_{1:t}/t`.
    RunningMean,
    /// The caller's, through [`Feedback::with_hint`](crate::Feedback::with_hint); otherwise 0.
    Given,
}

impl Hints {
    /// Turns `hint` from `h_t` into `h_{t+1}`, after the gradient of round `round`.
    pub(super) fn advance<V: Vector + ?Sized>(
        self,
        hint: &mut V,
        round: u64,
        gradient: &V,
        given: Option<&V>,
    ) {
        match (self, given) {
            (Self::LastGradient, _) => hint.assign(gradient),
            (Self::RunningMean, _) => {
                let share = (round as f64).recip();
                hint.scale(1.0 - share);
                hint.add_scaled(share, gradient);
            }
            (_, Some(given)) => hint.assign(given),
            (_, None) => hint.scale(0.0),
        }
    }
}
