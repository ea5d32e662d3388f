//! Sparse storage for mirror maps in which one number, a normalizer, ties the coordinates together.
//!
//! The image of the point is `scale·v`. Each weight is a common factor times a function of its own
//! `v_j`, and that factor is a function of a sum over all `j`. The sum is kept exactly, so it does
//! not drift. Its terms are measured against a pivot. They are all worked out anew, in `O(d)`, only
//! when the sum has changed by a hundred orders of magnitude or an entropy's step size changes.

mod exact_sum;
mod map;
mod merge;
mod saved;

use regretless_geometry::{Result, Row};
use regretless_numerics::coordinate::step_size;
use regretless_numerics::{Scratch, table};
use serde::{Deserialize, Serialize};

use self::exact_sum::ExactSum;
use self::map::Header;
pub(super) use self::map::Map;
use self::saved::Saved;
use super::{Move, require_room};
use crate::{Charge, Form, Rate};

const SAFE_SUMS: std::ops::RangeInclusive<f64> = 1e-100..=1e100;
/// Terms are capped here, which keeps them finite and the sum outside [`SAFE_SUMS`].
const LARGEST_TERM: f64 = 1e200;

/// One feature's `v_j`, its weight before the common factor, and its term of the sum.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Slot {
    value: f64,
    shape: f64,
    term: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub(super) struct Normalized {
    header: Header,
    slots: Vec<Slot>,
    sum: ExactSum,
    factor: f64,
}

impl Normalized {
    pub(super) fn new(
        form: Form,
        charge: Charge,
        rate: Rate,
        map: Map,
        dimension: usize,
    ) -> Result<Self> {
        let pivot = if matches!(map, Map::Power { .. }) { 1.0 } else { 0.0 };
        Saved {
            header: Header { form, charge, rate, map, rounds: 0, scale: 1.0, pivot },
            values: vec![0.0; dimension],
        }
        .try_into()
    }

