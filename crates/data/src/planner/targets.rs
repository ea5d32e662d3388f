//! The sample's labels, with the smooth loss by which curves and trees are chosen.
//!
//! It only has to find what matters, since the learner then fits the features under its own loss.

use super::{fences, sample::counts, sorted};
use crate::{Batch, Labels, columns::Dictionary};

/// Rarer classes than the commonest so many count as one.
const MOST_CLASSES: usize = 32;
/// No rate is above `e` to this power, so none overflows.
const LARGEST_LOG_RATE: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// Labels have mean 0 and variance 1.
    Squared,
    /// Labels are 0 and 1.
    Logistic,
    /// Labels have mean 1.
    Poisson,
    /// Labels are the positions of classes, commonest first.
    Softmax,
}

pub(crate) struct Targets {
    pub(super) family: Family,
    labels: Vec<f64>,
    /// Their mean is 1.
    weights: Vec<f64>,
    /// The name of each output.
    names: Vec<String>,
}

impl Targets {
    /// Wild labels and weights are cut off, so that no one row decides the plan.
    pub(super) fn new(rows: &Batch, labels: &Labels, has_counts: bool) -> Self {
        let numbers = rows.iter().map(|row| row.label().unwrap_or(0.0));
        let mut names = vec![String::new()];
        let (family, labels) = match labels {
            Labels::Real if has_counts => {
                (Family::Poisson, with_mean_one(numbers.map(|it| it.max(0.0))))
            }
            Labels::Real => (Family::Squared, standardized(numbers.collect())),
            Labels::Binary | Labels::Positive(_) => {
                (Family::Logistic, numbers.map(|it| f64::from(it > 0.0)).collect())
            }
            Labels::Classes => {
                let cells: Vec<_> =
                    rows.iter().map(|row| row.class().unwrap_or_default()).collect();
                let classes = Dictionary::of_commonest(counts(&cells), 1, MOST_CLASSES);
                let position = |cell: &&str| classes.position(cell).unwrap_or(MOST_CLASSES) as f64;
                let labels: Vec<f64> = cells.iter().map(position).collect();
                names = classes.texts().to_vec();
                names.extend(
                    labels.contains(&(MOST_CLASSES as f64)).then(|| "other classes".into()),
                );
                (Family::Softmax, labels)
            }
        };
        Self { family, labels, weights: with_mean_one(rows.iter().map(|row| row.weight())), names }
    }

    /// Tasks with one output each, on some of the rows: this one, or each common class against all.
    pub(super) fn scalar_tasks(&self, rows: &[usize], most: usize) -> Vec<Self> {
        let task = |family, label: &dyn Fn(f64) -> f64| Self {
            family,
            labels: rows.iter().map(|&row| label(self.labels[row])).collect(),
            weights: rows.iter().map(|&row| self.weights[row]).collect(),
            names: vec![String::new()],
        };
        if self.family != Family::Softmax {
            return vec![task(self.family, &|label| label)];
        }
        let classes = 0..(self.outputs().max(2) - 1).min(most);
        classes
            .map(|class| task(Family::Logistic, &|label| f64::from(label == class as f64)))
            .collect()
    }

