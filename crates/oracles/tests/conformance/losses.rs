//! The suite for `ScalarLoss`, and the names of the losses.

use regretless_divergences::ScalarLoss;
use regretless_oracles::{Dataset, LogWealth, Loss};

use crate::{assert_near, points};

fn named() -> [Loss; 7] {
    let (huber, quantile) = (Loss::huber(1.5).unwrap(), Loss::quantile(0.9).unwrap());
    [Loss::LOGISTIC, Loss::SQUARED, Loss::HINGE, Loss::ABSOLUTE, huber, quantile, Loss::POISSON]
}

fn every_loss() -> Vec<(String, Box<dyn ScalarLoss>)> {
    let mut losses: Vec<(_, Box<dyn ScalarLoss>)> = vec![("wealth".into(), Box::new(LogWealth))];
    for loss in named() {
        let low = if loss.check_label(-1.0).is_ok() { -1.0 } else { 0.0 };
        for (label, weight, offset) in [(1.0, 1.0, 0.0), (low, 2.5, -0.5), (1.0, 0.0, 0.0)] {
            let loss = loss.at(label).weighted(weight).shifted(offset);
            losses.push((format!("{loss:?}"), Box::new(loss)));
        }
    }
    losses
}

/// Quarters within the domain. They hit every kink.
fn grid(loss: &dyn ScalarLoss) -> impl Iterator<Item = f64> {
    (-16..=16).map(|quarters| f64::from(quarters) / 4.0).filter(|&p| loss.value(p).is_finite())
}

#[test]
fn slopes_and_curvature_match_one_sided_differences() {
    const STEP: f64 = 1e-7;
    for (name, loss) in every_loss() {
        for p in grid(&*loss) {
            let (left, right) = loss.slopes(p);
            assert_near(left, (loss.value(p) - loss.value(p - STEP)) / STEP, 1e-5, &name);
            assert_near(right, (loss.value(p + STEP) - loss.value(p)) / STEP, 1e-5, &name);
            assert!((left..=right).contains(&loss.slope(p)), "{name}");
            let bend = (loss.slope(p + 0.1 + STEP) - loss.slope(p + 0.1)) / STEP;
            assert_near(loss.curvature(p + 0.1), bend, 1e-5, &name);
        }
    }
}

#[test]
fn divergences_match_the_definition_and_do_not_cancel() {
    for (name, loss) in every_loss() {
        for from in grid(&*loss) {
            let (left, right) = loss.slopes(from);
            for to in grid(&*loss) {
                let tangent = (to - from) * if to > from { right } else { left };
                let gap = loss.value(to) - loss.value(from) - tangent;
                assert_near(
                    loss.divergence(to, from),
                    gap,
                    (4.0 * f64::EPSILON * gap).max(1e-13),
                    &name,
                );
            }
            let (from, to) = (from + 0.1, from + 0.1 + 1e-11);
            let taylor = 0.5 * loss.curvature(from) * (to - from).powi(2);
            assert_near(loss.divergence(to, from), taylor, 1e-9 * taylor, &name);
        }
    }
}

/// The slope must be a subgradient within rounding of the place where its step lands.
#[track_caller]
fn assert_optimal(loss: &dyn ScalarLoss, prediction: f64, reach: f64, name: &str) {
    let slope = loss.implicit_slope(prediction, reach).unwrap();
    let landing = prediction - reach * slope;
    let blur = 1e-14 * (prediction.abs() + (reach * slope).abs() + 1.0);
    let (least, most) = (loss.slopes(landing - blur).0, loss.slopes(landing + blur).1);
    let slack = 1e-13 * slope.abs() + 1e-305;
    assert!(
        least - slack <= slope && slope <= most + slack,
        "{name} from {prediction:e} at reach {reach:e}: {slope:e} is not in [{least:e}, {most:e}]"
    );
}

#[test]
fn implicit_slopes_are_optimal_at_every_reach() {
    let sizes = [0.0, 1e-9, 0.5, 1.0, 3.0, 40.0, 700.0, 800.0, 1e6, 1e40];
    for (name, loss) in every_loss() {
        for prediction in sizes.into_iter().flat_map(|size| [size, -size]) {
            for reach in [0.0, 1e-250, 1e-8, 0.1, 1.0, 6.0, 80.0, 1e4, 2e6, 1e40, 1e100, 1e250] {
                if reach > 1e-250 || loss.value(prediction).is_finite() {
                    assert_optimal(&*loss, prediction, reach, &name);
                }
            }
        }
    }
}

