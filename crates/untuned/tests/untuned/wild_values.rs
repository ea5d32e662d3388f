//! No one row spoils a model, and yet true tails and true changes are learned.

use regretless_oracles::Loss;

use crate::support::*;

const ROWS: usize = 2000;
const PLACES: [usize; 4] = [0, 100, ROWS / 2, ROWS - 1];

/// Held-out loss after `damage` to one row, over that without it, at each of the places.
fn assert_harmless(loss: Loss, damage: impl Fn(&mut Example)) {
    let (clean, new) = (stream(loss, ROWS, 1), stream(loss, ROWS, 2));
    let expected = held_out_loss(&trained(loss, &clean), loss, &new);
    for place in PLACES {
        let mut damaged = clean.clone();
        damage(&mut damaged[place]);
        assert_within(0.02, held_out_loss(&trained(loss, &damaged), loss, &new), expected);
    }
}

#[test]
fn one_wild_value_is_harmless() {
    for loss in LOSSES.map(|loss| loss.parse().unwrap()) {
        for value in [9999.0, -1e30] {
            assert_harmless(loss, |example| example.values[1] = value);
        }
    }
}

#[test]
fn one_wild_label_is_harmless() {
    for loss in LOSSES[2..].iter().map(|loss| loss.parse().unwrap()) {
        assert_harmless(loss, |example| example.label = 999_999.0);
    }
}

#[test]
fn one_wild_weight_is_harmless() {
    for loss in [Loss::LOGISTIC, Loss::SQUARED] {
        assert_harmless(loss, |example| example.weight = 1e9);
    }
}

#[test]
fn each_is_reported_with_its_place() {
    for place in PLACES {
        let mut examples = stream(Loss::SQUARED, ROWS, 1);
        (examples[place].label, examples[place].weight) = (999_999.0, 1e9);
        examples[ROWS - 1 - place].values[1] = 9999.0;
        let learner = trained(Loss::SQUARED, &examples);
        for wild in [learner.outliers().wild_labels(), learner.outliers().wild_weights()] {
            assert_eq!(wild.map(|it| (it.count(), it.worst())), Some((1, place as u64 + 1)));
        }
        let clipped: Vec<_> =
            learner.outliers().clipped_features().map(|it| (it.index(), it.count())).collect();
        assert_eq!(clipped, [(1, 1)]);
    }
    let clean = trained(Loss::SQUARED, &stream(Loss::SQUARED, ROWS, 1));
    assert!(
        clean.outliers().wild_labels().is_none()
            && clean.outliers().clipped_features().next().is_none()
    );
}

/// The feature is in one row of twenty, so it is young for long.
#[test]
fn a_sparse_feature_survives_a_wild_value() {
    let mut random = Random::new(3);
    let mut draw = |_| {
        let (index, sign) = (1 + (20.0 * random.uniform()) as u32, random.class(0.0));
        Example { indices: vec![0, index], ..Example::new(&[sign], random.class(2.2 * sign)) }
    };
    let (clean, new): (Vec<_>, Vec<_>) =
        ((0..20_000).map(&mut draw).collect(), (0..5000).map(draw).collect());
    let expected = held_out_loss(&trained(Loss::LOGISTIC, &clean), Loss::LOGISTIC, &new);
    for place in [0, 300, 10_000, 19_999] {
        let mut damaged = clean.clone();
        damaged[place].values[1] = 9999.0;
        let learner = trained(Loss::LOGISTIC, &damaged);
        assert_within(0.01, held_out_loss(&learner, Loss::LOGISTIC, &new), expected);
    }
}

#[test]
fn a_heavy_tail_of_features_is_learned() {
    for seed in 0..3 {
        let mut random = Random::new(seed);
        let draw = |_| {
            let [a, b] = [(); 2].map(|()| (1.0 - random.uniform()).recip());
            Example::new(&[a, b], random.class(2.0 * a - 2.0 * b))
        };
        let examples: Vec<_> = (0..100_000).map(draw).collect();
        let best: Vec<_> = examples.iter().map(|it| 2.0 * (it.values[1] - it.values[2])).collect();
        let margins = learn(&mut learner(Loss::LOGISTIC), Loss::LOGISTIC, &examples);
        let loss_of = |margins| mean_loss(Loss::LOGISTIC, &examples, margins);
        assert_within(0.02, loss_of(&margins), loss_of(&best));
    }
}

