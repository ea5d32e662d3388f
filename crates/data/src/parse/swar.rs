//! Short numbers, read eight bytes at a time within one register and with no loop over digits.
//!
//! A short decimal is an integer below 10⁷ over a power of ten. Both are exact as floats, so their
//! quotient is correctly rounded.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const POWERS_OF_TEN: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// Eight bytes of text, the first in the lowest bits, with each digit replaced by its value.
#[derive(Clone, Copy)]
pub(super) struct Lanes(u64);

impl Lanes {
    #[inline(always)]
    pub(super) fn new(text: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(text) ^ (ONES * u64::from(b'0')))
    }

    /// The integer of one to seven digits that the text starts with, and its length.
    #[inline(always)]
    pub(super) fn integer(self) -> Option<(u64, usize)> {
        let length = first_lane(self.non_digits());
        (1..8)
            .contains(&length)
            .then(|| (self.value_of(length), length))
    }

    /// The `digits` or `digits.digits` of at most seven bytes that the text starts with, and its
    /// length.
    #[inline(always)]
    pub(super) fn decimal(self) -> Option<(f64, usize)> {
        let others = self.non_digits();
        let whole = first_lane(others);
        if !(1..8).contains(&whole) {
            return None;
        }
        if (self.0 >> (8 * whole)) as u8 != b'.' ^ b'0' {
            return Some((f64::from(self.value_of(whole) as u32), whole));
        }
        let length = first_lane(others & (others - 1));
        if length == 8 {
            return None;
        }
        let before_point = (1 << (8 * whole)) - 1;
        let digits = Self((self.0 & before_point) | (self.0 >> 8 & !before_point));
        let scale = POWERS_OF_TEN[(length - whole - 1) % 8];
        Some((
            f64::from(digits.value_of(length - 1) as u32) / scale,
            length,
        ))
    }

    /// The high bit of each lane that is no digit. A carry out of a non-ASCII lane can set the bit
    /// of the next, but reading stops before that.
    #[inline(always)]
    fn non_digits(self) -> u64 {
        (self.0.wrapping_add(ONES * (0x80 - 10)) | self.0) & (ONES * 0x80)
    }

    /// The value of the first `length` digits, combined in twos, fours and eights.
    #[inline(always)]
    fn value_of(self, length: usize) -> u64 {
        let ones = self.0 << (64 - 8 * length);
        let twos = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        fours.wrapping_mul(10_000 << 32 | 1) >> 32
    }
}

#[inline(always)]
fn first_lane(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}
