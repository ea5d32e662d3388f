//! Certificates by floors, against the comparator that a search finds from the rows themselves.

use regretless_analysis::{Evaluation, FloorCertificate, Hindsight};
use regretless_divergences::ScalarLoss;
use regretless_geometry::{
    AnySet, Bounded, BoxSet, Error, L2Ball, LpBall, Product, Row, Simplex, Whole,
};
use regretless_oracles::{Labelled, Loss};

use crate::support::{Dice, Outcome, assert_close};

const DIMENSION: usize = 4;

struct Round {
    indices: Vec<u32>,
    values: Vec<f64>,
    prediction: f64,
    loss: Labelled,
}

impl Round {
    fn row(&self) -> Row<'_> {
        Row::new(&self.indices, &self.values).unwrap()
    }
}

/// Labels from a linear model with an intercept, and predictions that stray from it by `error`.
fn run(dice: &mut Dice, loss: Loss, rounds: usize, error: f64) -> Vec<Round> {
    let (truth, intercept) = (dice.vector(DIMENSION, 1.0), dice.between(-1.0, 1.0));
    let round = |_| {
        let indices: Vec<u32> = [2, 0, 3, 1].into_iter().filter(|_| dice.chance(0.7)).collect();
        let values = dice.vector(indices.len(), 1.0);
        let margin = intercept + Row::new(&indices, &values).unwrap().dot(&truth);
        let noisy = margin + dice.between(-1.0, 1.0);
        let label = if loss == Loss::POISSON { noisy.exp().floor() } else { noisy };
        let loss = loss
            .at(label)
            .weighted(dice.pick(&[0.0, 0.3, 1.0, 5.0]))
            .shifted(dice.pick(&[0.0, 0.2]));
        Round { indices, values, prediction: margin + dice.between(-error, error), loss }
    };
    (0..rounds).map(round).collect()
}

fn watch<X: Bounded + PartialEq>(
    mut certificate: FloorCertificate<X>,
    run: &[Round],
) -> FloorCertificate<X> {
    for round in run {
        certificate.record(round.row(), round.prediction, &round.loss).unwrap();
    }
    certificate
}

/// The regret against a point that is found in the set, with an intercept within `bound`. It is at
/// most the true regret, however the search went.
fn regret(run: &[Round], set: &AnySet, bound: f64) -> f64 {
    let set = Product::new(set, DIMENSION, BoxSet::cube(bound).unwrap());
    let search = Hindsight::new(DIMENSION + 1, 1e-8).unwrap().with_max_passes(150);
    let best = search.minimize_with(&set, |point, _, slope| {
        let mut total = 0.0;
        for round in run {
            let margin = round.row().dot(point) + point[DIMENSION];
            total += round.loss.value(margin);
            for (index, value) in round.row().entries().chain([(DIMENSION, 1.0)]) {
                slope[index] += round.loss.slope(margin) * value;
            }
        }
        Ok::<_, Error>(Evaluation::new(total, total))
    });
    run.iter().map(|round| round.loss.value(round.prediction)).sum::<f64>() - best.unwrap().loss()
}

fn any_set(dice: &mut Dice) -> AnySet {
    let size = dice.pick(&[0.1, 1.0, 4.0]);
    match dice.below(4) {
        0 => BoxSet::uniform(0.25 * size, size).unwrap().into(),
        1 => Simplex::new(size).unwrap().into(),
        _ => LpBall::new(dice.pick(&[1.0, 2.0, f64::INFINITY]), size).unwrap().into(),
    }
}

#[test]
fn a_certificate_lies_between_the_regret_and_the_total_loss() -> Outcome {
    let names =
        ["logistic", "squared", "hinge", "absolute", "huber:0.5", "quantile:0.8", "poisson"];
    for (seed, name) in (0..210).zip(names.into_iter().cycle()) {
        let dice = &mut Dice::new(seed);
        let (rounds, error) = (dice.pick(&[1, 3, 60]), dice.pick(&[1e-3, 0.5, 4.0]));
        let (run, own, other) =
            (run(dice, name.parse()?, rounds, error), any_set(dice), any_set(dice));
        let linear = watch(FloorCertificate::new(DIMENSION), &run);
        let curved = watch(FloorCertificate::with_curvature(DIMENSION, own.clone())?, &run);
        for (set, bound) in [(&own, 0.0), (&other, 0.0), (&own, 20.0)] {
            let value = if bound > 0.0 {
                FloorCertificate::value_with_free_intercept
            } else {
                FloorCertificate::value
            };
            let chain = [
                regret(&run, set, bound),
                value(&curved, set)?,
                value(&linear, set)?,
                linear.total_loss(),
            ];
            assert!(chain.is_sorted_by(|a, b| *a <= b + 1e-9), "{name}, seed {seed}: {chain:?}");
        }
    }
    Ok(())
}

