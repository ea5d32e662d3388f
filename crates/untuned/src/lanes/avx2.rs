//! Lanes in the registers of AVX2.

use std::arch::x86_64::{__m256, _CMP_LT_OQ};
use std::ops::{Add, Div, Mul, Sub};

use pulp::{cast, x86::V3};

use super::{Lanes, MANTISSA_BITS, Register, Registers};

#[derive(Clone, Copy)]
pub(crate) struct Avx2(V3, __m256);

impl Registers for V3 {
    type Register = Avx2;

    #[inline(always)]
    fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        self.vectorize(kernel)
    }

    #[inline(always)]
    fn load(self, lanes: Lanes) -> Avx2 {
        Avx2(self, cast(lanes))
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Avx2 {
        Avx2(self, self.avx._mm256_set1_ps(value))
    }
}

impl Register for Avx2 {
    #[inline(always)]
    fn lanes(self) -> Lanes {
        cast(self.1)
    }

    #[inline(always)]
    fn filled(self, value: f32) -> Self {
        Registers::splat(self.0, value)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0, self.0.avx._mm256_andnot_ps(self.filled(-0.0).1, self.1))
    }

    #[inline(always)]
    fn where_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        let is_below = self.0.avx._mm256_cmp_ps::<_CMP_LT_OQ>(self.1, limit.1);
        Self(self.0, self.0.avx._mm256_blendv_ps(otherwise.1, then.1, is_below))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0, self.0.avx._mm256_min_ps(self.1, other.1))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0, self.0.avx._mm256_max_ps(self.1, other.1))
    }

    #[inline(always)]
    fn bits_from(self, minuend: Self, shifts: Self) -> Self {
        let shifted = self.0.avx2._mm256_srlv_epi32(cast(self.1), cast(shifts.1));
        Self(self.0, cast(self.0.avx2._mm256_sub_epi32(cast(minuend.1), shifted)))
    }

    #[inline(always)]
    fn low_bits_as_exponents(self) -> Self {
        Self(
            self.0,
            cast(self.0.avx2._mm256_slli_epi32::<{ MANTISSA_BITS.cast_signed() }>(cast(self.1))),
        )
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(self.0, self.0.avx._mm256_permute2f128_ps::<1>(self.1, self.1))
    }

    #[inline(always)]
    fn sum(self) -> f32 {
        let V3 { sse, avx, .. } = self.0;
        let fours = sse
            ._mm_add_ps(avx._mm256_castps256_ps128(self.1), avx._mm256_extractf128_ps::<1>(self.1));
        let twos = sse._mm_add_ps(fours, sse._mm_movehl_ps(fours, fours));
        sse._mm_cvtss_f32(sse._mm_add_ss(twos, sse._mm_shuffle_ps::<1>(twos, twos)))
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident $instruction:ident),*) => {$(
        impl $name for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.avx.$instruction(self.1, other.1))
            }
        }

        impl $name<f32> for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.filled(other))
            }
        }
    )*};
}

arithmetic!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
