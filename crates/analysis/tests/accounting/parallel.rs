//! Pooled certificates against one run over all rows, and the bounds for batches and delays.

use regretless_algorithms::{Averaged, Averaging, Learner, Tuned, methods};
use regretless_analysis::{
    Certificate, Certified, DelayedDescent, FloorCertificate, MiniBatchDescent,
};
use regretless_geometry::{BoxSet, L2Ball, Row, Vector, Whole};
use regretless_oracles::{Delayed, Loss, MiniBatch, Noisy, Oracle, Problem, Stochastic};

use crate::support::{Dice, Outcome, assert_close};

/// Each shard's features, by the ids that they have in the pool.
const IDS: [&[u32]; 3] = [&[0, 1, 2], &[3, 0], &[4, 2, 1, 3]];

#[test]
fn pooled_shards_have_the_certificate_of_one_run_over_their_rounds() -> Outcome {
    let (mut dice, ball) = (Dice::new(1), L2Ball::new(2.0)?);
    let (mut whole, mut pooled, mut apart) = (Certificate::new(5), Certificate::new(0), 0.0);
    for ids in IDS {
        let mut shard = Certificate::new(ids.len());
        for _ in 0..40 {
            let (point, gradient) = (dice.vector(ids.len(), 1.0), dice.vector(ids.len(), 1.0));
            shard.record(&point, &gradient)?;
            let spread = |own: &[f64]| {
                let mut all = [0.0; 5];
                ids.iter().zip(own).for_each(|(&id, &entry)| all[id as usize] = entry);
                all
            };
            whole.record(&spread(&point), &spread(&gradient))?;
        }
        apart += shard.value(&ball)?;
        pooled = pooled.plus(&shard.renumbered(ids)?)?;
    }
    assert_eq!(pooled.rounds(), 120);
    assert_close(pooled.value(&ball)?, whole.value(&ball)?, 1e-12);
    assert!(pooled.value(&ball)? < apart);
    Ok(())
}

#[test]
fn pooled_floors_are_those_of_one_run_over_the_rows() -> Outcome {
    let (mut dice, ball) = (Dice::new(2), L2Ball::new(1.5)?);
    for loss in [Loss::LOGISTIC, Loss::SQUARED, Loss::ABSOLUTE] {
        let new = || FloorCertificate::with_curvature(0, ball);
        let (mut whole, mut pooled) = (new()?, new()?);
        for ids in IDS {
            let (mut shard, own): (_, Vec<u32>) = (new()?, (0..ids.len() as u32).collect());
            for _ in 0..60 {
                let (values, prediction) = (dice.vector(ids.len(), 1.0), dice.between(-1.0, 1.0));
                let loss = loss.at((values[0] + dice.between(-1.0, 1.0)).signum());
                shard.record(Row::from_distinct(&own, &values)?, prediction, &loss)?;
                whole.record(Row::from_distinct(ids, &values)?, prediction, &loss)?;
            }
            pooled = pooled.plus(&shard.renumbered(ids)?)?;
        }
        assert!(pooled.has_curvature() && pooled.value(&ball)? < 0.9 * pooled.total_loss());
        assert_close(pooled.value(&ball)?, whole.value(&ball)?, 1e-6);
    }
    Ok(())
}

#[test]
fn a_curvature_floor_is_dropped_where_it_would_no_longer_hold() -> Outcome {
    let uneven = BoxSet::new(vec![-1.0, -9.0], vec![1.0, 9.0])?;
    let floor = FloorCertificate::with_curvature(2, uneven)?;
    assert!(floor.renumbered(&[0, 1])?.has_curvature());
    assert!(!floor.renumbered(&[1, 0])?.has_curvature());
    let other = FloorCertificate::with_curvature(2, BoxSet::cube(1.0)?)?;
    assert!(!floor.plus(&other)?.has_curvature());
    assert!(!other.renumbered(&[0, 5000])?.has_curvature());
    assert!(floor.renumbered(&[1, 1]).is_err() && floor.renumbered(&[0]).is_err());
    Ok(())
}

#[test]
fn the_mean_point_of_shards_is_within_the_pooled_gap() -> Outcome {
    let (ball, problem) = (L2Ball::new(1.0)?, Problem::quadratic(vec![0.6, -0.3], 1.0)?);
    let (mut pooled, mut mean) = (Certificate::new(2), [0.0; 2]);
    for (seed, rounds) in [(1, 500), (2, 3000), (3, 6500)] {
        let mut oracle = Noisy::bounded(problem.clone(), 1.0, seed)?;
        let learner = Certified::new(methods::adagrad_norm(ball, 2, Tuned)?);
        let mut learner = Averaged::new(learner, Averaging::Uniform);
        for _ in 0..rounds {
            learner.update(oracle.gradient_at(learner.point())?)?;
        }
        pooled = pooled.plus(learner.learner().certificate())?;
        mean.add_scaled(f64::from(rounds) / 10_000.0, learner.average());
    }
    // A gradient is at most 2 + 1 long, and the ball is 2 wide.
    let (gap, margin) = (pooled.gap_of_mean(&ball, 6.0, 0.01)?, 0.06 * (2.0 * 100f64.ln()).sqrt());
    assert_close(gap, pooled.value(&ball)? / 10_000.0 + margin, 1e-12);
    assert!(problem.objective().value(&mean)? <= gap && gap < 0.25);
    assert_eq!(Certificate::new(2).gap_of_mean(&ball, 6.0, 0.01)?, f64::INFINITY);
    Ok(())
}

