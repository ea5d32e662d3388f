//! Finding delimiters a block at a time, where a loop over bytes would mispredict at each one.

/// A bit for each byte of `block` that is one of `sought`, the first byte's lowest. The block's
/// length is 16, 32 or 64.
#[inline(always)]
pub(crate) fn marks<const N: usize, const K: usize>(block: &[u8; N], sought: [u8; K]) -> u64 {
    let mut marks = 0;
    for (at, &bytes) in block.as_chunks().0.iter().enumerate() {
        marks |= u64::from(marks_in(bytes, sought)) << (16 * at);
    }
    marks
}

/// Writes `first` plus the place of each of the `marks` at the start of `room`, and gives their number.
#[inline(always)]
pub(crate) fn flatten(mut marks: u64, first: u32, room: &mut [u32; 64]) -> usize {
    let count = marks.count_ones() as usize;
    // Eight at a time, needed or not, as a branch for each would be mispredicted.
    for group in room.as_chunks_mut::<8>().0 {
        for place in group {
            *place = first + marks.trailing_zeros();
            marks &= marks.wrapping_sub(1);
        }
        if marks == 0 {
            break;
        }
    }
    count
}

/// The length of `text` before the first byte that is one of `sought`, or all of it.
#[inline(always)]
pub(crate) fn length_before<const K: usize>(text: &[u8], sought: [u8; K]) -> usize {
    let mut length = 0;
    while let Some(block) = text[length..].first_chunk::<32>() {
        match marks(block, sought) {
            0 => length += block.len(),
            marks => return length + marks.trailing_zeros() as usize,
        }
    }
    length + text[length..].iter().take_while(|byte| !sought.contains(byte)).count()
}

#[inline(always)]
fn marks_in<const K: usize>(bytes: [u8; 16], sought: [u8; K]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse2::try_new() {
        let mut are_sought = pulp::cast([0_u8; 16]);
        for byte in sought {
            are_sought = sse._mm_or_si128(
                are_sought,
                sse._mm_cmpeq_epi8(pulp::cast(bytes), pulp::cast([byte; 16])),
            );
        }
        return sse._mm_movemask_epi8(are_sought) as u16;
    }
    bytes.iter().rfold(0, |marks, byte| marks << 1 | u16::from(sought.contains(byte)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::length_before;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_first_mark_is_found(text in "[a-zé]{0,70}[ |]?[a-z |]{0,40}") {
            let expected = text.find([' ', '|']).unwrap_or(text.len());
            prop_assert_eq!(length_before(text.as_bytes(), *b" |"), expected);
        }
    }
}
