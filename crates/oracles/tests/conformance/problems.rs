//! The constants that the generated problems state.

use regretless_divergences::{Function, ScalarLoss};
use regretless_geometry::Vector;
use regretless_oracles::{LinearStream, Loss, NonConvexSum, Oracle, Problem, Result, Stochastic};

use crate::{CENTRE, assert_near, distance, gradient, points};

/// The extremes, over many short segments, of `2B/‖y − x‖²`.
fn curvatures(function: &dyn Function) -> (f64, f64) {
    let segments = points(3, 5.0, 1).zip(points(3, 0.1, 2)).take(1000).map(|(from, step)| {
        let to = from.minus(&step);
        2.0 * function.divergence(&to, &from).unwrap() / step.dot(&step)
    });
    segments.fold((f64::MAX, f64::MIN), |(least, most), bend| (least.min(bend), most.max(bend)))
}

/// The least `−f′(x; u − x)/(f(x) − f(u))` over points near and far.
fn least_tau(function: &dyn Function) -> f64 {
    let everywhere = [3.0, 30.0, 1e12].into_iter().flat_map(|size| points(3, size, 3).take(200));
    let ratios = everywhere.map(|point| {
        let excess = function.value(&point).unwrap() - function.value(&CENTRE).unwrap();
        assert!(excess > 0.0);
        -function.derivative(&point, &CENTRE.minus(&point)).unwrap() / excess
    });
    ratios.fold(f64::MAX, f64::min)
}

fn assert_constants(function: &dyn Function, smoothness: Option<f64>, convexity: Option<f64>) {
    assert_eq!(distance(&gradient(function, &CENTRE), &[0.0; 3]), 0.0);
    let (least, most) = curvatures(function);
    assert!(smoothness.is_none_or(|limit| most.max(-least) <= limit + 1e-6), "{least} to {most}");
    assert!(convexity.is_none_or(|limit| least >= limit - 1e-6), "{least}");
}

#[test]
fn problems_have_their_stated_constants() -> Result<()> {
    for (problem, is_convex) in [
        (Problem::quadratic(CENTRE.into(), 50.0)?, true),
        (Problem::non_smooth(CENTRE.into())?, true),
        (Problem::star_convex(CENTRE.into())?, false),
        (Problem::tau_star_convex(CENTRE.into(), 0.3)?, false),
        (Problem::tau_star_convex(CENTRE.into(), 0.8)?, false),
    ] {
        let function = problem.objective();
        assert_eq!(function.value(problem.minimizer())?, 0.0);
        assert_constants(function, problem.smoothness(), problem.strong_convexity());
        assert_eq!(curvatures(function).0 > -1e-6, is_convex, "{problem:?}");
        let tau = least_tau(function).min(1.0);
        assert!((-1e-12..1e-3).contains(&(tau - problem.tau())), "{problem:?} has τ = {tau}");
    }
    Ok(())
}

#[test]
fn streams_have_their_stated_constants() -> Result<()> {
    for stream in [
        LinearStream::regression(CENTRE.into(), 0.5, 1)?,
        LinearStream::classification(CENTRE.into(), 1)?,
    ] {
        assert_eq!(stream.minimizer(), CENTRE);
        let convexity = stream.strong_convexity().or(Some(0.0));
        assert_constants(stream.objective(), Some(stream.smoothness()), convexity);
    }
    Ok(())
}

#[test]
fn the_logistic_risk_matches_a_direct_integral() -> Result<()> {
    let stream = LinearStream::classification(vec![1.5], 1)?;
    for weight in [0.0, 0.2, -1.0, 1.5, 40.0] {
        let integrand = |feature: f64| {
            let positive = Loss::LOGISTIC.response(1.5 * feature);
            let loss = |label| Loss::LOGISTIC.at(label).value(weight * feature);
            let density = (-0.5 * feature * feature).exp() / std::f64::consts::TAU.sqrt();
            density * (positive * loss(1.0) + (1.0 - positive) * loss(-1.0))
        };
        let integral: f64 = (-5000..=5000).map(|k| integrand(f64::from(k) / 500.0) / 500.0).sum();
        assert_near(stream.objective().value(&[weight])?, integral, 1e-12, "the risk");
    }
    Ok(())
}

#[test]
fn every_term_of_the_convex_sum_is_non_convex() -> Result<()> {
    let mut sum = NonConvexSum::new(CENTRE.into(), 2.0, 1)?;
    assert_constants(sum.objective(), Some(sum.smoothness()), Some(sum.strong_convexity()));
    for _ in 0..20 {
        assert!(curvatures(sum.query(&CENTRE)?.loss()).0 < -0.5);
    }
    Ok(())
}
