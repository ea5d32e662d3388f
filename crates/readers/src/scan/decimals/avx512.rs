//! Eight plain decimals at a time, four to a register.
//!
//! Only the load is done for each cell. One shuffle moves its bytes to the end of its sixteen, and another closes
//! the gap of the point. Multiplications that add neighbours then turn the digits into one integer.

use std::arch::x86_64::{__m128i, __m512i};

use pulp::{Arch, cast, x86::V4};

/// For a point at place `p` from 1 to 16, entry `p mod 16` has the power of ten that the digits are divided by.
const POWERS: [[f64; 8]; 2] =
    [[1e0, 1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9], [1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1]];

/// The numbers from `first` on, in each quarter of a register.
const fn counting(first: i8) -> __m512i {
    let (mut bytes, mut at) = ([0; 16], 0);
    while at < 16 {
        bytes[at] = first + at as i8;
        at += 1;
    }
    cast([bytes; 4])
}

/// Reads the cells in eights, if the processor can, and gives the number that it has read.
pub(super) fn read(text: &[u8], cells: &[[u32; 2]], point: u8, numbers: &mut [f64]) -> usize {
    let Arch::V4(simd) = regretless_numerics::instruction_set() else { return 0 };
    simd.vectorize(
        #[inline(always)]
        move || {
            for (cells, numbers) in cells.as_chunks().0.iter().zip(numbers.as_chunks_mut().0) {
                *numbers = read_eight(simd, text, cells, point);
            }
        },
    );
    cells.len() / 8 * 8
}

/// Each cell has a lane of 64 bits. For its bytes, the even ones share one register, and the odd ones another.
#[inline(always)]
fn read_eight(simd: V4, text: &[u8], cells: &[[u32; 2]; 8], point: u8) -> [f64; 8] {
    let V4 { avx512f: f, avx512bw: bw, avx512dq: dq, .. } = simd;
    let (zero, lengths) = (cast([0_u64; 8]), f._mm512_srli_epi64::<32>(cast(*cells)));
    let (even, odd) = (
        Four::of::<0>(simd, text, cells, lengths, point),
        Four::of::<1>(simd, text, cells, lengths, point),
    );
    let points = f._mm512_add_epi64(
        f._mm512_unpacklo_epi64(even.points, odd.points),
        f._mm512_unpackhi_epi64(even.points, odd.points),
    );
    let digits = [even.without_point::<0>(simd, points), odd.without_point::<1>(simd, points)];
    let eights = bw._mm512_madd_epi16(
        bw._mm512_packus_epi32(fours(simd, digits[0]), fours(simd, digits[1])),
        cast([[10_000_u16, 1]; 16]),
    );
    let integers = f._mm512_add_epi64(
        f._mm512_mul_epu32(eights, cast([100_000_000_u64; 8])),
        f._mm512_srli_epi64::<32>(eights),
    );
    // Both sides of each quotient are exact as floats, so it is correctly rounded.
    let sizes = f._mm512_div_pd(
        dq._mm512_cvtepi64_pd(integers),
        f._mm512_permutex2var_pd(cast(POWERS[0]), points, cast(POWERS[1])),
    );

    let firsts =
        f._mm512_and_si512(f._mm512_unpacklo_epi64(even.bytes, odd.bytes), cast([0xff_u64; 8]));
    let (are_negative, one) =
        (f._mm512_cmpeq_epi64_mask(firsts, cast([u64::from(b'-'); 8])), cast([1_u64; 8]));
    let places = f._mm512_sub_epi64(lengths, f._mm512_min_epu64(points, one));
    let largest = bw._mm512_max_epu8(
        f._mm512_unpacklo_epi64(digits[0], digits[1]),
        f._mm512_unpackhi_epi64(digits[0], digits[1]),
    );
    let are_plain = f._mm512_cmpeq_epi64_mask(bw._mm512_subs_epu8(largest, cast([9_u8; 64])), zero)
        & f._mm512_cmpgt_epi64_mask(places, f._mm512_maskz_mov_epi64(are_negative, one))
        & f._mm512_cmpgt_epi64_mask(cast([16_u64; 8]), places);
    let signed = dq._mm512_mask_xor_pd(sizes, are_negative, sizes, cast([-0.0_f64; 8]));
    cast(f._mm512_mask_mov_pd(cast([f64::NAN; 8]), are_plain, signed))
}

/// The value of each four digits.
#[inline(always)]
fn fours(V4 { avx512bw: bw, .. }: V4, digits: __m512i) -> __m512i {
    bw._mm512_madd_epi16(
        bw._mm512_maddubs_epi16(digits, cast([[10_u8, 1]; 32])),
        cast([[100_u16, 1]; 16]),
    )
}

/// In each quarter, the low byte of its first lane or of its second, sixteen times.
#[inline(always)]
fn spread<const LANE: usize>(simd: V4, lanes: __m512i) -> __m512i {
    simd.avx512bw._mm512_shuffle_epi8(lanes, cast([8 * LANE as u8; 64]))
}

/// Four cells, one in each quarter of a register.
#[derive(Clone, Copy)]
struct Four {
    /// The text from its start on.
    bytes: __m512i,
    /// The value of each byte, with zeros before the cell. A leading minus is 0, and any other that is no digit is above 9.
    values: __m512i,
    /// For each half, the sum of the places of its points, from 1 on. If there are two, dropping that place drops neither.
    points: __m512i,
}

impl Four {
    #[inline(always)]
    fn of<const LANE: usize>(
        simd: V4,
        text: &[u8],
        cells: &[[u32; 2]; 8],
        lengths: __m512i,
        point: u8,
    ) -> Self {
        let (V4 { avx512f: f, avx512bw: bw, .. }, mut windows) =
            (simd, cast::<_, [__m128i; 4]>([0_u128; 4]));
        for (at, window) in windows.iter_mut().enumerate() {
            let start = cells[2 * at + LANE][0] as usize;
            *window = cast(<[u8; 16]>::try_from(&text[start..start + 16]).unwrap_or_default());
        }
        let bytes = f._mm512_inserti64x4::<1>(
            f._mm512_castsi256_si512(simd.avx._mm256_set_m128i(windows[1], windows[0])),
            simd.avx._mm256_set_m128i(windows[3], windows[2]),
        );
        let is_kept = bw._mm512_cmpneq_epi8_mask(bytes, cast([*b"-000000000000000"; 4]));
        let values = bw._mm512_maskz_sub_epi8(is_kept, bytes, cast([b'0'; 64]));
        let values = bw._mm512_shuffle_epi8(
            values,
            bw._mm512_add_epi8(spread::<LANE>(simd, lengths), const { counting(-16) }),
        );
        let are_points = bw._mm512_cmpeq_epi8_mask(values, cast([point.wrapping_sub(b'0'); 64]));
        Self {
            bytes,
            values,
            points: bw._mm512_sad_epu8(
                bw._mm512_maskz_mov_epi8(are_points, const { counting(1) }),
                cast([0_u64; 8]),
            ),
        }
    }

    /// The values, with those before the point moved on by one place.
    #[inline(always)]
    fn without_point<const LANE: usize>(self, simd: V4, points: __m512i) -> __m512i {
        let bw = simd.avx512bw;
        let are_before =
            bw._mm512_cmpgt_epi8_mask(spread::<LANE>(simd, points), const { counting(0) });
        bw._mm512_mask_shuffle_epi8(self.values, are_before, self.values, const { counting(-1) })
    }
}
