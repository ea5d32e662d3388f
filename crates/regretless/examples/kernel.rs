//! Learns a chequered boundary, which no linear model can, with a fixed budget of kernel terms.
//!
//! ```text
//! cargo run --release --example kernel
//! ```

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless::algorithms::{Budgeted, Rate, Result};
use regretless::divergences::ScalarLoss;
use regretless::geometry::{GaussianKernel, Kernel, PolynomialKernel, Vector};
use regretless::oracles::Loss;
use regretless::prelude::*;

const ROUNDS: u32 = 4000;
const MAX_TERMS: usize = 200;

/// The share of points that are classified wrongly, each before the learner sees its label.
fn error_rate(kernel: impl Kernel) -> Result<f64> {
    let descent = methods::kernel_descent(Whole, kernel, 2, Rate::constant(1.0)?)?;
    let mut learner = Budgeted::new(descent, MAX_TERMS);
    let (mut random, mut mistakes) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..ROUNDS {
        let input: [f64; 2] = std::array::from_fn(|_| random.random_range(-1.0..1.0));
        let label = (input[0] * input[1]).signum();

        // The point is a function f, and f(input) is its inner product with the input's feature.
        let mut gradient = learner.point().feature(&input)?;
        let margin = learner.point().dot(&gradient);
        mistakes += u32::from(margin * label <= 0.0);
        gradient.scale(Loss::LOGISTIC.at(label).slope(margin));
        learner.update(&gradient)?;
    }
    Ok(f64::from(mistakes) / f64::from(ROUNDS))
}

/// The error rates of a linear model with an intercept, and of a Gaussian kernel.
fn error_rates() -> Result<(f64, f64)> {
    Ok((error_rate(PolynomialKernel::new(1, 1.0)?)?, error_rate(GaussianKernel::new(0.4)?)?))
}

fn main() -> Result<()> {
    let (linear, gaussian) = error_rates()?;
    println!("mistakes in {ROUNDS} rounds, keeping {MAX_TERMS} terms");
    println!("linear    {:.1}%", 100.0 * linear);
    println!("gaussian  {:.1}%", 100.0 * gaussian);
    Ok(())
}

#[test]
fn only_the_kernel_learns_the_boundary() -> Result<()> {
    let (linear, gaussian) = error_rates()?;
    assert!(linear > 0.3 && gaussian < 0.1, "{linear}, {gaussian}");
    Ok(())
}
