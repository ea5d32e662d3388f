//! Sparse storage for mirror maps in which one number, a normalizer, ties the coordinates together.
//!
//! The image of the point is `scale·v`. Each weight is a common factor times a function of its own
//! `v_j`, and that factor is a function of a sum over all `j`. The sum is kept exactly, so it does
//! not drift. Its terms are measured against a pivot, which moves, in `O(d)`, only when the sum has
//! changed by a hundred orders of magnitude or an entropy's step size changes.

use regretless_divergences::coordinate::step_size;
use regretless_divergences::{ElasticNet, Entropy, Regularizer, SignedEntropy, SquaredNorm};
use regretless_geometry::internal::{Scratch, check, exp, ln, prefetch, vectorized};
use regretless_geometry::{Error, Result, Row};
use serde::{Deserialize, Serialize};

use super::exact_sum::ExactSum;
use super::{Move, require_room};
use crate::{Charge, Form, Rate};

const SAFE_SUMS: std::ops::RangeInclusive<f64> = 1e-100..=1e100;
/// Terms are capped here, which keeps them finite and the sum outside [`SAFE_SUMS`].
const LARGEST_TERM: f64 = 1e200;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Map {
    /// A squared norm, on its own ball if that has a radius. Only exponent 2 has a penalty, of ℓ2.
    Power {
        regularizer: SquaredNorm,
        radius: Option<f64>,
        penalty: ElasticNet,
    },
    Simplex(Entropy),
    L1Ball(SignedEntropy),
}

/// One feature's `v_j`, its weight before the common factor, and its term of the sum.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Slot {
    value: f64,
    shape: f64,
    term: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Header {
    form: Form,
    charge: Charge,
    rate: Rate,
    map: Map,
    rounds: u64,
    scale: f64,
    /// The `v_j` whose term is about 1.
    pivot: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub(super) struct Normalized {
    header: Header,
    slots: Vec<Slot>,
    sum: ExactSum,
    factor: f64,
}

impl Header {
    /// Fills in the shape and term of each value.
    fn map_all(&self, values: &[f64], shapes: &mut [f64], terms: &mut [f64]) {
        let Self { scale, pivot, .. } = *self;
        let entries = values.iter().zip(shapes).zip(terms);
        vectorized(
            values.len(),
            #[inline(always)]
            || match self.map {
                Map::Power { regularizer, .. } if regularizer.exponent() == 2.0 => {
                    for ((value, shape), term) in entries {
                        *shape = value / pivot;
                        *term = *shape * *shape;
                    }
                }
                Map::Power { regularizer, .. } => {
                    let power = (regularizer.exponent() - 1.0).recip();
                    for ((value, shape), term) in entries {
                        *shape = exp(power * ln(value.abs() / pivot)).copysign(*value);
                        *term = *shape * (value / pivot);
                    }
                }
                Map::Simplex(_) => {
                    for ((value, shape), term) in entries {
                        *shape = exp(scale * (value - pivot));
                        *term = *shape;
                    }
                }
                Map::L1Ball(_) => {
                    for ((value, shape), term) in entries {
                        let (plus, minus) =
                            (exp(scale * (value - pivot)), exp(scale * (-value - pivot)));
                        (*shape, *term) = (plus - minus, plus + minus);
                    }
                }
            },
        );
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        match self.map {
            Map::Power { regularizer, .. } => regularizer.dual_norm(gradient),
            Map::Simplex(entropy) => entropy.dual_norm(gradient),
            Map::L1Ball(entropy) => entropy.dual_norm(gradient),
        }
    }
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

    pub(super) fn predict(&self, row: Row<'_>) -> f64 {
        let shape = |index: usize| self.slots.get(index).map_or(0.0, |slot| slot.shape);
        row.entries().fold(0.0, |sum, (index, value)| sum + value * (self.factor * shape(index)))
    }

    pub(super) fn weights(&self) -> Vec<f64> {
        self.slots.iter().map(|slot| self.factor * slot.shape).collect()
    }

    #[inline]
    pub(super) fn prefetch(&self, indices: &[u32]) {
        for &index in indices {
            prefetch(&self.slots, index as usize);
        }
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
            if !matches!(header.map, Map::Power { .. }) {
                return Err(Error::length_mismatch("the row", self.slots.len(), dimension));
            }
            require_room(dimension)?;
            self.slots.resize(dimension, Slot::default());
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
        let sum = self.sum.value();
        // A sum of 0 needs no new pivot if every value is 0, as at the start.
        let idle = sum == 0.0 && self.factor == 0.0 && values.iter().all(|&value| value == 0.0);
        if stale || !(SAFE_SUMS.contains(&sum) || idle) {
            self.move_pivot();
        }
        self.normalize(true);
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
        let values = self.values();
        let top = |key: fn(f64) -> f64| values.iter().copied().map(key).fold(f64::MIN, f64::max);
        self.header.pivot = match self.header.map {
            Map::Power { .. } => top(f64::abs).max(f64::MIN_POSITIVE),
            Map::Simplex(_) => top(|value| value),
            Map::L1Ball(_) => top(f64::abs),
        };
        self.store(0..values.len(), &values);
    }

    /// Sets the common factor. With `project`, a power's image first shrinks onto its ball.
    fn normalize(&mut self, project: bool) {
        let (sum, header) = (self.sum.value(), &mut self.header);
        self.factor = match header.map {
            _ if sum == 0.0 => 0.0,
            Map::Simplex(entropy) => entropy.simplex().total() / sum,
            Map::L1Ball(entropy) => entropy.ball().radius() / sum,
            Map::Power { regularizer, radius, .. } => {
                let a = regularizer.exponent();
                let root = sum.powf(1.0 - a.recip());
                let norm_per_scale = (a - 1.0) * header.pivot * root;
                if let Some(radius) = radius.filter(|_| project) {
                    header.scale = header.scale.min(radius / norm_per_scale);
                }
                header.scale * norm_per_scale * (root / sum)
            }
        };
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    header: Header,
    values: Vec<f64>,
}

impl From<Normalized> for Saved {
    fn from(storage: Normalized) -> Self {
        Self { header: storage.header, values: storage.values() }
    }
}

/// The sum is exact, so rebuilding it gives the same bits as the run that was saved.
impl TryFrom<Saved> for Normalized {
    type Error = Error;

    fn try_from(Saved { header, values }: Saved) -> Result<Self> {
        require_room(values.len())?;
        check::finite("the saved weights", &values)?;
        let radius =
            if let Map::Power { radius: Some(radius), .. } = header.map { radius } else { 0.0 };
        check::non_negative("the saved settings", &[header.scale, header.pivot.abs(), radius])?;
        let mut storage = Self {
            header,
            slots: vec![Slot::default(); values.len()],
            sum: ExactSum::ZERO,
            factor: 0.0,
        };
        storage.store(0..values.len(), &values);
        storage.normalize(false);
        if header.rounds >= u64::MAX / 2
            || !storage.slots.iter().all(|slot| (storage.factor * slot.shape).is_finite())
        {
            return Err(Error::Incompatible("the saved weights are not valid"));
        }
        Ok(storage)
    }
}
