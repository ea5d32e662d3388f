//! The untuned default.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Row;
use regretless_models::AutoLearner;
use regretless_oracles::Loss;

use crate::support::*;

const LOSSES: [&str; 6] = ["logistic", "hinge", "squared", "absolute", "huber:0.5", "quantile:0.8"];

/// The examples' own labels for a classifier, and a noisy linear function for the rest.
fn label_for(loss: Loss, (class, features): &Example) -> f64 {
    let noise = 0.1 * (1e3 * features.iter().sum::<f64>()).sin();
    if loss.is_classification() { *class } else { 7.0 + 3.0 * features[0] - features[2] + noise }
}

/// Trains with the intercept at 0 and feature `j` at `1 + j·stride`, in the given units. Returns the
/// predictions, in the labels' first unit.
fn predictions(loss: Loss, stride: u32, units: [f64; FEATURES], label_unit: f64) -> Vec<f64> {
    let mut learner = AutoLearner::new(loss).with_intercept(true);
    let indices: Vec<u32> = [0].into_iter().chain((0..6).map(|j| 1 + j * stride)).collect();
    let learn = |example: &Example| {
        let scaled = example.1.iter().zip(units).map(|(value, unit)| value * unit);
        let values: Vec<f64> = [1.0].into_iter().chain(scaled).collect();
        let label = loss.at(label_for(loss, example) * label_unit);
        learner.learn(Row::new(&indices, &values).unwrap(), &label).unwrap() / label_unit
    };
    examples(1000, 20).iter().map(learn).collect()
}

fn mean_loss(loss: Loss, predictions: &[f64], skipped: usize) -> f64 {
    let rows = examples(1000, 20).into_iter().zip(predictions).skip(skipped);
    let total: f64 = rows.map(|(row, &margin)| loss.at(label_for(loss, &row)).value(margin)).sum();
    total / (1000 - skipped) as f64
}

/// A stride of 1000 puts all but one feature beyond the full-matrix members.
#[test]
fn the_units_of_features_do_not_matter() {
    for (loss, stride) in LOSSES.into_iter().flat_map(|loss| [(loss, 1), (loss, 1000)]) {
        let loss = loss.parse().unwrap();
        let usual = mean_loss(loss, &predictions(loss, stride, [1.0; FEATURES], 1.0), 0);
        for units in [[1e6, 1.0, 1e-6, 1.0, -3.0, 1.0], [1e-6, 1e40, 1e6, 1e-40, 1.0, 1.0]] {
            let scaled = mean_loss(loss, &predictions(loss, stride, units, 1.0), 0);
            assert!((scaled / usual - 1.0).abs() < 1e-4, "{loss}, {stride}: {scaled}, {usual}");
        }
    }
}

#[test]
fn the_unit_of_regression_labels_does_not_matter() {
    for loss in ["squared", "absolute", "quantile:0.8"].map(|loss| loss.parse().unwrap()) {
        let at = |unit| mean_loss(loss, &predictions(loss, 1, [1.0; FEATURES], unit), 0);
        for unit in [1e-30, 1e-6, 1e6, 1e30] {
            assert!((at(unit) / at(1.0) - 1.0).abs() < 1e-4, "{loss}, {unit}");
        }
    }
}

#[test]
fn every_loss_ends_near_that_of_the_true_rule() {
    for (loss, stride) in LOSSES[2..].iter().flat_map(|loss| [(loss, 1), (loss, 1000)]) {
        let loss = loss.parse().unwrap();
        let rule = |(_, features): Example| 7.0 + 3.0 * features[0] - features[2];
        let truth: Vec<f64> = examples(1000, 20).into_iter().map(rule).collect();
        let learned = predictions(loss, stride, [1.0; FEATURES], 1.0);
        let ratio = mean_loss(loss, &learned, 500) / mean_loss(loss, &truth, 500);
        assert!(ratio < 1.2, "{loss}, {stride}: {ratio}");
    }
}

#[test]
fn the_weights_give_the_prediction_that_learning_reports() {
    let mut learner = AutoLearner::new(Loss::LOGISTIC);
    let indices = [0, 1, 2, 3, 4, 5];
    // This sets every scale, so no later row shrinks a weight.
    for size in [1.0, -1.0] {
        learner.learn(Row::new(&indices, &[size; 6]).unwrap(), &Loss::LOGISTIC.at(size)).unwrap();
    }
    for (label, features) in examples(300, 21) {
        let expected = learner.weights().iter().zip(features).map(|(w, x)| w * x).sum();
        let row = Row::new(&indices, &features).unwrap();
        assert_close(learner.learn(row, &Loss::LOGISTIC.at(label)).unwrap(), expected, 1e-5);
    }
}

#[test]
fn a_refused_row_changes_nothing() {
    let mut learner = AutoLearner::new(Loss::SQUARED).with_intercept(true);
    let (row, good) = (Row::new(&[0, 4], &[1.0, 2.0]).unwrap(), Loss::SQUARED.at(3.0));
    learner.learn(row, &good).unwrap();
    let before = learner.clone();
    for (row, loss) in [
        (row, Loss::LOGISTIC.at(1.0)),
        (row, Loss::SQUARED.at(f64::NAN)),
        (row, Loss::SQUARED.at(1e200)),
        (row, good.weighted(-1.0)),
        (Row::new(&[4], &[2.0]).unwrap(), good),
        (Row::new(&[0, u32::MAX - 1], &[1.0, 1.0]).unwrap(), good),
    ] {
        assert!(learner.learn(row, &loss).is_err());
        assert_eq!(learner, before);
    }
}
