//! Four plain decimals at a time, two to a register.
//!
//! Only the search for the point is done for each cell. One shuffle, from a table, then drops the point
//! and all that follows the cell, and three multiplications that add neighbours turn its digits into
//! two integers of eight places. Whatever is no digit shows after the shuffle.

use std::arch::x86_64::{__m128i, __m256i};

use pulp::{cast, x86::V3};

use crate::scan::simd::Simd;

/// A cell of this length, or any longer, has too many places.
const TOO_LONG: usize = 17;

/// So many fours of cells go through one loop before the next.
const AT_ONCE: usize = 16;

/// What follows from a cell's length and the position of its point.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Form {
    /// The byte that each of 16 places comes from, or 0x80 for a leading zero.
    shuffle: [u8; 16],
    /// A power of ten, or NaN if it has no places or too many. It is negated if there is just one
    /// place, which then must not be a minus.
    divisor: f64,
}

/// By the length, and the position of the point, which is the length if there is none.
static FORMS: [[Form; 32]; TOO_LONG + 1] = {
    let (mut forms, mut at) =
        ([[Form { shuffle: [0x80; 16], divisor: f64::NAN }; 32]; TOO_LONG + 1], 0);
    while at < 32 * TOO_LONG {
        let (length, point) = (at / 32, at % 32);
        let (places, form) = (length - (point < length) as usize, &mut forms[length][point]);
        if 0 < places && places < 16 {
            let mut place = 0;
            form.divisor = if places == 1 { -1.0 } else { 1.0 };
            while place < places {
                form.shuffle[16 - places + place] = (place + (place >= point) as usize) as u8;
                form.divisor *= if place < point { 1.0 } else { 10.0 };
                place += 1;
            }
        }
        at += 1;
    }
    forms
};

/// Reads the cells in fours, if the processor can, and gives the number that it has read.
pub(super) fn read(text: &[u8], cells: &[[u32; 2]], point: u8, numbers: &mut [f64]) -> usize {
    Simd::run(
        #[inline(always)]
        move |Simd { avx2, .. }| {
            let Some(simd) = avx2 else { return 0 };
            let point = cast([point; 32]);
            // Two short loops overlap their rounds better than a long one.
            for (cells, numbers) in cells
                .as_chunks()
                .0
                .chunks(AT_ONCE)
                .zip(numbers.as_chunks_mut().0.chunks_mut(AT_ONCE))
            {
                let mut fractions = [Fractions::ZERO; AT_ONCE];
                for (&[a, b, c, d], fractions) in cells.iter().zip(&mut fractions) {
                    *fractions = Fractions::of(
                        simd,
                        Pair::of(simd, text, [a, c], point),
                        Pair::of(simd, text, [b, d], point),
                    );
                }
                for (numbers, fractions) in numbers.iter_mut().zip(&fractions) {
                    *numbers = fractions.quotients(simd);
                }
            }
            cells.len() / 4 * 4
        },
    )
}

/// Two cells, one in each half of a register.
#[derive(Clone, Copy)]
struct Pair {
    /// The value of each place. A minus counts as 0, and any other byte that is no digit is above 9.
    places: __m256i,
    /// A first byte of all ones, if the cell starts with a minus.
    minus: __m256i,
    divisors: [f64; 2],
}

impl Pair {
    #[inline(always)]
    fn of(
        V3 { avx, avx2, .. }: V3,
        text: &[u8],
        [low, high]: [[u32; 2]; 2],
        point: __m256i,
    ) -> Self {
        let window = |start: u32| -> __m128i {
            let start = start as usize;
            cast(<[u8; 16]>::try_from(&text[start..start + 16]).unwrap_or_default())
        };
        let bytes = avx._mm256_set_m128i(window(high[0]), window(low[0]));
        let points = avx2._mm256_movemask_epi8(avx2._mm256_cmpeq_epi8(bytes, point)) as u32;
        let form = |length: u32, points: u32| {
            let length = (length as usize).min(TOO_LONG);
            &FORMS[length][(points | 1 << length).trailing_zeros() as usize % 32]
        };
        let (low, high) = (form(low[1], points), form(high[1], points >> 16));
        let minus = avx2._mm256_and_si256(
            avx2._mm256_cmpeq_epi8(bytes, cast([b'-'; 32])),
            cast([0xff_u128; 2]),
        );
        let values = avx2._mm256_andnot_si256(minus, avx2._mm256_sub_epi8(bytes, cast([b'0'; 32])));
        let shuffle = avx._mm256_set_m128i(cast(high.shuffle), cast(low.shuffle));
        Self {
            places: avx2._mm256_shuffle_epi8(values, shuffle),
            minus,
            divisors: [low.divisor, high.divisor],
        }
    }
}

/// Four numbers, each as two integers of eight places and a signed power of ten.
#[derive(Clone, Copy)]
struct Fractions {
    eights: __m256i,
    /// NaN where a cell is no plain decimal.
    divisors: __m256i,
}

impl Fractions {
    const ZERO: Self = Self { eights: cast([0_u64; 4]), divisors: cast([0_u64; 4]) };

    /// Those of the `even` cells and the `odd` ones, in turn.
    #[inline(always)]
    fn of(V3 { avx2, .. }: V3, even: Pair, odd: Pair) -> Self {
        let fours = |pair: Pair| {
            let twos = avx2._mm256_maddubs_epi16(pair.places, cast([[10_u8, 1]; 16]));
            avx2._mm256_madd_epi16(twos, cast([[100_u16, 1]; 8]))
        };
        let packed = avx2._mm256_packus_epi32(fours(even), fours(odd));
        let eights = avx2._mm256_madd_epi16(packed, cast([[10_000_u16, 1]; 8]));
        let (sign_bit, (or, and)) = (
            cast([1_u64 << 63; 4]),
            (|a, b| avx2._mm256_or_si256(a, b), |a, b| avx2._mm256_and_si256(a, b)),
        );
        let signs = and(
            avx2._mm256_slli_epi64::<56>(avx2._mm256_unpacklo_epi64(even.minus, odd.minus)),
            sign_bit,
        );
        let divisors: __m256i =
            cast([even.divisors[0], odd.divisors[0], even.divisors[1], odd.divisors[1]]);
        let excess = |pair: Pair| avx2._mm256_subs_epu8(pair.places, cast([9_u8; 32]));
        let strays = or(
            avx2._mm256_unpacklo_epi64(excess(even), excess(odd)),
            avx2._mm256_unpackhi_epi64(excess(even), excess(odd)),
        );
        let is_plain = avx2._mm256_cmpeq_epi64(or(strays, and(signs, divisors)), cast([0_u64; 4]));
        let signed = or(avx2._mm256_andnot_si256(sign_bit, divisors), signs);
        Self {
            eights,
            divisors: or(signed, avx2._mm256_andnot_si256(is_plain, cast([f64::NAN; 4]))),
        }
    }

    /// Both sides of each quotient are exact as floats, so it is correctly rounded.
    #[inline(always)]
    fn quotients(self, V3 { avx, avx2, .. }: V3) -> [f64; 4] {
        let halves =
            avx2._mm256_permutevar8x32_epi32(self.eights, cast([0_u32, 2, 4, 6, 1, 3, 5, 7]));
        let [high, low]: [__m128i; 2] = cast(halves);
        let high = avx._mm256_mul_pd(avx._mm256_cvtepi32_pd(high), cast([1e8_f64; 4]));
        cast(avx._mm256_div_pd(
            avx._mm256_add_pd(high, avx._mm256_cvtepi32_pd(low)),
            cast(self.divisors),
        ))
    }
}
