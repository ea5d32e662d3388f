//! Seven learners with a step size for each feature, in the lanes of one vector register.

use std::array::from_fn;

use regretless_geometry::{Result, Row};
use regretless_numerics::{check, smaller, table};
use serde::{Deserialize, Serialize};

use super::lesson::{Probes, Steps};
use super::slot::{LANES, Slot, USED, Wide, by_kind};
use super::{Buffer, LEAST_SCALE, MEMBERS, within};

const MAX_DIMENSION: usize = 1 << 28;
/// Labels may be this many times the unit of the weights.
const LABEL_RANGE: f64 = 1e6;
/// Keeps a sum finite however surprising a label is.
const MAX_GROWTH: f32 = 1e20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lanes {
    /// The unit of the weights, so that single precision holds them whatever the labels' size.
    unit: f64,
    slots: Vec<Slot>,
    /// For each entry of the row being learned, `size·z` and `z²`.
    #[serde(skip)]
    moves: Buffer<([f32; LANES + 1], f32)>,
}

impl Lanes {
    pub(super) fn new(intercept: bool) -> Self {
        let slots = intercept.then(Slot::intercept).into_iter().collect();
        Self { unit: LEAST_SCALE, slots, moves: Buffer::default() }
    }

    pub(super) fn dimension(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub(super) fn make_room(&mut self, row: Row<'_>) -> Result<()> {
        let fits = row.dimension() <= MAX_DIMENSION;
        check::number("the number of features", "at most 2^28", row.dimension() as f64, fits)?;
        table::grow(&mut self.slots, row.dimension(), Slot::UNSEEN)?;
        if row.indices().len() > self.moves.0.len() {
            self.moves.0.resize(row.indices().len(), Default::default());
        }
        Ok(())
    }

    /// Fills in the lanes' margins and reaches, having raised the scales to cover `row`.
    #[inline(always)]
    pub(super) fn probe(&mut self, row: Row<'_>, spreads: &[f64; MEMBERS], probes: &mut Probes) {
        // The first lane takes longer steps on larger weights, which pays if few features matter.
        let boost = smaller(LABEL_RANGE, self.unit / spreads[0]) as f32;
        let boosts = Wide::from([boost, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        let (mut margins, mut reaches, slots) = (Wide::ZERO, Wide::ZERO, &mut self.slots[..]);
        for ((index, value), next) in row.entries().zip(&mut self.moves.0) {
            let slot = &mut slots[index];
            let value = slot.measure(value);
            let direction = slot.sizes(boosts) * value;
            margins += slot.weights() * value;
            reaches += direction * value;
            *next = (direction.into(), value * value);
        }
        // The spare lane's entries are of no use, but whole vectors are quicker to convert.
        probes.margins[..=LANES]
            .copy_from_slice(&margins.to_array().map(|margin| self.unit * f64::from(margin)));
        probes.reaches[..=LANES].copy_from_slice(&reaches.to_array().map(f64::from));
        (probes.margins[LANES], probes.reaches[LANES]) = (0.0, 0.0);
    }

    /// Takes the steps on the row that was last probed.
    #[inline(always)]
    pub(super) fn step(&mut self, row: Row<'_>, steps: &Steps, label: f64) {
        if label.abs() > LABEL_RANGE * self.unit {
            self.raise_unit(label.abs());
        }
        let lanes = |of: &[f64; MEMBERS], factor: f64| {
            Wide::from(from_fn(|lane| (factor * of[lane]) as f32)) & USED
        };
        let (pulls, gradients) =
            (lanes(&steps.pulls, self.unit.recip()), lanes(&steps.gradients, 1.0));
        let growths = by_kind(gradients * gradients, lanes(&steps.curvatures, 1.0))
            .fast_min(Wide::splat(MAX_GROWTH));
        let slots = &mut self.slots[..];
        for (&index, &(direction, square)) in row.indices().iter().zip(&self.moves.0) {
            slots[index as usize].step(pulls, direction.into(), growths, square);
        }
    }

    #[cold]
    fn raise_unit(&mut self, unit: f64) {
        let factor = (self.unit / unit) as f32;
        self.slots.iter_mut().for_each(|slot| slot.scale_weights(factor));
        self.unit = unit;
    }

    /// The lanes' part of the mixture's weight.
    #[inline]
    pub(super) fn weight(&self, index: usize, shares: &[f64; MEMBERS]) -> f64 {
        self.slots.get(index).map_or(0.0, |slot| self.unit * slot.mixed_weight(shares))
    }

    #[inline]
    pub(super) fn prefetch(&self, indices: &[u32]) {
        table::prefetch_each(&self.slots, indices);
    }

    pub(super) fn is_valid(&self) -> bool {
        within(self.unit, LEAST_SCALE, 1e51)
            && self.slots.len() <= MAX_DIMENSION
            && self.slots.iter().all(Slot::is_valid)
    }
}
