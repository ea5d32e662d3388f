//! The strength of a penalty.

use regretless_geometry::{Error, Result};
use regretless_numerics::check;
use serde::{Deserialize, Serialize};

/// A number from 0 to `1e100`, whether it was given or read back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Strength(f64);

impl Strength {
    pub(super) const ZERO: Self = Self(0.0);

    pub(super) fn new(name: &'static str, value: f64) -> Result<Self> {
        let holds = (0.0..=check::SIZE_LIMIT).contains(&value);
        Ok(Self(check::number(name, "between 0 and 1e100", value, holds)?))
    }

    #[inline]
    pub(super) fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Strength {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        Self::new("a saved penalty", value)
    }
}