#[test]
fn the_logistic_step_is_optimal_between_its_regimes() {
    let loss = Loss::LOGISTIC.at(1.0);
    for draw in points(2, 1.0, 1).take(50_000) {
        assert_optimal(&loss, 60.0 * draw[0].powi(3), (25.0 * draw[1].powi(3)).exp(), "logistic");
    }
    assert_optimal(&loss.weighted(1e100), -3.0, 1e250, "a weight whose reach overflows");
}

#[test]
fn the_poisson_step_is_optimal_for_any_count_and_never_passes_it() {
    for draw in points(3, 1.0, 2).take(50_000) {
        let (prediction, reach) = (900.0 * draw[0].powi(5), (200.0 * draw[1].powi(5)).exp());
        let count = (20.0 * draw[2]).exp();
        let loss = Loss::POISSON.at(count);
        assert_optimal(&loss, prediction, reach, &format!("a count of {count:e}"));
        let share =
            reach * loss.implicit_slope(prediction, reach).unwrap() / (prediction - count.ln());
        assert!((0.0..1.0 + 1e-9).contains(&share), "{share} of the way to {count:e}");
    }
    assert_optimal(&Loss::POISSON.at(1e100).weighted(1e100), -3.0, 1e250, "a reach that overflows");
}

#[test]
fn the_poisson_loss_is_half_the_deviance_of_a_count() {
    for (count, mean) in [(0.0, 0.5), (3.0, 2.5), (3.0, 40.0), (0.25, 1e-3), (7.0, 7.0)] {
        let log_ratio = if count > 0.0 { f64::ln(count / mean) } else { 0.0 };
        let (loss, prediction) = (Loss::POISSON.at(count), f64::ln(mean));
        assert_near(loss.value(prediction), count * log_ratio - (count - mean), 1e-13, "the value");
        assert_near(Loss::POISSON.response(prediction), mean, 1e-13, "the mean");
    }
    let negative = Loss::POISSON.at(-1.0);
    assert!(negative.value(0.0).is_nan() && negative.slope(0.0).is_nan());
    assert!(negative.implicit_slope(0.0, 1.0).unwrap_err().to_string().contains("at least 0"));
    assert!(Dataset::new([[1.0]], &[-1.0], Loss::POISSON).is_err());
}

#[test]
fn values_are_the_familiar_ones_and_do_not_overflow() {
    let at_minus_two =
        [2.126_928_011_042_972_5, 4.5, 3.0, 3.0, 3.375, 2.7, 1.135_335_283_236_612_8];
    for (loss, expected) in named().into_iter().zip(at_minus_two) {
        assert_near(loss.at(1.0).value(-2.0), expected, 1e-15, &loss.to_string());
        assert_eq!(loss.at(1.0).weighted(0.0).value(-1e300), 0.0);
        assert!(loss.at(f64::NAN).value(0.0).is_nan() && loss.at(1.0).slope(f64::NAN).is_nan());
    }
    assert_eq!(Loss::LOGISTIC.at(0.0).value(1e300), 1e300);
    assert_eq!(Loss::LOGISTIC.at(1.0).value(700.0), (-700f64).exp());
    assert_eq!([-1e300, 0.0, 1e300].map(|p| Loss::LOGISTIC.response(p)), [0.0, 0.5, 1.0]);
    assert_eq!(LogWealth.value(-1.0), f64::INFINITY);
}

#[test]
fn names_survive_printing_and_saving() {
    for loss in named().into_iter().chain([Loss::huber(14f64.sqrt()).unwrap()]) {
        assert_eq!(loss.to_string().to_uppercase().parse(), Ok(loss));
        let saved = serde_json::to_string(&loss).unwrap();
        assert_eq!(serde_json::from_str::<Loss>(&saved).unwrap(), loss);
    }
    for text in ["", "huber", "huber:x", "huber:0", "huber:inf", "quantile:1", "hinge:1"] {
        assert!(serde_json::from_str::<Loss>(&format!("{text:?}")).is_err(), "{text}");
    }
    assert!("l2".parse::<Loss>().unwrap_err().to_string().contains("squared, hinge"));
}