#[test]
fn the_squared_loss_gives_the_mean_of_skewed_labels() {
    let mut random = Random::new(4);
    let log_normal: Vec<_> = (0..50_000).map(|_| (2.0 * random.normal()).exp()).collect();
    let rare: Vec<_> = (0..50_000).map(|_| 1e4 * f64::from(random.uniform() < 0.004)).collect();
    for labels in [log_normal, rare] {
        let examples: Vec<_> = labels.iter().map(|&label| Example::new(&[], label)).collect();
        let mean = labels.iter().sum::<f64>() / labels.len() as f64;
        assert_within(0.1, trained(Loss::SQUARED, &examples).weights()[0], mean);
    }
}

#[test]
fn a_lasting_change_of_a_column_is_learned() {
    for factor in [1e3, 1e-3] {
        let [mut examples, mut new] =
            [20_000, 2000].map(|rows| stream(Loss::LOGISTIC, rows, rows as u64));
        let best = mean_loss(Loss::LOGISTIC, &new, &new.iter().map(truth).collect::<Vec<_>>());
        examples[2000..].iter_mut().chain(&mut new).for_each(|it| it.values[1] *= factor);
        let learner = trained(Loss::LOGISTIC, &examples);
        assert_within(0.03, held_out_loss(&learner, Loss::LOGISTIC, &new), best);
    }
}

#[test]
fn an_old_jump_of_the_labels_does_not_slow_learning() {
    let last_loss = |levels: &[(usize, f64)]| {
        let (mut learner, mut random, mut last) = (learner(Loss::SQUARED), Random::new(5), 0.0);
        for &(rows, level) in levels {
            let draw = |_| Example::new(&[], level + 0.3 * random.normal());
            let examples: Vec<_> = (0..rows).map(draw).collect();
            last =
                mean_loss(Loss::SQUARED, &examples, &learn(&mut learner, Loss::SQUARED, &examples));
        }
        last
    };
    let levels = [(3000, 0.0), (1_000_000, 1000.0), (100_000, 1005.0)];
    let (after_jump, without) = (last_loss(&levels), last_loss(&levels[1..]));
    assert!(after_jump < 0.35 && without < 0.35, "{after_jump}, {without}");
}

#[test]
fn a_column_that_has_been_nearly_constant_may_come_alive_in_all_rows_or_in_some() {
    let loss = Loss::LOGISTIC;
    // A few rows are a tail, after which the scale only doubles. So it takes long to catch up.
    for (drift, period, most) in
        [(false, 1, 1.1), (true, 1, 1.1), (false, 10, 2.0), (true, 10, 2.0)]
    {
        let later_loss = |scatter: f64| {
            let mut examples = stream(loss, 5 * ROWS, 30);
            for (example, turn) in examples.iter_mut().zip(0..) {
                let is_alive = turn >= ROWS && turn % period == 0;
                example.values[1] = 5.0 + example.values[1] * if is_alive { 1.0 } else { scatter };
            }
            let margins = learn(&mut learner(loss).with_drift(drift), loss, &examples);
            mean_loss(loss, &examples[ROWS..], &margins[ROWS..])
        };
        for scatter in [1e-4, 1e-7, 1e-10] {
            let cost = later_loss(scatter) / later_loss(0.0);
            assert!(cost < most, "{drift}, {period}, {scatter}: {cost}");
        }
    }
}

#[test]
fn rounding_in_a_constant_column_gets_no_weight() {
    let mut examples = stream(Loss::SQUARED, 10 * ROWS, 31);
    for example in &mut examples {
        example.values[2] = if example.values[2] > 0.8 { 0.1 + 0.2 } else { 0.3 };
    }
    assert_eq!(trained(Loss::SQUARED, &examples).weights()[2], 0.0);
}
