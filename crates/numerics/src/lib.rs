//! The numerical kernels that the `regretless` crates share.
//!
//! **This crate is unstable.** Any release may change any of it, and the crates that use it pin its
//! exact version. Programs should depend on `regretless` or on one of its other crates.
//!
//! ```
//! use regretless_numerics::{Positive, check, reduce};
//!
//! assert_eq!(reduce::lp_norm(&[0.0, 1e200], 3.0), 1e200);
//! assert_eq!(Positive::new("the radius", 2.0)?.get(), 2.0);
//!
//! let refusal = check::finite("the point", &[1.0, f64::NAN]).unwrap_err();
//! assert_eq!(refusal.to_string(), "entry 1 of the point must be finite, but is NaN");
//! # Ok::<(), regretless_numerics::Error>(())
//! ```
//!
//! | Topic | Start at |
//! | --- | --- |
//! | Vector instructions, chosen at run time | [`vectorized`] |
//! | Kernels that vectorize | [`exp`], [`ln`], [`reduce`], [`coordinate`] |
//! | Checked arguments | [`check`], [`Positive`], [`extended`] |
//! | Saved forms that have changed | [`saved`] |
//! | Memory | [`Scratch`], [`table`] |
//! | Threads | [`in_parallel`] |
//! | Solvers | [`increasing_root`], [`split`] |

#![allow(clippy::missing_errors_doc, reason = "each check's summary is its error condition")]

mod anderson;
pub mod check;
pub mod coordinate;
mod dispatch;
mod elementary;
mod error;
pub mod extended;
mod parallel;
mod parameters;
pub mod reduce;
mod roots;
pub mod saved;
mod scratch;
mod splitting;
pub mod table;
mod update;

#[cfg(target_arch = "x86_64")]
pub use dispatch::avx2;
pub use dispatch::{instruction_set, on_each_instruction_set, vectorized};
pub use elementary::{exp, larger, ln, reciprocal, smaller};
pub use error::{Error, Result};
pub use parallel::in_parallel;
pub use parameters::{Exponent, Finite, NonNegative, Positive, Weights};
pub use roots::increasing_root;
pub use scratch::Scratch;
pub use splitting::{Scales, split, split_with};
pub use update::add_scaled;

/// The least weight of a diagonal metric, relative to its largest. A zero is raised to this, which
/// leaves its coordinate free to within rounding and keeps every quotient finite.
pub const LEAST_RELATIVE_WEIGHT: f64 = 1e-100;
