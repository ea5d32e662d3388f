//! What a row teaches each member, in terms that are free of the units of labels and row weights.
//!
//! A member's step sizes are pure numbers. In regression they are multiplied by `σ/G`, where the
//! spread `σ` is the member's recent mean error and `G = ℓ′(σ) − ℓ′(−σ)` is the span of the loss's
//! slope over such errors. In classification `σ = 1`.

use std::array::from_fn;

use regretless_divergences::ScalarLoss;
use regretless_geometry::{Error, Result, Row};
use regretless_numerics::{check, larger};
use regretless_oracles::{Labelled, Loss, LossKind};
use serde::{Deserialize, Serialize};

use super::{LANES, LEAST_SCALE, MEMBERS, logistic, within};

/// Row `t` counts in a spread in proportion to `t³`, so the large errors of the start soon fade.
const RECENCY: f64 = 4.0;
/// An implicit step on the hinge loss stops at margin 1, and leaves no room for the next row to
/// differ. Two members aim this much further.
const HINGE_CUSHIONS: [f64; MEMBERS] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0, 0.0, 1.0];
const HINGE_SPAN: f64 = 2.0;

/// Each member's margin on a row, and its reach `Σ size_j·z_j²`: how far a unit pull moves that.
#[derive(Default)]
pub(super) struct Probes {
    pub(super) margins: [f64; MEMBERS],
    pub(super) reaches: [f64; MEMBERS],
}

/// Each member's implicit step, whose slope is `e`.
#[derive(Default)]
pub(super) struct Steps {
    /// `e·σ/G`: the weights move by `−pull·size·z`.
    pub(super) pulls: [f64; MEMBERS],
    /// `e/G`.
    pub(super) gradients: [f64; MEMBERS],
    /// `σ/G` times the loss's curvature where the step ends.
    pub(super) curvatures: [f64; MEMBERS],
}

/// The task, and what the rows so far have shown of its labels and weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Course {
    pub(super) loss: Loss,
    pub(super) intercept: bool,
    /// The part of the intercept that all members share: in regression, the first label.
    pub(super) base: f64,
    pub(super) spreads: [f64; MEMBERS],
    rows: u64,
    total_weight: f64,
}

/// One row's loss, as the members meet it.
pub(super) struct Lesson {
    /// Its weight is relative to the mean, and a regression label is less the base and the offset.
    pub(super) loss: Labelled,
    /// This row's part in the spreads.
    novelty: f64,
}

impl Course {
    pub(super) fn new(loss: Loss) -> Self {
        let spreads = [if loss.is_classification() { 1.0 } else { LEAST_SCALE }; MEMBERS];
        Self { loss, intercept: false, base: 0.0, spreads, rows: 0, total_weight: 0.0 }
    }

    #[inline]
    pub(super) fn check(&self, row: Row<'_>, loss: &Labelled) -> Result<()> {
        if loss.loss() != self.loss {
            return Err(Error::Incompatible("the row's loss is not the learner's"));
        }
        if self.intercept && row.entries().next() != Some((0, 1.0)) {
            return Err(Error::Incompatible("the row must start with the intercept, 1 at index 0"));
        }
        for (name, value) in [("the label", loss.label()), ("the offset", loss.offset())] {
            let holds = value.abs() <= Row::VALUE_LIMIT;
            check::number(name, "a number of size at most 1e50", value, holds)?;
        }
        let holds = within(loss.weight(), 0.0, Row::VALUE_LIMIT);
        check::number("the weight", "from 0 to 1e50", loss.weight(), holds)?;
        Ok(())
    }

