//! Each member's implicit step on a row, in terms that are free of the units of labels.
//!
//! A member's step sizes are pure numbers. In regression they are multiplied by `σ/G`, where the
//! spread `σ` is the member's recent mean error and `G = ℓ′(σ) − ℓ′(−σ)` is the span of the loss's
//! slope over such errors. For classes and counts `σ = 1`.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;
use regretless_numerics::{coordinate::clamp, larger};
use regretless_oracles::{Labelled, Loss};

use super::{
    family::{Family, power_of_amounts},
    logistic::{RoughLogistic, SINGLE_RANGE, implicit_error_probabilities},
};
use crate::{
    features::scale::LEAST_SCALE,
    lanes::{LANES, Lanes, Register},
};

/// An implicit step on the hinge loss stops at margin 1, and leaves no room for the next row to
/// differ. Two members aim this much further.
pub(crate) const HINGE_CUSHIONS: [f64; LANES] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0, 1.0];
const HINGE_SPAN: f64 = 2.0;

/// The logarithm of a mean count is taken to be within this, so that its square stays moderate.
pub(super) const LARGEST_LOG: f64 = 110.0;

/// One number for each member of a group.
pub(crate) type PerMember = [f64; LANES];

/// Each member's implicit step, whose slope is `e`.
#[derive(Default)]
pub(crate) struct Steps {
    /// `e·σ/G`: the weights move by `−pull·size·z`.
    pub(crate) pulls: PerMember,
    /// `e/G`.
    pub(crate) gradients: PerMember,
    /// `σ/G` times the loss's curvature where the step ends.
    pub(crate) curvatures: PerMember,
}

/// One row's loss, as the members meet it.
#[derive(Clone, Copy)]
pub(crate) struct NormalizedLoss {
    /// Its weight is relative to the mean.
    pub(crate) loss: Labelled,
    /// This row's part in the spreads.
    pub(crate) averaging_weight: f64,
}

/// `G`, for the spread `σ`.
#[inline(always)]
pub(crate) fn slope_span(loss: Loss, spread: f64) -> f64 {
    match Family::of(loss) {
        Some(Family::Residual) => {
            larger(LEAST_SCALE, loss.at(0.0).slope(spread) - loss.at(0.0).slope(-spread))
        }
        Some(Family::Hinge) => HINGE_SPAN,
        Some(Family::Logistic | Family::Count) | None => 1.0,
    }
}

impl NormalizedLoss {
    /// About how large a margin this row calls for.
    #[inline(always)]
    pub(crate) fn size_of_margins(&self) -> f64 {
        if Family::Residual.has(self.loss.loss()) { self.loss.label() } else { 1.0 }
    }

    /// How wrong a `margin` is, where it has this `pull`. A pull alone says that of classes and counts.
    #[inline(always)]
    pub(crate) fn size_of_error(&self, margin: f64, pull: f64) -> f64 {
        if Family::Residual.has(self.loss.loss()) { margin - self.loss.label() } else { pull }.abs()
    }

    /// The steps from each member's margin and reach `Σ size_j·z_j²`, which is how far a unit pull
    /// moves the margin. The members' spreads take in this row.
    #[inline(always)]
    pub(crate) fn steps(
        &self,
        margins: &PerMember,
        reaches: &PerMember,
        spreads: &mut PerMember,
    ) -> Result<Steps> {
        if Family::Logistic.has(self.loss.loss()) {
            return Ok(self.logistic(margins, reaches));
        }
        let mut steps = Steps::default();
        for member in 0..LANES {
            (steps.gradients[member], steps.curvatures[member]) =
                self.step_of(member, margins[member], reaches[member], &mut spreads[member])?;
            steps.pulls[member] = steps.gradients[member] * spreads[member];
        }
        Ok(steps)
    }

    /// The gradient and the curvature of one `member`, likewise.
    #[inline(always)]
    pub(crate) fn step_of(
        &self,
        member: usize,
        margin: f64,
        reach: f64,
        spread: &mut f64,
    ) -> Result<(f64, f64)> {
        match Family::require(self.loss.loss())? {
            Family::Logistic => {
                let steps = self.logistic(&[margin; LANES], &[reach; LANES]);
                Ok((steps.gradients[member], steps.curvatures[member]))
            }
            Family::Hinge => self.hinge(margin, reach, HINGE_CUSHIONS[member]),
            Family::Count => self.count(margin, reach),
            Family::Residual => self.regression(margin, reach, spread),
        }
    }

