//! [Marks](super::marks) with AVX-512, where one instruction gathers the places of those among sixteen bytes.

use pulp::{cast, x86::V4};

#[inline(always)]
pub(super) fn marks<const K: usize>(simd: V4, block: &[u8; 64], sought: [u8; K]) -> u64 {
    let mut marks = 0;
    for byte in sought {
        marks |= simd.avx512bw._mm512_cmpeq_epi8_mask(cast(*block), cast([byte; 64]));
    }
    marks
}

#[inline(always)]
pub(super) fn flatten(
    V4 { avx512f, .. }: V4,
    marks: u64,
    first: u32,
    room: &mut [u32; 64],
) -> usize {
    let mut count = 0;
    for start in [0, 16, 32, 48] {
        let (own, places) =
            ((marks >> start) as u16, std::array::from_fn::<_, 16, _>(|it| start + it as u32));
        let places = avx512f._mm512_add_epi32(cast(places), cast([first; 16]));
        room[count..count + 16].copy_from_slice(&cast::<_, [u32; 16]>(
            avx512f._mm512_maskz_compress_epi32(own, places),
        ));
        count += own.count_ones() as usize;
    }
    count
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::scan::simd::Simd;

    fn places(simd: Simd, block: &[u8; 64]) -> Vec<u32> {
        let mut room = [0; 64];
        let count = simd.flatten(simd.marks(block, *b", "), 1000, &mut room);
        room[..count].into()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_places_of_any_number_of_marks_are_found(text in "[, ]{0,64}[a, ]{0,30}[a-z,]{64}") {
            let block = text.as_bytes().first_chunk().unwrap();
            let expected: Vec<_> = (1000..).zip(block).filter(|it| b", ".contains(it.1)).map(|it| it.0).collect();
            prop_assert_eq!(&Simd::run_on_delimiters(|simd| places(simd, block)), &expected);
            prop_assert_eq!(&places(Simd::PLAIN, block), &expected);
        }
    }
}
