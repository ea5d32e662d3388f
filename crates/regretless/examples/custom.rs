//! Your own set, regularizer and loss, with the regret beside the theorem's bound.
//!
//! ```text
//! cargo run --example custom
//! ```

use regretless::algorithms::{Engine, Form, Rate, Result, ScalarSchedule};
use regretless::divergences::{Function, LinearLoss, Minimize, Regularizer, ScalarLoss, Step};
use regretless::geometry::Vector;
use regretless::prelude::*;

/// The points with no negative coordinate.
struct Orthant;

impl ConvexSet for Orthant {
    fn contains(&self, x: &[f64]) -> bool {
        x.iter().all(|&entry| entry >= 0.0)
    }
    fn project(&self, x: &mut [f64]) -> Result<()> {
        for entry in x {
            *entry = entry.max(0.0);
        }
        Ok(())
    }
}

/// `h(x) = Σ cosh x_j`, which is 1-strongly convex for the Euclidean norm.
#[derive(Clone)]
struct Cosh;

impl Regularizer for Cosh {
    type Point = [f64];
    type Iterate = Vec<f64>;

    fn iterate(&self, x: &[f64]) -> Result<Vec<f64>> {
        Ok(x.to_vec())
    }
    fn distance(&self, to: &Vec<f64>, from: &Vec<f64>) -> Result<f64> {
        Ok(to.iter().zip(from).map(|(y, x)| y.cosh() - x.cosh() - x.sinh() * (y - x)).sum())
    }
    fn norm(&self, vector: &[f64]) -> Result<f64> {
        Ok(vector.length())
    }
    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        Ok(gradient.length())
    }
    fn add_gradient_change(&self, factor: f64, to: &Vec<f64>, from: &Vec<f64>, sum: &mut [f64]) {
        for ((total, y), x) in sum.iter_mut().zip(to).zip(from) {
            *total += factor * (y.sinh() - x.sinh());
        }
    }
}

/// Each coordinate is a problem of its own, so clamping the free step gives the constrained one.
impl Minimize<Orthant> for Cosh {
    fn minimize(&self, set: &Orthant, step: &Step<'_>, x: &mut Vec<f64>) -> Result<()> {
        for (entry, slope) in x.iter_mut().zip(step.linear()) {
            *entry = (entry.sinh() - step.size() * slope).asinh();
        }
        set.project(x)
    }
}

/// `√(1 + (p − label)²)`, a smooth loss that resists outliers.
struct PseudoHuber(f64);

impl ScalarLoss for PseudoHuber {
    fn value(&self, p: f64) -> f64 {
        (p - self.0).hypot(1.0)
    }
    fn slope(&self, p: f64) -> f64 {
        (p - self.0) / self.value(p)
    }
}

fn regret_and_bound() -> Result<(f64, f64), Box<dyn std::error::Error>> {
    let schedule = ScalarSchedule::new(Cosh, Rate::adaptive(1.0, 0.0)?);
    let mut learner = Engine::new(Form::MirrorDescent, schedule, Orthant, &[0.0; 3])?;
    let (truth, mut gradient) = ([2.0, 0.0, 0.5], [0.0; 3]);
    let mut ledger = Ledger::new(&learner, &truth)?;
    for t in (1..=1000).map(f64::from) {
        let features = [t.sin(), (2.0 * t).cos(), 1.0];
        let label = truth.dot(&features) + (t * t).sin();
        let loss = LinearLoss::new(PseudoHuber(label), &features[..]);
        loss.subgradient(learner.point(), &mut gradient)?;
        learner.update(&gradient)?;
        ledger.record(&learner, &loss, &gradient)?;
    }
    Ok((ledger.regret(), ledger.bound()?.value()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (regret, bound) = regret_and_bound()?;
    println!("regret  {regret:.2}\nbound   {bound:.2}");
    Ok(())
}

#[test]
fn the_regret_is_within_a_bound_that_is_not_trivial() {
    let (regret, bound) = regret_and_bound().unwrap();
    assert!(0.0 < regret && regret <= bound && bound < 2.0 * 1000f64.sqrt(), "{regret}, {bound}");
}
