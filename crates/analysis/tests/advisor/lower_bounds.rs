//! The lower bounds against exact enumeration, and beside the upper ones.

use std::f64::consts::PI;

use rand::RngExt;
use regretless_analysis::Result;
use regretless_analysis::advisor::{Advisable, Gradients, advise};
use regretless_geometry::{AnySet, BoxSet, L1Ball, L2Ball, LpBall, Simplex};

use crate::support::{INFINITY, assert_close, random, scales, weighted};

/// The law of a walk of `steps` fair signs, from Pascal's triangle.
fn walk(steps: u64) -> Vec<(f64, f64)> {
    let mut chances = vec![1.0];
    for _ in 0..steps {
        chances.resize(chances.len() + 1, 0.0);
        for k in (0..chances.len()).rev() {
            chances[k] = f64::midpoint(chances[k], if k > 0 { chances[k - 1] } else { 0.0 });
        }
    }
    (0..).zip(chances).map(|(k, chance)| (2.0 * f64::from(k) - steps as f64, chance)).collect()
}

/// The mean support of `set` at three independent walks, by listing every outcome.
fn enumerated(set: &impl Advisable, steps: u64) -> Result<f64> {
    let (law, mut mean) = (walk(steps), 0.0);
    for &(x, p) in &law {
        for &(y, q) in &law {
            for &(z, r) in &law {
                mean += p * q * r * set.support(&[x, y, z])?;
            }
        }
    }
    Ok(mean)
}

#[test]
fn one_walk_has_its_exact_mean() -> Result<()> {
    for rounds in (1..=70).chain([1001]) {
        let mean = walk(rounds).iter().map(|(at, chance)| at.abs() * chance).sum();
        let advice = advise(&L2Ball::new(1.0)?, &Gradients::euclidean(1.0)?, 5, rounds)?;
        assert_close(advice.lower(), mean, 1e-12);
    }
    Ok(())
}

#[test]
fn independent_walks_have_their_exact_mean() -> Result<()> {
    for rounds in [7, 30] {
        for dual in [2.1, 3.0, 11.0, 100.0, INFINITY] {
            let ball = LpBall::new(1.0 + (dual - 1.0).recip(), 1.0)?;
            let advice = advise(&ball, &Gradients::new(dual, 1.0)?, 3, rounds)?;
            assert_close(
                advice.lower(),
                enumerated(&ball, rounds)? / 3f64.powf(dual.recip()),
                1e-8,
            );
        }
        let advice = advise(&Simplex::STANDARD, &Gradients::max_norm(1.0)?, 3, rounds)?;
        assert_close(advice.lower(), enumerated(&Simplex::STANDARD, rounds)?, 1e-12);
    }
    Ok(())
}

#[test]
fn long_walks_approach_the_normal_law_from_below() -> Result<()> {
    let (rounds, root) = (1 << 60, f64::from(1 << 30));
    // The largest of two normal sizes, the largest of three normals, and ‖Z‖₃ by the law of large numbers.
    let cases: [(AnySet, f64, usize, f64); 3] = [
        (L1Ball::new(1.0)?.into(), INFINITY, 2, 2.0 / PI.sqrt()),
        (Simplex::STANDARD.into(), INFINITY, 3, 1.5 / PI.sqrt()),
        (LpBall::new(1.5, 1.0)?.into(), 3.0, 1_000_000, (8.0 / PI).powf(1.0 / 6.0)),
    ];
    for (set, q, dimension, limit) in cases {
        let share =
            advise(&set, &Gradients::new(q, 1.0)?, dimension, rounds)?.lower() / root / limit;
        assert!((1.0 - 1e-4..=1.0).contains(&share), "{set:?}: {share}");
    }
    Ok(())
}

#[test]
fn quadratically_convex_bounds_are_within_one_and_a_half() -> Result<()> {
    let (mut random, mut worst) = (random(1), 0.0);
    let exponents = [2.0, 2.001, 3.0, 10.0, INFINITY];
    for (p, q) in exponents.iter().flat_map(|&p| exponents.map(|q| (p, q))) {
        for rounds in [1, 2, 3, 4, 100, 1_000_000, u64::MAX] {
            let dimension = random.random_range(1..60);
            let ball = LpBall::new(p, 2.0)?.with_weights(scales(&mut random, dimension, 1e3))?;
            let gradients = weighted(q, &scales(&mut random, dimension, 1e3))?;
            let advice = advise(&ball, &gradients, dimension, rounds)?;
            assert!(advice.is_optimal() && advice.is_quadratically_convex());
            worst = f64::max(worst, advice.upper() / advice.lower());
        }
    }
    println!("quadratically convex: upper/lower is at most {worst:.4}");
    assert!(worst <= 1.5);
    Ok(())
}

#[test]
fn the_l1_ball_is_within_one_and_a_half() -> Result<()> {
    let advice = advise(&L1Ball::new(1.0)?, &Gradients::max_norm(1.0)?, 1024, 4096)?;
    println!("l1 ball: upper {:.2}, lower {:.2}", advice.upper(), advice.lower());
    assert_eq!((advice.upper().round(), advice.lower().round()), (250.0, 220.0));
    Ok(())
}

#[test]
fn the_rectangle_uses_every_round() -> Result<()> {
    let gradients = weighted(1.0, &scales(&mut random(2), 20, 3.0))?;
    for rounds in [5, 20, 1001] {
        let mut oracle = advise(&BoxSet::cube(1.0)?, &gradients, 20, rounds)?.adversary(1)?;
        let played = (0..2 * rounds).take_while(|_| oracle.query(&[0.0; 20]).is_ok()).count();
        assert_eq!(played as u64, rounds);
    }
    let advice = advise(&BoxSet::cube(1.0)?, &gradients, 20, u64::MAX)?;
    assert_close(advice.upper() / advice.lower(), (PI / 2.0).sqrt(), 1e-9);
    Ok(())
}

/// The two bounds are derived apart, so an error in either tends to cross them.
#[test]
fn the_bounds_never_cross() -> Result<()> {
    let mut random = random(3);
    let exponents = [1.0, 1.001, 1.2, 1.5, 2.0, 3.0, 50.0, INFINITY];
    for _ in 0..1000 {
        let (dimension, spread) =
            (random.random_range(1..40), [1.0, 2.0, 1e6][random.random_range(0..3)]);
        let set: AnySet = match exponents.get(random.random_range(0..10)) {
            Some(&p) => {
                LpBall::new(p, 3.0)?.with_weights(scales(&mut random, dimension, spread))?.into()
            }
            None => Simplex::new(3.0)?.into(),
        };
        let q = exponents[random.random_range(0..8)];
        let gradients = weighted(q, &scales(&mut random, dimension, spread))?;
        let rounds = [1, 2, 5, 300][random.random_range(0..4)];
        let advice = advise(&set, &gradients, dimension, rounds)?;
        assert!(advice.lower() <= advice.upper(), "{advice:?}");
        assert!(advice.upper() <= advice.gradient_descent(), "{advice:?}");
    }
    Ok(())
}
