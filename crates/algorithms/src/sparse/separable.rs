//! Sparse storage for quadratic regularizers on a box, where each coordinate moves alone.
//!
//! FTRL's weight is a closed form of its slot. Mirror descent's weight is the slot itself, less what
//! a per-round penalty took while the feature was absent. Those rounds compose exactly into the
//! penalty's gradient flow, run for a time that a clock keeps.

use regretless_divergences::coordinate::{clamp, descend, descend_penalized, step_size};
use regretless_divergences::{ElasticNet, ScalarLoss};
use regretless_geometry::internal::{check, prefetch};
use regretless_geometry::{BoxSet, Error, Result, Row};
use serde::{Deserialize, Serialize};

use super::{Move, along, require_room};
use crate::schedules::diagonal::accumulate;
use crate::{Charge, Form, Rate};

/// A shared clock restarts once it is this many of its latest ticks long, to keep them accurate.
const CLOCK_RANGE: f64 = 1e6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Curvature {
    /// `scale·(offset + √Σ g_j²)`.
    Own {
        scale: f64,
        offset: f64,
    },
    Shared(Rate),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rule {
    pub(super) form: Form,
    pub(super) curvature: Curvature,
    pub(super) bounds: BoxSet,
    pub(super) penalty: ElasticNet,
    pub(super) charge: Charge,
}

/// One feature's state: mirror descent's weight or FTRL's linear term, and `√Σ g_j²`. The alignment
/// keeps it within one cache line.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(align(16))]
struct Slot(f64, f64);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub(super) struct Separable {
    rule: Rule,
    rounds: u64,
    /// Rounds if each feature has its own curvature, and otherwise the penalty's time.
    clock: f64,
    slots: Vec<Slot>,
    /// The clock when each slot was last brought up to date. Only lazy penalties need it.
    stamps: Vec<f64>,
}

/// The constants of one round, in the form that the loops use.
#[derive(Clone, Copy)]
struct Formula<'a> {
    form: Form,
    /// The curvature is `base + scale·root`.
    base: f64,
    scale: f64,
    l1: f64,
    l2: f64,
    bounds: &'a BoxSet,
}

impl Rule {
    #[inline(always)]
    fn formula(&self, curvature: Curvature, round: u64) -> Formula<'_> {
        let (base, scale) = match curvature {
            Curvature::Own { scale, offset } => (scale * offset, scale),
            Curvature::Shared(rate) => (rate.weight(), 0.0),
        };
        let weight = self.form.penalty_weight(self.charge, round);
        Formula {
            form: self.form,
            base,
            scale,
            l1: weight * self.penalty.l1(),
            l2: weight * self.penalty.l2(),
            bounds: &self.bounds,
        }
    }

    #[inline(always)]
    fn is_lazy(&self) -> bool {
        self.form == Form::MirrorDescent && self.penalty != ElasticNet::ZERO
    }

    /// The curvature once round `round` has been observed.
    #[inline(always)]
    fn observe(&self, round: u64, moves: impl Iterator<Item = Move>) -> Result<Curvature> {
        let mut curvature = self.curvature;
        if let Curvature::Shared(rate) = &mut curvature {
            rate.advance(round, 0, || {
                Ok(moves.map(|part| part.surprise * part.surprise).sum::<f64>().sqrt())
            })?;
        }
        Ok(curvature)
    }
}

impl Formula<'_> {
    #[inline(always)]
    fn size(&self, root: f64) -> f64 {
        step_size(self.base + self.scale * root + self.l2)
    }

    #[inline(always)]
    fn minimizer(&self, index: usize, anchor: f64, linear: f64, root: f64) -> f64 {
        let size = self.size(root);
        let plain = self.l1 == 0.0 && self.l2 == 0.0;
        let free = if plain {
            descend(anchor, linear, size)
        } else {
            descend_penalized(anchor, linear, size, self.l1, self.l2)
        };
        clamp(free, self.bounds.interval(index))
    }

    /// The weight that an up-to-date slot stands for.
    #[inline(always)]
    fn weight(&self, index: usize, Slot(value, root): Slot) -> f64 {
        match self.form {
            Form::MirrorDescent => clamp(value, self.bounds.interval(index)),
            _ => self.minimizer(index, 0.0, value, root),
        }
    }

    /// The slot after a step from `weight`.
    #[inline(always)]
    fn advance(&self, Slot(value, root): Slot, weight: f64, part: Move) -> Slot {
        let grown = accumulate(root, part.surprise);
        let value = match self.form {
            Form::MirrorDescent => self.minimizer(part.index, weight, part.direction, grown),
            Form::Ftrl => value + part.direction,
            Form::FtrlProximal => value + part.direction - self.scale * (grown - root) * weight,
        };
        Slot(value, grown)
    }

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

impl Separable {
    pub(super) fn new(rule: Rule) -> Self {
        Self { rule, rounds: 0, clock: 0.0, slots: Vec::new(), stamps: Vec::new() }
    }

