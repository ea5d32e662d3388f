//! Norms and projections against answers solved at 80 digits.

#[path = "support/cases.rs"]
mod cases;

use cases::{Set, TOLERANCE, check_file, relative_error};
use regretless_geometry::{Bounded, GroupNorm, LpBall, LpNorm, Norm, Result};
use regretless_numerics::extended::Extended;
use serde::Deserialize;

#[derive(Deserialize)]
struct NormCase {
    p: Extended,
    weights: Option<Vec<f64>>,
    x: Vec<f64>,
    norm: f64,
    dual_norm: f64,
}

#[derive(Deserialize)]
struct ProjectionCase {
    set: Set,
    metric: Option<Vec<f64>>,
    y: Vec<f64>,
    x: Vec<f64>,
}

fn norm_errors(case: &NormCase) -> Result<Vec<f64>> {
    let mut ball = LpBall::new(case.p.0, 1.0)?;
    if let Some(weights) = &case.weights {
        ball = ball.with_weights(weights.clone())?;
    }
    let (norm, x): (&LpNorm, _) = (ball.norm(), &case.x);
    let singletons = GroupNorm::new((0..x.len()).map(|j| vec![j]).collect(), norm.clone())?;
    let primal = [norm.norm(x)?, norm.dual().dual_norm(x)?, singletons.norm(x)?];
    let dual =
        [norm.dual_norm(x)?, norm.dual().norm(x)?, singletons.dual_norm(x)?, ball.support(x)?];
    let primal = primal.map(|value| relative_error(&[value], &[case.norm]));
    let dual = dual.map(|value| relative_error(&[value], &[case.dual_norm]));
    Ok([&primal[..], &dual].concat())
}

fn projection_errors(case: &ProjectionCase) -> Result<Vec<f64>> {
    let metric = case.metric.clone().unwrap_or_else(|| vec![1.0; case.y.len()]);
    let mut errors = Vec::new();
    for set in case.set.forms()? {
        let mut compare = |project: &dyn Fn(&mut [f64]) -> Result<()>| {
            let mut point = case.y.clone();
            project(&mut point).map(|()| errors.push(relative_error(&point, &case.x)))
        };
        compare(&|point| set.project_diagonal(&metric, point))?;
        if case.metric.is_none() {
            compare(&|point| set.project(point))?;
        }
    }
    Ok(errors)
}

#[test]
fn norms() {
    check_file("norms.jsonl", |_| TOLERANCE, norm_errors);
}

#[test]
fn projections() {
    check_file("projections.jsonl", |_| TOLERANCE, projection_errors);
}
