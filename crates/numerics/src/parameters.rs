//! Numbers checked once into a type. A struct made of these validates itself when it is read back.

use serde::{Deserialize, Serialize};

use crate::extended::Extended;
use crate::{Error, Result, check};

macro_rules! checked_number {
    ($name:ident, $rule:literal, $holds:expr) => {
        #[doc = concat!("A number that is ", $rule, ".")]
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "f64", into = "f64")]
        pub struct $name(f64);

        impl $name {
            /// The number 1.
            pub const ONE: Self = Self(1.0);

            /// Checks `value`, calling it `name` in the error.
            pub fn new(name: &'static str, value: f64) -> Result<Self> {
                check::number(name, $rule, value, $holds(value)).map(Self)
            }

            /// The number.
            #[inline(always)]
            pub fn get(self) -> f64 {
                self.0
            }
        }

        impl TryFrom<f64> for $name {
            type Error = Error;

            fn try_from(value: f64) -> Result<Self> {
                Self::new("a saved number", value)
            }
        }

        impl From<$name> for f64 {
            fn from(number: $name) -> Self {
                number.0
            }
        }
    };
}

checked_number!(Finite, "finite", f64::is_finite);
checked_number!(Positive, "finite and above 0", |value: f64| value > 0.0 && value.is_finite());
checked_number!(NonNegative, "finite and at least 0", |value: f64| value >= 0.0
    && value.is_finite());

impl Finite {
    /// The number 0.
    pub const ZERO: Self = Self(0.0);
}

impl NonNegative {
    /// The number 0.
    pub const ZERO: Self = Self(0.0);
}

/// The exponent of a norm: from 1 to infinity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Extended")]
pub struct Exponent(Extended);

impl Exponent {
    /// The exponent 1.
    pub const ONE: Self = Self(Extended(1.0));
    /// The exponent 2.
    pub const TWO: Self = Self(Extended(2.0));
    /// The infinite exponent.
    pub const INFINITY: Self = Self(Extended(f64::INFINITY));

    /// Checks `p`.
    pub fn new(p: f64) -> Result<Self> {
        check::number("the exponent p", "at least 1", p, p >= 1.0).map(|p| Self(Extended(p)))
    }

    /// The number.
    pub fn get(self) -> f64 {
        self.0.0
    }

    /// The `q` with `1/p + 1/q = 1`.
    #[must_use]
    pub fn conjugate(self) -> Self {
        let p = self.get();
        if p.is_infinite() { Self::ONE } else { Self(Extended(p / (p - 1.0))) }
    }
}

impl TryFrom<Extended> for Exponent {
    type Error = Error;

    fn try_from(p: Extended) -> Result<Self> {
        Self::new(p.0)
    }
}

/// Weights that are positive and finite, as are their reciprocals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Weights(Vec<f64>);

impl TryFrom<Vec<f64>> for Weights {
    type Error = Error;

    fn try_from(weights: Vec<f64>) -> Result<Self> {
        let holds = |weight: f64| (1e-307..=1e307).contains(&weight);
        check::entries("the weights", "between 1e-307 and 1e307", &weights, holds)?;
        Ok(Self(weights))
    }
}

impl Weights {
    /// The reciprocal of each weight.
    #[must_use]
    pub fn reciprocals(&self) -> Self {
        Self(self.0.iter().map(|weight| weight.recip()).collect())
    }
}

impl std::ops::Deref for Weights {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}