    pub(super) fn dimension(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn predict(&self, row: Row<'_>) -> f64 {
        let shape = |index: usize| self.slots.get(index).map_or(0.0, |slot| slot.shape);
        row.entries().fold(0.0, |sum, (index, value)| sum + value * (self.factor * shape(index)))
    }

    pub(super) fn weights(&self) -> Vec<f64> {
        self.slots.iter().map(|slot| self.factor * slot.shape).collect()
    }

    #[inline]
    pub(super) fn prefetch(&self, indices: &[u32]) {
        table::prefetch_each(&self.slots, indices);
    }

    /// An entropy's weights depend on their number, so it cannot grow.
    fn require_room(&self, dimension: usize) -> Result<()> {
        let can_grow = matches!(self.header.map, Map::Power { .. });
        require_room(dimension, (!can_grow).then_some(self.slots.len()))
    }

    pub(super) fn step(
        &mut self,
        dimension: usize,
        moves: impl Iterator<Item = Move> + Clone,
    ) -> Result<()> {
        let mut header = self.header;
        header.rounds += 1;
        header.rate.advance(header.rounds, 0, || {
            self.header.dual_norm(&moves.clone().map(|part| part.surprise).collect::<Scratch>())
        })?;
        if dimension > self.slots.len() {
            self.require_room(dimension)?;
            table::grow(&mut self.slots, dimension, Slot::default())?;
        }

        let weight = header.rate.weight();
        let l2 = match header.map {
            Map::Power { penalty, .. } => {
                penalty.l2() * header.form.penalty_weight(header.charge, header.rounds)
            }
            _ => 0.0,
        };
        // Mirror descent steps the image, after the penalty's shrinking; FTRL rescales its sum.
        let size = step_size(weight + l2);
        let stride = if header.form == Form::MirrorDescent {
            header.scale *= if l2 > 0.0 { weight * size } else { 1.0 };
            if !SAFE_SUMS.contains(&header.scale) {
                self.absorb_scale(&mut header);
            }
            size / header.scale
        } else {
            header.scale = size;
            1.0
        };
        let stale = header.scale != self.header.scale && !matches!(header.map, Map::Power { .. });
        self.header = header;

        let values: Scratch = moves
            .clone()
            .map(|part| self.slots[part.index].value - stride * part.direction)
            .collect();
        self.store(moves.map(|part| part.index), &values);
        if stale {
            self.refresh();
        }
        let sum = self.sum.value();
        // A sum of 0 needs no new pivot if every value is 0, as at the start.
        let idle = sum == 0.0 && self.factor == 0.0 && values.iter().all(|&value| value == 0.0);
        if !(SAFE_SUMS.contains(&sum) || idle) {
            self.move_pivot();
        }
        self.factor = self.header.normalize(self.sum.value());
        Ok(())
    }

    pub(super) fn scale_step(&mut self, factor: f64) -> Result<()> {
        let Header { form, charge, map, rounds, rate, .. } = self.header;
        self.header.rate = rate.scaled(factor)?;
        let l2 = match map {
            Map::Power { penalty, .. } => penalty.l2() * form.penalty_weight(charge, rounds),
            _ => 0.0,
        };
        // FTRL's sum takes up the change in the pull at the point, which the ball may have shrunk.
        let (old, new) = (rate.weight() + l2, self.header.rate.weight() + l2);
        let shrinkage = (self.header.scale * old).min(1.0);
        let growth = 1.0 - shrinkage + shrinkage * (new / old);
        if form != Form::MirrorDescent && growth.is_finite() {
            self.slots.iter_mut().for_each(|slot| slot.value *= growth);
            self.header.scale /= growth;
            self.move_pivot();
            self.factor = self.header.normalize(self.sum.value());
        }
        Ok(())
    }

    /// Sets the slots at `indices` to `values`, and keeps the sum.
    fn store(&mut self, indices: impl Iterator<Item = usize>, values: &[f64]) {
        let (mut shapes, mut terms) = (Scratch::copy_of(values), Scratch::copy_of(values));
        self.header.map_all(values, &mut shapes, &mut terms);
        for (((index, &value), &shape), term) in indices.zip(values).zip(&*shapes).zip(&*terms) {
            let new = Slot { value, shape, term: term.min(LARGEST_TERM) };
            self.sum.remove(std::mem::replace(&mut self.slots[index], new).term);
            self.sum.add(new.term);
        }
    }

    fn values(&self) -> Vec<f64> {
        self.slots.iter().map(|slot| slot.value).collect()
    }

    /// Folds a scale that is about to underflow into the values.
    #[cold]
    fn absorb_scale(&mut self, header: &mut Header) {
        for slot in &mut self.slots {
            slot.value *= header.scale;
        }
        header.scale = 1.0;
        self.header = *header;
        self.move_pivot();
        *header = self.header;
    }

    #[cold]
    fn move_pivot(&mut self) {
        tracing::trace!(round = self.header.rounds, "the normalizer is recomputed");
        self.header.pivot = self.header.pivot_for(self.slots.iter().map(|slot| slot.value));
        self.refresh();
    }

    /// Recomputes the rest of each slot from its value, and the sum.
    fn refresh(&mut self) {
        const BLOCK: usize = 256;
        let [mut values, mut shapes, mut terms] = [[0.0; BLOCK]; 3];
        self.sum = ExactSum::ZERO;
        for slots in self.slots.chunks_mut(BLOCK) {
            values.iter_mut().zip(&*slots).for_each(|(value, slot)| *value = slot.value);
            self.header.map_all(&values[..slots.len()], &mut shapes, &mut terms);
            for ((slot, &shape), term) in slots.iter_mut().zip(&shapes).zip(&terms) {
                (slot.shape, slot.term) = (shape, term.min(LARGEST_TERM));
                self.sum.add(slot.term);
            }
        }
    }
}
