//! The implicit step on the logistic loss, for all members of a group at once.
//!
//! This is the iteration of [`Labelled`](regretless_oracles::Labelled), without branches and cut
//! to one step. Eight calls of the exact solver would take longer than all the rest of a row.

use regretless_numerics::coordinate::clamp;

use crate::lanes::{Lanes, Register};

/// Beyond this margin there is nothing to learn, and the squared probability would be subnormal.
const SURE: f32 = 30.0;
/// Squares of numbers up to this size fit single precision.
pub(super) const SINGLE_RANGE: f64 = 1e15;

/// The probability `q` that each member gives the wrong class after its step, which solves
/// `q = 1/(1 + exp(margin + reach·q))`, to within 2%. The second result is `q·(1 − q)`.
#[inline(always)]
pub(super) fn implicit_error_probabilities(margin: Lanes, reach: Lanes) -> [Lanes; 2] {
    let (zero, one, half) = (Lanes::ZERO, Lanes::ONE, Lanes::splat(0.5));
    // Solve for whichever of q and 1 − q is at most ½.
    let halfway = margin + reach * 0.5;
    let margin = halfway.where_below(zero, zero - margin - reach, margin).min(Lanes::splat(SURE));
    let log_pull = reach.ln() - margin;
    let guess = log_pull.where_below(
        one,
        one / (margin.max(Lanes::splat(-SURE)).exp() + 1.0 + reach),
        (log_pull * 0.8 / reach).min(half),
    );
    let variance = guess * (one - guess);
    let residual = (guess / (one - guess)).ln() + (margin + reach * guess);
    let slope = reach * variance + 1.0;
    let halley = residual * slope / (slope * slope + residual * (half - guess));
    let lesser = (guess - variance * halley).max(guess * 0.25);
    [halfway.where_below(zero, one - lesser, lesser), lesser * (one - lesser)]
}

/// A step in a third of the time of [`implicit_error_probabilities`], with
/// `q = 1/(1 + exp(margin) + reach/max(least, even − slope·margin))`. It is exact where the reach is 0.
pub(crate) struct RoughStep {
    /// The cap on the step `reach·q` never falls below this.
    pub(crate) least: f32,
    /// The cap at a margin of 0.
    pub(crate) even: f32,
    /// How fast the cap grows as the margin falls.
    pub(crate) slope: f32,
}

impl RoughStep {
    /// Up to a reach of 100, the step `reach·q` is 0.55 to 1.3 times the implicit one. Longer steps overshoot on rows
    /// that drift, and shorter ones lag on classes that separate.
    const NEAR_IMPLICIT: Self = Self { least: 2.0, even: 3.5, slope: 1.0 };

    /// `q` and `q·(1 − q)`.
    #[inline(always)]
    pub(crate) fn error_probabilities<R: Register>(&self, margin: R, reach: R) -> [R; 2] {
        let margin = margin.min(margin.filled(SURE)).max(margin.filled(-SURE));
        let scale = (margin.filled(self.even) - margin * self.slope).max(margin.filled(self.least));
        let rest = margin.exp() * scale + reach;
        let inverse = margin.filled(1.0) / (scale + rest);
        [scale * inverse, scale * inverse * (rest * inverse)]
    }
}

/// The logistic loss of a row in single precision, or that of a row in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RoughLogistic<T> {
    pub(crate) label: T,
    pub(crate) weight: T,
    pub(crate) offset: T,
}

impl RoughLogistic<f32> {
    #[inline(always)]
    pub(crate) fn new(label: f64, weight: f64, offset: f64) -> Self {
        let single = |value: f64| clamp(value, (-SINGLE_RANGE, SINGLE_RANGE)) as f32;
        Self { label: label as f32, weight: single(weight), offset: single(offset) }
    }

    /// The same in each lane of a register like this `pattern`.
    #[inline(always)]
    pub(crate) fn filling<R: Register>(self, pattern: R) -> RoughLogistic<R> {
        RoughLogistic {
            label: pattern.filled(self.label),
            weight: pattern.filled(self.weight),
            offset: pattern.filled(self.offset),
        }
    }
}

impl<R: Register> RoughLogistic<R> {
    /// The gradients and the curvatures after rough steps from these `margins`, with these `reaches`.
    #[inline(always)]
    pub(crate) fn steps(&self, margins: R, reaches: R) -> [R; 2] {
        let reaches = (reaches * self.weight).min(reaches.filled(SINGLE_RANGE as f32));
        let [errors, variances] = RoughStep::NEAR_IMPLICIT
            .error_probabilities((margins + self.offset) * self.label, reaches);
        [errors * (self.weight * self.label * -1.0), variances * self.weight]
    }

    #[inline(always)]
    pub(crate) fn slopes(&self, margins: R) -> R {
        self.steps(margins, margins.filled(0.0))[0]
    }
}

#[cfg(test)]
mod tests {
    use regretless_divergences::ScalarLoss;
    use regretless_oracles::Loss;

    use super::{Lanes, RoughStep, implicit_error_probabilities};

    #[test]
    fn each_lane_is_near_the_exact_step() {
        let reaches = [1e-15, 1e-9, 0.1, 1.0, 4.0, 30.0, 1e3, 1e8];
        for margin in (-300..=100_i16).map(|quarters| f32::from(quarters) / 4.0) {
            let [errors, _] = implicit_error_probabilities(Lanes::splat(margin), Lanes(reaches));
            for (reach, error) in reaches.into_iter().zip(errors.0.map(f64::from)) {
                let loss = Loss::LOGISTIC.at(1.0);
                let exact = -loss.implicit_slope(margin.into(), reach.into()).unwrap();
                assert!((error / exact - 1.0).abs() <= 0.02, "{margin}, {reach}: {error}, {exact}");
            }
        }
    }

    #[test]
    fn a_rough_step_is_within_its_bounds_of_the_exact_one() {
        let reaches = [0.0, 0.1, 0.5, 1.0, 4.0, 10.0, 30.0, 100.0];
        for margin in (-120..=100_i16).map(|quarters| f32::from(quarters) / 4.0) {
            let [errors, _] =
                RoughStep::NEAR_IMPLICIT.error_probabilities(Lanes::splat(margin), Lanes(reaches));
            for (reach, error) in reaches.into_iter().zip(errors.0.map(f64::from)) {
                let loss = Loss::LOGISTIC.at(1.0);
                let exact = -loss.implicit_slope(margin.into(), reach.into()).unwrap();
                assert!(
                    (0.55..=1.3).contains(&(error / exact)),
                    "{margin}, {reach}: {error}, {exact}"
                );
            }
        }
    }
}
