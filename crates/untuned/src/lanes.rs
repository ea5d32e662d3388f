//! Eight single-precision numbers, one for each member of a group.
//!
//! Every operation is a plain loop without branches, which becomes one instruction inside
//! [`vectorized`](regretless_numerics::vectorized) and gives the same bits outside it.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Sub};

pub(crate) const LANES: usize = 8;
const MANTISSA_BITS: u32 = 23;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub(crate) [f32; LANES]);

impl Lanes {
    pub(crate) const ZERO: Self = Self::splat(0.0);
    pub(crate) const ONE: Self = Self::splat(1.0);

    #[inline(always)]
    pub(crate) const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub(crate) fn from_fn(of_lane: impl Fn(usize) -> f32) -> Self {
        let mut lanes = Self::ZERO;
        for lane in 0..LANES {
            lanes.0[lane] = of_lane(lane);
        }
        lanes
    }

    #[inline(always)]
    pub(crate) fn map(self, function: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| function(self.0[lane]),
        )
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        self.map(f32::abs)
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        self.where_below(other, self, other)
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        other.where_below(self, self, other)
    }

    /// `then` in the lanes where `self < limit`, and `otherwise` in the rest.
    #[inline(always)]
    pub(crate) fn where_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| {
                let (then, otherwise) = (then.0[lane], otherwise.0[lane]);
                if self.0[lane] < limit.0[lane] { then } else { otherwise }
            },
        )
    }

    /// `eˣ` to a relative 1e-5, for `|x| ≤ 80`.
    #[inline(always)]
    pub(crate) fn exp(self) -> Self {
        /// Adding this rounds to an integer, and leaves it in the low bits as a biased exponent.
        const ROUNDER: f32 = 12_582_912.0 + 127.0;
        let rounded = self * LOG2_E + ROUNDER;
        let rest = self - (rounded - ROUNDER) * LN_2;
        let series = (((rest * (1.0 / 120.0) + 1.0 / 24.0) * rest + 1.0 / 6.0) * rest + 0.5) * rest;
        let power = rounded.map(|it| f32::from_bits(it.to_bits() << MANTISSA_BITS));
        ((series + 1.0) * rest + 1.0) * power
    }

    /// `ln x` to within 1e-5, for normal `x > 0`.
    #[inline(always)]
    pub(crate) fn ln(self) -> Self {
        // Split into 2ᵏ·m with m in [√½, √2), so that ln m = 2·atanh(s) with |s| < 0.172.
        let shifted = |it: f32| it.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits());
        let doublings = self.map(|it| (shifted(it).cast_signed() >> MANTISSA_BITS) as f32);
        let mantissa = self
            .map(|it| f32::from_bits(shifted(it) % (1 << MANTISSA_BITS) + FRAC_1_SQRT_2.to_bits()));
        let s = (mantissa - 1.0) / (mantissa + 1.0);
        doublings * LN_2 + s * ((s * s * 0.4 + 2.0 / 3.0) * (s * s) + 2.0)
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(#[inline(always)] |lane| self.0[lane].$method(other.0[lane]))
            }
        }

        impl $name<f32> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

#[cfg(test)]
mod tests {
    use super::Lanes;

    #[test]
    fn exp_and_ln_match_the_standard_library() {
        for x in (-8000..=8000_i16).map(|hundredths| f32::from(hundredths) / 100.0) {
            assert!((Lanes::splat(x).exp().0[0] / x.exp() - 1.0).abs() < 1e-5, "exp {x}");
            assert!((Lanes::splat(x.exp()).ln().0[0] - x).abs() < 1e-5, "ln {x}");
        }
    }
}
