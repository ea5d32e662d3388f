//! A slow twin of the learner: dense, in double precision, with exact steps and no guards.
//!
//! It is given its origins and scales. So on rows that need no guard, it must match the learner
//! from the end of the warm-up on.

use regretless_divergences::ScalarLoss;
use regretless_oracles::Loss;
use regretless_untuned::AutoLearner;

use crate::support::*;

enum Preconditioner {
    AdaGrad { gain: f64, boost: f64, sums: Vec<f64> },
    Newton { sums: Vec<f64> },
    Matrix { covariance: Vec<Vec<f64>>, leverage: f64 },
}

struct Member {
    preconditioner: Preconditioner,
    weights: Vec<f64>,
    spread: f64,
    regret: f64,
    squared_regret: f64,
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2 - 1].midpoint(values[values.len() / 2])
}

fn members(width: usize, spread: f64) -> Vec<Member> {
    let sums =
        |prior: f64| (0..width).map(|j| if j == 0 { prior.min(1.0) } else { prior }).collect();
    let adagrad = |(gain, boost)| Preconditioner::AdaGrad { gain, boost, sums: sums(0.3) };
    let matrix = |prior: f64| {
        let row = |i| (0..width).map(|j| f64::from(i == j) / prior).collect();
        Preconditioner::Matrix { covariance: (0..width).map(row).collect(), leverage: 0.0 }
    };
    let all = ([(0.03, 1.0), (0.2, 0.0), (1.2, 0.0), (9.0, 0.0)].map(adagrad).into_iter())
        .chain([100.0, 3.0].map(|prior| Preconditioner::Newton { sums: sums(prior) }))
        .chain([0.33, 0.0125].map(matrix));
    let weights = || vec![0.0; width];
    all.map(|preconditioner| Member {
        preconditioner,
        weights: weights(),
        spread,
        regret: 0.0,
        squared_regret: 0.0,
    })
    .collect()
}

/// `ℓ′(σ) − ℓ′(−σ)` in regression.
fn span(loss: Loss, spread: f64) -> f64 {
    if loss == Loss::LOGISTIC {
        1.0
    } else {
        loss.at(0.0).slope(spread) - loss.at(0.0).slope(-spread)
    }
}

impl Member {
    fn direction(&self, z: &[f64]) -> Vec<f64> {
        let of = |j: usize| match &self.preconditioner {
            Preconditioner::AdaGrad { gain, boost, sums } => {
                let boost = if self.spread > 1e-100 { boost / self.spread } else { 0.0 };
                (gain + boost * self.weights[j].abs()) / sums[j].sqrt() * z[j]
            }
            Preconditioner::Newton { sums } => z[j] / sums[j],
            Preconditioner::Matrix { covariance, .. } => dot(&covariance[j], z),
        };
        (0..z.len()).map(of).collect()
    }

    fn step(&mut self, z: &[f64], loss: Loss, label: f64, averaging_weight: f64) {
        let (direction, margin) = (self.direction(z), dot(&self.weights, z));
        if loss != Loss::LOGISTIC {
            self.spread += averaging_weight * ((margin - label).abs() - self.spread);
        }
        let (reach, span) = (dot(&direction, z), span(loss, self.spread));
        let gain = self.spread / span;
        let slope = loss.at(label).implicit_slope(margin, gain * reach).unwrap();
        let end = margin - gain * reach * slope;
        let curvature = if loss == Loss::LOGISTIC {
            loss.at(label).curvature(end)
        } else {
            let error = (end - label).abs().max(self.spread).copysign(margin - label);
            gain * loss.at(0.0).slope(error) / error
        };
        (0..z.len()).for_each(|j| self.weights[j] -= gain * slope * direction[j]);
        let grow =
            |sums: &mut [f64], by: f64| (0..z.len()).for_each(|j| sums[j] += by * z[j] * z[j]);
        match &mut self.preconditioner {
            Preconditioner::AdaGrad { sums, .. } => grow(sums, (slope / span).powi(2)),
            Preconditioner::Newton { sums } => grow(sums, curvature),
            Preconditioner::Matrix { covariance, leverage } => {
                *leverage += curvature * reach;
                if *leverage > 0.1 {
                    let factor = *leverage / (1.0 + *leverage) / reach;
                    for (row, first) in covariance.iter_mut().zip(&direction) {
                        (0..z.len()).for_each(|j| row[j] -= factor * first * direction[j]);
                    }
                    *leverage = 0.0;
                }
            }
        }
    }
}

fn margins_of_twin(loss: Loss, examples: &[Example]) -> Vec<f64> {
    let (first, is_class) = (&examples[..AutoLearner::WARM_UP_ROWS], loss == Loss::LOGISTIC);
    let column = |j: usize| first.iter().map(move |example| example.values[j]);
    let measure = |j| {
        let origin = if j == 1 { median(column(j).collect()) } else { 0.0 };
        (origin, column(j).map(|value| (value - origin).abs()).fold(0.0, f64::max))
    };
    let measures: Vec<_> = (0..first[0].values.len()).map(measure).collect();
    let base = if is_class { 0.0 } else { median(first.iter().map(|it| it.label).collect()) };
    let mut spread = if is_class { 1.0 } else { 0.0 };
    let mut members = members(measures.len(), spread);
    let round = |(example, round): (&Example, u32)| {
        let pairs = example.values.iter().zip(&measures);
        let z: Vec<_> = pairs.map(|(value, (origin, scale))| (value - origin) / scale).collect();
        let claim = |it: &Member| if it.regret > 0.0 { it.regret / it.squared_regret } else { 0.0 };
        let total: f64 = members.iter().map(claim).sum();
        let share = |member| if total > 0.0 { claim(member) / total } else { 0.125 };
        let mixed: f64 = members.iter().map(|it| share(it) * dot(&it.weights, &z)).sum();
        let (label, averaging_weight) = (example.label - base, 4.0 / f64::from(round + 3));
        if !is_class {
            spread += averaging_weight * ((mixed - label).abs() - spread);
        }
        let slope = loss.at(label).slope(mixed) / span(loss, spread) / spread;
        for member in &mut members {
            let regret = slope * (mixed - dot(&member.weights, &z));
            member.squared_regret += regret * regret;
            member.regret = (member.regret + regret).max(-member.squared_regret.sqrt());
            member.step(&z, loss, label, averaging_weight);
        }
        base + mixed
    };
    examples.iter().zip(1..).map(round).collect()
}

#[test]
fn the_learner_predicts_as_its_twin_does() {
    // The logistic step in single precision is cut short, within 2% of the exact one.
    for (loss, tolerance) in [("logistic", 1e-2), ("squared", 1e-4), ("huber:0.5", 1e-4)] {
        let loss = loss.parse().unwrap();
        let mut examples = stream(loss, 1500, 8);
        // Only this column is far from 0, and so has an origin.
        for example in &mut examples {
            example.values[1] += 5.0;
        }
        let fast = learn(&mut learner(loss), loss, &examples);
        let pairs = fast.iter().zip(margins_of_twin(loss, &examples));
        for (round, (fast, slow)) in pairs.enumerate().skip(AutoLearner::WARM_UP_ROWS) {
            assert!((fast - slow).abs() < tolerance, "{loss}, round {round}: {fast}, {slow}");
        }
    }
}
