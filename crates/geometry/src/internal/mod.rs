//! Numerical tools shared by the crates of this workspace, which pin each other's exact version.
//! Nothing here is public API.

#![allow(clippy::missing_errors_doc, reason = "each check's summary is its error condition")]

mod anderson;
pub mod check;
mod dispatch;
mod elementary;
pub mod extended;
mod parameters;
pub mod reduce;
mod roots;
mod scratch;
mod splitting;
pub mod table;

#[cfg(feature = "matrix")]
pub use crate::matrix::{Quadratic, minimize_with_l1};
pub use dispatch::{instruction_set, on_each_instruction_set, vectorized};
pub use elementary::{exp, larger, ln, reciprocal, smaller};
pub use parameters::{Exponent, Finite, NonNegative, Positive, Weights};
pub use roots::increasing_root;
pub use scratch::Scratch;
pub use splitting::split;
pub(crate) use splitting::{Scales, split_with};

/// The least weight of a diagonal metric, relative to its largest. A zero is raised to this, which
/// leaves its coordinate free to within rounding and keeps every quotient finite.
pub const LEAST_RELATIVE_WEIGHT: f64 = 1e-100;

#[cfg(test)]
mod tests;
