//! Projection onto the simplex and the ℓ1 ball, in linear time.
//!
//! Both are `x_j = rate_j·(b_j − ν)₊`, at the level `ν` where `Σ slope_j·(b_j − ν)₊ = total`. The
//! search descends from the top breakpoint `b_j` and adds only positive terms, and `ν` is never
//! formed: it is kept as a breakpoint less a remainder. So nothing cancels at any scale.

use regretless_numerics::{Scratch, check, larger, reduce, vectorized};

use super::or_one;
use crate::{Error, Result};

/// Entries are screened in blocks of this many, and most blocks hold no candidate.
const BLOCK: usize = 32;
/// A peak stands for this many entries.
const SPAN: usize = 16 * BLOCK;
/// Selection among this many candidates is quicker than further passes over all entries.
const FEW: usize = 2048;
const MAX_NARROWING_PASSES: usize = 16;

/// The mass above a height, and its slope there, counting breakpoints at the height itself.
#[derive(Clone, Copy)]
struct Level {
    height: f64,
    mass: f64,
    slope: f64,
}

/// Two slices, and the `[breakpoint, slope]` that each pair of their entries stands for.
struct Columns<'a, F> {
    first: &'a [f64],
    second: &'a [f64],
    read: F,
    /// The highest breakpoint of each span, if those are known.
    peaks: &'a [f64],
}

/// Projects onto `{x ≥ 0, Σ x_j = total}`, or with `SIGNED` onto `{Σ |x_j| ≤ total}`. This
/// function checks `point` itself, within its first pass.
///
/// That pass also notes the peak of each span of entries. Where few entries survive, most spans are
/// then cleared without being read again.
pub(crate) fn uniform<const SIGNED: bool>(point: &mut [f64], total: f64) -> Result<()> {
    let key = |entry: f64| if SIGNED { entry.abs() } else { entry };
    let mut peaks = Scratch::with_capacity(point.len().div_ceil(SPAN));
    vectorized(
        point.len(),
        #[inline(always)]
        || {
            for span in point.chunks(SPAN) {
                peaks.push(peak(span, key));
            }
        },
    );
    let top = reduce::max(&peaks, |peak| peak);
    if top.is_infinite() {
        return Ok(check::finite("the point", point)?);
    } else if SIGNED && top <= total && reduce::sum(point, f64::abs) <= total {
        return Ok(());
    }
    let read = |entry, _| [key(entry), 1.0];
    let columns = Columns { first: point, second: point, read, peaks: &peaks };
    let (height, remainder) = columns.solve(top - total, total);
    vectorized(
        point.len(),
        #[inline(always)]
        || {
            for (span, &peak) in point.chunks_mut(SPAN).zip(&*peaks) {
                if peak < height {
                    span.fill(0.0);
                    continue;
                }
                for entry in span {
                    let size = (key(*entry) - height) + remainder;
                    let kept = if SIGNED { size.copysign(*entry) } else { size };
                    *entry = if key(*entry) >= height { kept } else { 0.0 };
                }
            }
        },
    );
    Ok(())
}

/// The largest key, or `+∞` if an entry is not finite. It compares integers in the same order as the
/// floats, because the compiler may regroup their maxima.
#[inline(always)]
fn peak(entries: &[f64], key: impl Fn(f64) -> f64) -> f64 {
    let flip_if_negative = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
    let (mut top, mut size) = (i64::MIN, 0);
    for &entry in entries {
        top = top.max(flip_if_negative(key(entry).to_bits().cast_signed()));
        size = size.max(entry.abs().to_bits());
    }
    let top = f64::from_bits(flip_if_negative(top).cast_unsigned());
    if f64::from_bits(size).is_finite() { top } else { f64::INFINITY }
}

/// As [`uniform`], with `Σ w_j x_j` as the sum and in a diagonal metric.
pub(crate) fn weighted<const SIGNED: bool>(
    point: &mut [f64],
    total: f64,
    weights: Option<&[f64]>,
    metric: Option<&[f64]>,
) -> Result<()> {
    let unit = weights.map_or(1.0, reduce::max_size);
    let (weight, total) = (|j| or_one(weights, j) / unit, total / unit);
    let rate = |j| weight(j) / or_one(metric, j);
    let key = |entry: f64| if SIGNED { entry.abs() } else { entry };
    let breakpoints: Scratch =
        point.iter().enumerate().map(|(j, &entry)| key(entry) / rate(j)).collect();
    let slopes: Scratch = (0..point.len()).map(|j| weight(j) * rate(j)).collect();
    if !reduce::all(&breakpoints, f64::is_finite) || !reduce::all(&slopes, f64::is_normal) {
        return Err(Error::Incompatible(
            "the weights span too many orders of magnitude to project",
        ));
    }
    // The level is at least where any one coordinate would hold the whole total.
    let [low] =
        reduce::fold(&breakpoints, &slopes, f64::MIN, larger, |at, slope| [at - total / slope]);
    let read = |at, slope| [at, slope];
    let columns = Columns { first: &breakpoints, second: &slopes, read, peaks: &[] };
    let (height, remainder) = columns.solve(low, total);
    for (j, (entry, &at)) in point.iter_mut().zip(&*breakpoints).enumerate() {
        let size = rate(j) * ((at - height) + remainder);
        *entry = if at < height {
            0.0
        } else if SIGNED {
            size.copysign(*entry)
        } else {
            size
        };
    }
    Ok(())
}

