//! Loss, accuracy and AUC against their definitions.

use regretless_models::Method;

use crate::support::*;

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
