//! The Poisson loss.

use regretless_divergences::ScalarLoss;
use regretless_oracles::Loss;

use crate::support::*;

/// A year and an income, neither scaled, and counts whose mean is about `level`.
fn counts(level: f64, rows: usize) -> Vec<Example> {
    let mut random = Random::new(1);
    let draw = |_| {
        let features = [2000.0 + 20.0 * random.uniform(), 5e4 + 1e4 * random.normal()];
        let mean = level * (0.08 * (features[0] - 2010.0) - 5e-5 * (features[1] - 5e4)).exp();
        Example::new(&features, random.count(mean))
    };
    (0..rows).map(draw).collect()
}

/// The Newton step from `weights` to the maximum likelihood, by Gauss and Seidel on centred columns.
fn distance_to_best(weights: &[f64], examples: &[Example]) -> [f64; 3] {
    let (mut gradient, mut hessian, mut step) = ([0.0; 3], [[0.0; 3]; 3], [0.0; 3]);
    for example in examples {
        let (loss, margin) = (Loss::POISSON.at(example.label), example.row().dot(weights));
        let z = [1.0, example.values[1] - 2010.0, example.values[2] - 5e4];
        for i in 0..3 {
            gradient[i] += loss.slope(margin) * z[i];
            (0..3).for_each(|j| hessian[i][j] += loss.curvature(margin) * z[i] * z[j]);
        }
    }
    for i in (0..3).cycle().take(300) {
        step[i] +=
            (gradient[i] - (0..3).map(|j| hessian[i][j] * step[j]).sum::<f64>()) / hessian[i][i];
    }
    step
}

#[test]
fn the_weights_are_near_the_maximum_likelihood() {
    for level in [0.5, 10.0, 5000.0] {
        let examples = counts(level, 20_000);
        let weights = trained(Loss::POISSON, &examples).weights();
        let step = distance_to_best(&weights, &examples);
        assert!(step[0].abs() < 0.02, "{level}: {step:?}");
        (1..3).for_each(|j| assert_within(0.02, weights[j], weights[j] - step[j]));
    }
}

#[test]
fn one_wild_count_or_value_is_harmless() {
    let clean = counts(10.0, 3000);
    let expected = held_out_loss(&trained(Loss::POISSON, &clean), Loss::POISSON, &clean);
    for place in [0, 1500, 2999] {
        let mut damaged = clean.clone();
        (damaged[place].label, damaged[(place + 1000) % 3000].values[2]) = (1e9, -1e12);
        let learner = trained(Loss::POISSON, &damaged);
        assert_within(0.02, held_out_loss(&learner, Loss::POISSON, &clean), expected);
    }
}

#[test]
fn a_negative_count_is_refused() {
    let row = Example::new(&[], 0.0);
    assert!(learner(Loss::POISSON).learn(row.row(), &Loss::POISSON.at(-1.0)).is_err());
}