impl<F: Fn(f64, f64) -> [f64; 2]> Columns<'_, F> {
    /// The level as `(height, remainder)`: it is `height − remainder`, with no breakpoint between.
    /// `low` is at most the level.
    fn solve(&self, mut low: f64, total: f64) -> (f64, f64) {
        let mut above = Level { height: f64::INFINITY, mass: 0.0, slope: 0.0 };
        let mut candidates = Scratch::with_capacity(2 * self.first.len());
        if !self.gather(low, above.height, FEW + self.first.len() / 256, &mut candidates) {
            self.narrow(&mut low, &mut above, total);
            self.gather(low, above.height, usize::MAX, &mut candidates);
        }
        let level = descend(above, candidates.as_chunks_mut().0, total);
        (level.height, (total - level.mass) / level.slope)
    }

    /// Collects the breakpoints in `[low, high)`, or gives up once there are more than `limit`.
    fn gather(&self, low: f64, high: f64, limit: usize, candidates: &mut Vec<f64>) -> bool {
        candidates.clear();
        let between = |at: f64| (at >= low) & (at < high);
        vectorized(
            self.first.len(),
            #[inline(always)]
            || {
                let mut start = 0;
                while start < self.first.len() {
                    if self.peaks.get(start / SPAN).is_some_and(|&peak| peak < low) {
                        start += SPAN;
                        continue;
                    }
                    let end = self.first.len().min(start + BLOCK);
                    let (first, second) = (&self.first[start..end], &self.second[start..end]);
                    start = end;
                    let block = || {
                        first.iter().zip(second).map(|(&first, &second)| (self.read)(first, second))
                    };
                    if block().fold(false, |any, [at, _]| any | between(at)) {
                        for pair in block().filter(|pair| between(pair[0])) {
                            candidates.extend_from_slice(&pair);
                        }
                        if candidates.len() / 2 > limit {
                            return false;
                        }
                    }
                }
                true
            },
        )
    }

    /// Brackets the level by Newton's method, which approaches it from below. Once the slope has
    /// settled, a doubled step lands just above it.
    fn narrow(&self, low: &mut f64, above: &mut Level, total: f64) {
        let (mut below, mut stretch) = (self.measure(*low), 1.0);
        for _ in 0..MAX_NARROWING_PASSES {
            let height = below.height + stretch * (below.mass - total) / below.slope;
            if !(height > below.height && height.is_finite()) {
                return;
            }
            let probe = self.measure(height);
            if probe.mass < total {
                *above = probe;
                return;
            }
            stretch = if probe.slope > 0.98 * below.slope { 2.0 } else { 1.0 };
            (below, *low) = (probe, height);
        }
    }

    fn measure(&self, height: f64) -> Level {
        let [mass, slope] = reduce::sums(
            self.first,
            self.second,
            #[inline(always)]
            |first, second| {
                let [at, slope] = (self.read)(first, second);
                [slope * larger(at - height, 0.0), if at >= height { slope } else { 0.0 }]
            },
        );
        Level { height, mass, slope }
    }
}

/// Lowers `level` to the last candidate above which the mass is below `total`, halving the
/// candidates at their median each time.
fn descend(mut level: Level, mut candidates: &mut [[f64; 2]], total: f64) -> Level {
    let mut rejected = f64::NEG_INFINITY;
    while !candidates.is_empty() {
        let middle = candidates.len() / 2;
        let (lower, &mut [height, slope], upper) =
            candidates.select_nth_unstable_by(middle, |left, right| left[0].total_cmp(&right[0]));
        let carried = if level.slope > 0.0 { level.slope * (level.height - height) } else { 0.0 };
        let mut trial = Level { height, mass: level.mass + carried, slope: level.slope + slope };
        for [at, slope] in &*upper {
            trial.mass += slope * (at - height);
            trial.slope += slope;
        }
        // Equal breakpoints must share one verdict, whatever the rounding of their sums.
        if trial.mass < total && height > rejected {
            (level, candidates) = (trial, lower);
        } else {
            (rejected, candidates) = (height, upper);
        }
    }
    level
}
