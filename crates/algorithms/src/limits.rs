//! The ranges of step sizes and like settings.

use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::check;
use serde::{Deserialize, Serialize};

pub(crate) const MAX_SPARSE_DIMENSION: usize = 1 << 28;

/// Checks a step size or a like constant. The range keeps every product in a step finite.
pub(crate) fn checked_scale(name: &'static str, value: f64) -> Result<f64> {
    Ok(check::number(name, "between 1e-100 and 1e100", value, (1e-100..=1e100).contains(&value))?)
}

/// As [`checked_scale`], for a reciprocal, which rounding may have put just outside the range.
pub(crate) fn check_reciprocal(name: &'static str, value: f64) -> Result<()> {
    let holds = (0.9e-100..=1.1e100).contains(&value);
    check::number(name, "between 1e-100 and 1e100", value.recip(), holds)?;
    Ok(())
}

/// As [`checked_scale`], for a constant that may be 0.
pub(crate) fn checked_offset(name: &'static str, value: f64) -> Result<f64> {
    Ok(check::number(name, "between 0 and 1e100", value, (0.0..=1e100).contains(&value))?)
}

/// Requires a gradient no longer than the `bound` that a learner was promised, but for rounding.
pub(crate) fn checked_gradient_norm(gradient: &[f64], bound: f64) -> Result<f64> {
    let norm = gradient.length();
    let holds = norm <= bound * (1.0 + 1e-12);
    Ok(check::number("the gradient's length", "within the stated bound", norm, holds)?)
}

/// A number that has passed [`checked_scale`], and must again when it is read back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Scale(f64);

impl Scale {
    pub(crate) fn new(name: &'static str, value: f64) -> Result<Self> {
        checked_scale(name, value).map(Self)
    }

    pub(crate) fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Scale {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        Self::new("a saved setting", value)
    }
}
