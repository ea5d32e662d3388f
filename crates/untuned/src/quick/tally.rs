//! A [scale](crate::features::scale) in two floats: one over it, and this tally of its window.
//!
//! | Bits | Hold |
//! | --- | --- |
//! | 21 to 29 | the values that the window lacks, plus 4 |
//! | 17 to 20 | its values above the scale |
//! | 15 and 16 | which window it is |
//! | 0 to 14 | the sum of its sizes, in 64ths of the scale |
//!
//! Those are the bits of a normal float, so they survive a step, which adds 0 to them.

use crate::features::{
    Entry, measure_unusual,
    scale::{Change, Scale, WINDOWS},
};

/// Such a scale is within so many times 1, which leaves single precision room for its values.
pub(crate) const RANGE: f64 = 1e25;
pub(crate) const REMAINING: u32 = 21;
pub(crate) const ABOVE: u32 = 17;
pub(crate) const WINDOW: u32 = 15;
pub(crate) const SUM: u32 = (1 << WINDOW) - 1;
/// The tally of a window that lacks nothing, and the least of one that has room.
const FULL: u32 = f32::MIN_POSITIVE.to_bits();
pub(crate) const WITH_ROOM: u32 = FULL + (1 << REMAINING);
/// Adding this to a size rounds it to 64ths, and leaves their number in the low bits.
pub(crate) const ROUNDER: f32 = 131_072.0;
/// The bits of such a sum, and these, are what its value adds to a tally.
pub(crate) const COUNT: u32 = (ROUNDER.to_bits() + (1 << REMAINING)).wrapping_neg();
const PARTS: f32 = 64.0;

/// For each window, the tally with which the next one starts.
pub(crate) const NEXT: [u32; 4] = [empty(1), empty(2), empty(3), empty(3)];
/// For each window, a sum that keeps the scale. That falls if the mean size is below about two 64ths of it, so
/// three leave no doubt.
pub(crate) const KEEPING: [u32; 4] = [keeping(0), keeping(1), keeping(2), keeping(3)];

const fn empty(window: u8) -> u32 {
    Scale::new(1.0, window).packed()[1].to_bits()
}

const fn keeping(window: usize) -> u32 {
    3 * WINDOWS[window] as u32
}

impl Scale {
    /// Whether it can be [packed](Self::packed).
    #[inline(always)]
    pub(crate) fn can_be_packed(&self) -> bool {
        self.is_unseen() || (RANGE.recip()..=RANGE).contains(&self.inverse)
    }

    /// One over it, and its tally.
    #[inline(always)]
    pub(crate) const fn packed(&self) -> [f32; 2] {
        let tally = (self.remaining as u32) << REMAINING
            | (self.above as u32) << ABOVE
            | (self.window as u32) << WINDOW
            | (self.sum + ROUNDER).to_bits() & SUM;
        [(self.inverse as f32).min(f32::MAX), f32::from_bits(FULL + tally)]
    }

    #[inline(always)]
    pub(crate) fn unpacked([inverse, tally]: [f32; 2]) -> Self {
        let tally = tally.to_bits().wrapping_sub(FULL);
        Self {
            inverse: if inverse == f32::MAX { Self::UNSEEN.inverse } else { inverse.into() },
            sum: f32::from((tally & SUM) as u16) / PARTS,
            remaining: (tally >> REMAINING) as u16,
            above: (tally >> ABOVE & 0xf) as u8,
            window: (tally >> WINDOW & 0x3) as u8,
        }
    }

    /// Counts any value in a scale that was packed. Gives its `z` and any change, unless it can then be packed no more.
    #[inline(always)]
    pub(crate) fn count_unpacked(
        &mut self,
        entry: Entry,
        far: &mut Vec<Entry>,
    ) -> Option<(f32, Option<Change>)> {
        if self.remaining == 0 {
            // Sizes that the tally has rounded to 0 are taken to be like this one.
            let size = (entry.value.abs() * self.inverse).min(0.5 / f64::from(PARTS));
            self.sum = self.sum.max(f32::from(WINDOWS[usize::from(self.window)]) * size as f32);
        }
        let (value, change) = measure_unusual(self, entry, far);
        self.can_be_packed().then_some((value as f32, change))
    }
}
