//! The closed form of a quadratic step in one coordinate, which the dense, sparse and multi-lane
//! learners share.
//!
//! It solves `argmin linear·z + curvature·(z − anchor)²/2 + l1·|z| + l2·z²/2`.

use std::ops::{Mul, Sub};

use crate::{larger, reciprocal, smaller};

/// No curvature is below this. So `0/0` is no move, a gradient whose square underflowed takes a
/// harmless step, and no step along an accepted gradient overflows.
pub const LEAST_CURVATURE: f64 = 1e-150;

/// `1/curvature`. With a penalty, pass `curvature + l2`.
#[inline(always)]
pub fn step_size(curvature: f64) -> f64 {
    larger(LEAST_CURVATURE, curvature).recip()
}

/// [`step_size`] to rounding, for a loop that also takes a square root. `curvature` must be at
/// most `1e300`.
#[inline(always)]
pub fn step_size_beside_root(curvature: f64) -> f64 {
    reciprocal(larger(LEAST_CURVATURE, curvature))
}

/// The minimizer without a penalty.
#[inline(always)]
pub fn descend<T: Mul<Output = T> + Sub<Output = T>>(anchor: T, linear: T, size: T) -> T {
    anchor - linear * size
}

/// The minimizer with a penalty: that of the positive side, or of the negative side, or exactly 0.
#[inline(always)]
pub fn descend_penalized(anchor: f64, linear: f64, size: f64, l1: f64, l2: f64) -> f64 {
    let pull = linear + l2 * anchor;
    larger(0.0, descend(anchor, pull + l1, size)) + smaller(0.0, descend(anchor, pull - l1, size))
}

/// The nearest point of `[lower, upper]`.
#[inline(always)]
pub fn clamp(value: f64, (lower, upper): (f64, f64)) -> f64 {
    smaller(upper, larger(lower, value))
}
