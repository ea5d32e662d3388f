//! Many classes.

use regretless_algorithms::Charge;
use regretless_divergences::ElasticNet;
use regretless_untuned::{AutoLearner, SoftmaxLearner};

use crate::support::*;

const CLASSES: usize = 4;

fn true_margins(example: &Example) -> Vec<f64> {
    let x = &example.values;
    vec![2.0 * x[1], 1.0 - x[2], x[2] - x[1], 1.5 * x[3] - 1.0]
}

fn probabilities(margins: &[f64]) -> Vec<f64> {
    let total: f64 = margins.iter().map(|margin| margin.exp()).sum();
    margins.iter().map(|margin| margin.exp() / total).collect()
}

fn classes(rows: usize, seed: u64) -> Vec<Example> {
    let mut random = Random::new(seed);
    let draw = |_| {
        let mut example = Example::new(&[(); 3].map(|()| random.normal()), 0.0);
        let mut left = random.uniform();
        for probability in &probabilities(&true_margins(&example))[..CLASSES - 1] {
            left -= probability;
            example.label += f64::from(left > 0.0);
        }
        example
    };
    (0..rows).map(draw).collect()
}

fn train(mut learner: SoftmaxLearner, examples: &[Example]) -> SoftmaxLearner {
    for example in examples {
        learner.learn(example.row(), example.label as usize, example.weight).unwrap();
    }
    learner
}

fn fresh() -> SoftmaxLearner {
    SoftmaxLearner::new().with_intercept(true)
}

/// The learner's loss on new rows, over that of the true weights.
fn relative_loss(learner: &SoftmaxLearner) -> f64 {
    let total = |margins: &dyn Fn(&Example) -> Vec<f64>| -> f64 {
        let loss = |it: &Example| -probabilities(&margins(it))[it.label as usize].ln();
        classes(5000, 99).iter().map(loss).sum()
    };
    total(&|example| learner.predict(example.row()).collect()) / total(&true_margins)
}

#[test]
fn the_loss_ends_near_that_of_the_true_weights() {
    for drift in [false, true] {
        assert_within(
            0.015,
            relative_loss(&train(fresh().with_drift(drift), &classes(5000, 1))),
            1.0,
        );
    }
}

#[test]
fn a_class_may_first_appear_late() {
    let mut examples = classes(2000, 2);
    examples.retain(|example| example.label < 3.0);
    let early = train(fresh(), &examples);
    assert_eq!(early.classes(), 3);
    assert_within(0.02, relative_loss(&train(early, &classes(20_000, 3))), 1.0);
}

#[test]
fn one_wild_value_or_weight_is_harmless() {
    for place in [0, 1500, 2999] {
        let mut examples = classes(3000, 4);
        (examples[place].values[1], examples[2999 - place].weight) = (-9999.0, 1e9);
        assert_within(0.015, relative_loss(&train(fresh(), &examples)), 1.0);
    }
}

/// At the minimum, the mean gradient of the losses cancels that of the penalty.
#[test]
fn the_weights_nearly_minimize_the_penalized_loss() {
    let (examples, l2) = (classes(20_000, 5), 0.1);
    let penalty = ElasticNet::new(0.0, l2).unwrap();
    let learner = train(fresh().with_penalty(penalty, Charge::EachRound), &examples);
    for (class, weights) in learner.weights().enumerate() {
        for (j, weight) in weights.into_iter().enumerate().skip(1) {
            let term = |it: &Example| {
                let margins: Vec<_> = learner.predict(it.row()).collect();
                (probabilities(&margins)[class] - f64::from(it.label as usize == class))
                    * it.values[j]
            };
            let gradient = examples.iter().map(term).sum::<f64>() / examples.len() as f64;
            assert!(
                (gradient + l2 * weight).abs() < 0.01,
                "class {class}, feature {j}: {gradient}"
            );
        }
    }
}

#[test]
fn a_run_split_by_saving_equals_an_unbroken_one() {
    let examples = classes(400, 6);
    for split in [0, 100, 300] {
        let bytes = postcard::to_stdvec(&train(fresh(), &examples[..split])).unwrap();
        assert!(postcard::from_bytes::<AutoLearner>(&bytes).is_err());
        let resumed = train(postcard::from_bytes(&bytes).unwrap(), &examples[split..]);
        assert_eq!(resumed, train(fresh(), &examples));
    }
}

#[test]
fn too_many_classes_are_refused() {
    let (mut learner, example) = (fresh(), Example::new(&[1.0], 0.0));
    assert!(learner.learn(example.row(), SoftmaxLearner::MAX_CLASSES, 1.0).is_err());
    assert_eq!(learner, fresh());
}
