//! Vowpal Wabbit's feature hashing. Slots have at most 32 bits, so only those are kept.

use super::number;

/// The hash of a name: `seed` plus its value if it is all digits, and otherwise `MurmurHash3`.
pub(crate) fn name(mut text: &[u8], seed: u32) -> u32 {
    if number::is_digits(text) {
        // Saved slots depend on this saturation at 64 bits.
        seed.wrapping_add(number::integer(text).unwrap_or(u64::MAX) as u32)
    } else {
        murmur3::murmur3_32(&mut text, seed).expect("reading a slice cannot fail")
    }
}

/// As [`name`], but long numbers wrap around, as they do in Vowpal Wabbit 9.11.
pub(crate) fn wrapping_name(text: &[u8], seed: u32) -> u32 {
    if !number::is_digits(text) {
        return name(text, seed);
    }
    let append = |sum: u32, digit: &u8| sum.wrapping_mul(10).wrapping_add((digit - b'0').into());
    seed.wrapping_add(text.iter().fold(0, append))
}

/// The hash of the product of two features.
pub(crate) fn cross(first: u32, second: u32) -> u32 {
    const FNV_PRIME: u32 = 16_777_619;
    first.wrapping_mul(FNV_PRIME) ^ second
}
