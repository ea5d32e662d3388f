//! A fixed regularizer under a changing step size.

use regretless_divergences::{Euclidean, Regularizer};
use regretless_geometry::Result;
use serde::{Deserialize, Serialize};

use super::{Growing, Rate, Round, Schedule};

/// `r_{0:t} = h/η_t`, for any regularizer `h` and [`Rate`]. See [`Engine`](crate::Engine) for an
/// example.
#[derive(Debug, Serialize, Deserialize)]
pub struct ScalarSchedule<R = Euclidean> {
    regularizer: R,
    pub(crate) rate: Rate,
}

impl<R: Regularizer> ScalarSchedule<R> {
    /// The schedule that steps by `rate` in the geometry of `regularizer`.
    pub fn new(regularizer: R, rate: Rate) -> Self {
        Self { regularizer, rate }
    }
}

impl<R: Clone> Clone for ScalarSchedule<R> {
    fn clone(&self) -> Self {
        Self { regularizer: self.regularizer.clone(), rate: self.rate }
    }

    fn clone_from(&mut self, source: &Self) {
        self.regularizer.clone_from(&source.regularizer);
        self.rate = source.rate;
    }
}

impl<R: Regularizer> Schedule for ScalarSchedule<R> {
    type Regularizer = R;

    #[inline]
    fn regularizer(&self) -> &R {
        &self.regularizer
    }

    #[inline]
    fn weight(&self) -> f64 {
        self.rate.weight()
    }

    #[inline(always)]
    fn observe(&mut self, round: &Round<'_, R>) -> Result<()> {
        self.rate
            .advance(round.number(), round.delay(), || self.regularizer.dual_norm(round.gradient()))
    }

    fn scale_step(&mut self, factor: f64) -> Result<()> {
        self.rate.scaled(factor).map(|rate| self.rate = rate)
    }

    #[inline]
    fn is_exact(&self) -> bool {
        true
    }
}

impl Growing for ScalarSchedule {
    fn grow(&mut self, _dimension: usize) {}
}
