//! Learners whose comparator may move.

mod ader;
mod strongly_adaptive;

pub use ader::Ader;
use regretless_geometry::{Bounded, Result};
pub use strongly_adaptive::StronglyAdaptive;

use crate::limits::Scale;

/// The set's diameter. Any number bounds that of a single point, and 1 can be divided by.
fn diameter_of(set: &impl Bounded, dimension: usize) -> Result<Scale> {
    let diameter = set.diameter(dimension)?;
    Scale::new("the set's diameter", if diameter == 0.0 { 1.0 } else { diameter })
}
