//! Eight single-precision numbers, one for each member of a group.
//!
//! Every operation is a plain loop without branches, which becomes one instruction inside
//! [`vectorized`] and gives the same bits outside it.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod register;

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
#[cfg(target_arch = "x86_64")]
pub(crate) use regretless_numerics::avx2;

pub(crate) use self::bits::Bits;
pub(crate) use self::register::{Portable, Register, Registers};

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn avx2() -> Option<Portable> {
    None
}

/// Evaluates `$body` with `$set` bound to the processor's best [`Registers`].
macro_rules! with_registers {
    (|$set:ident| $body:expr) => {
        match $crate::lanes::avx2() {
            #[cfg(target_arch = "x86_64")]
            Some($set) => $crate::lanes::Registers::run(
                $set,
                #[inline(always)]
                || $body,
            ),
            _ => {
                let $set = $crate::lanes::Portable;
                $body
            }
        }
    };
}

pub(crate) use with_registers;

/// Runs `kernel`, which must be `#[inline(always)]`, with AVX2 if the processor has it. Given AVX-512, the
/// optimizer would run each loop over blocks across them, with gathers, at a fifth of the speed.
#[inline(always)]
pub(crate) fn vectorized<T>(kernel: impl FnOnce() -> T) -> T {
    with_registers!(|_set| kernel())
}

pub(crate) const LANES: usize = 8;
const MANTISSA_BITS: u32 = 23;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub(crate) [f32; LANES]);

impl Lanes {
    pub(crate) const ZERO: Self = Self::splat(0.0);
    pub(crate) const ONE: Self = Self::splat(1.0);

    #[inline(always)]
    pub(crate) const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// Four lanes of `low`, and four of `high`.
    pub(crate) const fn halves(low: f32, high: f32) -> Self {
        Self([low, low, low, low, high, high, high, high])
    }

    /// The same four in each half.
    #[inline(always)]
    pub(crate) const fn twice(half: [f32; LANES / 2]) -> Self {
        Self::of_halves(half, half)
    }

    #[inline(always)]
    pub(crate) const fn of_halves(low: [f32; LANES / 2], high: [f32; LANES / 2]) -> Self {
        Self([low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]])
    }

    /// The low half, or the high one.
    #[inline(always)]
    pub(crate) fn half_mut(&mut self, half: usize) -> &mut [f32; LANES / 2] {
        &mut self.0.as_chunks_mut().0[half]
    }

    /// The same, with one lane replaced.
    #[inline(always)]
    pub(crate) const fn with(mut self, lane: usize, value: f32) -> Self {
        self.0[lane] = value;
        self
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
    use super::{Lanes, Register};

    #[test]
    fn exp_and_ln_match_the_standard_library() {
        for x in (-8000..=8000_i16).map(|hundredths| f32::from(hundredths) / 100.0) {
            assert!((Lanes::splat(x).exp().0[0] / x.exp() - 1.0).abs() < 1e-5, "exp {x}");
            assert!((Lanes::splat(x.exp()).ln().0[0] - x).abs() < 1e-5, "ln {x}");
        }
    }
}
