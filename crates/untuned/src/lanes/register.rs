//! Lanes in a register, for the loops that must not depend on the optimizer's choices.
//!
//! A kernel is written once, over [`Registers`]. [`Portable`] is the twin that every processor can
//! run, and both give the same bits.

use std::f32::consts::{LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Sub};

use super::{Bits, LANES, Lanes, MANTISSA_BITS};

/// An instruction set.
pub(crate) trait Registers: Copy {
    type Register: Register;

    /// Runs `kernel`, which must be `#[inline(always)]`, with these instructions.
    fn run<T>(self, kernel: impl FnOnce() -> T) -> T;

    fn load(self, lanes: Lanes) -> Self::Register;

    fn splat(self, value: f32) -> Self::Register;

    /// The `values`, rounded to single precision.
    fn narrow(self, values: &[f64; LANES]) -> Self::Register;
}

/// Eight numbers.
pub(crate) trait Register:
    Bits
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    fn lanes(self) -> Lanes;

    /// Another one, with `value` in every lane.
    fn filled(self, value: f32) -> Self;

    fn abs(self) -> Self;

    /// `then` in the lanes where `self < limit`, and `otherwise` in the rest.
    fn where_below(self, limit: Self, then: Self, otherwise: Self) -> Self;

    fn min(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    /// With every number taken as its bits, `minuend − (self >> shifts)`.
    fn bits_from(self, minuend: Self, shifts: Self) -> Self;

    /// The numbers whose exponents are the low bits of these.
    fn low_bits_as_exponents(self) -> Self;

    fn swap_halves(self) -> Self;

    /// `((x₀ + x₄) + (x₂ + x₆)) + ((x₁ + x₅) + (x₃ + x₇))`.
    fn sum(self) -> f32;

    /// The [sum](Self::sum) of each.
    fn sums(all: [Self; LANES]) -> Self;

    /// Lane `j` of register `i` becomes lane `i` of register `j`.
    fn transposed(all: [Self; LANES]) -> [Self; LANES];

    /// The same, with one lane replaced.
    #[inline(always)]
    fn with(self, set: impl Registers<Register = Self>, lane: usize, value: f32) -> Self {
        const POSITIONS: Lanes = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        (set.load(POSITIONS) - f32::from(lane as u8)).abs().where_below(
            set.splat(0.5),
            set.splat(value),
            self,
        )
    }

    /// `eˣ` to a relative 1e-5, for `|x| ≤ 80`.
    #[inline(always)]
    fn exp(self) -> Self {
        /// Adding this rounds to an integer, and leaves it in the low bits as a biased exponent.
        const ROUNDER: f32 = 12_582_912.0 + 127.0;
        let rounded = self * LOG2_E + ROUNDER;
        let rest = self - (rounded - ROUNDER) * LN_2;
        let series = (((rest * (1.0 / 120.0) + 1.0 / 24.0) * rest + 1.0 / 6.0) * rest + 0.5) * rest;
        ((series + 1.0) * rest + 1.0) * rounded.low_bits_as_exponents()
    }
}

/// Plain loops.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Registers for Portable {
    type Register = Lanes;

    #[inline(always)]
    fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        kernel()
    }

    #[inline(always)]
    fn load(self, lanes: Lanes) -> Lanes {
        lanes
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Lanes {
        Lanes::splat(value)
    }

    #[inline(always)]
    fn narrow(self, values: &[f64; LANES]) -> Lanes {
        Lanes::from_fn(|lane| values[lane] as f32)
    }
}

impl Register for Lanes {
    #[inline(always)]
    fn lanes(self) -> Self {
        self
    }

    #[inline(always)]
    fn filled(self, value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.map(f32::abs)
    }

    #[inline(always)]
    fn where_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| {
                let (then, otherwise) = (then.0[lane], otherwise.0[lane]);
                if self.0[lane] < limit.0[lane] { then } else { otherwise }
            },
        )
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.where_below(other, self, other)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        other.where_below(self, self, other)
    }

    #[inline(always)]
    fn bits_from(self, minuend: Self, shifts: Self) -> Self {
        let bits = |lane: usize| self.0[lane].to_bits().wrapping_shr(shifts.0[lane].to_bits());
        Self::from_fn(|lane| f32::from_bits(minuend.0[lane].to_bits().wrapping_sub(bits(lane))))
    }

    #[inline(always)]
    fn low_bits_as_exponents(self) -> Self {
        self.map(|it| f32::from_bits(it.to_bits() << MANTISSA_BITS))
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self::from_fn(|lane| self.0[lane ^ 4])
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        let Self(it) = self;
        ((it[0] + it[4]) + (it[2] + it[6])) + ((it[1] + it[5]) + (it[3] + it[7]))
    }

    #[inline(always)]
    fn sums(all: [Self; LANES]) -> Self {
        Self::from_fn(|lane| all[lane].sum())
    }

    #[inline(always)]
    fn transposed(all: [Self; LANES]) -> [Self; LANES] {
        std::array::from_fn(|at| Self::from_fn(|lane| all[lane].0[at]))
    }
}
