//! The one source of randomness: xoshiro256++.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_geometry::Vector;

#[derive(Clone, Debug)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream for `seed`. Each `purpose` has streams of its own, so that a wrapper and its
    /// source are independent even when they are given one seed.
    pub(crate) fn new(purpose: [u8; 8], seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed ^ u64::from_le_bytes(purpose)))
    }

    /// Uniform on `±1`.
    pub(crate) fn sign(&mut self) -> f64 {
        if self.0.random() { 1.0 } else { -1.0 }
    }

    /// Uniform on `(0, 1]`.
    pub(crate) fn fraction(&mut self) -> f64 {
        1.0 - self.0.random::<f64>()
    }

    /// Uniform on `0..=last`.
    pub(crate) fn up_to(&mut self, last: u64) -> u64 {
        self.0.random_range(0..=last)
    }

    /// Standard normal.
    pub(crate) fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// Makes `vector` uniform on the sphere of this radius.
    pub(crate) fn sphere(&mut self, radius: f64, vector: &mut [f64]) {
        vector.fill_with(|| self.normal());
        let length = vector.length();
        if length > 0.0 {
            vector.scale(radius / length);
        }
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
