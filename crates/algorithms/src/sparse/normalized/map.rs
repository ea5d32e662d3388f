//! The mirror maps, as a shape for each coordinate and a factor for all.

use regretless_divergences::{ElasticNet, Entropy, Regularizer, SignedEntropy, SquaredNorm};
use regretless_geometry::Result;
use regretless_numerics::{exp, larger, ln, vectorized};
use serde::{Deserialize, Serialize};

use crate::{Charge, Form, Rate};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::sparse) enum Map {
    /// A squared norm, on its own ball if that has a radius. Only exponent 2 has a penalty, of ℓ2.
    Power {
        regularizer: SquaredNorm,
        radius: Option<f64>,
        penalty: ElasticNet,
    },
    Simplex(Entropy),
    L1Ball(SignedEntropy),
}

/// All the state that does not belong to one feature.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) form: Form,
    pub(super) charge: Charge,
    pub(super) rate: Rate,
    pub(super) map: Map,
    pub(super) rounds: u64,
    pub(super) scale: f64,
    /// The `v_j` whose term is about 1.
    pub(super) pivot: f64,
}

impl Header {
    /// Fills in the shape and term of each value.
    pub(super) fn map_all(&self, values: &[f64], shapes: &mut [f64], terms: &mut [f64]) {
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

    pub(super) fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        match self.map {
            Map::Power { regularizer, .. } => regularizer.dual_norm(gradient),
            Map::Simplex(entropy) => entropy.dual_norm(gradient),
            Map::L1Ball(entropy) => entropy.dual_norm(gradient),
        }
    }

    /// The pivot under which the largest term is about 1.
    pub(super) fn pivot_for(&self, values: impl Iterator<Item = f64>) -> f64 {
        match self.map {
            Map::Power { .. } => values.map(f64::abs).fold(f64::MIN_POSITIVE, larger),
            Map::Simplex(_) => values.fold(f64::MIN, larger),
            Map::L1Ball(_) => values.map(f64::abs).fold(f64::MIN, larger),
        }
    }

    /// The common factor, given the sum of the terms. A power's image first shrinks onto its ball.
    pub(super) fn normalize(&mut self, sum: f64) -> f64 {
        match self.map {
            _ if sum == 0.0 => 0.0,
            Map::Simplex(entropy) => entropy.simplex().total() / sum,
            Map::L1Ball(entropy) => entropy.ball().radius() / sum,
            Map::Power { regularizer, radius, .. } => {
                let a = regularizer.exponent();
                let root = sum.powf(1.0 - a.recip());
                let norm_per_scale = (a - 1.0) * self.pivot * root;
                if let Some(radius) = radius {
                    self.scale = self.scale.min(radius / norm_per_scale);
                }
                self.scale * norm_per_scale * (root / sum)
            }
        }
    }
}