#[test]
fn batches_keep_their_bound_and_cost_little_for_equal_samples() -> Outcome {
    const SEEDS: u32 = 20;
    let (ball, problem) = (L2Ball::new(1.0)?, Problem::quadratic(vec![0.8, -0.5, 0.1], 4.0)?);
    let smoothness = problem.smoothness().unwrap();
    let mut bounds = Vec::new();
    for (batch, steps) in [(1, 2048_u32), (8, 256), (64, 32)] {
        let (method, mut gap) = (MiniBatchDescent::new(ball, 3, smoothness, 20.0, batch)?, 0.0);
        for seed in 0..SEEDS {
            let noisy = Noisy::gaussian(problem.clone(), 20.0, u64::from(seed))?;
            let (mut oracle, mut learner) = (MiniBatch::new(noisy, batch)?, method.learner()?);
            let mut mean = [0.0; 3];
            for _ in 0..steps {
                learner.update(oracle.gradient_at(learner.point())?)?;
                mean.add_scaled(f64::from(steps).recip(), learner.point());
            }
            gap += problem.objective().value(&mean)? / f64::from(SEEDS);
        }
        let bound = method.expected_gap(steps.into());
        assert_close(bound, 2.0 * smoothness / f64::from(steps) + 1.25, 1e-12);
        assert!(gap <= bound, "{batch}: {gap} is above {bound}");
        bounds.push(bound);
    }
    assert!(bounds[2] < 1.2 * bounds[0]);
    Ok(())
}

/// The regret at the points where the gradients were taken, over its bound.
fn share_of_delayed_bound(
    method: &DelayedDescent<L2Ball>,
    mut oracle: impl Oracle,
    rounds: usize,
) -> Outcome<f64> {
    let (mut learner, mut squares) = (method.learner()?, 0.0);
    let mut certificate = Certificate::new(oracle.dimension());
    for _ in 0..rounds {
        let sample = oracle.query(learner.point())?;
        certificate.record(sample.point(), sample.gradient())?;
        squares += sample.gradient().dot(sample.gradient());
        learner.update(sample.gradient())?;
    }
    Ok(certificate.value(&L2Ball::new(1.0)?)? / method.regret_bound(squares))
}

#[test]
fn late_gradients_keep_their_bound_and_a_kink_comes_near_it() -> Outcome {
    let ball = L2Ball::new(1.0)?;
    for (seed, delay) in [0, 1, 5, 40].into_iter().enumerate() {
        let noisy = Noisy::gaussian(Problem::non_smooth(vec![0.3, -0.2])?, 1.0, seed as u64)?;
        let method = DelayedDescent::tuned(ball, 2, delay, 6000.0)?;
        assert!(share_of_delayed_bound(&method, Delayed::random(noisy, delay, 9), 2000)? <= 1.0);

        // The point swings past the kink for as long as the news takes.
        let kink = Delayed::fixed(Problem::non_smooth(vec![0.001])?, delay);
        let share =
            share_of_delayed_bound(&DelayedDescent::new(ball, 1, delay, 0.02)?, kink, 99_999)?;
        assert!((0.4..=1.0).contains(&share), "{delay}: {share}");
    }
    Ok(())
}

#[test]
fn a_method_that_has_no_bound_is_refused() -> Outcome {
    let (ball, whole) = (L2Ball::new(1.0)?, regretless_geometry::AnySet::from(Whole));
    assert!(MiniBatchDescent::new(ball, 2, 1.0, 1.0, 0).is_err());
    assert!(MiniBatchDescent::new(ball, 2, -1.0, 1.0, 4).is_err());
    assert!(MiniBatchDescent::new(whole.clone(), 2, 1.0, 1.0, 4).is_err());
    assert!(DelayedDescent::new(whole, 2, 3, 0.1).is_err());
    assert!(DelayedDescent::tuned(ball, 2, 3, f64::NAN).is_err());
    assert_eq!(MiniBatchDescent::new(ball, 2, 0.0, 1.0, 4)?.expected_gap(0), f64::INFINITY);
    Ok(())
}