    #[inline(always)]
    fn formula(&self) -> Formula<'_> {
        self.rule.formula(self.rule.curvature, self.rounds)
    }

    /// The slot at `index`, with any lazy penalty applied.
    #[inline(always)]
    fn slot(&self, formula: &Formula<'_>, index: usize) -> Slot {
        let slot = self.slots.get(index).copied().unwrap_or_default();
        self.stamps.get(index).map_or(slot, |stamp| caught_up(formula, slot, self.clock - stamp))
    }

    #[inline(always)]
    fn weight(&self, formula: &Formula<'_>, index: usize) -> f64 {
        formula.weight(index, self.slot(formula, index))
    }

    pub(super) fn predict(&self, row: Row<'_>) -> f64 {
        let formula = self.formula();
        row.entries().fold(0.0, |sum, (index, value)| sum + value * self.weight(&formula, index))
    }

    pub(super) fn weights(&self) -> Vec<f64> {
        let formula = self.formula();
        (0..self.slots.len()).map(|index| self.weight(&formula, index)).collect()
    }

    #[inline]
    pub(super) fn prefetch(&self, indices: &[u32]) {
        for &index in indices {
            prefetch(&self.slots, index as usize);
        }
        for &index in indices.iter().take_while(|_| self.rule.is_lazy()) {
            prefetch(&self.stamps, index as usize);
        }
    }

    #[inline(always)]
    pub(super) fn step(
        &mut self,
        dimension: usize,
        moves: impl Iterator<Item = Move> + Clone,
    ) -> Result<()> {
        let curvature = self.rule.observe(self.rounds + 1, moves.clone())?;
        if dimension > self.slots.len() {
            self.grow(dimension)?;
        }
        if self.rule.is_lazy() {
            self.catch_up(curvature, moves.clone().map(|part| part.index));
        }
        let (before, after) = (
            self.rule.formula(self.rule.curvature, self.rounds),
            self.rule.formula(curvature, self.rounds + 1),
        );
        for part in moves {
            let slot = &mut self.slots[part.index];
            *slot = after.advance(*slot, before.weight(part.index, *slot), part);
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
                (part.index, after.advance(slot, before.weight(part.index, slot), part), value)
            })
        };
        let predict = |trial: f64| {
            slots_after(trial).map(|(index, slot, value)| value * after.weight(index, slot)).sum()
        };
        let found = if after.l1 == 0.0 && self.rule.bounds == BoxSet::UNBOUNDED {
            // With nothing to clamp or threshold, the prediction is linear in the slope.
            let reach = slots_after(0.0)
                .map(|(_, Slot(_, root), value)| value * value * after.size(root))
                .sum();
            loss.implicit_slope(predict(0.0), reach)?
        } else {
            loss.implicit_slope_along(&mut |trial| Ok(predict(trial)))?
        };
        check::number("the implicit slope", "finite", found, found.is_finite())
    }

    #[cold]
    fn grow(&mut self, dimension: usize) -> Result<()> {
        require_room(dimension)?;
        if let Some(limit) = regretless_geometry::ConvexSet::dimension(&self.rule.bounds)
            .filter(|&limit| dimension > limit)
        {
            return Err(Error::length_mismatch("the row", limit, dimension));
        }
        self.slots.resize(dimension, Slot::default());
        if self.rule.is_lazy() {
            self.stamps.resize(dimension, self.clock);
        }
        Ok(())
    }

    /// Brings the slots at `indices` up to date, and stamps them as of the end of this round.
    fn catch_up(&mut self, curvature: Curvature, indices: impl Iterator<Item = usize>) {
        let formula = self.rule.formula(curvature, self.rounds + 1);
        let tick = if formula.scale == 0.0 { formula.tick(0.0) } else { 1.0 };
        if formula.scale == 0.0 && self.clock > CLOCK_RANGE * tick {
            for (slot, stamp) in self.slots.iter_mut().zip(&mut self.stamps) {
                (*slot, *stamp) = (caught_up(&formula, *slot, self.clock - *stamp), 0.0);
            }
            self.clock = 0.0;
        }
        for index in indices {
            self.slots[index] =
                caught_up(&formula, self.slots[index], self.clock - self.stamps[index]);
            self.stamps[index] = self.clock + tick;
        }
        self.clock += tick;
    }
}

/// Mirror descent's slot after `idle` of the clock's time with no gradient.
fn caught_up(formula: &Formula<'_>, Slot(weight, root): Slot, idle: f64) -> Slot {
    if idle <= 0.0 || weight == 0.0 {
        return Slot(weight, root);
    }
    let time = if formula.scale == 0.0 { idle } else { idle * formula.tick(root) };
    Slot(formula.flow(weight, time), root)
}

#[derive(Deserialize)]
struct Saved {
    rule: Rule,
    rounds: u64,
    clock: f64,
    slots: Vec<Slot>,
    stamps: Vec<f64>,
}

impl TryFrom<Saved> for Separable {
    type Error = Error;

    fn try_from(Saved { rule, rounds, clock, slots, stamps }: Saved) -> Result<Self> {
        check::length(
            "the saved stamps",
            if rule.is_lazy() { slots.len() } else { 0 },
            stamps.len(),
        )?;
        check::non_negative("the saved stamps", &stamps)?;
        let Formula { base, scale, .. } = rule.formula(rule.curvature, rounds);
        check::non_negative("the saved settings", &[clock, base, scale])?;
        if rounds >= u64::MAX / 2
            || !slots
                .iter()
                .all(|&Slot(value, root)| value.is_finite() && root.is_finite() && root >= 0.0)
        {
            return Err(Error::Incompatible("the saved weights are not valid"));
        }
        Ok(Self { rule, rounds, clock, slots, stamps })
    }
}
