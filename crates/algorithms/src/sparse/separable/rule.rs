//! The step of one coordinate.

use regretless_divergences::ElasticNet;
use regretless_geometry::{BoxSet, Result};
use regretless_numerics::coordinate::{clamp, descend, descend_penalized, step_size};
use serde::{Deserialize, Serialize};

use crate::schedules::rate::accumulate;
use crate::sparse::Move;
use crate::{Charge, Form, Rate};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::sparse) enum Curvature {
    /// `scale·(offset + √Σ g_j²)`.
    Own {
        scale: f64,
        offset: f64,
    },
    Shared(Rate),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::sparse) struct Rule {
    pub(in crate::sparse) form: Form,
    pub(in crate::sparse) curvature: Curvature,
    pub(in crate::sparse) bounds: BoxSet,
    pub(in crate::sparse) penalty: ElasticNet,
    pub(in crate::sparse) charge: Charge,
}

/// One feature's state: mirror descent's weight or FTRL's linear term, and `√Σ g_j²`. The alignment
/// keeps it within one cache line.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "(f64, f64)", into = "(f64, f64)")]
#[repr(align(16))]
pub(super) struct Slot {
    pub(super) value: f64,
    pub(super) root: f64,
}

impl From<(f64, f64)> for Slot {
    fn from((value, root): (f64, f64)) -> Self {
        Self { value, root }
    }
}

impl From<Slot> for (f64, f64) {
    fn from(slot: Slot) -> Self {
        (slot.value, slot.root)
    }
}

/// The constants of one round, in the form that the loops use.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    pub(super) form: Form,
    /// The curvature is `base + scale·root`.
    pub(super) base: f64,
    pub(super) scale: f64,
    pub(super) l1: f64,
    pub(super) l2: f64,
}

impl Rule {
    #[inline(always)]
    pub(super) fn formula(&self, curvature: Curvature, round: u64) -> Formula {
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
        }
    }

    #[inline(always)]
    pub(super) fn is_lazy(&self) -> bool {
        self.form == Form::MirrorDescent && self.penalty != ElasticNet::ZERO
    }

    /// The curvature once round `round` has been observed.
    #[inline(always)]
    pub(super) fn observe(
        &self,
        round: u64,
        moves: impl Iterator<Item = Move>,
    ) -> Result<Curvature> {
        let mut curvature = self.curvature;
        if let Curvature::Shared(rate) = &mut curvature {
            rate.advance(round, 0, || {
                Ok(moves.map(|part| part.surprise * part.surprise).sum::<f64>().sqrt())
            })?;
        }
        Ok(curvature)
    }
}

impl Formula {
    #[inline(always)]
    pub(super) fn size(&self, root: f64) -> f64 {
        step_size(self.base + self.scale * root + self.l2)
    }

    #[inline(always)]
    fn minimizer(&self, interval: (f64, f64), anchor: f64, linear: f64, root: f64) -> f64 {
        let size = self.size(root);
        let plain = self.l1 == 0.0 && self.l2 == 0.0;
        let free = if plain {
            descend(anchor, linear, size)
        } else {
            descend_penalized(anchor, linear, size, self.l1, self.l2)
        };
        clamp(free, interval)
    }

    /// The weight that an up-to-date slot stands for.
    #[inline(always)]
    pub(super) fn weight(&self, interval: (f64, f64), Slot { value, root }: Slot) -> f64 {
        match self.form {
            Form::MirrorDescent => clamp(value, interval),
            _ => self.minimizer(interval, 0.0, value, root),
        }
    }

    /// The slot after a step from `weight`.
    #[inline(always)]
    pub(super) fn advance(
        &self,
        interval: (f64, f64),
        Slot { value, root }: Slot,
        weight: f64,
        surprise: f64,
        direction: f64,
    ) -> Slot {
        let grown = accumulate(root, surprise);
        let value = match self.form {
            Form::MirrorDescent => self.minimizer(interval, weight, direction, grown),
            Form::Ftrl => value + direction,
            Form::FtrlProximal => value + direction - self.scale * (grown - root) * weight,
        };
        Slot { value, root: grown }
    }
}
