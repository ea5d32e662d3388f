//! Digits, read eight at a time within one register and with no loop over them.
//!
//! A word holds its first byte in its lowest bits.

pub(super) const ONES: u64 = u64::from_le_bytes([1; 8]);
const HIGH_BITS: u64 = ONES * 0x80;
pub(super) const ZEROS: u64 = ONES * b'0' as u64;

/// Checked text that stands for up to eight digits, whose value is still to be worked out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Digits(pub(super) u64);

impl Digits {
    /// The one to seven digits that `text` starts with, and their number, if a colon follows them.
    #[inline(always)]
    pub(crate) fn before_colon(text: &[u8]) -> Option<(Self, usize)> {
        let digits = u64::from_le_bytes(*text.first_chunk()?) ^ ZEROS;
        let bits = other_than_digits(digits).trailing_zeros().wrapping_sub(7);
        let is_index =
            (bits.wrapping_sub(8) < 49) & (digits.wrapping_shr(bits) as u8 == b':' ^ b'0');
        is_index.then(|| (Self(digits.wrapping_shl(bits.wrapping_neg())), bits as usize / 8))
    }

    /// Their number.
    #[inline(always)]
    pub(crate) fn value(self) -> u64 {
        let [high, low] = [self.0 as u32, (self.0 >> 32) as u32].map(|digits| {
            let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff;
            twos.wrapping_mul(100 << 16 | 1) >> 16
        });
        high.wrapping_mul(10_000).wrapping_add(low).into()
    }
}

/// The high bit of each byte that is above 9. A carry can mark the byte after a marked one, but never
/// an earlier one.
#[inline(always)]
pub(super) fn other_than_digits(bytes: u64) -> u64 {
    (bytes.wrapping_add(ONES * (0x80 - 10)) | bytes) & HIGH_BITS
}
