//! Sparse storage for quadratic regularizers on a box, where each coordinate moves alone.
//!
//! FTRL's weight is a closed form of its slot. Mirror descent's weight is the slot itself, less what
//! a per-round penalty took while the feature was absent.

mod lazy;
mod merge;
mod rescale;
mod rule;
mod saved;
mod staged;

use regretless_divergences::ScalarLoss;
use regretless_geometry::{BoxSet, ConvexSet, Result, Row};
use regretless_numerics::{check, table};
use serde::{Deserialize, Serialize};

use self::lazy::caught_up;
pub(super) use self::rule::{Curvature, Rule};
use self::rule::{Formula, Slot};
use self::staged::{Stage, sum_in_lanes};
use super::{Move, along, require_room};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved")]
pub(super) struct CoordinateTable {
    rule: Rule,
    rounds: u64,
    /// Rounds if each feature has its own curvature, and otherwise the penalty's time.
    clock: f64,
    /// What rounding has left out of the clock.
    carry: f64,
    slots: Vec<Slot>,
    /// The clock when each slot was last brought up to date. Only lazy penalties need it.
    stamps: Vec<f64>,
    #[serde(skip)]
    stage: Stage,
}

impl CoordinateTable {
    pub(super) fn new(rule: Rule) -> Self {
        let (slots, stamps, stage) = Default::default();
        Self { rule, rounds: 0, clock: 0.0, carry: 0.0, slots, stamps, stage }
    }

    #[inline(always)]
    fn formula(&self) -> Formula {
        self.rule.formula(self.rule.curvature, self.rounds)
    }

    /// The slot at `index`, with any lazy penalty applied.
    #[inline(always)]
    fn slot(&self, formula: &Formula, index: usize) -> Slot {
        let slot = self.slots.get(index).copied().unwrap_or_default();
        self.stamps.get(index).map_or(slot, |stamp| caught_up(formula, slot, self.clock - stamp))
    }

    #[inline(always)]
    fn weight(&self, formula: &Formula, index: usize) -> f64 {
        formula.weight(self.rule.bounds.interval(index), self.slot(formula, index))
    }

    pub(super) fn dimension(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn predict(&self, row: Row<'_>) -> f64 {
        let formula = self.formula();
        sum_in_lanes(row.entries().map(|(index, value)| value * self.weight(&formula, index)))
    }

    pub(super) fn weights(&self) -> Vec<f64> {
        let formula = self.formula();
        (0..self.slots.len()).map(|index| self.weight(&formula, index)).collect()
    }

    #[inline]
    pub(super) fn prefetch(&self, indices: &[u32]) {
        table::prefetch_each(&self.slots, indices);
        if self.rule.is_lazy() {
            table::prefetch_each(&self.stamps, indices);
        }
    }

    #[inline(always)]
    pub(super) fn step(
        &mut self,
        dimension: usize,
        moves: impl Iterator<Item = Move> + Clone,
    ) -> Result<()> {
        let curvature = self.rule.observe(self.rounds + 1, moves.clone())?;
        self.make_room(dimension)?;
        if self.rule.is_lazy() {
            self.catch_up(curvature, moves.clone().map(|part| part.index));
        }
        let (before, after) = (
            self.rule.formula(self.rule.curvature, self.rounds),
            self.rule.formula(curvature, self.rounds + 1),
        );
        for Move { index, surprise, direction } in moves {
            let (slot, interval) = (&mut self.slots[index], self.rule.bounds.interval(index));
            let weight = before.weight(interval, *slot);
            *slot = after.advance(interval, *slot, weight, surprise, direction);
        }
        self.rule.curvature = curvature;
        self.rounds += 1;
        Ok(())
    }

    /// The slope of the implicit step on `row`, in which the schedule observes `slope·row`.
    pub(super) fn implicit_slope(
        &self,
        row: Row<'_>,
        slope: f64,
        loss: &dyn ScalarLoss,
    ) -> Result<f64> {
        let curvature = self.rule.observe(self.rounds + 1, along(row, slope, 0.0))?;
        let (before, after) = (self.formula(), self.rule.formula(curvature, self.rounds + 1));
        let slots_after = |trial: f64| {
            along(row, slope, trial).zip(row.values()).map(move |(part, value)| {
                let slot = self.slot(&before, part.index);
                let interval = self.rule.bounds.interval(part.index);
                let weight = before.weight(interval, slot);
                (
                    interval,
                    after.advance(interval, slot, weight, part.surprise, part.direction),
                    value,
                )
            })
        };
        let predict = |trial: f64| {
            slots_after(trial)
                .map(|(interval, slot, value)| value * after.weight(interval, slot))
                .sum()
        };
        let found = if after.l1 == 0.0 && self.rule.bounds == BoxSet::UNBOUNDED {
            // With nothing to clamp or threshold, the prediction is linear in the slope.
            let reach = slots_after(0.0)
                .map(|(_, Slot { root, .. }, value)| value * value * after.size(root))
                .sum();
            loss.implicit_slope(predict(0.0), reach)?
        } else {
            loss.implicit_slope_along(&mut |trial| Ok(predict(trial)))?
        };
        Ok(check::number("the implicit slope", "finite", found, found.is_finite())?)
    }

    fn require_room(&self, dimension: usize) -> Result<()> {
        require_room(dimension, self.rule.bounds.dimension())
    }

    #[inline(always)]
    fn make_room(&mut self, dimension: usize) -> Result<()> {
        if dimension > self.slots.len() { self.grow(dimension) } else { Ok(()) }
    }

    fn grow(&mut self, dimension: usize) -> Result<()> {
        self.require_room(dimension)?;
        let stamped = self.stamps.len();
        if self.rule.is_lazy() {
            table::grow(&mut self.stamps, dimension, self.clock)?;
        }
        table::grow(&mut self.slots, dimension, Slot::default())
            .inspect_err(|_| self.stamps.truncate(stamped))?;
        Ok(())
    }
}
