//! Quick rounds in which a batched matrix goes on alone, and all other members rest.
//!
//! Steps for single rows pay where the rows change. So the others rest only while the matrix has most of the share,
//! covers every feature, and has long met nothing new. They wake at once for a far value, a change of scale, or
//! [errors](crate::members::calm) unlike the earlier ones, and soon for a [bias](crate::members::bias).
//!
//! Meanwhile its weights stand for theirs, and the mixer hears nothing. They wake with their own, which nothing has outdated.
//! Given its weights, they would all be wrong alike after a change, and the mixer would have no choice.

use regretless_geometry::Result;
use regretless_numerics::check;

use super::{Ensemble, Pace, Round};
use crate::{
    labels::normalized_loss::NormalizedLoss,
    lanes::{Lanes, Register, Registers},
    members::{
        batched::{Coupled, LONGEST_BATCH},
        diagonal::MAX_GROWTH,
    },
};

/// The mixer leaves some share to any member that is nearly as good.
const LEADING_SHARE: f64 = 0.75;
const CALM_ROWS: u32 = 4096;
const ROWS_PER_REVIEW: u64 = 512;

impl Ensemble {
    /// Finds the lone member's margin on the row that has been written for its batch.
    #[inline(always)]
    pub(super) fn score_alone(&mut self) -> Result<()> {
        let (group, slots, Round { dense, .. }) =
            (&self.groups[0], self.slots.all(), &mut self.round.0);
        let batched = group.batched.as_ref().expect("only a batched member goes on alone");
        let margin =
            dense.margin(batched.last_row(), self.coupling.features(), (slots, batched.member));
        self.take_lone_margin(margin)
    }

    #[inline(always)]
    pub(super) fn take_lone_margin(&mut self, margin: f64) -> Result<()> {
        self.round.0.mixed[0] = self.groups[0].diagonal.unit
            * check::number("the mean prediction", "finite", margin, margin.is_finite())?;
        self.round.0.pace = Pace::Alone;
        Ok(())
    }

    /// Adds the row that it has scored to its batch.
    #[inline(always)]
    pub(super) fn step_alone(&mut self, set: impl Registers, loss: &NormalizedLoss) -> Result<()> {
        let (margin, is_plain) = (self.round.0.mixed[0], self.groups[0].diagonal.unit == 1.0);
        self.cover(loss);
        let group = &mut self.groups[0];
        let batched = group.batched.as_ref().expect("only a batched member goes on alone");
        let (member, reach) = (batched.member, batched.usual_reach());
        let (pull, curvature) = if let Some((gradients, curvatures, _)) = loss
            .rough_logistic([set.splat(margin as f32), set.splat(reach as f32)], margin)
            .filter(|_| is_plain)
        {
            (gradients.lanes().0[0].into(), curvatures.lanes().0[0].into())
        } else {
            let (gradient, curvature) =
                loss.step_of(member, margin, reach, &mut group.spreads[member])?;
            (gradient * group.spreads[member], curvature)
        };
        self.add_to_batch(loss, (pull, curvature.min(MAX_GROWTH.into())));
        Ok(())
    }

    /// Gives the batched member the pull and the curvature of the row that was last written.
    #[inline(always)]
    pub(super) fn add_to_batch(&mut self, loss: &NormalizedLoss, step @ (pull, _): (f64, f64)) {
        let Some(batched) = &mut self.groups[0].batched else { return };
        let is_calm = batched.calm.add(pull, loss.size_of_error(self.round.0.mixed[0], pull));
        if batched.add_row(step, self.labels.rows) {
            self.end_batch();
        }
        if !is_calm {
            self.wake();
        }
    }

    #[inline(never)]
    fn end_batch(&mut self) {
        let (group, rows) = (&mut self.groups[0], self.labels.rows);
        let Some(batched) = &mut group.batched else { return };
        let coupled = Coupled {
            slots: self.slots.all_mut(),
            features: self.coupling.features(),
            unit: group.diagonal.unit,
        };
        batched.end_batch(rows, coupled, self.threads.0);
        self.round.0.dense.forget_weights();
        if rows % ROWS_PER_REVIEW < LONGEST_BATCH as u64
            && self.coupling.covers_all()
            && self.mixer.shares()[batched.member] >= LEADING_SHARE
            && batched.calm.rows >= CALM_ROWS
        {
            if batched.is_unbiased() { batched.is_alone = true } else { self.wake() }
        }
    }

    /// Ends the calm, and with it any rest.
    #[inline(always)]
    pub(super) fn wake(&mut self) {
        if let Some(batched) = &mut self.groups[0].batched {
            (batched.calm.rows, batched.is_alone) = (0, false);
        }
    }

    /// Wakes the others with the weights of the `lone` member, so that no prediction changes.
    pub(crate) fn share_out_weights(&mut self, lone: usize) {
        for slot in self.slots.all_mut() {
            slot.weights = Lanes::splat(slot.weights.0[lone]);
        }
        self.wake();
    }

    /// Takes note that weights have been changed from outside a round.
    pub(crate) fn forget_weights(&mut self) {
        self.round.0.dense.forget_weights();
    }
}
