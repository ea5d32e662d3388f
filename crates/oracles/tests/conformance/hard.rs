//! The hard instances cost what they promise.

use regretless_geometry::{LpNorm, Norm, Vector};
use regretless_oracles::{
    EuclideanTrap, Oracle, Preconditioner, RandomSigns, RectangleSigns, Result,
};

use crate::{assert_mean, assert_near, points};

const DIMENSION: usize = 12;

/// Plays `θ ← θ − Bg` from 0, and returns its regret on the unit ball of `set`.
fn regret(
    mut trap: EuclideanTrap,
    entry: impl Fn(usize, usize) -> f64,
    set: &LpNorm,
    gradients: &LpNorm,
) -> Result<f64> {
    let (mut point, mut sum, mut loss) = ([0.0; DIMENSION], [0.0; DIMENSION], 0.0);
    for _ in 0..trap.rounds() {
        let gradient = trap.gradient_at(&point)?;
        assert!(gradients.norm(gradient)? <= 1.0 + 1e-12);
        loss += gradient.dot(&point);
        sum.add_scaled(1.0, gradient);
        for (i, coordinate) in point.iter_mut().enumerate() {
            *coordinate -= gradient.iter().enumerate().map(|(j, g)| entry(i, j) * g).sum::<f64>();
        }
    }
    assert!(trap.query(&point).is_err());
    let gain = set.dual_norm(&sum)?;
    assert_near(-sum.dot(trap.comparator()), gain, 1e-9, "the comparator's gain");
    Ok(loss + gain)
}

/// Steps from 1e-5 to 100, each with short and long horizons.
fn settings() -> impl Iterator<Item = (f64, u64)> {
    (-20..=8).flat_map(|k| [4, 12, 400].map(|rounds| (10f64.powf(f64::from(k) / 4.0), rounds)))
}

fn weights() -> Vec<f64> {
    (0..DIMENSION).map(|j| if j == 5 { 0.5 } else { 3.0 }).collect()
}

#[test]
fn random_full_preconditioners_pay_the_bound() -> Result<()> {
    for (seed, (scale, rounds)) in (0..).zip(settings()) {
        // A Gram matrix of low rank has large entries off the diagonal.
        let factor: Vec<_> = points(2, 1.0, seed).take(DIMENSION).collect();
        let entry = |i: usize, j: usize| scale * (factor[i].dot(&factor[j]) + f64::from(i == j));
        let matrix = Preconditioner::full(DIMENSION, entry)?;
        for p in [1.0, 1.3, 2.0] {
            let (trap, ball) = (EuclideanTrap::lp_ball(p, &matrix, rounds)?, LpNorm::new(p)?);
            let (n, d) = (rounds as f64, DIMENSION as f64);
            let bound = 0.5 * (n / 2.0).min((2.0 * n).sqrt() * d.powf(0.5 - 1.0 / ball.dual().p()));
            assert_near(trap.lower_bound(), bound, 1e-9, "the stated bound");
            assert!(regret(trap, entry, &ball, &ball.dual())? >= bound, "{scale}, {rounds}, {p}");
        }
        let trap = EuclideanTrap::unit_box(&weights(), &matrix, rounds)?;
        let (bound, norm) = (trap.lower_bound(), LpNorm::L1.with_weights(weights())?);
        assert!(regret(trap, entry, &LpNorm::MAX, &norm)? >= bound, "{scale}, {rounds}");
    }
    Ok(())
}

#[test]
fn gradient_descent_pays_the_bound_on_the_box() -> Result<()> {
    let norm = LpNorm::L1.with_weights(weights())?;
    for (step, rounds) in settings() {
        let matrix = Preconditioner::scalar(DIMENSION, step)?;
        let trap = EuclideanTrap::unit_box(&weights(), &matrix, rounds)?;
        let work = DIMENSION as f64 * rounds as f64;
        let bound = 0.5 * (work / (2.0 * 33.5)).min((2.0 * work).sqrt() / 0.5);
        assert_near(trap.lower_bound(), bound, 1e-9, "the stated bound");
        assert!(regret(trap, |i, j| step * f64::from(i == j), &LpNorm::MAX, &norm)? >= bound);
    }
    Ok(())
}

fn total(mut oracle: impl Oracle, rounds: u64) -> [f64; 2] {
    let mut sum = [0.0; 2];
    for _ in 0..rounds {
        sum.add_scaled(1.0, oracle.gradient_at(&[0.0; 2]).unwrap());
    }
    sum
}

#[test]
fn the_one_sided_trap_never_turns_back() -> Result<()> {
    let trap = EuclideanTrap::lp_ball(1.0, &Preconditioner::diagonal(vec![0.5, 0.25])?, 40)?;
    assert_eq!(total(trap.clone(), 40), [0.0, 4.0]);
    assert_eq!(total(trap.one_sided(), 40), [0.0, 20.0]);
    Ok(())
}

#[test]
fn signs_make_the_right_random_walks() {
    // A walk of 2 steps ends at mean distance 1, and one of 4 steps at 1.5.
    let rectangle = |seed| RectangleSigns::new(vec![1.0, 10.0], vec![2, 4], seed).unwrap();
    let ends = || (0..2000).map(|seed| total(rectangle(seed), rectangle(seed).rounds()));
    assert_mean(ends().map(|end| end[0].abs()), 1.0, "the short walk");
    assert_mean(ends().map(|end| end[1].abs()), 15.0, "the long walk");

    let product = |signs: Result<RandomSigns>| total(signs.unwrap(), 4).iter().product::<f64>();
    let together = (0..2000).map(|seed| product(RandomSigns::along(vec![1.0; 2], seed)));
    let apart = (0..2000).map(|seed| product(RandomSigns::independent(vec![1.0; 2], seed)));
    assert_mean(together, 4.0, "the covariance of one walk");
    assert_mean(apart, 0.0, "the covariance of two walks");
}
