//! Changing the step between rounds.

use regretless_geometry::Result;

use super::{CoordinateTable, Curvature};
use crate::Form;
use crate::limits::checked_scale;

impl CoordinateTable {
    pub(in crate::sparse) fn scale_step(&mut self, factor: f64) -> Result<()> {
        let curvature = match self.rule.curvature {
            Curvature::Own { scale, offset } => Curvature::Own {
                scale: checked_scale("the step size", factor / scale)?.recip(),
                offset,
            },
            Curvature::Shared(rate) => Curvature::Shared(rate.scaled(factor)?),
        };
        let (before, after) = (self.formula(), self.rule.formula(curvature, self.rounds));
        for index in 0..self.slots.len() {
            // A lazy penalty that is still due was incurred under the old step.
            let mut slot = self.slot(&before, index);
            if self.rule.form != Form::MirrorDescent {
                let lost = before.base - after.base + (before.scale - after.scale) * slot.root;
                slot.value += lost * self.weight(&before, index);
            }
            self.slots[index] = slot;
        }
        self.stamps.fill(self.clock);
        self.rule.curvature = curvature;
        Ok(())
    }
}