    /// Counts a row of positive weight.
    #[inline(always)]
    pub(super) fn lesson(&mut self, given: &Labelled) -> Lesson {
        let loss = if self.loss.is_classification() {
            self.loss.at(given.label()).shifted(given.offset())
        } else {
            let label = given.label() - given.offset();
            if self.intercept && self.rows == 0 {
                self.base = label;
            }
            self.loss.at(label - self.base)
        };
        self.rows = self.rows.saturating_add(1);
        self.total_weight += given.weight();
        let part = given.weight() / self.total_weight;
        Lesson {
            loss: loss.weighted(part * self.rows as f64),
            novelty: RECENCY * part / (1.0 + (RECENCY - 1.0) * part),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        within(self.base.abs(), 0.0, 1e51)
            && within(self.total_weight, 0.0, 1e100)
            && self.spreads.iter().all(|&spread| within(spread, LEAST_SCALE, 1e101))
    }
}

impl Lesson {
    /// The steps of the first `members` members, whose spreads take in this row.
    #[inline(always)]
    pub(super) fn steps(
        &self,
        probes: &Probes,
        members: usize,
        spreads: &mut [f64; MEMBERS],
    ) -> Result<Steps> {
        let mut steps = Steps::default();
        let solved = if self.loss.loss() == Loss::LOGISTIC { LANES } else { 0 };
        if solved > 0 {
            self.logistic_lanes(probes, &mut steps);
        }
        for member in solved..members {
            let (margin, reach) = (probes.margins[member], probes.reaches[member]);
            (steps.gradients[member], steps.curvatures[member]) = match self.loss.loss().kind() {
                LossKind::Logistic => self.logistic(margin, reach)?,
                LossKind::Hinge => self.hinge(margin, reach, HINGE_CUSHIONS[member])?,
                _ => self.regression(margin, reach, &mut spreads[member])?,
            };
        }
        steps.pulls = from_fn(|member| steps.gradients[member] * spreads[member]);
        Ok(steps)
    }

    /// [`Self::logistic`] for all lanes at once.
    #[inline(always)]
    fn logistic_lanes(&self, probes: &Probes, steps: &mut Steps) {
        let (label, weight) = (self.loss.label(), self.loss.weight());
        let [doubts, variances] = logistic::implicit_doubts(
            from_fn(|lane| label * (probes.margins[lane] + self.loss.offset())),
            from_fn(|lane| weight * probes.reaches[lane]),
        );
        for lane in 0..=LANES {
            steps.gradients[lane] = -weight * label * f64::from(doubts[lane]);
            steps.curvatures[lane] = weight * f64::from(variances[lane]);
        }
    }

    /// The gradient and the curvature of a step, as are the next two.
    fn logistic(&self, margin: f64, reach: f64) -> Result<(f64, f64)> {
        let slope = self.loss.implicit_slope(margin, reach)?;
        Ok((slope, self.loss.curvature(margin - reach * slope)))
    }

    /// A kink has no curvature of its own, so rows count as far as they are wrong.
    #[inline(always)]
    fn hinge(&self, margin: f64, reach: f64, cushion: f64) -> Result<(f64, f64)> {
        let short = margin - cushion * self.loss.label();
        let gradient = self.loss.implicit_slope(short, reach / HINGE_SPAN)? / HINGE_SPAN;
        Ok((gradient, gradient.abs()))
    }

    /// The curvature is that of reweighted least squares, `ℓ′(r)/r`, with `|r|` at least `σ`.
    #[inline(always)]
    fn regression(&self, margin: f64, reach: f64, spread: &mut f64) -> Result<(f64, f64)> {
        let error = margin - self.loss.label();
        *spread = larger(LEAST_SCALE, *spread + self.novelty * (error.abs() - *spread));
        let shape = self.loss.loss().at(0.0);
        let span = larger(LEAST_SCALE, shape.slope(*spread) - shape.slope(-*spread));
        let gain = *spread / span;
        let slope = self.loss.implicit_slope(margin, gain * reach)?;
        let left = larger(*spread, (error - gain * reach * slope).abs()).copysign(error);
        Ok((slope / span, self.loss.weight() * gain * shape.slope(left) / left))
    }
}
