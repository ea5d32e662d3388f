//! Seeded draws and comparisons.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_geometry::ConvexSet;

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Clone)]
pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub(crate) fn sign(&mut self) -> f64 {
        self.pick(&[-1.0, 1.0])
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Entries between `−size` and `size`.
    pub(crate) fn vector(&mut self, dimension: usize, size: f64) -> Vec<f64> {
        (0..dimension).map(|_| self.between(-size, size)).collect()
    }

    /// Entries between ½ and 2.
    pub(crate) fn weights(&mut self, dimension: usize) -> Vec<f64> {
        (0..dimension).map(|_| self.between(0.5, 2.0)).collect()
    }

    /// A point of `set`, which is often on its boundary.
    pub(crate) fn point_of(
        &mut self,
        set: &(impl ConvexSet + ?Sized),
        dimension: usize,
    ) -> Vec<f64> {
        let size = self.pick(&[0.3, 3.0]);
        let mut point = self.vector(dimension, size);
        set.project(&mut point).unwrap();
        point
    }
}

#[track_caller]
pub(crate) fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    let error = (actual - expected).abs();
    assert!(error <= tolerance * expected.abs().max(1.0), "{actual} is not {expected}");
}
