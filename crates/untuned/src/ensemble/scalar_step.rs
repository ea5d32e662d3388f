//! The second half of a round, under a loss of one margin.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;

use super::{Ensemble, Round, penalty};
use crate::labels::target::Target;
use crate::labels::{Trust, base_of};
use crate::members::SplitRow;
use crate::retirement::RecentLosses;

impl Ensemble {
    #[inline(always)]
    pub(super) fn scalar_step(&mut self, target: &Target) -> Result<()> {
        let target = Target { offset: target.offset + self.round.0.offset, ..*target };
        if self.labels.rows == 0 && self.labels.base == 0.0 && self.has_base() {
            self.labels.base = base_of(self.settings.loss, &[target]);
        }
        let loss = self.labels.restate(self.settings.loss, &target);
        let (trust, mixer_weight) = if self.round.0.row.far.is_empty() {
            (Trust::USUAL, 1.0)
        } else {
            self.judge(&loss, self.round.0.mixed[0], |own, index| own.relative_weight(0, index))?
        };

        let Round { row, coupled, margins, served, mixed, .. } = &self.round.0;
        let loss = self.labels.normalize(loss, target.weight, mixed[0], trust);
        let row = SplitRow { entries: &row.entries, coupled, coupling: &self.coupling };
        let penalty = penalty(&self.settings, &self.labels, &self.features);
        let (judged, mean) = match served.as_flattened() {
            [] => (margins.as_flattened(), mixed[0]),
            served => (served, self.mixer.mix(served)?),
        };
        let slope = mixer_weight * self.labels.relative_slope(&loss.loss, mean);
        if !self.repeats.0 {
            self.mixer.update(judged, slope)?;
        }
        for (at, (group, margins)) in self.groups.iter_mut().zip(margins).enumerate() {
            group.step(self.slots.of_mut(at), row, margins, &loss, penalty)?;
        }
        if !self.repeats.0 && RecentLosses::are_needed(&self.coupling) {
            let losses = judged.iter().map(|&margin| loss.loss.value(margin));
            self.recent_losses.record(
                self.labels.rows,
                losses,
                &mut self.groups,
                &mut self.slots,
                &mut self.coupling,
            );
        }
        Ok(())
    }
}
