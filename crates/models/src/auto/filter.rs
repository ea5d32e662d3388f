//! An implicit Newton step with a full matrix, kept as its inverse `P`: a Kalman filter.
//!
//! A row `z` moves the weights by `−pull·Pz`, and adds `curvature·zzᵀ` to `P⁻¹`. For the squared
//! loss that is recursive least squares.

use regretless_numerics::coordinate::descend;
use regretless_numerics::reduce::dot;
use serde::{Deserialize, Serialize};

use super::{Buffer, within};

/// A change of `P` costs `d²`, so it waits until rows have earned this much leverage
/// `curvature·zᵀPz`. The latest row then stands in for them all. Leverage grows as `d·ln t`, so
/// changes soon become rare.
const LEAST_LEVERAGE: f64 = 0.1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Filter {
    weights: Vec<f64>,
    covariance: Vec<Vec<f64>>,
    leverage: f64,
    /// `Pz` for the row being learned.
    #[serde(skip)]
    direction: Buffer<f64>,
}

impl Filter {
    pub(super) fn weights(&self) -> &[f64] {
        &self.weights
    }

    pub(super) fn add_feature(&mut self, variance: f64) {
        self.covariance.iter_mut().for_each(|row| row.push(0.0));
        self.covariance.push(self.weights.iter().map(|_| 0.0).chain([variance]).collect());
        self.weights.push(0.0);
    }

    /// Adds `precision·w²/2` for one weight `w` to the regularizer, and moves to the new minimum.
    #[inline(always)]
    pub(super) fn stiffen(&mut self, index: usize, precision: f64) {
        let kept = (1.0 + precision * self.covariance[index][index]).recip();
        let weight = self.weights[index] * kept;
        self.direction.0.clone_from(&self.covariance[index]);
        subtract(&mut self.weights, precision * weight, &self.direction.0);
        self.downdate(precision * kept);
        // The subtractions cancel in this feature's own entries, which have a closed form.
        self.weights[index] = weight;
        for (other, entry) in self.direction.0.iter().enumerate() {
            self.covariance[index][other] = kept * entry;
            self.covariance[other][index] = kept * entry;
        }
    }

    /// The margin and the reach `zᵀPz`.
    #[inline(always)]
    pub(super) fn probe(&mut self, values: &[f64]) -> (f64, f64) {
        self.direction.0.clear();
        self.direction.0.resize(values.len(), 0.0);
        for (row, &value) in self.covariance.iter().zip(values) {
            subtract(&mut self.direction.0, -value, row);
        }
        (dot(&self.weights, values), dot(&self.direction.0, values))
    }

    /// Takes the step on `values`, which were the last to be probed.
    #[inline(always)]
    pub(super) fn step(&mut self, values: &[f64], pull: f64, curvature: f64) {
        subtract(&mut self.weights, pull, &self.direction.0);
        let reach = dot(&self.direction.0, values);
        self.leverage += curvature * reach;
        if self.leverage > LEAST_LEVERAGE {
            self.downdate(self.leverage / (1.0 + self.leverage) / reach);
            self.leverage = 0.0;
        }
    }

    /// `P ← P − factor·direction·directionᵀ`, with the root on both sides to keep it symmetric.
    #[inline(always)]
    fn downdate(&mut self, factor: f64) {
        let root = factor.sqrt();
        for (row, &first) in self.covariance.iter_mut().zip(&self.direction.0) {
            if first != 0.0 {
                for (entry, second) in row.iter_mut().zip(&self.direction.0) {
                    *entry -= (root * first) * (root * second);
                }
            }
        }
    }

    pub(super) fn is_valid(&self, width: usize) -> bool {
        let is_valid =
            |row: &Vec<f64>| row.len() == width && row.iter().all(|entry| entry.abs() <= 1e205);
        self.covariance.len() == width
            && self.covariance.iter().chain([&self.weights]).all(is_valid)
            && within(self.leverage, 0.0, LEAST_LEVERAGE)
    }
}

#[inline(always)]
fn subtract(target: &mut [f64], size: f64, direction: &[f64]) {
    if size != 0.0 {
        for (entry, &along) in target.iter_mut().zip(direction) {
            *entry = descend(*entry, along, size);
        }
    }
}
