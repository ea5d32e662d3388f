//! The untuned default: learners with different steps run side by side, and a mixture of them
//! predicts.

use regretless_divergences::ScalarLoss;
use regretless_divergences::coordinate::{descend, step_size};
use regretless_geometry::internal::{check, prefetch};
use regretless_geometry::{Error, Result, Row};
use regretless_oracles::{Labelled, Loss};
use serde::{Deserialize, Serialize};

const LANES: usize = 7;
/// The first lanes are AdaGrad, and the rest take implicit steps.
const ADAGRAD_LANES: usize = 4;
const STEPS: [f64; LANES] = [0.05, 0.2, 1.0, 5.0, 0.3, 6.0, 120.0];
const LEAST_SCALE: f64 = 1e-100;
const MAX_FEATURES: usize = 1 << 28;

/// One feature's weights and sums, in units of its largest size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Slot(f64, [f64; LANES], [f64; LANES]);

/// A linear model that needs no step size, and is blind to the units of features and labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AutoLearner {
    loss: Loss,
    label_scale: f64,
    regrets: [f64; LANES],
    slots: Vec<Slot>,
}

impl AutoLearner {
    /// A learner whose weights are all 0.
    pub fn new(loss: Loss) -> Self {
        Self { loss, label_scale: LEAST_SCALE, regrets: [0.0; LANES], slots: Vec::new() }
    }

    /// Learns from one row, and returns the margin that was predicted before the update.
    ///
    /// # Errors
    ///
    /// If `loss` is of another kind than the learner's, a number in it is beyond 1e100, its weight
    /// is negative, or the row has over 2²⁸ features. The learner is then unchanged.
    pub fn learn(&mut self, row: Row<'_>, loss: &Labelled) -> Result<f64> {
        if loss.loss() != self.loss {
            return Err(Error::Incompatible("the row's loss is not the learner's"));
        }
        check::moderate("the label and offset", &[loss.label(), loss.offset()])?;
        let weight = loss.weight();
        check::number("the weight", "from 0 to 1e100", weight, (0.0..=1e100).contains(&weight))?;
        let size = row.dimension();
        check::number("the number of features", "at most 2^28", size as f64, size <= MAX_FEATURES)?;

        let prediction = self.predict(row);
        let unit = self.label_scale.max(loss.label().abs());
        let slope_unit = if self.loss.is_smooth() { unit } else { 1.0 };
        let step = |lane: usize, sum: f64| {
            let curvature = if lane < ADAGRAD_LANES {
                (0.1 + sum).sqrt() / STEPS[lane]
            } else {
                sum + STEPS[lane].recip()
            };
            step_size(curvature) * unit / slope_unit
        };
        let (mut margins, mut reaches) = ([0.0; LANES], [0.0; LANES]);
        for (index, value) in row.entries() {
            let Slot(scale, weights, sums) = self.slots.get(index).copied().unwrap_or_default();
            let value = value / scale.max(value.abs()).max(LEAST_SCALE);
            for lane in 0..LANES {
                margins[lane] += weights[lane] * value;
                reaches[lane] += step(lane, sums[lane]) * value * value;
            }
        }
        let mut slopes = [0.0; LANES];
        for lane in 0..LANES {
            slopes[lane] = loss.implicit_slope(margins[lane], reaches[lane])?;
        }

        self.slots.resize(self.slots.len().max(size), Slot::default());
        for (index, value) in row.entries() {
            let Slot(scale, weights, sums) = &mut self.slots[index];
            *scale = scale.max(value.abs()).max(LEAST_SCALE);
            let value = value / *scale;
            for lane in 0..LANES {
                let (gradient, margin) = (slopes[lane] * value, margins[lane]);
                weights[lane] = descend(weights[lane], gradient, step(lane, sums[lane]));
                sums[lane] += if lane < ADAGRAD_LANES {
                    (loss.slope(margin) * value / slope_unit).powi(2)
                } else {
                    loss.curvature(margin) * value * value
                };
            }
        }
        for (regret, margin) in self.regrets.iter_mut().zip(margins) {
            *regret = (*regret + loss.value(prediction) - loss.value(margin)).clamp(0.0, 1e300);
        }
        self.label_scale = unit;
        Ok(prediction)
    }

    /// The margin `⟨weights, row⟩`.
    pub fn predict(&self, row: Row<'_>) -> f64 {
        let shares = self.shares();
        row.entries()
            .filter_map(|(index, value)| Some(value * mix(self.slots.get(index)?, &shares)))
            .sum()
    }

    /// The weight of each feature, by id.
    pub fn weights(&self) -> Vec<f64> {
        let shares = self.shares();
        self.slots.iter().map(|slot| mix(slot, &shares)).collect()
    }

    /// Starts loading the state of a row that will be learned soon.
    pub fn prefetch(&self, row: Row<'_>) {
        for &index in row.indices() {
            prefetch(&self.slots, index as usize);
        }
    }

    fn shares(&self) -> [f64; LANES] {
        let total: f64 = self.regrets.iter().sum();
        self.regrets.map(|regret| if total > 0.0 { regret / total } else { 1.0 / LANES as f64 })
    }
}

fn mix(Slot(scale, weights, _): &Slot, shares: &[f64; LANES]) -> f64 {
    let weight: f64 = weights.iter().zip(shares).map(|(weight, share)| weight * share).sum();
    weight / scale.max(LEAST_SCALE)
}
