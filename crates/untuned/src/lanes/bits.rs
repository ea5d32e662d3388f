//! Lanes taken as their bits, for counts that share a register with floats, and for choices without branches.

use super::{LANES, Lanes};

/// A mask has all bits set in the lanes where something holds, and none in the others.
pub(crate) trait Bits: Copy {
    /// Another one, with these `bits` in every lane.
    fn with_bits(self, bits: u32) -> Self;

    fn and(self, other: Self) -> Self;

    fn or(self, other: Self) -> Self;

    /// The wrapping sum of the bits.
    fn add_bits(self, other: Self) -> Self;

    /// The mask of `self < limit`, as signed integers. Those of positive floats order as the floats do.
    fn is_below(self, limit: Self) -> Self;

    /// `then` in the lanes of this mask, and `otherwise` in the rest.
    fn select(self, then: Self, otherwise: Self) -> Self;

    /// A bit for each lane of this mask.
    fn marks(self) -> u8;

    /// For each lane, the entry of `table` at the two bits from `FIRST` on.
    fn look_up<const FIRST: i32>(self, table: [u32; 4]) -> Self;
}

impl Lanes {
    #[inline(always)]
    fn zip_bits(self, other: Self, function: impl Fn(u32, u32) -> u32) -> Self {
        Self::from_fn(
            #[inline(always)]
            |lane| f32::from_bits(function(self.0[lane].to_bits(), other.0[lane].to_bits())),
        )
    }
}

impl Bits for Lanes {
    #[inline(always)]
    fn with_bits(self, bits: u32) -> Self {
        Self::splat(f32::from_bits(bits))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip_bits(other, |left, right| left & right)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip_bits(other, |left, right| left | right)
    }

    #[inline(always)]
    fn add_bits(self, other: Self) -> Self {
        self.zip_bits(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn is_below(self, limit: Self) -> Self {
        self.zip_bits(limit, |left, right| {
            u32::from(left.cast_signed() < right.cast_signed()).wrapping_neg()
        })
    }

    #[inline(always)]
    fn select(self, then: Self, otherwise: Self) -> Self {
        self.and(then).or(self.zip_bits(otherwise, |mask, bits| !mask & bits))
    }

    #[inline(always)]
    fn marks(self) -> u8 {
        (0..LANES).fold(0, |marks, lane| marks | u8::from(self.0[lane].is_sign_negative()) << lane)
    }

    #[inline(always)]
    fn look_up<const FIRST: i32>(self, table: [u32; 4]) -> Self {
        self.map(|it| f32::from_bits(table[(it.to_bits() >> FIRST) as usize % table.len()]))
    }
}
