//! A penalty changes the objective, and not the learner.

use regretless_algorithms::Charge;
use regretless_divergences::{ElasticNet, ScalarLoss};
use regretless_oracles::Loss;
use regretless_untuned::AutoLearner;

use crate::support::*;

fn penalized(loss: Loss, examples: &[Example], l1: f64, l2: f64, charge: Charge) -> AutoLearner {
    let mut learner = learner(loss).with_penalty(ElasticNet::new(l1, l2).unwrap(), charge);
    learn(&mut learner, loss, examples);
    learner
}

#[test]
fn a_tiny_penalty_changes_little() {
    for loss in LOSSES.map(|loss| loss.parse().unwrap()) {
        let (examples, new) = (stream(loss, 2000, 1), stream(loss, 2000, 2));
        let plain = held_out_loss(&trained(loss, &examples), loss, &new);
        for (l1, l2) in [(1e-7, 0.0), (0.0, 1e-7)] {
            let learner = penalized(loss, &examples, l1, l2, Charge::Once);
            assert_within(0.01, held_out_loss(&learner, loss, &new), plain);
        }
    }
}

/// At the minimum, the mean gradient of the losses cancels a subgradient of the penalty.
#[test]
fn the_weights_nearly_minimize_the_penalized_loss() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let (examples, l1, l2) = (stream(loss, 20_000, 3), 0.02, 0.05);
        let learner = penalized(loss, &examples, l1, l2, Charge::EachRound);
        for (j, weight) in learner.weights().into_iter().enumerate() {
            let term =
                |it: &Example| loss.at(it.label).slope(learner.predict(it.row())) * it.values[j];
            let gradient = examples.iter().map(term).sum::<f64>() / examples.len() as f64;
            let left = match j {
                0 => gradient,
                1 | 3 => gradient + l2 * weight + l1.copysign(weight),
                _ => weight,
            };
            assert!(left.abs() < 0.01, "{loss}, feature {j}: weight {weight}, {left} left");
        }
    }
}

#[test]
fn a_strong_l1_penalty_leaves_exact_zeros() {
    let examples = stream(Loss::LOGISTIC, 5000, 4);
    let weights = penalized(Loss::LOGISTIC, &examples, 100.0, 0.0, Charge::Once).weights();
    let used: Vec<_> = (1..weights.len()).filter(|&j| weights[j] != 0.0).collect();
    assert_eq!(used, [1, 3], "{weights:?}");
}
