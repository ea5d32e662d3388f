//! Vowpal Wabbit's feature hashing. Slots have at most 32 bits, so only those are kept.

use super::number;

/// The hash of a name: `seed` plus its value if it is all digits, and otherwise `MurmurHash3`.
pub(crate) fn name(mut text: &[u8], seed: u32) -> u32 {
    if number::is_digits(text) {
        // Vowpal Wabbit saturates at 64 bits.
        seed.wrapping_add(number::integer(text).unwrap_or(u64::MAX) as u32)
    } else {
        murmur3::murmur3_32(&mut text, seed).expect("reading a slice cannot fail")
    }
}

/// The hash of the product of two features.
pub(crate) fn cross(first: u32, second: u32) -> u32 {
    const FNV_PRIME: u32 = 16_777_619;
    first.wrapping_mul(FNV_PRIME) ^ second
}
