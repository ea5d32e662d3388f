//! Tuned steps give the regret that the theory promises, at any scale of the gradients.

use regretless_algorithms::{Form, Hints, Learner, Result, Tuned, methods};
use regretless_divergences::ElasticNet;
use regretless_geometry::{Bounded, BoxSet, L1Ball, L2Ball, LpBall, Simplex, Vector, Whole};

use crate::support::{Random, norm};

const D: usize = 8;
const ROUNDS: usize = 1000;

/// The regret against an adversary who pushes back on the point played, over the bound for the
/// gradients that it chose. A drift makes the best point worth finding.
fn regret_over_bound(
    mut learner: impl Learner<Point = [f64]>,
    set: &impl Bounded,
    scale: f64,
    bound: impl Fn(&[[f64; D]]) -> f64,
) -> Result<f64> {
    let mut random = Random::new(1);
    let middle = learner.point()[0];
    let (mut gradients, mut paid, mut gains) = (Vec::new(), 0.0, [0.0; D]);
    for _ in 0..ROUNDS {
        let point = learner.point();
        let push =
            |j: usize| (point[j] - middle).signum() + 0.2 * random.number() - 0.03 * j as f64;
        let gradient: [f64; D] = std::array::from_fn(push).map(|entry| scale * entry);
        paid += gradient.dot(point);
        gains.add_scaled(-1.0, &gradient);
        learner.update(&gradient)?;
        gradients.push(gradient);
    }
    Ok((paid + set.support(&gains)?) / bound(&gradients))
}

/// `factor·√Σ‖g‖_p²`.
fn by_norm(factor: f64, p: f64) -> impl Fn(&[[f64; D]]) -> f64 {
    move |all| factor * all.iter().map(|gradient| norm(gradient, p).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn regret_is_within_the_bound_whatever_the_scale() -> Result<()> {
    let (cube, round, pointed) = (BoxSet::cube(3.0)?, L2Ball::new(3.0)?, L1Ball::new(3.0)?);
    let (between, simplex) = (LpBall::new(1.5, 3.0)?, Simplex::new(3.0)?);
    let (root_two, max) = (2f64.sqrt(), f64::INFINITY);
    let by_coordinate = |all: &[[f64; D]]| {
        let root = |j: usize| all.iter().map(|gradient| gradient[j].powi(2)).sum::<f64>().sqrt();
        root_two * 6.0 * (0..D).map(root).sum::<f64>()
    };
    let entropic = |corners: usize| by_norm(2.0 * 3.0 * (corners as f64).ln().sqrt(), max);
    for scale in [1e-30, 1.0, 1e30] {
        let proximal = methods::ftrl_proximal(cube.clone(), D, Tuned, 0.0, ElasticNet::ZERO)?;
        let p_norm = methods::p_norm(between.clone(), D, 1.5, Tuned)?;
        let signed = methods::exponentiated_gradient(pointed, D, Tuned)?;
        let (descent, averaging) =
            (methods::adagrad_norm(round, D, Tuned)?, methods::dual_averaging(round, D, Tuned)?);
        let stiff = methods::preconditioned_descent(round, vec![9.0; D], Tuned)?;
        let ratios = [
            regret_over_bound(stiff, &round, scale, by_norm(root_two * 6.0, 2.0))?,
            regret_over_bound(
                methods::adagrad(cube.clone(), D, Tuned)?,
                &cube,
                scale,
                by_coordinate,
            )?,
            regret_over_bound(proximal, &cube, scale, by_coordinate)?,
            regret_over_bound(descent, &round, scale, by_norm(root_two * 6.0, 2.0))?,
            regret_over_bound(averaging, &round, scale, by_norm(root_two * 3.0, 2.0))?,
            regret_over_bound(p_norm, &between, scale, by_norm(2.0 * 3.0, 3.0))?,
            regret_over_bound(signed, &pointed, scale, entropic(2 * D))?,
            regret_over_bound(methods::hedge(simplex, D, Tuned)?, &simplex, scale, entropic(D))?,
            regret_over_bound(methods::ada_hedge(simplex, D)?, &simplex, scale, entropic(D))?,
        ];
        // The lower limit shows that the adversary is strong enough to expose a wrong step.
        assert!(ratios.iter().all(|ratio| (0.2..=1.0).contains(ratio)), "{ratios:?}");
    }
    Ok(())
}

#[test]
fn with_good_hints_regret_stops_growing() -> Result<()> {
    let ball = L2Ball::new(1.0)?;
    let regret = |hints, rounds: u32| -> Result<f64> {
        let mut learner = methods::dual_averaging(ball, 2, Tuned)?.with_hints(hints)?;
        let (mut paid, mut gains) = (0.0, [0.0; 2]);
        for t in 1..=rounds {
            let gradient = [1.0, f64::from(t).recip()];
            paid += gradient.dot(learner.point());
            gains.add_scaled(-1.0, &gradient);
            learner.update(&gradient)?;
        }
        Ok(paid + gains.length())
    };
    // The hints' errors have Σ‖g − h‖² < 2.3, however long the run.
    for rounds in [100, 100_000] {
        assert!(regret(Hints::LastGradient, rounds)? <= (2.0f64 * 2.3).sqrt());
    }
    Ok(())
}

#[test]
fn each_method_runs_in_its_usual_form() -> Result<()> {
    let descents = [
        methods::gradient_descent(Whole, 1, 1.0)?.form(),
        methods::adagrad_norm(Whole, 1, 1.0)?.form(),
        methods::strongly_convex_descent(Whole, 1, 1.0)?.form(),
        methods::ada_delay(Whole, 1, 1.0, 0.0)?.form(),
        methods::adagrad(Whole, 1, 1.0)?.form(),
        methods::preconditioned_descent(Whole, vec![1.0], 1.0)?.form(),
    ];
    let centred = [
        methods::dual_averaging(Whole, 1, 1.0)?.form(),
        methods::p_norm(Whole, 1, 1.5, 1.0)?.form(),
        methods::hedge(Simplex::STANDARD, 1, 1.0)?.form(),
        methods::ada_hedge(Simplex::STANDARD, 1)?.form(),
        methods::exponentiated_gradient(L1Ball::new(1.0)?, 1, 1.0)?.form(),
    ];
    assert_eq!((descents, centred), ([Form::MirrorDescent; 6], [Form::Ftrl; 5]));
    Ok(())
}
