//! One suite for each trait, run on every implementation, and the promises of each problem.

mod hard;
mod losses;
mod oracles;
mod problems;
mod refusals;
mod sources;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_divergences::Function;
use regretless_geometry::Vector;

/// The minimizer of every generated problem here.
const CENTRE: [f64; 3] = [1.0, -2.0, 0.5];

/// Endless points, uniform on `[−radius, radius]^dimension`.
fn points(dimension: usize, radius: f64, seed: u64) -> impl Iterator<Item = Vec<f64>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        (0..dimension).map(|_| random.random_range(-radius..radius)).collect()
    })
}

fn gradient(function: &dyn Function, point: &[f64]) -> Vec<f64> {
    let mut gradient = vec![f64::NAN; point.len()];
    function.subgradient(point, &mut gradient).unwrap();
    gradient
}

fn distance(first: &[f64], second: &[f64]) -> f64 {
    first.minus(second).length()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64, context: &str) {
    assert!((actual - expected).abs() <= tolerance, "{context}: {actual:e} is not {expected:e}");
}

/// The sample mean must be within five standard errors of `expected`.
#[track_caller]
fn assert_mean(samples: impl Iterator<Item = f64>, expected: f64, context: &str) {
    let errors: Vec<f64> = samples.map(|sample| sample - expected).collect();
    let count = errors.len() as f64;
    let bias = errors.iter().sum::<f64>() / count;
    assert_near(bias, 0.0, 5.0 * errors.length() / count + 1e-12, context);
}
