//! The set and the dimension of a problem, from Python's arguments.

use regretless::data::limits;
use regretless::geometry::AnySet;
use regretless::models::Constraint;

use crate::errors::{Failure, Result};

pub(crate) fn parse_set(name: &str) -> Result<AnySet> {
    Ok(name.parse::<Constraint>()?.set().clone())
}

/// Refuses a dimension whose vectors could not be allocated, which would abort the process.
pub(crate) fn checked_dimension(dimension: usize) -> Result<usize> {
    let refusal = || format!("`dim` must be from 1 to {}, but is {dimension}", limits::FEATURES);
    let is_allowed = (1..=limits::FEATURES).contains(&dimension);
    if is_allowed { Ok(dimension) } else { Err(Failure::value(refusal())) }
}
