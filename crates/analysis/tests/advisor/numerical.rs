//! Sets without a closed form.

use rand::RngExt;
use regretless_analysis::advisor::{Gradients, Method, advise};
use regretless_analysis::{Error, Result};
use regretless_geometry::{
    Bounded, BoxSet, ConvexSet, Intersection, L1Ball, L2Ball, LpBall, Product, Shape, SquareRoot,
};

use crate::support::{INFINITY, assert_close, random, scales, weighted};

const ROUNDS: u64 = 1_000_000;

/// The largest `Σ (θ_j/β_j)^power` on `‖θ‖₂ ≤ radius` within the unit cube, for `power < 2`. The
/// maximizer is `min(1, level·β_j^(−power/(2 − power)))`, at the level that bisection finds.
fn capped_ball_rate(radius: f64, beta: &[f64], power: f64) -> f64 {
    let point =
        |level: f64| beta.iter().map(move |b| (level * b.powf(power / (power - 2.0))).min(1.0));
    let (mut low, mut high) = (0.0, 1e9);
    for _ in 0..200 {
        let level = f64::midpoint(low, high);
        let is_inside = point(level).map(|x| x * x).sum::<f64>() <= radius * radius;
        (low, high) = if is_inside { (level, high) } else { (low, level) };
    }
    point(low).zip(beta).map(|(x, b)| (x / b).powf(power)).sum::<f64>().powf(power.recip())
}

#[test]
fn a_ball_within_a_cube_matches_water_filling() -> Result<()> {
    let mut random = random(1);
    for q in [2.5, 4.0, INFINITY] {
        for dimension in [2, 7, 30, 200] {
            let radius = random.random_range(1.0..(dimension as f64).sqrt());
            let beta = scales(&mut random, dimension, 5.0);
            let set = Intersection::new(L2Ball::new(radius)?, BoxSet::cube(1.0)?);
            let advice = advise(&set, &weighted(q, &beta)?, dimension, ROUNDS)?;
            let rate = capped_ball_rate(radius, &beta, (1.0 - q.recip()).recip());
            assert_close(advice.upper(), 1000.0 * rate, 1e-6);
        }
    }
    Ok(())
}

#[test]
fn a_product_combines_the_rates_of_its_factors() -> Result<()> {
    let beta = scales(&mut random(2), 12, 10.0);
    let (head, tail) = (LpBall::new(3.0, 2.0)?, BoxSet::cube(0.1)?);
    for (q, dual) in [(1.0, 2.0), (2.0, 2.0), (3.0, 1.5), (INFINITY, 1.0)] {
        let first = advise(&head, &weighted(q, &beta[..5])?, 5, ROUNDS)?.upper();
        let second = advise(&tail, &weighted(q, &beta[5..])?, 7, ROUNDS)?.upper();
        let whole =
            advise(&Product::new(head.clone(), 5, tail.clone()), &weighted(q, &beta)?, 12, ROUNDS)?;
        assert_close(
            whole.upper(),
            (first.powf(dual) + second.powf(dual)).powf(dual.recip()),
            1e-6,
        );
    }
    Ok(())
}

#[test]
fn random_intersections_converge_and_are_optimal() -> Result<()> {
    let mut random = random(3);
    for _ in 0..100 {
        let dimension = random.random_range(1..20);
        let mut ball = || {
            let p = [2.0, 3.0, 8.0, INFINITY][random.random_range(0..4)];
            LpBall::new(p, 1.0)?.with_weights(scales(&mut random, dimension, 5.0))
        };
        let set = Intersection::new(ball()?, ball()?);
        let q = [1.0, 2.0, 2.2, 4.0, INFINITY][random.random_range(0..5)];
        let gradients = weighted(q, &scales(&mut random, dimension, 5.0))?;
        let advice = advise(&set, &gradients, dimension, ROUNDS)
            .unwrap_or_else(|error| panic!("{error}: {set:?} {gradients:?}"));
        assert!(advice.is_optimal() && (1.0..=1.26).contains(&(advice.upper() / advice.lower())));
    }
    Ok(())
}

#[test]
fn staying_counts_among_the_methods() -> Result<()> {
    let set = SquareRoot::new(BoxSet::cube(4.0)?)?;
    let advice = advise(&set, &Gradients::new(1.0, 1.0)?, 50, 10)?;
    assert_eq!(advice.method(), Method::Stay);
    assert_close(advice.upper(), 20.0, 1e-9);
    assert_close(advice.lower(), 20.0, 1e-9);
    Ok(())
}

/// The ℓ1 ball, with a projection that stops short.
#[derive(Clone, Debug)]
struct Sloppy(L1Ball);

impl ConvexSet for Sloppy {
    fn contains(&self, point: &[f64]) -> bool {
        self.0.contains(point)
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.0.project(point)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        L1Ball::new(0.999 * self.0.radius())?.project_diagonal(metric, point)
    }

    fn shape(&self) -> Shape<'_> {
        Shape::SignSymmetric
    }
}

impl Bounded for Sloppy {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        self.0.minimize_linear(direction, minimizer)
    }

    fn diameter(&self, dimension: usize) -> Result<f64> {
        self.0.diameter(dimension)
    }
}

#[test]
fn an_open_duality_gap_is_reported() -> Result<()> {
    let set = SquareRoot::new(Sloppy(L1Ball::new(1.0)?))?;
    let outcome = advise(&set, &Gradients::max_norm(1.0)?, 3, ROUNDS);
    assert!(matches!(outcome, Err(Error::NotConverged { .. })), "{outcome:?}");
    Ok(())
}
