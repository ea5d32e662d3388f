//! Loss, accuracy and AUC against their definitions.

use regretless_divergences::ScalarLoss;
use regretless_models::{Intercept, Method, Model, Score};

use crate::support::*;
use crate::tables::{Rows, assert_within, csv, rows, under};

#[test]
fn scores_match_a_count_over_rows_and_pairs() {
    let rows = examples(1000, 8);
    let model = trained(by(Method::Adagrad), libsvm(&rows));
    let mut predictions = model.predictions(&libsvm(&rows)).unwrap();
    while predictions.next_batch().unwrap().is_some() {}

    let chances = model.predict(&libsvm(&rows)).unwrap();
    let of_class = |class: f64| -> Vec<f64> {
        chances.iter().zip(&rows).filter(|(_, row)| row.0 == class).map(|(&it, _)| it).collect()
    };
    let (positive, negative) = (of_class(1.0), of_class(-1.0));
    let of_truth = || positive.iter().copied().chain(negative.iter().map(|chance| 1.0 - chance));
    let pairs =
        positive.iter().flat_map(|high| negative.iter().map(move |low| high.total_cmp(low)));
    let ordered: f64 = pairs.map(|order| 0.5 + 0.5 * f64::from(order as i8)).sum();

    let score = predictions.score();
    assert_close(score.loss().unwrap(), of_truth().map(|it| -it.ln()).sum::<f64>() / 1000.0, 1e-12);
    assert_eq!(score.accuracy(), Some(of_truth().filter(|&it| it > 0.5).count() as f64 / 1000.0));
    assert_close(score.auc().unwrap(), ordered / (positive.len() * negative.len()) as f64, 1e-4);
}

/// A model that predicts its only column, times `factor`.
fn scaling(loss: &str, factor: f64) -> Model {
    let settings = under(loss).with_method(Method::Sgd).with_intercept(Intercept::None);
    // One step from 0, on a row whose slope is that of the loss at 0.
    let slope = settings.loss().at(1.0).slope(0.0);
    trained(settings.with_step(-factor / slope), csv(&[vec![1.0, 1.0]]))
}

fn score_of(model: &Model, table: &Rows) -> Score {
    let mut predictions = model.predictions(&csv(table)).unwrap();
    while predictions.next_batch().unwrap().is_some() {}
    predictions.score().clone()
}

#[test]
fn ranking_figures_match_their_definitions_at_any_scale() {
    let table = rows(500, 1, |random| {
        let margin = random.normal();
        vec![margin, random.class(2.0 * margin - 1.0)]
    });
    let of_class = |class: f64| table.iter().filter(move |row| row[1] == class).map(|row| row[0]);
    let at_least = |class, margin| of_class(class).filter(|&it| it >= margin).count() as f64;
    let (negatives, positives) = (at_least(0.0, f64::MIN), at_least(1.0, f64::MIN));
    let precision = |it| at_least(1.0, it) / (at_least(0.0, it) + at_least(1.0, it));
    let auc =
        1.0 - of_class(1.0).map(|it| at_least(0.0, it)).sum::<f64>() / (negatives * positives);
    for factor in [1e-30, 1.0, 1e30] {
        let score = score_of(&scaling("logistic", factor), &table);
        assert_within(1e-3, score.auc().unwrap(), auc);
        assert_within(
            2e-3,
            score.average_precision().unwrap(),
            of_class(1.0).map(precision).sum::<f64>() / positives,
        );
    }
}

/// The longer table has more labels than are kept one by one.
#[test]
fn the_baseline_is_the_least_loss_of_a_constant() {
    for loss in ["logistic", "hinge", "squared", "absolute", "huber:0.5", "quantile:0.9", "poisson"]
    {
        for count in [101, 40_000] {
            let (model, loss) = (
                scaling(if loss == "poisson" { "squared" } else { loss }, 1.0),
                under(loss).loss(),
            );
            let table = rows(count, 2, |random| {
                vec![
                    0.0,
                    if loss.is_classification() {
                        random.class(-1.0)
                    } else {
                        random.normal().exp()
                    },
                ]
            });
            let mean_at = |it: f64| {
                table.iter().map(|row| loss.at(row[1]).value(it)).sum::<f64>() / count as f64
            };
            let (mut low, mut high) = (-10.0, 10.0);
            for _ in 0..50 {
                let third = (high - low) / 3.0;
                if mean_at(low + third) < mean_at(high - third) {
                    high -= third
                } else {
                    low += third
                }
            }
            let model = if model.settings().loss() == loss {
                model
            } else {
                trained(under("poisson"), csv(&table[..9]))
            };
            assert_within(1e-5, score_of(&model, &table).baseline_loss().unwrap(), mean_at(low));
        }
    }
}

#[test]
fn r2_is_the_share_of_variance_explained() {
    let table = vec![vec![1.0, 1.0], vec![2.0, 3.0], vec![4.0, 5.0]];
    assert_within(
        1e-12,
        score_of(&scaling("absolute", 1.0), &table).r2().unwrap(),
        1.0 - 2.0 / 8.0,
    );
}
