//! Huber's loss: `½(p − y)²` within `δ` of the label, and `δ(|p − y| − δ/2)` beyond.

use std::convert::identity;

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;
use regretless_numerics::{Positive, larger, smaller};

use super::definition::{Constructor, Definition, LabelRule, Target};
use super::{Loss, LossKind};

pub(super) const DEFINITION: Definition = Definition {
    name: "huber",
    constructor: Constructor::Parameter { new: Loss::huber, symbol: 'δ', example: 1.5 },
    labels: LabelRule::Real,
    is_smooth: true,
    response: identity,
};

impl Loss {
    /// The squared loss within `delta` of the label, continued by its tangents.
    ///
    /// # Errors
    ///
    /// Unless `delta` is finite and above 0.
    pub fn huber(delta: f64) -> Result<Self> {
        Ok(Self(LossKind::Huber(Positive::new("the Huber loss's δ", delta)?.get())))
    }
}

#[inline]
pub(super) fn at(target: Target, delta: f64) -> impl ScalarLoss {
    Huber { target, delta }
}

struct Huber {
    target: Target,
    delta: f64,
}

/// Unlike `f64::clamp`, this cannot panic.
#[inline]
fn clip(value: f64, size: f64) -> f64 {
    smaller(size, larger(-size, value))
}

impl ScalarLoss for Huber {
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        let residual = self.target.residual(prediction);
        let slope = clip(residual, self.delta);
        self.target.weight * slope * (residual - 0.5 * slope)
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        self.target.weight * clip(self.target.residual(prediction), self.delta)
    }

    #[inline]
    fn curvature(&self, prediction: f64) -> f64 {
        if self.target.residual(prediction).abs() <= self.delta { self.target.weight } else { 0.0 }
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        let Self { target, delta } = *self;
        let (end, start) = (target.residual(to), target.residual(from));
        if end.abs() > delta || start.abs() > delta {
            let slope = clip(end, delta);
            let turn = slope - clip(start, delta);
            target.weight * turn * (0.5 * turn + (end - slope))
        } else {
            target.weight * 0.5 * (to - from) * (to - from)
        }
    }

    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        let Self { target, delta } = *self;
        let unclipped = target.residual(prediction) / (target.weight.recip() + reach);
        Ok(clip(unclipped, target.weight * delta))
    }
}
