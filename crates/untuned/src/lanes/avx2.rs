//! Lanes in the registers of AVX2.

use std::arch::x86_64::{__m256, _CMP_LT_OQ};
use std::ops::{Add, Div, Mul, Sub};

use pulp::{cast, x86::V3};

use super::{Bits, LANES, Lanes, MANTISSA_BITS, Register, Registers};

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

    #[inline(always)]
    fn narrow(self, values: &[f64; LANES]) -> Avx2 {
        let [low, high] = cast(*values);
        Avx2(
            self,
            self.avx._mm256_set_m128(self.avx._mm256_cvtpd_ps(high), self.avx._mm256_cvtpd_ps(low)),
        )
    }
}

impl Avx2 {
    /// The low halves of both, and the high ones.
    #[inline(always)]
    fn halves(self, other: Self) -> [Self; 2] {
        let avx = self.0.avx;
        [
            Self(self.0, avx._mm256_permute2f128_ps::<0x20>(self.1, other.1)),
            Self(self.0, avx._mm256_permute2f128_ps::<0x31>(self.1, other.1)),
        ]
    }

    /// In each half, the first two lanes of both, and the last two.
    #[inline(always)]
    fn pairs(self, other: Self) -> [Self; 2] {
        let avx = self.0.avx;
        [
            Self(self.0, avx._mm256_shuffle_ps::<0x44>(self.1, other.1)),
            Self(self.0, avx._mm256_shuffle_ps::<0xee>(self.1, other.1)),
        ]
    }

    /// In each half, the even lanes of both, and the odd ones.
    #[inline(always)]
    fn alternates(self, other: Self) -> [Self; 2] {
        let avx = self.0.avx;
        [
            Self(self.0, avx._mm256_shuffle_ps::<0x88>(self.1, other.1)),
            Self(self.0, avx._mm256_shuffle_ps::<0xdd>(self.1, other.1)),
        ]
    }

    /// Transposes each half.
    #[inline(always)]
    fn transposed_halves([first, second, third, fourth]: [Self; 4]) -> [Self; 4] {
        let (early, late) = (first.pairs(second), third.pairs(fourth));
        let (low, high) = (early[0].alternates(late[0]), early[1].alternates(late[1]));
        [low[0], low[1], high[0], high[1]]
    }
}

#[inline(always)]
fn added([left, right]: [Avx2; 2]) -> Avx2 {
    left + right
}

impl Bits for Avx2 {
    #[inline(always)]
    fn with_bits(self, bits: u32) -> Self {
        self.filled(f32::from_bits(bits))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0, self.0.avx._mm256_and_ps(self.1, other.1))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0, self.0.avx._mm256_or_ps(self.1, other.1))
    }

    #[inline(always)]
    fn add_bits(self, other: Self) -> Self {
        Self(self.0, cast(self.0.avx2._mm256_add_epi32(cast(self.1), cast(other.1))))
    }

    #[inline(always)]
    fn is_below(self, limit: Self) -> Self {
        Self(self.0, cast(self.0.avx2._mm256_cmpgt_epi32(cast(limit.1), cast(self.1))))
    }

    #[inline(always)]
    fn select(self, then: Self, otherwise: Self) -> Self {
        Self(self.0, self.0.avx._mm256_blendv_ps(otherwise.1, then.1, self.1))
    }

    #[inline(always)]
    fn marks(self) -> u8 {
        self.0.avx._mm256_movemask_ps(self.1) as u8
    }

    #[inline(always)]
    fn look_up<const FIRST: i32>(self, table: [u32; 4]) -> Self {
        let positions = self.0.avx2._mm256_srli_epi32::<FIRST>(cast(self.1));
        Self(self.0, self.0.avx._mm256_permutevar_ps(cast([table; 2]), positions))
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

    #[inline(always)]
    fn sums(all: [Self; LANES]) -> Self {
        let early = added(added(all[0].halves(all[4])).pairs(added(all[1].halves(all[5]))));
        let late = added(added(all[2].halves(all[6])).pairs(added(all[3].halves(all[7]))));
        added(early.alternates(late))
    }

    #[inline(always)]
    fn transposed(all: [Self; LANES]) -> [Self; LANES] {
        let halves = [
            all[0].halves(all[4]),
            all[1].halves(all[5]),
            all[2].halves(all[6]),
            all[3].halves(all[7]),
        ];
        let low = Self::transposed_halves([halves[0][0], halves[1][0], halves[2][0], halves[3][0]]);
        let high =
            Self::transposed_halves([halves[0][1], halves[1][1], halves[2][1], halves[3][1]]);
        [low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]]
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
