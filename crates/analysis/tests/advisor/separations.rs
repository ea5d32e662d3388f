//! Where Euclidean methods lose.

use std::f64::consts::SQRT_2;

use rand::RngExt;
use regretless_algorithms::{Learner, methods};
use regretless_analysis::Result;
use regretless_analysis::advisor::{Gradients, Method, advise};
use regretless_geometry::{Bounded, BoxSet, L1Ball, Vector};
use regretless_oracles::{EuclideanTrap, Oracle, Preconditioner};

use crate::support::{Random, random, regret_against, scales, weighted};

fn trapped(
    learner: impl Learner<Point = [f64]>,
    set: &impl Bounded,
    trap: &EuclideanTrap,
) -> Result<f64> {
    regret_against(learner, set, trap.rounds(), &mut trap.clone())
}

/// Projected descent at its best constant step: the best power of 2, refined to 2%.
fn best_descent(set: &(impl Bounded + Clone), trap: &EuclideanTrap) -> Result<f64> {
    let regret = |log_step: f64| {
        let identity = vec![1.0; trap.dimension()];
        trapped(methods::preconditioned_descent(set.clone(), identity, log_step.exp2())?, set, trap)
    };
    let mut best = (f64::INFINITY, -6.0);
    for (spacing, reach) in [(1.0, 10), (0.25, 3), (1.0 / 32.0, 7)] {
        let middle = best.1;
        for log_step in (-reach..=reach).map(|k| middle + spacing * f64::from(k)) {
            let regret = regret(log_step)?;
            if regret < best.0 {
                best = (regret, log_step);
            }
        }
    }
    assert!((-15.0..3.0).contains(&best.1), "the best step is at the end of the search");
    Ok(best.0)
}

#[test]
fn descent_pays_five_times_as_much_on_the_l1_ball() -> Result<()> {
    let (ball, dimension, rounds) = (L1Ball::new(1.0)?, 1024, 4096);
    let trap =
        EuclideanTrap::lp_ball(1.0, &Preconditioner::scalar(dimension, 1.0)?, rounds)?.one_sided();
    let advice = advise(&ball, &Gradients::max_norm(1.0)?, dimension, rounds)?;
    assert_eq!(advice.method(), Method::ExponentiatedGradient);
    let (descent, advised) =
        (best_descent(&ball, &trap)?, trapped(advice.learner(), &ball, &trap)?);
    println!("l1 ball: descent {descent:.1}, advised {advised:.1}, ratio {:.2}", descent / advised);
    assert!(advised > 0.0 && descent >= 5.0 * advised);
    Ok(())
}

#[test]
fn descent_pays_four_times_as_much_on_the_box() -> Result<()> {
    let (cube, dimension, rounds) = (BoxSet::cube(1.0)?, 64, 8 * 64 * 64);
    let mut beta = vec![8.0; dimension];
    beta[0] = 1.0;
    let trap = EuclideanTrap::unit_box(&beta, &Preconditioner::scalar(dimension, 1.0)?, rounds)?
        .one_sided();
    let descent = best_descent(&cube, &trap)?;
    let adagrad = trapped(methods::adagrad(cube.clone(), dimension, SQRT_2)?, &cube, &trap)?;
    let advice = advise(&cube, &weighted(1.0, &beta)?, dimension, rounds)?;
    let advised = trapped(advice.learner(), &cube, &trap)?;
    println!(
        "box: descent {descent:.1}, AdaGrad {adagrad:.1}, ratio {:.2}; advised {advised:.1}",
        descent / adagrad
    );
    assert!(adagrad > 0.0 && descent >= 4.0 * adagrad);
    assert!(advised <= advice.upper() && descent >= 4.0 * advised);
    Ok(())
}

/// `size·AAᵀ`, for a random square `A` with rows of uneven length.
fn positive_definite(random: &mut Random, dimension: usize, size: f64) -> Vec<Vec<f64>> {
    let rows: Vec<Vec<f64>> = (scales(random, dimension, 3.0).into_iter())
        .map(|scale| (0..dimension).map(|_| scale * random.random_range(-1.0..1.0)).collect())
        .collect();
    rows.iter().map(|left| rows.iter().map(|right| size * left.dot(right)).collect()).collect()
}

/// The regret of `θ ← θ − Bg` from 0.
fn unprojected(matrix: &[Vec<f64>], mut trap: EuclideanTrap) -> Result<f64> {
    let comparator = trap.comparator().to_vec();
    let (mut point, mut regret) = (vec![0.0; matrix.len()], 0.0);
    for _ in 0..trap.rounds() {
        let gradient = trap.gradient_at(&point)?;
        regret += gradient.dot(&point) - gradient.dot(&comparator);
        for (entry, row) in point.iter_mut().zip(matrix) {
            *entry -= row[..].dot(gradient);
        }
    }
    Ok(regret)
}

#[test]
fn full_preconditioners_pay_the_bound_on_lp_balls() -> Result<()> {
    let (mut random, mut least) = (random(1), f64::INFINITY);
    for (dimension, rounds) in [(4, 400), (16, 64), (32, 1024)] {
        for p in [1.0, 1.2, 1.5, 2.0] {
            for log_size in -20..2 {
                let matrix = positive_definite(&mut random, dimension, f64::from(log_size).exp2());
                let preconditioner = Preconditioner::full(dimension, |i, j| matrix[i][j])?;
                let regret =
                    unprojected(&matrix, EuclideanTrap::lp_ball(p, &preconditioner, rounds)?)?;
                let (n, d) = (rounds as f64, dimension as f64);
                let bound = 0.5 * f64::min(n / 2.0, (2.0 * n).sqrt() * d.powf(p.recip() - 0.5));
                least = least.min(regret / bound);
            }
        }
    }
    println!("full preconditioners pay at least {least:.3} times the bound");
    assert!(least >= 1.0);
    Ok(())
}

#[test]
fn every_step_pays_the_bound_on_the_box() -> Result<()> {
    let (mut random, mut least, (dimension, rounds)) = (random(2), f64::INFINITY, (16, 2048));
    for step in (-30..10).map(|k| (f64::from(k) / 2.0).exp2()) {
        let beta = scales(&mut random, dimension, 4.0);
        let row = |i| (0..dimension).map(|j| if i == j { step } else { 0.0 }).collect();
        let trap =
            EuclideanTrap::unit_box(&beta, &Preconditioner::scalar(dimension, step)?, rounds)?;
        let regret = unprojected(&(0..dimension).map(row).collect::<Vec<_>>(), trap)?;
        let size = (dimension as u64 * rounds) as f64;
        let lightest = beta.iter().copied().fold(f64::INFINITY, f64::min);
        let bound =
            0.5 * f64::min(size / (2.0 * beta.iter().sum::<f64>()), (2.0 * size).sqrt() / lightest);
        least = least.min(regret / bound);
    }
    println!("steps on the box pay at least {least:.3} times the bound");
    assert!(least >= 1.0);
    Ok(())
}
