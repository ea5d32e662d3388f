//! Quick rounds in which a batched matrix goes on alone, and all other members rest.
//!
//! They rest while it has most of the share, covers every feature, and shows no [bias](crate::members::bias).
//! Steps for single rows pay only where the best weights move, which that would show. Meanwhile its weights stand
//! for theirs, and the mixer hears nothing. When they wake, they start from its weights.

use regretless_geometry::Result;
use regretless_numerics::check;

use super::{Ensemble, Pace, Round};
use crate::{
    labels::normalized_loss::NormalizedLoss,
    lanes::{LANES, Lanes, Register, Registers},
    members::{
        batched::{Coupled, LONGEST_BATCH},
        diagonal::MAX_GROWTH,
    },
};

/// The mixer leaves some share to any member that is nearly as good.
const LEADING_SHARE: f64 = 0.75;
/// Before this row, the shares may be luck.
const FEWEST_ROWS: u64 = 4096;
const ROWS_PER_REVIEW: u64 = 512;

impl Ensemble {
    /// Finds the lone member's margin on the row that has been written for its batch.
    #[inline(always)]
    pub(super) fn score_alone(&mut self) -> Result<()> {
        let (group, slots, Round { dense, mixed, pace, .. }) =
            (&self.groups[0], self.slots.all(), &mut self.round.0);
        let batched = group.batched.as_ref().expect("only a batched member goes on alone");
        let margin = dense.margin(batched.last_row(), self.coupling.features(), |it| {
            slots[it as usize].weights.0[batched.member]
        });
        mixed[0] = group.diagonal.unit
            * check::number("the mean prediction", "finite", margin, margin.is_finite())?;
        *pace = Pace::Alone;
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
        self.add_to_batch((pull, curvature.min(MAX_GROWTH.into())));
        Ok(())
    }

    /// Gives the batched member the pull and the curvature of the row that was last written.
    #[inline(always)]
    pub(super) fn add_to_batch(&mut self, step: (f64, f64)) {
        if self.groups[0].batched.as_mut().is_some_and(|it| it.add_row(step, self.labels.rows)) {
            self.end_batch();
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
            && rows >= FEWEST_ROWS
        {
            if batched.is_unbiased() { batched.is_alone = true } else { self.wake() }
        }
    }

    /// Has all members go on from where the lone one is, if they rest.
    #[cold]
    pub(crate) fn wake(&mut self) {
        let group = &mut self.groups[0];
        let Some(batched) = group.batched.as_mut().filter(|it| it.is_alone) else { return };
        for &index in self.coupling.features() {
            let weights = &mut self.slots.all_mut()[index as usize].weights;
            *weights = Lanes::splat(weights.0[batched.member]);
        }
        (group.spreads, batched.is_alone) = ([group.spreads[batched.member]; LANES], false);
    }

    /// Takes note that weights have been changed from outside a round.
    pub(crate) fn forget_weights(&mut self) {
        self.round.0.dense.forget_weights();
    }
}
