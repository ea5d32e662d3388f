//! One feature's scale: the size of its large values, which no single value can ruin.
//!
//! A young feature's scale is the largest size that it has had. Later the scale rises only when
//! many values of a window exceed it, and at any age it falls when a window stays far below it.

use std::f64::consts::FRAC_PI_3;

/// Nothing is measured in a smaller unit than this, which keeps every weight finite.
pub(crate) const LEAST_SCALE: f64 = 1e-100;
/// A value exceeds the scale from here on. About 1.05, and irrational, so that rescaled inputs
/// never tie with it.
pub(crate) const TOLERATED: f64 = FRAC_PI_3;
/// The number of values in each window. The last length repeats.
pub(crate) const WINDOWS: [u16; 4] = [4, 16, 64, 256];
/// A feature is young during this many windows.
pub(crate) const YOUNG_WINDOWS: u8 = 2;
/// This many values above the scale in one window are a change of level, and not outliers.
pub(crate) const MANY_ABOVE: u8 = 16;
/// The most that the scale rises at once, if most values exceed it.
const LARGEST_RISE: f64 = 16.0;
/// The most if only some do. They are then a tail, and one of them says little about the rest.
const LARGEST_RISE_IN_TAIL: f64 = 2.0;
/// A window whose mean size is below this share of the scale lowers it.
const LEAST_MEAN: f64 = TOLERATED / 32.0;
/// The mean size as a share of the scale, after a fall.
const USUAL_MEAN: f64 = 0.25;
/// In a sample, a value this many times the ninth decile is an outlier.
const OUTLYING: f64 = 4.0 * TOLERATED;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    /// One over the scale.
    pub(crate) inverse: f64,
    /// The sum of the window's sizes, each as a share of the scale and at most about 1.
    pub(crate) sum: f32,
    /// The values that the window still lacks.
    pub(crate) remaining: u16,
    /// The window's values above the scale.
    pub(crate) above: u8,
    /// The position of the window's length in [`WINDOWS`].
    pub(crate) window: u8,
}

/// How a scale has changed. A `ratio` is the old scale over the new.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    /// The feature has had its first value.
    First,
    /// A young feature has had its largest value.
    Record { ratio: f64 },
    /// Its values have grown for good.
    Rise { ratio: f64 },
    /// Its values are far smaller than the scale supposed.
    Fall { ratio: f64 },
}

/// Whether a rise by this `ratio` has caught up with the values. After a steeper one they may lie much farther out,
/// and a weight that was learned from them as they were cut off is not in their units.
pub(crate) fn is_gradual(ratio: f64) -> bool {
    ratio * LARGEST_RISE_IN_TAIL > 1.0
}

impl Scale {
    pub(crate) const UNSEEN: Self = Self::new(LEAST_SCALE, 0);

    pub(crate) const fn new(scale: f64, window: u8) -> Self {
        let remaining = WINDOWS[window as usize];
        Self { inverse: scale.recip(), sum: 0.0, remaining, above: 0, window }
    }

    /// The largest of `sizes` that is no outlier. They are positive, sorted, and at least one.
    pub(crate) fn of_sample(sizes: &[f64]) -> Self {
        let decile = sizes[(sizes.len() * 9 / 10).min(sizes.len().saturating_sub(2))];
        let usual = sizes.partition_point(|&size| size <= OUTLYING * decile);
        let is_young = sizes.len() < usize::from(WINDOWS[1]);
        Self::new(sizes[usual - 1].max(LEAST_SCALE), if is_young { 1 } else { YOUNG_WINDOWS })
    }

    #[inline(always)]
    pub(crate) fn is_unseen(&self) -> bool {
        self.inverse == Self::UNSEEN.inverse
    }

    /// Counts a value that changes nothing, as most do, and gives it in units of the scale.
    #[inline(always)]
    pub(crate) fn count_ordinary(&mut self, value: f64) -> Option<f64> {
        let relative = value * self.inverse;
        // The bits of a size order as it does, and those of 0 wrap around.
        let is_within = relative.abs().to_bits().wrapping_sub(1) < TOLERATED.to_bits();
        (is_within && self.remaining > 0).then(|| {
            self.sum += (relative as f32).abs();
            self.remaining -= 1;
            relative
        })
    }

    /// Counts any other value.
    #[inline(always)]
    pub(crate) fn count_unusual(&mut self, value: f64) -> Option<Change> {
        let size = value.abs() * self.inverse;
        if size > TOLERATED && self.window < YOUNG_WINDOWS {
            let ratio = size.recip();
            let change = if self.is_unseen() { Change::First } else { Change::Record { ratio } };
            // The record itself is not counted, so that it cannot hide how small the others are.
            (self.inverse, self.sum) = (value.abs().recip(), self.sum * ratio as f32);
            return Some(change);
        }
        self.count_in_window(size)
    }

    /// Counts a value of `size` scales that may raise the scale, or end the window.
    #[inline(never)]
    fn count_in_window(&mut self, size: f64) -> Option<Change> {
        self.above += u8::from(size > TOLERATED);
        if self.above >= MANY_ABOVE {
            let counted = WINDOWS[usize::from(self.window)] - self.remaining;
            let is_tail = counted > 4 * u16::from(MANY_ABOVE);
            let ratio = size.min(if is_tail { LARGEST_RISE_IN_TAIL } else { LARGEST_RISE }).recip();
            *self = Self::new((self.inverse * ratio).recip(), self.window);
            return Some(Change::Rise { ratio });
        }
        self.sum += size.min(1.0) as f32;
        if self.remaining > 0 {
            self.remaining -= 1;
            return None;
        }
        self.end_window()
    }

    fn end_window(&mut self) -> Option<Change> {
        let mean = f64::from(self.sum) / f64::from(WINDOWS[usize::from(self.window)] + 1);
        let (old, next) = (self.inverse, (self.window + 1).min(WINDOWS.len() as u8 - 1));
        *self = Self { inverse: old, ..Self::new(1.0, next) };
        (mean < LEAST_MEAN).then(|| {
            self.inverse = (old * USUAL_MEAN / mean.max(1e-30)).min(LEAST_SCALE.recip());
            Change::Fall { ratio: self.inverse / old }
        })
    }
}
