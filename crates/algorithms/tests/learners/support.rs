//! Seeded data, losses and comparisons that the tests share.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_algorithms::{Form, Hints};
use regretless_divergences::ScalarLoss;
use regretless_geometry::Row;

pub(crate) const FORMS: [Form; 3] = [Form::MirrorDescent, Form::Ftrl, Form::FtrlProximal];
pub(crate) const HINTS: [Hints; 4] =
    [Hints::None, Hints::LastGradient, Hints::RunningMean, Hints::Given];

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Uniform between −1 and 1.
    pub(crate) fn number(&mut self) -> f64 {
        self.0.random_range(-1.0..1.0)
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> [f64; N] {
        std::array::from_fn(|_| self.number())
    }

    /// Up to four features in any order. Low indices are common and high ones rare.
    pub(crate) fn example(&mut self, dimension: usize) -> Example {
        let mut indices = Vec::new();
        for _ in 0..self.below(5) {
            let index = (self.number().powi(2) * dimension as f64) as u32;
            if !indices.contains(&index) {
                indices.push(index);
            }
        }
        let values: Vec<f64> = indices.iter().map(|_| self.number()).collect();
        let signal = |(&index, value): (&u32, &f64)| 2.0 * f64::from(index).cos() * value;
        let label = indices.iter().zip(&values).map(signal).sum::<f64>() + 0.3 * self.number();
        Example { indices, values, label }
    }
}

pub(crate) struct Example {
    pub(crate) indices: Vec<u32>,
    pub(crate) values: Vec<f64>,
    pub(crate) label: f64,
}

impl Example {
    pub(crate) fn row(&self) -> Row<'_> {
        Row::new(&self.indices, &self.values).unwrap()
    }
}

/// A loss of a prediction `p`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Loss {
    /// `slope·p`.
    Linear(f64),
    /// `(p − label)²/2`.
    Squared(f64),
    /// `ln(1 + exp(−label·p))`.
    Logistic(f64),
    /// `|p − label|`.
    Absolute(f64),
}

impl ScalarLoss for Loss {
    fn value(&self, p: f64) -> f64 {
        match *self {
            Self::Linear(slope) => slope * p,
            Self::Squared(label) => (p - label).powi(2) / 2.0,
            Self::Logistic(label) => (-label * p).exp().ln_1p(),
            Self::Absolute(label) => (p - label).abs(),
        }
    }

    fn slope(&self, p: f64) -> f64 {
        match *self {
            Self::Linear(slope) => slope,
            Self::Squared(label) => p - label,
            Self::Logistic(label) => -label / (1.0 + (label * p).exp()),
            Self::Absolute(label) => (p - label).signum(),
        }
    }

    fn curvature(&self, p: f64) -> f64 {
        match *self {
            Self::Linear(_) | Self::Absolute(_) => 0.0,
            Self::Squared(_) => 1.0,
            Self::Logistic(label) => label * label / (2.0 + 2.0 * (label * p).cosh()),
        }
    }
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

pub(crate) fn norm(vector: &[f64], p: f64) -> f64 {
    if p.is_infinite() {
        return vector.iter().fold(0.0, |top, entry| entry.abs().max(top));
    }
    vector.iter().map(|entry| entry.abs().powf(p)).sum::<f64>().powf(p.recip())
}

/// Requires each entry within `tolerance` of its counterpart.
#[track_caller]
pub(crate) fn assert_near(actual: &[f64], expected: &[f64], tolerance: f64, context: &str) {
    let near = |(actual, expected): (&f64, &f64)| (actual - expected).abs() <= tolerance;
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(near),
        "{context}: got {actual:?}, expected {expected:?}"
    );
}

/// Solves a positive definite system by Gauss–Jordan elimination.
#[cfg(feature = "matrix")]
pub(crate) fn solve<const N: usize>(mut matrix: [[f64; N]; N], mut right: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            matrix[row] = std::array::from_fn(|j| matrix[row][j] - factor * matrix[pivot][j]);
            right[row] -= factor * right[pivot];
        }
    }
    std::array::from_fn(|j| right[j] / matrix[j][j])
}
