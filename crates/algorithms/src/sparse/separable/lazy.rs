//! Mirror descent's penalty, applied to a feature only when it is next needed.
//!
//! The rounds in which a feature was absent compose exactly into the penalty's gradient flow, run
//! for a time that a clock keeps.

use regretless_numerics::coordinate::{descend_penalized, step_size};

use super::CoordinateTable;
use super::rule::{Curvature, Formula, Slot};

/// A shared clock restarts once it is this many of its latest ticks long, to keep them accurate.
const CLOCK_RANGE: f64 = 1e6;

impl Formula {
    /// The time for which the penalty's flow does what one idle round does.
    fn tick(&self, root: f64) -> f64 {
        let size = step_size(self.base + self.scale * root);
        if self.l2 == 0.0 { size } else { (self.l2 * size).ln_1p() / self.l2 }
    }

    /// `weight` after the penalty's flow has run for `time`.
    fn flow(&self, weight: f64, time: f64) -> f64 {
        let effective_time =
            if self.l2 == 0.0 { time } else { -(-self.l2 * time).exp_m1() / self.l2 };
        descend_penalized(weight, 0.0, effective_time, self.l1, self.l2)
    }
}

impl CoordinateTable {
    /// Brings the slots at `indices` up to date, and stamps them as of the end of this round.
    pub(super) fn catch_up(&mut self, curvature: Curvature, indices: impl Iterator<Item = usize>) {
        let formula = self.rule.formula(curvature, self.rounds + 1);
        let tick = if formula.scale == 0.0 { formula.tick(0.0) } else { 1.0 };
        if formula.scale == 0.0 && self.clock > CLOCK_RANGE * tick {
            tracing::trace!(round = self.rounds, "the lazy penalty's clock restarts");
            for (slot, stamp) in self.slots.iter_mut().zip(&mut self.stamps) {
                (*slot, *stamp) = (caught_up(&formula, *slot, self.clock - *stamp), 0.0);
            }
            (self.clock, self.carry) = (0.0, 0.0);
        }
        // Equal ticks would all round the same way, so what one loses is carried to the next.
        let (then, due) = (self.clock, tick + self.carry);
        self.clock += due.max(0.0);
        self.carry = due - (self.clock - then);
        for index in indices {
            self.slots[index] = caught_up(&formula, self.slots[index], then - self.stamps[index]);
            self.stamps[index] = self.clock;
        }
    }
}

/// Mirror descent's slot after `idle` of the clock's time with no gradient.
pub(super) fn caught_up(formula: &Formula, Slot { value: weight, root }: Slot, idle: f64) -> Slot {
    if idle <= 0.0 || weight == 0.0 {
        return Slot { value: weight, root };
    }
    let time = if formula.scale == 0.0 { idle } else { idle * formula.tick(root) };
    Slot { value: formula.flow(weight, time), root }
}
