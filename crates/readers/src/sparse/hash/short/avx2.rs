//! `MurmurHash3` of eight names, each in one lane.

use std::arch::x86_64::__m256i;

use pulp::{cast, x86::V3};

use super::{GROUP, LONGEST_NAME, NO_NUMBER, ShortNames};
use crate::scan::simd::splat;
use crate::sparse::hash::{FINISHERS, SCRAMBLERS, STIRRER};

/// As [`ShortNames::hashes`].
#[inline(always)]
pub(super) fn hashes(simd: V3, names: &ShortNames, seed: u32, mask: u32) -> ([u32; GROUP], u8) {
    let (V3 { avx, avx2, .. }, numbers, lengths) = (simd, cast(names.numbers), cast(names.lengths));
    let (sums, are_words) = (
        avx2._mm256_add_epi32(numbers, splat(seed)),
        avx2._mm256_cmpeq_epi32(numbers, splat(NO_NUMBER)),
    );
    if avx._mm256_movemask_ps(cast(are_words)) == 0 {
        return (cast(avx2._mm256_and_si256(sums, splat(mask))), 0);
    }
    let hashes = avx2._mm256_blendv_epi8(sums, murmur(simd, names, seed), are_words);
    let first_bytes = avx2._mm256_and_si256(
        avx2._mm256_xor_si256(cast(names.blocks[0]), splat(b'0'.into())),
        splat(0xff),
    );
    let longest = avx2._mm256_blendv_epi8(
        splat(LONGEST_NAME),
        splat(8),
        avx2._mm256_cmpgt_epi32(splat(10), first_bytes),
    );
    let others = avx2._mm256_or_si256(
        avx2._mm256_cmpgt_epi32(lengths, longest),
        avx2._mm256_cmpeq_epi32(lengths, splat(0)),
    );
    (cast(avx2._mm256_and_si256(hashes, splat(mask))), avx._mm256_movemask_ps(cast(others)) as u8)
}

#[inline(always)]
fn murmur(simd: V3, names: &ShortNames, seed: u32) -> __m256i {
    let (avx2, lengths) = (simd.avx2, cast(names.lengths));
    let (mut state, mut bits_left) = (splat(seed), avx2._mm256_slli_epi32::<3>(lengths));
    for block in names.blocks {
        // A shift by 32 or more leaves nothing, so a whole block is kept whole.
        let block = avx2
            ._mm256_andnot_si256(avx2._mm256_sllv_epi32(splat(u32::MAX), bits_left), cast(block));
        let scrambled =
            rotated::<15, 17>(simd, avx2._mm256_mullo_epi32(block, splat(SCRAMBLERS[0])));
        state =
            avx2._mm256_xor_si256(state, avx2._mm256_mullo_epi32(scrambled, splat(SCRAMBLERS[1])));
        let stirred = avx2._mm256_add_epi32(
            avx2._mm256_mullo_epi32(rotated::<13, 19>(simd, state), splat(5)),
            splat(STIRRER),
        );
        state =
            avx2._mm256_blendv_epi8(state, stirred, avx2._mm256_cmpgt_epi32(bits_left, splat(31)));
        bits_left = avx2._mm256_subs_epu16(bits_left, splat(32));
        if simd.avx._mm256_testz_si256(bits_left, bits_left) != 0 {
            break;
        }
    }
    let state = avx2._mm256_mullo_epi32(
        folded::<16>(simd, avx2._mm256_xor_si256(state, lengths)),
        splat(FINISHERS[0]),
    );
    folded::<16>(simd, avx2._mm256_mullo_epi32(folded::<13>(simd, state), splat(FINISHERS[1])))
}

#[inline(always)]
fn rotated<const LEFT: i32, const RIGHT: i32>(V3 { avx2, .. }: V3, bits: __m256i) -> __m256i {
    avx2._mm256_or_si256(
        avx2._mm256_slli_epi32::<LEFT>(bits),
        avx2._mm256_srli_epi32::<RIGHT>(bits),
    )
}

#[inline(always)]
fn folded<const SHIFT: i32>(V3 { avx2, .. }: V3, bits: __m256i) -> __m256i {
    avx2._mm256_xor_si256(bits, avx2._mm256_srli_epi32::<SHIFT>(bits))
}
