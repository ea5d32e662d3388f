//! Step sizes as functions of time and of the gradients so far.

use regretless_geometry::{Error, Result};
use regretless_numerics::NonNegative;
use serde::{Deserialize, Serialize};

use crate::limits::{check_reciprocal, checked_offset, checked_scale};
use crate::saved::{ROOT_LIMIT, STATE_LIMIT, require};

/// A rule for the step size `η_t`, whose reciprocal is a schedule's weight.
///
/// ```
/// use regretless_algorithms::{Rate, ScalarSchedule, Schedule};
/// use regretless_divergences::Euclidean;
///
/// // For a 4-smooth loss with noise: η_t = 1/(4 + √t/0.5).
/// let rate = Rate::inverse_sqrt(0.5)?.with_smoothness(4.0)?;
/// assert_eq!(ScalarSchedule::new(Euclidean::DENSE, rate).weight(), 6.0);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Rate(Fields);

/// The weight is `base + scale·growth`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Fields {
    law: Law,
    base: f64,
    scale: f64,
    growth: f64,
    in_stairs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Law {
    Constant,
    InverseSqrt,
    Linear,
    Adaptive,
    Delayed,
}

/// `√(root² + next²)`: the root of a sum of squares, one term on.
#[inline(always)]
pub(crate) fn accumulate(root: f64, next: f64) -> f64 {
    (root * root + next * next).sqrt()
}

impl Rate {
    fn new(law: Law, base: f64, scale: f64, growth: f64) -> Self {
        Self(Fields { law, base, scale, growth, in_stairs: false })
    }

    /// `η_t = step`.
    ///
    /// # Errors
    ///
    /// Unless `step` is between `1e-100` and `1e100`.
    pub fn constant(step: f64) -> Result<Self> {
        Ok(Self::new(Law::Constant, 0.0, checked_scale("the step size", step)?.recip(), 1.0))
    }

    /// `η_t = step/√t`.
    ///
    /// # Errors
    ///
    /// As [`Self::constant`].
    pub fn inverse_sqrt(step: f64) -> Result<Self> {
        Ok(Self::new(Law::InverseSqrt, 0.0, checked_scale("the step size", step)?.recip(), 1.0))
    }

    /// `η_t = 1/(modulus·t)`, for losses that are `modulus`-strongly convex.
    ///
    /// # Errors
    ///
    /// As [`Self::constant`].
    pub fn strongly_convex(modulus: f64) -> Result<Self> {
        Ok(Self::new(Law::Linear, 0.0, checked_scale("the strong convexity", modulus)?, 0.0))
    }

    /// `η_t = step/(offset + √Σ‖g_s‖²)`, in the regularizer's dual norm.
    ///
    /// # Errors
    ///
    /// As [`Self::constant`], or if `offset` is negative.
    pub fn adaptive(step: f64, offset: f64) -> Result<Self> {
        let scale = checked_scale("the step size", step)?.recip();
        Ok(Self::new(Law::Adaptive, checked_offset("the offset", offset)? * scale, scale, 0.0))
    }

    /// `η_t = step/√(t + τ_t)`, for a gradient that is `τ_t` rounds old. It is not monotone.
    ///
    /// # Errors
    ///
    /// As [`Self::constant`].
    pub fn delayed(step: f64) -> Result<Self> {
        Ok(Self::new(Law::Delayed, 0.0, checked_scale("the step size", step)?.recip(), 1.0))
    }

    /// The rate `1/(smoothness + 1/η_t)`, as the bounds for smooth losses need.
    ///
    /// # Errors
    ///
    /// Unless `smoothness` is between 0 and `1e100`.
    pub fn with_smoothness(self, smoothness: f64) -> Result<Self> {
        Ok(Self(Fields {
            base: self.0.base + checked_offset("the smoothness", smoothness)?,
            ..self.0
        }))
    }

    /// The rate rounded down, by at most a quarter, to values that change only `O(log T)` times.
    /// That costs FTRL about 1% of its bound, and lets the entropy take sparse steps.
    #[must_use]
    pub fn in_stairs(self) -> Self {
        Self(Fields { in_stairs: true, ..self.0 })
    }

    /// The same law, with steps that are `factor` times as long.
    pub(crate) fn scaled(self, factor: f64) -> Result<Self> {
        Fields { base: self.0.base / factor, scale: self.0.scale / factor, ..self.0 }.try_into()
    }

    /// Under the adaptive law, `√Σ‖g_s‖²`.
    pub(crate) fn growth(self) -> f64 {
        self.0.growth
    }

    /// The same law, after so many rounds whose gradients have this `√Σ‖g_s‖²`.
    pub(crate) fn after(mut self, rounds: u64, root: f64) -> Result<Self> {
        if self.0.law == Law::Adaptive {
            self.0.growth = root;
        } else if rounds > 0 {
            self.advance(rounds, 0, || Ok(0.0))?;
        }
        self.0.try_into()
    }

    /// `1/η_t`.
    #[inline(always)]
    pub(crate) fn weight(&self) -> f64 {
        /// All but the first two bits of a mantissa.
        const FINE_BITS: u64 = (1 << 50) - 1;
        let weight = self.0.base + self.0.scale * self.0.growth;
        if self.0.in_stairs {
            f64::from_bits((weight.to_bits() + FINE_BITS) & !FINE_BITS)
        } else {
            weight
        }
    }

    /// Moves to round `round`. It asks for the gradient's norm only if the rule needs it.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        round: u64,
        delay: u64,
        dual_norm: impl FnOnce() -> Result<f64>,
    ) -> Result<()> {
        self.0.growth = match self.0.law {
            Law::Constant => return Ok(()),
            Law::InverseSqrt => (round as f64).sqrt(),
            Law::Linear => round as f64,
            Law::Delayed => (round as f64 + delay as f64).sqrt(),
            Law::Adaptive => {
                NonNegative::new("the gradients' norm", accumulate(self.0.growth, dual_norm()?))?
                    .get()
            }
        };
        Ok(())
    }

    /// Whether the weight changes only `O(log T)` times.
    pub(crate) fn changes_rarely(&self) -> bool {
        self.0.law == Law::Constant || self.0.in_stairs
    }
}

impl TryFrom<Fields> for Rate {
    type Error = Error;

    fn try_from(fields: Fields) -> Result<Self> {
        let Fields { base, scale, growth, .. } = fields;
        check_reciprocal("the saved step size", scale)?;
        let holds = (0.0..=STATE_LIMIT).contains(&base) && (0.0..=ROOT_LIMIT).contains(&growth);
        require(holds, "the saved step size is not valid").map(|()| Self(fields))
    }
}

impl From<Rate> for Fields {
    fn from(rate: Rate) -> Self {
        rate.0
    }
}
