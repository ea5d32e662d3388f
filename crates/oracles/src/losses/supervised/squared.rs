//! The squared loss, `½(p − y)²`.

use std::convert::identity;

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;

use super::definition::{Constructor, Definition, LabelRule, Target};
use super::{Loss, LossKind};

pub(super) const DEFINITION: Definition = Definition {
    name: "squared",
    constructor: Constructor::Constant(Loss::SQUARED),
    labels: LabelRule::Real,
    is_smooth: true,
    response: identity,
};

impl Loss {
    /// `½(p − y)²`.
    pub const SQUARED: Self = Self(LossKind::Squared);
}

#[inline]
pub(super) fn at(target: Target) -> impl ScalarLoss {
    Squared(target)
}

struct Squared(Target);

impl ScalarLoss for Squared {
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        let residual = self.0.residual(prediction);
        self.0.weight * 0.5 * residual * residual
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        self.0.weight * self.0.residual(prediction)
    }

    #[inline]
    fn curvature(&self, _prediction: f64) -> f64 {
        self.0.weight
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        self.0.weight * 0.5 * (to - from) * (to - from)
    }

    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        Ok(self.0.residual(prediction) / (self.0.weight.recip() + reach))
    }
}
