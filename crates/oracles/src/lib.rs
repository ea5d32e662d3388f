//! Losses and sources of gradients.

mod losses;
mod oracle;
mod sample;

pub use losses::{Labelled, Linear, LogWealth, Loss, LossKind, Quadratic};
pub use oracle::{Oracle, Stochastic};
#[doc(no_inline)]
pub use regretless_geometry::{Error, Result};
pub use sample::Sample;
