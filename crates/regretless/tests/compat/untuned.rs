//! A saved `AutoLearner` predicts as it did, and goes on to learn about as well.

use regretless::divergences::ScalarLoss;
use regretless::models::AutoLearner;
use regretless::oracles::Loss;

use crate::fixtures::{SINGLE, assert_loss_near_released, assert_within, open, open_positional};
use crate::rounds::Example;

/// The release's learners saw only rounds before this one.
const FIRST_NEW_ROUND: u64 = 100_000;

fn check(name: &str, loss: Loss, dimension: usize, stride: usize) {
    let name = &format!("serde/auto_{name}");
    let examples = || (FIRST_NEW_ROUND..).map(|round| Example::new(round, dimension, stride));
    for mut learner in open::<AutoLearner>(name).into_iter().chain([open_positional(name)]) {
        let margins: Vec<_> = examples().take(12).map(|it| learner.predict(it.row())).collect();
        assert_within(SINGLE, name, "opened", margins);
        assert_within(SINGLE, name, "weights", learner.weights());
        let learn = |example: Example| {
            let loss = loss.at(example.label);
            loss.value(learner.learn(example.row(), &loss).unwrap())
        };
        assert_loss_near_released(name, examples().take(400).map(learn).sum());
    }
}

#[test]
fn under_each_loss_with_and_without_an_intercept() {
    for text in ["logistic", "squared", "hinge", "absolute", "huber:0.5", "quantile:0.8"] {
        let (name, loss) = (text.split(':').next().unwrap(), text.parse().unwrap());
        check(name, loss, 9, 2);
        check(&format!("{name}_intercept"), loss, 9, 2);
    }
}

#[test]
fn before_its_first_row() {
    check("fresh", Loss::LOGISTIC, 9, 2);
    check("fresh_intercept", Loss::SQUARED, 9, 2);
}

#[test]
fn after_its_matrix_members_were_dropped() {
    check("wide", Loss::LOGISTIC, 401, 50);
}
