//! An implicit Newton step with a full matrix, kept as its inverse `P`: a Kalman filter.
//!
//! A row `z` moves the weights by `−pull·Pz`, and adds `curvature·zzᵀ` to `P⁻¹`. For the squared
//! loss that is recursive least squares.

use regretless_numerics::coordinate::descend_penalized;

use crate::Buffer;
use crate::features::Entry;

/// A change of `P` costs `d²`, so it waits until rows have earned this much leverage
/// `curvature·zᵀPz`. The latest row then stands in for them all. Leverage grows as `d·ln t`, so
/// changes soon become rare.
pub(crate) const LEAST_LEVERAGE: f64 = 0.1;
/// Vectors are padded with zeros to a multiple of this, which a few registers hold.
const BLOCK: usize = 16;

/// The indices of its rows' entries are positions among its own features.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FullMatrixNewton {
    /// The prior variance of each weight.
    prior: f64,
    width: usize,
    weights: Vec<f64>,
    /// `P`, with rows as long as `weights`.
    covariance: Vec<f64>,
    pub(crate) leverage: f64,
    /// Under a penalty, the subgradient of it that each weight has been moved by.
    pub(crate) subgradients: Vec<Subgradient>,
    /// `Pz` for the row being learned.
    direction: Buffer<Vec<f64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Subgradient {
    pub(crate) value: f64,
    /// Whether the penalty holds the weight at 0. Steps on others may leave it a little off.
    pub(crate) holds_at_zero: bool,
}

impl FullMatrixNewton {
    pub(crate) fn new(prior: f64) -> Self {
        Self {
            prior,
            width: 0,
            weights: Vec::new(),
            covariance: Vec::new(),
            leverage: 0.0,
            subgradients: Vec::new(),
            direction: Buffer::default(),
        }
    }

    /// From the weights, and the rows of `P` end to end.
    pub(crate) fn from_parts(prior: f64, weights: &[f64], covariance: &[f64]) -> Self {
        let mut member = Self::new(prior);
        for _ in weights {
            member.add_feature();
        }
        member.weights[..weights.len()].copy_from_slice(weights);
        let rows = member.covariance.chunks_mut(member.weights.len().max(1));
        for (row, given) in rows.zip(covariance.chunks(weights.len().max(1))) {
            row[..given.len()].copy_from_slice(given);
        }
        member
    }

    /// The inverse of [`Self::from_parts`].
    pub(crate) fn to_parts(&self) -> (Vec<f64>, Vec<f64>) {
        let rows = (0..self.width).flat_map(|position| &self.row(position)[..self.width]);
        (self.weights[..self.width].to_vec(), rows.copied().collect())
    }

    #[inline(always)]
    fn row(&self, position: usize) -> &[f64] {
        &self.covariance[position * self.weights.len()..][..self.weights.len()]
    }

    #[inline(always)]
    pub(super) fn weight(&self, position: usize) -> f64 {
        if self.subgradients[position].holds_at_zero { 0.0 } else { self.weights[position] }
    }

    pub(super) fn add_feature(&mut self) {
        if self.width == self.weights.len() {
            let padded = (0..self.width).flat_map(|it| self.row(it).iter().chain(&[0.0; BLOCK]));
            self.covariance = padded.copied().collect();
            self.weights.resize(self.width + BLOCK, 0.0);
            self.direction.0.resize(self.width + BLOCK, 0.0);
        }
        let stride = self.weights.len();
        self.covariance.resize((self.width + 1) * stride, 0.0);
        self.covariance[self.width * (stride + 1)] = self.prior;
        self.subgradients.push(Subgradient::default());
        self.width += 1;
    }

    /// The margin and the reach `zᵀPz`.
    #[inline(always)]
    pub(super) fn score(&mut self, entries: &[Entry]) -> (f64, f64) {
        let (blocks, stride) = (self.covariance.as_chunks::<BLOCK>().0, self.weights.len() / BLOCK);
        for (column, written) in self.direction.0.as_chunks_mut().0.iter_mut().enumerate() {
            let mut sums = [0.0; BLOCK];
            for entry in entries {
                let block = &blocks[entry.index as usize * stride + column];
                for lane in 0..BLOCK {
                    sums[lane] += entry.value * block[lane];
                }
            }
            *written = sums;
        }
        entries.iter().fold((0.0, 0.0), |(margin, reach), &Entry { index, value }| {
            let position = index as usize;
            (margin + value * self.weight(position), reach + value * self.direction.0[position])
        })
    }

