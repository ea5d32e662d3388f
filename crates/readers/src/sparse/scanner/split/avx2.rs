//! Eight words split at once.
//!
//! Their first sixteen bytes are transposed, so that each word has one lane of four registers. All that
//! follows is then arithmetic on lanes, with no step for each word.

use std::arch::x86_64::{__m128i, __m256i};

use pulp::{cast, x86::V3};

use super::Group;
use crate::scan::simd::splat;
use crate::sparse::hash::{GROUP, LONGEST_NAME};

/// For each set of lanes, their numbers in order, a byte for each.
static CHOSEN: [u64; 256] = {
    let (mut table, mut set) = ([0; 256], 1_usize);
    while set < 256 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

/// As [`Group::of`].
#[inline(always)]
pub(super) fn split<const NAMES: bool>(
    simd: V3,
    text: &[u8],
    starts: &[u32; GROUP + 1],
    first: u32,
) -> Group {
    let (V3 { avx, avx2, .. }, [own @ .., _], [_, next @ ..]) = (simd, starts, starts);
    let (blocks, starts) = (transposed(simd, text, own), cast(*own));
    let sizes = avx2._mm256_max_epi32(
        avx2._mm256_sub_epi32(cast(*next), avx2._mm256_add_epi32(starts, splat(1))),
        splat(0),
    );
    let lengths = avx2._mm256_min_epi32(first_colons(simd, blocks), sizes);
    let (numbers, are_numbers) = numbers(simd, blocks, lengths);

    let have_values =
        avx2._mm256_cmpgt_epi32(avx2._mm256_min_epi32(sizes, splat(LONGEST_NAME)), lengths);
    let have_values =
        if NAMES { have_values } else { avx2._mm256_and_si256(have_values, are_numbers) };
    let has_value = avx._mm256_movemask_ps(cast(have_values)) as u8;
    let chosen = avx2._mm256_cvtepu8_epi32(cast([CHOSEN[usize::from(has_value)], 0]));
    // Interleaving works within halves, so the middle pairs change places first.
    let order = avx2._mm256_permute4x64_epi64::<0b11_01_10_00>(chosen);
    let skipped = avx2._mm256_add_epi32(lengths, splat(1));
    let value_starts =
        avx2._mm256_permutevar8x32_epi32(avx2._mm256_add_epi32(starts, skipped), order);
    let value_lengths =
        avx2._mm256_permutevar8x32_epi32(avx2._mm256_sub_epi32(sizes, skipped), order);
    Group {
        blocks: cast(blocks),
        lengths: cast(lengths),
        numbers: cast(numbers),
        has_value,
        words: cast(avx2._mm256_add_epi32(chosen, splat(first))),
        numerals: cast([
            avx2._mm256_unpacklo_epi32(value_starts, value_lengths),
            avx2._mm256_unpackhi_epi32(value_starts, value_lengths),
        ]),
    }
}

/// The first four bytes from each start on, the next four, and so on.
#[inline(always)]
fn transposed(V3 { avx, avx2, .. }: V3, text: &[u8], starts: &[u32; GROUP]) -> [__m256i; 4] {
    let mut windows: [__m128i; GROUP] = cast([0_u128; GROUP]);
    for (window, &start) in windows.iter_mut().zip(starts) {
        *window = cast(
            <[u8; 16]>::try_from(&text[start as usize..start as usize + 16]).unwrap_or_default(),
        );
    }
    let (a, b) = (
        avx._mm256_set_m128i(windows[4], windows[0]),
        avx._mm256_set_m128i(windows[5], windows[1]),
    );
    let (c, d) = (
        avx._mm256_set_m128i(windows[6], windows[2]),
        avx._mm256_set_m128i(windows[7], windows[3]),
    );
    let (low, high) = (
        [avx2._mm256_unpacklo_epi32(a, b), avx2._mm256_unpacklo_epi32(c, d)],
        [avx2._mm256_unpackhi_epi32(a, b), avx2._mm256_unpackhi_epi32(c, d)],
    );
    [
        avx2._mm256_unpacklo_epi64(low[0], low[1]),
        avx2._mm256_unpackhi_epi64(low[0], low[1]),
        avx2._mm256_unpacklo_epi64(high[0], high[1]),
        avx2._mm256_unpackhi_epi64(high[0], high[1]),
    ]
}

/// The place of each word's first colon, or one more than [`LONGEST_NAME`].
#[inline(always)]
fn first_colons(V3 { avx2, .. }: V3, blocks: [__m256i; 4]) -> __m256i {
    // Each colon gets its distance from that last place, and the largest distance wins.
    let (mut largest, mut distances) = (splat(0), u32::from_le_bytes([17, 16, 15, 14]));
    for block in blocks {
        let colons = avx2._mm256_cmpeq_epi8(block, cast([b':'; 32]));
        largest = avx2._mm256_max_epu8(largest, avx2._mm256_and_si256(colons, splat(distances)));
        distances = distances.wrapping_sub(0x0404_0404);
    }
    let largest = avx2._mm256_max_epu8(largest, avx2._mm256_slli_epi32::<16>(largest));
    let largest = avx2._mm256_max_epu8(largest, avx2._mm256_slli_epi32::<8>(largest));
    avx2._mm256_sub_epi32(splat(LONGEST_NAME + 1), avx2._mm256_srli_epi32::<24>(largest))
}

/// The value of each name that has one to eight digits, with all ones for the others, and which names those are.
#[inline(always)]
fn numbers(V3 { avx2, .. }: V3, blocks: [__m256i; 4], lengths: __m256i) -> (__m256i, __m256i) {
    // Shifting drops the bytes after the name, and brings in leading zeros.
    let spare = avx2._mm256_sub_epi32(splat(64), avx2._mm256_slli_epi32::<3>(lengths));
    let shifts = [avx2._mm256_subs_epu16(spare, splat(32)), spare];
    let (mut fours, mut strays) = ([splat(0); 2], splat(0));
    for half in 0..2 {
        let digits = avx2
            ._mm256_sllv_epi32(avx2._mm256_xor_si256(blocks[half], cast([b'0'; 32])), shifts[half]);
        let twos = avx2._mm256_maddubs_epi16(digits, cast([[10_u8, 1]; 16]));
        fours[half] = avx2._mm256_madd_epi16(twos, cast([[100_u16, 1]; 8]));
        strays = avx2._mm256_or_si256(strays, avx2._mm256_subs_epu8(digits, cast([9_u8; 32])));
    }
    // A length of 8 takes the first.
    let powers =
        avx2._mm256_permutevar8x32_epi32(cast([10_000_u32, 1, 1, 1, 1, 10, 100, 1000]), lengths);
    let numbers = avx2._mm256_add_epi32(avx2._mm256_madd_epi16(fours[0], powers), fours[1]);
    let wrong_lengths = avx2._mm256_srli_epi32::<3>(avx2._mm256_sub_epi32(lengths, splat(1)));
    let are_numbers =
        avx2._mm256_cmpeq_epi32(avx2._mm256_or_si256(strays, wrong_lengths), splat(0));
    (
        avx2._mm256_or_si256(numbers, avx2._mm256_xor_si256(are_numbers, splat(u32::MAX))),
        are_numbers,
    )
}
