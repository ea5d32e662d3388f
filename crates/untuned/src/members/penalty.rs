//! The penalty `l1·‖w‖₁ + l2·‖w‖²/2` on the weights of `x`, restated for the weights of `z`.

use regretless_oracles::Loss;

use super::diagonal::Shrinkage;
use crate::features::scale::Scale;
use crate::labels::normalized_loss::{PerMember, slope_span};
use crate::lanes::Lanes;

/// Any larger strength holds a weight at 0 just as well, and this one leaves products finite.
const STRONGEST: f64 = 1e24;

/// The penalty as it stands after the rows so far, beside losses whose mean weight is 1.
#[derive(Clone, Copy)]
pub(crate) struct Penalty<'a> {
    pub(crate) loss: Loss,
    pub(crate) l1: f64,
    pub(crate) l2: f64,
    pub(crate) scales: &'a [Scale],
    /// Whether feature 0 is an intercept, which is never penalized.
    pub(crate) intercept: bool,
}

/// A [`Penalty`] for the members of one group, each of which scales the loss by its own `σ/G`.
#[derive(Clone, Copy)]
pub(crate) struct GroupPenalty<'a> {
    penalty: Penalty<'a>,
    gains: PerMember,
}

impl<'a> Penalty<'a> {
    #[inline(always)]
    pub(crate) fn for_group(self, spreads: &PerMember) -> GroupPenalty<'a> {
        let gains = spreads.map(|spread| spread / slope_span(self.loss, spread));
        GroupPenalty { penalty: self, gains }
    }
}

impl GroupPenalty<'_> {
    /// One member's strengths for one feature.
    #[inline(always)]
    pub(crate) fn strengths(&self, index: u32, member: usize) -> (f64, f64) {
        let Penalty { l1, l2, scales, intercept, .. } = self.penalty;
        let inverse = if intercept && index == 0 { 0.0 } else { scales[index as usize].inverse };
        let gain = self.gains[member] * inverse;
        ((gain * l1).min(1e200), (gain * l2 * inverse).min(STRONGEST))
    }

    /// All members' strengths for one feature, whose weights are in units of `unit`.
    #[inline(always)]
    pub(super) fn shrinkage(&self, index: u32, unit: f64) -> Shrinkage {
        let per_unit = unit.recip();
        Shrinkage {
            l1: Lanes::from_fn(|it| (self.strengths(index, it).0 * per_unit).min(STRONGEST) as f32),
            l2: Lanes::from_fn(|it| self.strengths(index, it).1 as f32),
        }
    }
}