    /// Takes the step on the row that was last scored, whose reach was `reach`.
    #[inline(always)]
    pub(super) fn step(&mut self, reach: f64, pull: f64, curvature: f64) {
        subtract(&mut self.weights, pull, &self.direction.0);
        self.leverage += curvature * reach;
        if self.leverage > LEAST_LEVERAGE {
            self.downdate(self.leverage / (1.0 + self.leverage) / reach);
            self.leverage = 0.0;
        }
    }

    /// `P ← P − factor·direction·directionᵀ`, with the root on both sides to keep it symmetric.
    #[inline(always)]
    fn downdate(&mut self, factor: f64) {
        let (root, direction) = (factor.sqrt(), &mut self.direction.0);
        for entry in &mut *direction {
            *entry *= root;
        }
        for (row, &first) in self.covariance.chunks_exact_mut(direction.len()).zip(&*direction) {
            subtract(row, first, direction);
        }
    }

    /// Adds `variance` to that of each weight, up to the prior's or ten such additions.
    #[inline(always)]
    pub(super) fn forget(&mut self, variance: f64) {
        let limit = self.prior.max(10.0 * variance);
        for entry in self.covariance.iter_mut().step_by(self.weights.len() + 1) {
            *entry += if *entry < limit { variance } else { 0.0 };
        }
    }

    /// One step of dual coordinate ascent on the penalty `l1·|w| + l2·w²/2` of one weight `w`. The
    /// others move with it, as `P` says.
    #[inline(always)]
    pub(super) fn penalize(&mut self, position: usize, l1: f64, l2: f64) {
        let stride = self.weights.len();
        let row = &self.covariance[position * stride..][..stride];
        let (variance, old) = (row[position], self.subgradients[position].value);
        if variance > f64::MIN_POSITIVE.sqrt() {
            let free = self.weights[position] + variance * old;
            let weight =
                descend_penalized(0.0, -free, 1.0, l1 * variance, 0.0) / (1.0 + l2 * variance);
            let value = (free - weight) / variance;
            subtract(&mut self.weights, value - old, row);
            self.subgradients[position] = Subgradient { value, holds_at_zero: weight == 0.0 };
        }
    }

    /// Charges the prior of each feature from `first` on once more, as a row that says it is 0.
    pub(super) fn renew_prior(&mut self, first: usize) {
        for position in first..self.width {
            let (weight, variance) = self.score(&[Entry { index: position as u32, value: 1.0 }]);
            let precision = (self.prior + variance.max(0.0)).recip();
            subtract(&mut self.weights, precision * weight, &self.direction.0);
            self.downdate(precision);
        }
    }

    /// Restates one feature for a scale `1/ratio` times as large. Its prior, which is in units of
    /// the scale, tightens around 0, and the weights move to the new minimum.
    #[inline(always)]
    pub(super) fn tighten_prior(&mut self, position: usize, ratio: f64) {
        let stride = self.weights.len();
        let variance = self.row(position)[position];
        let added = (1.0 - ratio * ratio) / self.prior;
        let kept = (ratio * ratio + added * variance).recip();
        let weight = self.weights[position];
        self.direction.0.copy_from_slice(&self.covariance[position * stride..][..stride]);
        // This feature's own entries would cancel in the subtractions, and have a closed form.
        self.direction.0[position] = 0.0;
        subtract(&mut self.weights, added * kept * weight, &self.direction.0);
        self.downdate(added * kept);
        for other in 0..self.width {
            let entry = ratio * kept * self.covariance[position * stride + other];
            self.covariance[position * stride + other] = entry;
            self.covariance[other * stride + position] = entry;
        }
        self.covariance[position * (stride + 1)] = kept * variance;
        self.weights[position] = ratio * kept * weight;
        self.subgradients[position].value *= ratio;
    }

    /// Restates one feature for a scale `ratio` times smaller. Predictions stay, and so does `P`,
    /// which drops most of the evidence about that weight.
    pub(super) fn loosen_prior(&mut self, position: usize, ratio: f64) {
        self.weights[position] /= ratio;
    }
}

#[inline(always)]
fn subtract(target: &mut [f64], size: f64, direction: &[f64]) {
    if size != 0.0 {
        let blocks = target.as_chunks_mut::<BLOCK>().0.iter_mut();
        for (block, along) in blocks.zip(direction.as_chunks::<BLOCK>().0) {
            *block = std::array::from_fn(|lane| block[lane] - size * along[lane]);
        }
    }
}
