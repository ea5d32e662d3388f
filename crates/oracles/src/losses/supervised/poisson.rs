//! The Poisson loss with a log link, `eᵖ − yp − (y − y·ln y)`.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;

use super::definition::{Constructor, Definition, LabelRule, Target};
use super::{Loss, LossKind};
use crate::losses::exp_excess;

pub(super) const DEFINITION: Definition = Definition {
    name: "poisson",
    constructor: Constructor::Constant(Loss::POISSON),
    labels: LabelRule::NonNegative,
    is_smooth: true,
    response: f64::exp,
};

impl Loss {
    /// `eᵖ − yp − (y − y·ln y)`: half the Poisson deviance of a count `y ≥ 0` whose mean is `eᵖ`.
    ///
    /// It is 0 at `p = ln y`. Its slope has no bound, so prefer implicit steps: they never pass
    /// `ln y`, and stay finite where `eᵖ` does not.
    ///
    /// ```
    /// use regretless_divergences::ScalarLoss;
    /// use regretless_oracles::Loss;
    ///
    /// let loss = Loss::POISSON.at(3.0);
    /// assert_eq!(loss.slope(0.0), 1.0 - 3.0);
    /// assert_eq!(loss.slope(1000.0), f64::INFINITY);
    ///
    /// let landing = 1000.0 - loss.implicit_slope(1000.0, 1.0)?;
    /// assert!((3f64.ln()..7.0).contains(&landing));
    /// # Ok::<(), regretless_oracles::Error>(())
    /// ```
    pub const POISSON: Self = Self(LossKind::Poisson);
}

#[inline]
pub(super) fn at(target: Target) -> impl ScalarLoss {
    let label = if target.label < 0.0 { f64::NAN } else { target.label };
    Poisson(Target { label, ..target })
}

struct Poisson(Target);

impl Poisson {
    /// A weight of 0 silences even a mean that has overflowed.
    #[inline]
    fn weigh(&self, amount: f64) -> f64 {
        if self.0.weight == 0.0 && amount.is_infinite() { 0.0 } else { self.0.weight * amount }
    }
}

impl ScalarLoss for Poisson {
    /// The divergence of `exp` from `ln y`, which does not cancel near the minimum.
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        let (count, log_mean) = (self.0.label, prediction + self.0.offset);
        if count == 0.0 {
            return self.weigh(log_mean.exp());
        }
        self.weigh(exp_divergence(log_mean, count, log_mean - count.ln()))
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        self.weigh((prediction + self.0.offset).exp() - self.0.label)
    }

    #[inline]
    fn curvature(&self, prediction: f64) -> f64 {
        self.weigh((prediction + self.0.offset).exp())
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        let offset = self.0.offset;
        self.weigh(exp_divergence(to + offset, (from + offset).exp(), to - from))
    }

    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        let Target { label, weight, offset } = self.0;
        let (start, weighted_reach) = (prediction + offset, (weight * reach).min(f64::MAX));
        if weighted_reach == 0.0 {
            return Ok(self.slope(prediction));
        }
        let end = landing(start, label, weighted_reach);
        // The two forms are equal. Each is taken where it is the less sensitive to rounding in `end`.
        let is_long = weighted_reach * end.exp() > 1.0;
        Ok(if is_long { (start - end) / reach } else { weight * (end.exp() - label) })
    }
}

/// `eᵗᵒ − mean·(1 + change)`, where `change = to − ln mean`.
#[inline]
fn exp_divergence(to: f64, mean: f64, change: f64) -> f64 {
    if change.abs() <= 1.0 { mean * exp_excess(change) } else { to.exp() - mean * (1.0 + change) }
}

/// The root of `x + reach·eˣ = start + reach·count`.
///
/// The left side is convex and increasing, so Newton's method falls to the root from any point above
/// it. `reach·eˣ` is Lambert's `W(eᵗ)`, where `t` is the right side plus `ln reach`, and
/// `W(eᵗ) ≤ min(eᵗ, max(1, t))` gives such a point within 1 of the root.
fn landing(start: f64, count: f64, reach: f64) -> f64 {
    const MAX_STEPS: usize = 10;
    /// The error after a step is below the square of the step.
    const LAST_STEP: f64 = 1e-9;

    // The equation is divided by its larger coefficient, so that no term overflows.
    let (linear, exponential) = (reach.recip().min(1.0), reach.min(1.0));
    let (right_side, shift) = (linear * start + exponential * count, exponential.ln());
    let mut root = (right_side + linear * reach.ln()).max(linear).ln() - shift;
    root = root.min(right_side / linear);
    for _ in 0..MAX_STEPS {
        let growth = (root + shift).exp();
        let step = (linear * root + growth - right_side) / (linear + growth);
        root -= step;
        if step.abs() < LAST_STEP {
            break;
        }
    }
    root
}
