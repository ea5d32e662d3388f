//! Vowpal Wabbit's feature hashing. Slots have at most 32 bits, so only those are kept.

mod short;

pub(crate) use self::short::{GROUP, LONGEST_NAME, NO_NUMBER, ShortNames, is_short};
use crate::number;

const SCRAMBLERS: [u32; 2] = [0xcc9e_2d51, 0x1b87_3593];
const STIRRER: u32 = 0xe654_6b64;
const FINISHERS: [u32; 2] = [0x85eb_ca6b, 0xc2b2_ae35];

/// The hash of a name: `seed` plus its value if it is all digits, and otherwise `MurmurHash3`.
#[inline]
pub fn name(text: &[u8], seed: u32) -> u32 {
    if number::is_digits(text) {
        // Saved slots depend on this saturation at 64 bits.
        seed.wrapping_add(number::integer(text).unwrap_or(u64::MAX) as u32)
    } else {
        murmur(text, seed)
    }
}

/// As [`name`], but long numbers wrap around, as they do in Vowpal Wabbit 9.11.
#[inline]
pub fn wrapping_name(text: &[u8], seed: u32) -> u32 {
    if !number::is_digits(text) {
        return murmur(text, seed);
    }
    let append = |sum: u32, digit: &u8| sum.wrapping_mul(10).wrapping_add((digit - b'0').into());
    seed.wrapping_add(text.iter().fold(0, append))
}

/// The hash of the product of two features.
pub(crate) fn cross(first: u32, second: u32) -> u32 {
    const FNV_PRIME: u32 = 16_777_619;
    first.wrapping_mul(FNV_PRIME) ^ second
}

/// Austin Appleby's `MurmurHash3` in 32 bits. Names are a few bytes long, so it must be inlined.
#[inline(always)]
fn murmur(text: &[u8], seed: u32) -> u32 {
    let (blocks, tail) = text.as_chunks();
    let state = blocks
        .iter()
        .fold(seed, |state, &block| stirred(state ^ scrambled(u32::from_le_bytes(block))));
    let last = tail.iter().rfold(0, |block, &byte| block << 8 | u32::from(byte));
    finished(state ^ scrambled(last) ^ text.len() as u32)
}

#[inline(always)]
fn scrambled(block: u32) -> u32 {
    block.wrapping_mul(SCRAMBLERS[0]).rotate_left(15).wrapping_mul(SCRAMBLERS[1])
}

#[inline(always)]
fn stirred(state: u32) -> u32 {
    state.rotate_left(13).wrapping_mul(5).wrapping_add(STIRRER)
}

#[inline(always)]
fn finished(state: u32) -> u32 {
    let state = (state ^ state >> 16).wrapping_mul(FINISHERS[0]);
    let state = (state ^ state >> 13).wrapping_mul(FINISHERS[1]);
    state ^ state >> 16
}

#[cfg(test)]
mod tests {
    use super::murmur;

    #[test]
    fn murmur_agrees_with_another_implementation() {
        let text = "the quick brown føx".as_bytes();
        for (length, seed) in (0..=text.len()).zip([0, 1, u32::MAX].into_iter().cycle()) {
            let expected = murmur3::murmur3_32(&mut &text[..length], seed).unwrap();
            assert_eq!(murmur(&text[..length], seed), expected);
        }
    }
}
