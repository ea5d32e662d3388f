//! Checks of arguments, each with one wording of its rule.

use crate::{Error, Result, reduce};

/// The largest size of an entry that a learner accepts. Squares of such numbers can be summed over
/// any run without overflow.
pub const SIZE_LIMIT: f64 = 1e100;

/// Requires `actual == expected`.
#[inline]
pub fn length(name: &'static str, expected: usize, actual: usize) -> Result<()> {
    if expected == actual { Ok(()) } else { Err(Error::LengthMismatch { name, expected, actual }) }
}

/// Requires that `holds`, of a number that must be `rule`.
#[inline]
pub fn number(name: &'static str, rule: &'static str, value: f64, holds: bool) -> Result<f64> {
    if holds { Ok(value) } else { Err(Error::InvalidNumber { name, rule, value }) }
}

/// Requires `holds` of every entry.
#[inline(always)]
pub fn entries(
    name: &'static str,
    rule: &'static str,
    values: &[f64],
    holds: impl Fn(f64) -> bool + Copy,
) -> Result<()> {
    if reduce::all(values, holds) { Ok(()) } else { Err(first_fault(name, rule, values, &holds)) }
}

#[cold]
fn first_fault(
    name: &'static str,
    rule: &'static str,
    values: &[f64],
    holds: &dyn Fn(f64) -> bool,
) -> Error {
    let index = values.iter().take_while(|&&value| holds(value)).count();
    Error::InvalidEntry { name, index: index as u64, rule, value: values[index] }
}

/// Requires finite entries.
pub fn finite(name: &'static str, values: &[f64]) -> Result<()> {
    entries(name, "finite", values, |value| value.abs() <= f64::MAX)
}

/// Requires finite entries, and `expected` of them when that is given.
pub fn vector(name: &'static str, expected: Option<usize>, values: &[f64]) -> Result<()> {
    length(name, expected.unwrap_or(values.len()), values.len())?;
    finite(name, values)
}

/// Requires finite entries that are not negative.
pub fn non_negative(name: &'static str, values: &[f64]) -> Result<()> {
    entries(name, "finite and at least 0", values, |value| (value >= 0.0) & (value <= f64::MAX))
}

/// The rule that [`SIZE_LIMIT`] sets.
pub const MODERATE: &str = "a number of size at most 1e100";

/// Requires entries within [`SIZE_LIMIT`].
#[inline(always)]
pub fn moderate(name: &'static str, values: &[f64]) -> Result<()> {
    entries(name, MODERATE, values, |value| value.abs() <= SIZE_LIMIT)
}
