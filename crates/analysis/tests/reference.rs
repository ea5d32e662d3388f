//! Minimax rates and preconditioners against answers solved at 80 digits.

#[path = "../../geometry/tests/support/cases.rs"]
#[expect(dead_code, reason = "the advisor needs each set as its own type")]
mod cases;

use cases::{Set, TOLERANCE, check_file, relative_error};
use regretless_analysis::Result;
use regretless_analysis::advisor::{Advice, Gradients, advise};
use regretless_geometry::{AnySet, BoxSet, LpBall, QuadraticHull};
use regretless_numerics::extended::Extended;
use serde::Deserialize;

/// Enough that staying at the centre never wins.
const ROUNDS: u64 = 1 << 40;

#[derive(Deserialize)]
struct Case {
    set: Set,
    q: Extended,
    beta: Vec<f64>,
    #[serde(rename = "R")]
    rate: f64,
    lambda: Vec<f64>,
    lambda_unique: bool,
    theta_sup: f64,
    grad_sup: f64,
}

impl Case {
    fn gradients(&self) -> Result<Gradients> {
        Gradients::new(self.q.0, 1.0)?.with_weights(self.beta.clone())
    }

    fn ball(&self) -> Result<LpBall> {
        match &self.set {
            Set::LpBall { p, radius, weights: None } => LpBall::new(p.0, *radius),
            Set::LpBall { p, radius, weights: Some(weights) } => {
                LpBall::new(p.0, *radius)?.with_weights(weights.clone())
            }
            Set::Box { upper, .. } => LpBall::new(f64::INFINITY, 1.0)?
                .with_weights(upper.iter().map(|side| side.recip()).collect()),
            Set::Simplex { .. } => panic!("the simplex is not quadratically convex"),
        }
    }

    fn step(&self) -> f64 {
        (self.theta_sup / (self.grad_sup * ROUNDS as f64)).sqrt()
    }

    /// Whether `λ_j` leaves any trace on the rate. Just above `q = 2`, its term in `G(λ)` can be far
    /// below rounding, and then no search can tell its value.
    fn is_felt(&self, j: usize) -> bool {
        let term = (self.lambda[j] * self.beta[j].powi(2) * self.grad_sup).recip();
        self.q.0 <= 2.0 || term.powf((1.0 - 2.0 / self.q.0).recip()) > 1e-50
    }

    fn rate_error<X>(&self, advice: &Advice<X>) -> f64 {
        relative_error(&[advice.upper() / (ROUNDS as f64).sqrt()], &[self.rate])
    }
}

fn closed_form_errors(case: &Case) -> Result<Vec<f64>> {
    let mut sets: Vec<AnySet> = vec![case.ball()?.into()];
    if let Set::Box { lower, upper } = &case.set {
        sets.push(BoxSet::new(lower.clone(), upper.clone())?.into());
    }
    let mut errors = Vec::new();
    for set in sets {
        let advice = advise(&set, &case.gradients()?, case.beta.len(), ROUNDS)?;
        errors.push(case.rate_error(&advice));
        if case.lambda_unique {
            errors.push(relative_error(advice.preconditioner().expect("diagonal"), &case.lambda));
            errors.push(relative_error(&[advice.step()], &[case.step()]));
        }
    }
    Ok(errors)
}

/// The same set, given only through its squares.
fn numerical_errors(case: &Case) -> Result<Vec<f64>> {
    let hidden = case.ball()?.quadratic_hull()?;
    let advice = advise(&hidden, &case.gradients()?, case.beta.len(), ROUNDS)?;
    let mut errors = vec![case.rate_error(&advice)];
    if case.lambda_unique {
        let found = advice.preconditioner().expect("diagonal");
        let curvature = |j: usize| (found[j] / advice.step(), case.lambda[j] / case.step());
        let (found, answer): (Vec<f64>, Vec<f64>) =
            (0..found.len()).filter(|&j| case.is_felt(j)).map(curvature).unzip();
        assert_ne!(answer.len(), 0);
        errors.push(relative_error(&found, &answer));
    }
    Ok(errors)
}

#[test]
fn minimax() {
    check_file("minimax.jsonl", |_| TOLERANCE, closed_form_errors);
}

#[test]
fn minimax_by_numerical_optimization() {
    check_file("minimax.jsonl", |_| 1e-6, numerical_errors);
}
