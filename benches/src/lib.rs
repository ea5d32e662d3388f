//! The jobs that the criterion benchmarks and the paired comparison both time.
//!
//! Run either with `cargo xtask bench`.

#![allow(clippy::missing_errors_doc, reason = "any error means that a benchmark is broken")]

pub mod dense;
pub mod plain;
pub mod projections;
pub mod shapes;
pub mod sparse;
pub mod stream;

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The dimension of the large dense jobs.
pub const MILLION: usize = 1_000_000;

/// `len` standard normal numbers, the same on every call.
pub fn normal_entries(len: usize) -> Vec<f64> {
    StandardNormal.sample_iter(Xoshiro256PlusPlus::seed_from_u64(1)).take(len).collect()
}
