//! The learner is blind to units.

use regretless_oracles::Loss;

use crate::support::*;

/// The loss over 1,000 rows, in the labels' first unit, once `restate` has changed each row.
fn loss_after(loss: Loss, label_unit: f64, restate: impl Fn(&mut Example)) -> f64 {
    let examples = stream(loss, 1000, 20);
    let mut restated = examples.clone();
    for example in &mut restated {
        example.label *= label_unit;
        restate(example);
    }
    let margins = learn(&mut learner(loss), loss, &restated);
    let margins: Vec<_> = margins.iter().map(|margin| margin / label_unit).collect();
    // The first rows settle which columns have an origin.
    mean_loss(loss, &examples[16..], &margins[16..])
}

#[test]
fn of_features() {
    for loss in LOSSES.map(|loss| loss.parse().unwrap()) {
        for units in [[1e6, 1.0, 1e-6, 1.0, -3.0, 1.0], [1e-6, 1e40, 1e6, 1e-40, 1.0, 1.0]] {
            let rescale = |it: &mut Example| (0..6).for_each(|j| it.values[j + 1] *= units[j]);
            assert_within(1e-4, loss_after(loss, 1.0, rescale), loss_after(loss, 1.0, |_| ()));
        }
    }
}

#[test]
fn of_regression_labels() {
    for loss in ["squared", "absolute", "quantile:0.8"].map(|loss| loss.parse().unwrap()) {
        for unit in [1e-30, 1e-6, 1e6, 1e30] {
            assert_within(1e-4, loss_after(loss, unit, |_| ()), loss_after(loss, 1.0, |_| ()));
        }
    }
}

#[test]
fn of_row_weights() {
    for loss in LOSSES.map(|loss| loss.parse().unwrap()) {
        let heavy = loss_after(loss, 1.0, |it| it.weight = 1e9);
        assert_within(1e-4, heavy, loss_after(loss, 1.0, |_| ()));
    }
}

#[test]
fn and_nearly_to_where_a_column_has_its_zero() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        let shifted = loss_after(loss, 1.0, |it| it.values[1] += 2000.0);
        assert_within(0.02, shifted, loss_after(loss, 1.0, |_| ()));
    }
}