    pub(crate) fn outputs(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// The margins that predict the mean label, which half a row keeps finite.
    pub(crate) fn best_constant(&self) -> Vec<f64> {
        let total = |value: &dyn Fn(f64) -> f64| {
            self.labels
                .iter()
                .zip(&self.weights)
                .map(|(&it, weight)| weight * value(it))
                .sum::<f64>()
        };
        let log = |value: &dyn Fn(f64) -> f64| (0.5 + total(value)).ln();
        match self.family {
            Family::Squared => vec![total(&|label| label) / total(&|_| 1.0)],
            Family::Logistic => vec![log(&|label| label) - log(&|label| 1.0 - label)],
            Family::Poisson => vec![log(&|label| label) - log(&|_| 1.0)],
            Family::Softmax => {
                (0..self.outputs()).map(|class| log(&|it| f64::from(it == class as f64))).collect()
            }
        }
    }

    pub(crate) fn loss(&self, row: usize, margins: &[f64]) -> f64 {
        let (label, margin) = (self.labels[row], margins[0]);
        self.weights[row]
            * match self.family {
                Family::Squared => 0.5 * (margin - label).powi(2),
                Family::Logistic => log_sum_exp(&[0.0, margin]) - label * margin,
                Family::Poisson => margin.exp() - label * margin,
                Family::Softmax => log_sum_exp(margins) - margins[label as usize],
            }
    }

    /// Writes the loss's first and second derivative in each margin.
    pub(crate) fn differentiate(&self, row: usize, margins: &[f64], derivatives: &mut [[f64; 2]]) {
        let (label, weight) = (self.labels[row], self.weights[row]);
        let of_chance = |chance: f64, label: f64| [chance - label, chance * (1.0 - chance)];
        let normalizer = if self.family == Family::Softmax { log_sum_exp(margins) } else { 0.0 };
        for (output, (&margin, derivatives)) in margins.iter().zip(derivatives).enumerate() {
            let [first, second] = match self.family {
                Family::Squared => [margin - label, 1.0],
                Family::Logistic => of_chance((1.0 + (-margin).exp()).recip(), label),
                Family::Poisson => {
                    let rate = margin.min(LARGEST_LOG_RATE).exp();
                    [rate - label, rate]
                }
                Family::Softmax => {
                    of_chance((margin - normalizer).exp(), f64::from(label == output as f64))
                }
            };
            *derivatives = [weight * first, weight * second];
        }
    }
}

fn log_sum_exp(margins: &[f64]) -> f64 {
    let top = margins.iter().copied().fold(f64::MIN, f64::max);
    top + margins.iter().map(|margin| (margin - top).exp()).sum::<f64>().ln()
}

fn tamed(numbers: Vec<f64>) -> Vec<f64> {
    let (low, high) = fences(&sorted(numbers.iter().copied()));
    numbers.into_iter().map(|number| number.clamp(low, high)).collect()
}

fn with_mean_one(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let numbers = tamed(numbers.collect());
    let mean = (numbers.iter().sum::<f64>() / numbers.len() as f64).max(f64::MIN_POSITIVE);
    numbers.into_iter().map(|number| number / mean).collect()
}

/// With mean 0 and variance 1, or all 0. A missing number becomes the mean.
pub(super) fn standardized(numbers: Vec<f64>) -> Vec<f64> {
    let numbers = tamed(numbers);
    let present = || numbers.iter().filter(|it| !it.is_nan());
    let count = present().count() as f64;
    let mean = present().sum::<f64>() / count;
    let deviation = (present().map(|it| (it - mean).powi(2)).sum::<f64>() / count).sqrt();
    let standard = numbers.iter().map(|number| (number - mean) / deviation);
    standard.map(|it| if it.is_finite() { it } else { 0.0 }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivatives_match_finite_differences() {
        use Family::{Logistic, Poisson, Softmax, Squared};
        for (family, outputs) in [(Squared, 1), (Logistic, 1), (Poisson, 1), (Softmax, 3)] {
            let names = vec![String::new(); outputs];
            let targets = Targets { family, labels: vec![1.0], weights: vec![0.7], names };
            let (margins, mut derivatives) =
                (&[0.3, -1.1, 2.0][..outputs], vec![[0.0; 2]; outputs]);
            targets.differentiate(0, margins, &mut derivatives);
            for (output, [first, second]) in derivatives.into_iter().enumerate() {
                let [below, at, above] = [-1e-4, 0.0, 1e-4].map(|step| {
                    let mut moved = margins.to_vec();
                    moved[output] += step;
                    targets.loss(0, &moved)
                });
                assert!((first - (above - below) / 2e-4).abs() < 1e-6, "{family:?}");
                assert!((second - (above - 2.0 * at + below) / 1e-8).abs() < 1e-5, "{family:?}");
            }
        }
    }
}
