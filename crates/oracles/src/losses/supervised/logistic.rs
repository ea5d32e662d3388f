//! The logistic loss, `ln(1 + e⁻ᵐ)` of the margin `m = yp`.

use std::f64::consts::E;

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;

use super::definition::{Constructor, Definition, LabelRule, Target};
use super::{Loss, LossKind};
use crate::losses::exp_excess;

pub(super) const DEFINITION: Definition = Definition {
    name: "logistic",
    constructor: Constructor::Constant(Loss::LOGISTIC),
    labels: LabelRule::Classes,
    is_smooth: true,
    response: |prediction| error_probability(-prediction),
};

impl Loss {
    /// `ln(1 + e^(−yp))`.
    pub const LOGISTIC: Self = Self(LossKind::Logistic);
}

/// The largest reach for [`implicit_error_probability`]. Beyond it the answer may be subnormal.
const LARGEST_REACH: f64 = 1e280;

#[inline]
pub(super) fn at(target: Target) -> impl ScalarLoss {
    Logistic(target)
}

struct Logistic(Target);

impl Logistic {
    #[inline]
    fn margin(&self, prediction: f64) -> f64 {
        self.0.label * (prediction + self.0.offset)
    }
}

impl ScalarLoss for Logistic {
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        self.0.weight * unweighted(self.margin(prediction))
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        self.0.weight * (-self.0.label * error_probability(self.margin(prediction)))
    }

    #[inline]
    fn curvature(&self, prediction: f64) -> f64 {
        let odds = (-self.margin(prediction).abs()).exp();
        self.0.weight * (odds / ((1.0 + odds) * (1.0 + odds)))
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        self.0.weight * divergence(self.margin(from), self.0.label * (to - from))
    }

    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        let Target { label, weight, .. } = self.0;
        if weight * reach > LARGEST_REACH {
            return self.implicit_slope_along(&mut |slope| Ok(prediction - reach * slope));
        }
        Ok(-weight * label * implicit_error_probability(self.margin(prediction), weight * reach))
    }
}

#[inline]
fn unweighted(margin: f64) -> f64 {
    (-margin).max(0.0) + (-margin.abs()).exp().ln_1p()
}

/// `1/(1 + eᵐ)`: the probability given to the wrong class, and minus the slope.
#[inline]
fn error_probability(margin: f64) -> f64 {
    let odds = (-margin.abs()).exp();
    (if margin > 0.0 { odds } else { 1.0 }) / (1.0 + odds)
}

/// The divergence from the margin `from` to the margin `from + change`.
#[inline]
fn divergence(from: f64, change: f64) -> f64 {
    // Reflection adds a linear term, which a divergence ignores, and leaves every term small.
    let (from, change) = if from < 0.0 { (-from, -change) } else { (from, change) };
    let wrong = error_probability(from);
    if change.abs() > 1.0 {
        return unweighted(from + change) - unweighted(from) + wrong * change;
    }
    let right = 1.0 - wrong;
    (right * exp_excess(wrong * change) + wrong * exp_excess(-right * change)).ln_1p()
}

/// The `q` that an implicit step leaves: `q = error_probability(margin + reach·q)`.
#[inline]
fn implicit_error_probability(margin: f64, reach: f64) -> f64 {
    if margin + 0.5 * reach < 0.0 {
        1.0 - lesser_error_probability(-margin - reach, reach)
    } else {
        lesser_error_probability(margin, reach)
    }
}

/// The root of `ln(q/(1 − q)) + margin + reach·q`, given that it is at most ½.
///
/// The first guess is within a factor of 2, and from there Newton's method with Halley's correction
/// needs only a few steps.
#[inline]
fn lesser_error_probability(margin: f64, reach: f64) -> f64 {
    const MAX_STEPS: usize = 8;
    /// The error after a step is below the cube of the step.
    const LAST_STEP: f64 = 1e-5;

    let odds = (-margin).exp();
    let pull = reach * odds;
    let mut wrong = if pull < E {
        odds / (1.0 + odds + pull)
    } else {
        // For small q the move `reach·q` is Lambert's W of the pull.
        let log_pull = reach.ln() - margin;
        ((log_pull - log_pull.ln()) / reach).min(0.5)
    };
    // This bounds the relative error of a guess with little pull, and covers odds that underflowed.
    if pull * (pull + wrong) < f64::EPSILON {
        return wrong;
    }
    for _ in 0..MAX_STEPS {
        let variance = wrong * (1.0 - wrong);
        let damping = (1.0 + reach * variance).recip();
        let newton = ((wrong / (1.0 - wrong)).ln() + (margin + reach * wrong)) * damping;
        let halley = newton / (1.0 + newton * (0.5 - wrong) * damping);
        wrong = (wrong - variance * halley).max(0.25 * wrong).min(0.5);
        if newton.abs() < LAST_STEP {
            break;
        }
    }
    wrong
}