#[test]
fn curvature_makes_the_squared_loss_exact_on_any_set() -> Outcome {
    for seed in 0..20 {
        let dice = &mut Dice::new(seed);
        let (run, set) = (run(dice, Loss::SQUARED, 60, 1.0), any_set(dice));
        let curved = watch(FloorCertificate::with_curvature(0, Whole.into())?, &run);
        assert_close(curved.value(&set)?, regret(&run, &set, 0.0), 1e-5);
        assert_close(curved.value_with_free_intercept(&set)?, regret(&run, &set, 20.0), 1e-5);
    }
    Ok(())
}

#[test]
fn each_improvement_tightens_the_certificate() -> Outcome {
    let (radius, dice) = (2.0, &mut Dice::new(1));
    let ball = L2Ball::new(radius)?;
    for loss in [Loss::LOGISTIC, Loss::POISSON, Loss::huber(3.0)?] {
        let run = run(dice, loss, 500, 1.5);
        let (mut played, mut gradient) = (0.0, [0.0; DIMENSION]);
        for round in &run {
            let slope = round.loss.slope(round.prediction);
            played += slope * round.prediction;
            round.row().entries().for_each(|(index, value)| gradient[index] += slope * value);
        }
        let linear = watch(FloorCertificate::new(0), &run);
        let curved = watch(FloorCertificate::with_curvature(0, ball)?, &run);
        let plain = (played + ball.support(&gradient)?).min(linear.total_loss());
        let chain = [curved.value(&ball)?, linear.value(&ball)?, plain];
        assert!(chain[0] < chain[1] && chain[1] < chain[2], "{loss}: {chain:?}");
        assert!(linear.value_with_free_intercept(&ball)? < linear.total_loss(), "{loss}");
    }
    Ok(())
}

#[test]
fn an_unbounded_set_leaves_the_total_loss() -> Outcome {
    let whole = AnySet::from(Whole);
    for loss in [Loss::LOGISTIC, Loss::SQUARED, Loss::POISSON] {
        let run = run(&mut Dice::new(2), loss, 30, 1.0);
        let curved = watch(FloorCertificate::with_curvature(0, whole.clone())?, &run);
        assert_eq!(curved.value(&whole)?, curved.total_loss());
    }
    Ok(())
}

#[test]
fn large_labels_do_not_round_the_floor_above_the_best_loss() -> Outcome {
    let ball = L2Ball::new(1.0)?;
    for level in [1e4, 1e6, 1e8, 1e10, 1e12] {
        let mut curved = FloorCertificate::with_curvature(1, ball)?;
        for noise in [1.0, -1.0].into_iter().cycle().take(1000) {
            curved.record(Row::new(&[0], &[1.0])?, level, &Loss::SQUARED.at(level + noise))?;
        }
        // The predictions are those of the best model.
        assert!((0.0..1e-3).contains(&curved.value_with_free_intercept(&ball)?), "{level}");
    }
    Ok(())
}

#[test]
fn curvature_is_refused_or_dropped_where_it_cannot_follow() -> Outcome {
    const LIMIT: usize = FloorCertificate::MAX_CURVATURE_DIMENSION;
    let ball = AnySet::from(L2Ball::new(1.0)?);
    assert!(FloorCertificate::with_curvature(LIMIT + 1, ball.clone()).is_err());
    for (set, dimension, is_kept) in [
        (ball.clone(), LIMIT, true),
        (ball, LIMIT + 1, false),
        (Simplex::STANDARD.into(), 3, false),
    ] {
        let mut curved = FloorCertificate::with_curvature(2, set.clone())?;
        curved.record(Row::new(&[dimension as u32 - 1], &[1.0])?, 0.0, &Loss::LOGISTIC.at(1.0))?;
        assert_eq!((curved.has_curvature(), curved.dimension()), (is_kept, dimension));
        assert!(curved.value(&set)? < curved.total_loss());
    }
    Ok(())
}

#[test]
fn a_refused_row_changes_nothing_and_a_saved_certificate_resumes() -> Outcome {
    let run = run(&mut Dice::new(3), Loss::POISSON, 40, 1.0);
    let fresh = FloorCertificate::with_curvature(0, AnySet::from(L2Ball::new(1.0)?))?;
    let mut half = watch(fresh.clone(), &run[..20]);
    let count = Loss::POISSON.at(1.0);
    for (prediction, loss) in [
        (f64::NAN, count),
        (800.0, count),
        (0.0, Loss::POISSON.at(-1.0)),
        (0.0, count.weighted(-1.0)),
    ] {
        assert!(half.record(Row::new(&[9], &[1.0])?, prediction, &loss).is_err());
    }
    let mut saved = serde_json::to_value(&half)?;
    assert_eq!(watch(serde_json::from_value(saved.clone())?, &run[20..]), watch(fresh, &run));

    saved["curvature"]["sum"]["lower"][3] = serde_json::json!([1.0]);
    assert!(serde_json::from_value::<FloorCertificate>(saved).is_err());
    Ok(())
}