    #[inline(always)]
    fn logistic(&self, margins: &PerMember, reaches: &PerMember) -> Steps {
        let (label, weight, offset) = (self.loss.label(), self.loss.weight(), self.loss.offset());
        let single = |value: f64, least: f64| clamp(value, (least, SINGLE_RANGE)) as f32;
        let [errors, variances] = implicit_error_probabilities(
            Lanes::from_fn(|lane| single(label * (margins[lane] + offset), -SINGLE_RANGE)),
            Lanes::from_fn(|lane| single(weight * reaches[lane], SINGLE_RANGE.recip())),
        );
        let mut steps = Steps::default();
        for member in 0..LANES {
            steps.gradients[member] = -weight * label * f64::from(errors.0[member]);
            steps.curvatures[member] = weight * f64::from(variances.0[member]);
        }
        Steps { pulls: steps.gradients, ..steps }
    }

    /// If the loss is the logistic one: each member's gradient and curvature after a rough step from
    /// its margin and reach, and the slope at the margin `mixed`.
    #[inline(always)]
    pub(crate) fn rough_logistic<R: Register>(
        &self,
        [margins, reaches]: [R; 2],
        mixed: f64,
    ) -> Option<(R, R, f64)> {
        if !Family::Logistic.has(self.loss.loss()) {
            return None;
        }
        let loss = RoughLogistic::new(self.loss.label(), self.loss.weight(), self.loss.offset())
            .filling(margins);
        let [gradients, curvatures] = loss.steps(margins, reaches);
        Some((gradients, curvatures, loss.slopes(margins.filled(mixed as f32)).lanes().0[0].into()))
    }

    /// The gradient and the curvature. A kink has none, so rows count as far as they are wrong.
    #[inline(always)]
    fn hinge(&self, margin: f64, reach: f64, cushion: f64) -> Result<(f64, f64)> {
        let short = margin - cushion * self.loss.label();
        let gradient = self.loss.implicit_slope(short, reach / HINGE_SPAN)? / HINGE_SPAN;
        Ok((gradient, gradient.abs()))
    }

    /// The step ends between the margin and `ln y`. With a margin and a reach that are moderate, its
    /// slope fits single precision, however large the count.
    #[inline(always)]
    fn count(&self, margin: f64, reach: f64) -> Result<(f64, f64)> {
        let (count, weight) = (self.loss.label(), self.loss.weight());
        let log_mean = clamp(margin + self.loss.offset(), (-LARGEST_LOG, LARGEST_LOG));
        let loss = self.loss.loss().at(count).weighted(weight);
        let reach = clamp(reach, (SINGLE_RANGE.recip(), SINGLE_RANGE));
        let slope = loss.implicit_slope(log_mean, reach)?;
        // An amount's own curvature is noisy, so it gets that of a label at the mean.
        let expected = |power: f64| weight * ((2.0 - power) * (log_mean - reach * slope)).exp();
        Ok((
            slope,
            power_of_amounts(loss.loss()).map_or(larger(0.0, slope + weight * count), expected),
        ))
    }

    /// The curvature is that of reweighted least squares, `ℓ′(r)/r`, with `|r|` at least `σ`.
    #[inline(always)]
    fn regression(&self, margin: f64, reach: f64, spread: &mut f64) -> Result<(f64, f64)> {
        let error = margin - self.loss.label();
        *spread = larger(LEAST_SCALE, *spread + self.averaging_weight * (error.abs() - *spread));
        let span = slope_span(self.loss.loss(), *spread);
        let gain = *spread / span;
        let slope = self.loss.implicit_slope(margin, gain * reach)?;
        let left = larger(*spread, (error - gain * reach * slope).abs()).copysign(error);
        Ok((slope / span, self.loss.weight() * gain * self.loss.loss().at(0.0).slope(left) / left))
    }
}
