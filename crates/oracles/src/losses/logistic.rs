//! `ln(1 + e⁻ᵐ)`, as a function of the margin `m`.

use std::f64::consts::E;

use super::exp_excess;

/// The largest reach for [`implicit_doubt`]. Beyond it the answer may be subnormal.
pub(super) const LARGEST_REACH: f64 = 1e280;

#[inline]
pub(super) fn value(margin: f64) -> f64 {
    (-margin).max(0.0) + (-margin.abs()).exp().ln_1p()
}

/// `1/(1 + eᵐ)`: the probability given to the wrong class, and minus the slope.
#[inline]
pub(super) fn doubt(margin: f64) -> f64 {
    let odds = (-margin.abs()).exp();
    (if margin > 0.0 { odds } else { 1.0 }) / (1.0 + odds)
}

#[inline]
pub(super) fn curvature(margin: f64) -> f64 {
    let odds = (-margin.abs()).exp();
    odds / ((1.0 + odds) * (1.0 + odds))
}

/// The divergence from the margin `from` to the margin `from + change`.
#[inline]
pub(super) fn divergence(from: f64, change: f64) -> f64 {
    // Reflection adds a linear term, which a divergence ignores, and leaves every term small.
    let (from, change) = if from < 0.0 { (-from, -change) } else { (from, change) };
    let wrong = doubt(from);
    if change.abs() > 1.0 {
        return value(from + change) - value(from) + wrong * change;
    }
    let right = 1.0 - wrong;
    (right * exp_excess(wrong * change) + wrong * exp_excess(-right * change)).ln_1p()
}

/// The doubt that is left after an implicit step: the `q` with `q = doubt(margin + reach·q)`.
#[inline]
pub(super) fn implicit_doubt(margin: f64, reach: f64) -> f64 {
    if margin + 0.5 * reach < 0.0 {
        1.0 - lesser_doubt(-margin - reach, reach)
    } else {
        lesser_doubt(margin, reach)
    }
}

/// The root of `ln(q/(1 − q)) + margin + reach·q`, given that it is at most ½.
///
/// The first guess is within a factor of 2, and from there Newton's method with Halley's correction
/// needs only a few steps.
#[inline]
fn lesser_doubt(margin: f64, reach: f64) -> f64 {
    const MAX_STEPS: usize = 8;
    /// The error after a step is below the cube of the step.
    const LAST_STEP: f64 = 1e-5;

    let odds = (-margin).exp();
    let pull = reach * odds;
    let mut doubt = if pull < E {
        odds / (1.0 + odds + pull)
    } else {
        // For small q the move `reach·q` is Lambert's W of the pull.
        let log_pull = reach.ln() - margin;
        ((log_pull - log_pull.ln()) / reach).min(0.5)
    };
    // This bounds the relative error of a guess with little pull, and covers odds that underflowed.
    if pull * (pull + doubt) < f64::EPSILON {
        return doubt;
    }
    for _ in 0..MAX_STEPS {
        let variance = doubt * (1.0 - doubt);
        let damping = (1.0 + reach * variance).recip();
        let newton = ((doubt / (1.0 - doubt)).ln() + (margin + reach * doubt)) * damping;
        let halley = newton / (1.0 + newton * (0.5 - doubt) * damping);
        doubt = (doubt - variance * halley).max(0.25 * doubt).min(0.5);
        if newton.abs() < LAST_STEP {
            break;
        }
    }
    doubt
}
