//! The distribution of a column's numbers, in bounded space.
//!
//! Numbers are kept as they are until there are too many. Equal ones are then joined, and if that
//! is not enough, neighbours are joined into their mean. A mean at the quantile `q` stands for a
//! share of at most `c·√(q(1 − q))`, so the tails stay sharp, as in the t-digest of Dunning and Ertl.

use regretless_numerics::table;
use serde::{Deserialize, Serialize};

const CAPACITY: usize = 192;
/// This many distinct numbers stay exact.
const EXACT: usize = 64;
/// `c`. It leaves between `π/c` and twice as many means.
const COARSENESS: f64 = 0.1;
/// Moments cut numbers off at this many times the span of the middle 98%, beyond its ends.
const FENCE: f64 = 3.0;

/// Numbers other than 0, each with its weight. Rows do not list their zeros.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Digest(Vec<(f64, f64)>);

impl Digest {
    /// Starts loading the place where the next number goes.
    #[inline]
    pub(super) fn prefetch(&self) {
        table::prefetch_lines::<2, _>(&self.0, self.0.len().saturating_sub(1));
    }

    #[inline]
    pub(super) fn add(&mut self, number: f64, weight: f64) {
        if let Some(last) = self.0.last_mut().filter(|last| last.0 == number) {
            last.1 += weight;
            return;
        }
        if self.0.len() == self.0.capacity() {
            // All at once, so that later rows allocate nothing.
            self.0.reserve_exact(CAPACITY.saturating_sub(self.0.len()));
        }
        self.0.push((number, weight));
        if self.0.len() >= CAPACITY {
            self.compress();
        }
    }

    pub(super) fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|&(number, weight)| self.add(number, weight));
    }

    pub(super) fn scale_weights(&mut self, factor: f64) {
        self.0.iter_mut().for_each(|point| point.1 *= factor);
    }

    fn compress(&mut self) {
        sort_and_join_equals(&mut self.0);
        if self.0.len() <= EXACT {
            return;
        }
        let (total, mut below) = (weight_of(&self.0), 0.0);
        self.0.dedup_by(|&mut (number, weight), (mean, held)| {
            let joined = *held + weight;
            let tail = f64::min(below, total - below - joined);
            let joins = joined * joined <= COARSENESS * COARSENESS * tail * (total - tail)
                && (number > 0.0) == (*mean > 0.0);
            if joins {
                (*mean, *held) = (*mean + weight / joined * (number - *mean), joined);
            } else {
                below += *held;
            }
            joins
        });
    }

    /// These numbers, with the zeros that make their weight up to `total`.
    pub(super) fn with_zeros(&self, total: f64) -> Distribution {
        let (mut points, zeros) = (self.0.clone(), total - weight_of(&self.0));
        points.extend((zeros > 0.0).then_some((0.0, zeros)));
        sort_and_join_equals(&mut points);
        Distribution { total: weight_of(&points), points }
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_point = |&(number, weight): &(f64, f64)| {
            number != 0.0 && number.abs() <= 1e150 && (1.0..1e30).contains(&weight)
        };
        self.0.len() <= CAPACITY && self.0.iter().all(is_point)
    }
}

fn weight_of(points: &[(f64, f64)]) -> f64 {
    points.iter().map(|point| point.1).sum()
}

/// Sorts up to 256 `points`, but for numbers that differ only in their last byte. That byte carries a point's position,
/// since integers sort several times as fast as pairs do.
fn sort_nearly(points: &mut [(f64, f64)]) {
    let (mut keys, mut given) = ([0; 1 << u8::BITS], [(0.0, 0.0); 1 << u8::BITS]);
    let Some(keys) = keys.get_mut(..points.len()) else { return };
    for ((key, point), position) in keys.iter_mut().zip(&*points).zip(0..) {
        let bits = point.0.to_bits().cast_signed();
        *key = (bits ^ (bits >> 63 & i64::MAX)) & !0xff | position;
    }
    keys.sort_unstable();
    given[..points.len()].copy_from_slice(points);
    points.iter_mut().zip(keys).for_each(|(point, key)| *point = given[usize::from(*key as u8)]);
}

fn sort_and_join_equals(points: &mut Vec<(f64, f64)>) {
    const { assert!(CAPACITY < 1 << u8::BITS) };
    sort_nearly(points);
    // This settles the order, and ends at once if that was right.
    points.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
    points.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
        next.0 == kept.0
    });
}

/// Distinct numbers in ascending order, each with its weight.
pub(crate) struct Distribution {
    points: Vec<(f64, f64)>,
    total: f64,
}

impl Distribution {
    pub(crate) fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// The least number with at least the share `level` at or below it.
    pub(crate) fn quantile(&self, level: f64) -> f64 {
        let mut left = level * self.total;
        let reached = self.points.iter().find(|point| {
            left -= point.1;
            left <= 0.0
        });
        reached.or(self.points.last()).map_or(0.0, |point| point.0)
    }

    pub(crate) fn share_of(&self, is_it: impl Fn(f64) -> bool) -> f64 {
        let weights = self.points.iter().filter(|point| is_it(point.0)).map(|point| point.1);
        weights.fold(0.0, |sum, weight| sum + weight) / self.total.max(1.0)
    }

    /// Each number, cut off if it is wild, with its share.
    pub(crate) fn fenced(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let (low, high) = (self.quantile(0.01), self.quantile(0.99));
        // Where nearly all are equal, the few others are all that there is to tell.
        let room = if low < high { FENCE * (high - low) } else { f64::INFINITY };
        self.points.iter().map(move |it| (it.0.clamp(low - room, high + room), it.1 / self.total))
    }

    /// The mean and the standard deviation, which no wild number moves far.
    pub(crate) fn moments(&self) -> (f64, f64) {
        moments(self.fenced())
    }

    /// The same for the binary logarithms of the sizes of the numbers that are not 0.
    pub(super) fn octaves(&self) -> (f64, f64) {
        moments(self.points.iter().filter(|it| it.0 != 0.0).map(|it| (it.0.abs().log2(), it.1)))
    }
}

/// The mean and the standard deviation of numbers with weights.
pub(crate) fn moments(points: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let (mut total, mut mean, mut scatter) = (0.0, 0.0, 0.0);
    for (number, weight) in points.filter(|point| point.1 > 0.0) {
        let (distance, before) = (number - mean, total);
        total += weight;
        mean += weight / total * distance;
        scatter += before * (weight / total) * distance * distance;
    }
    (mean, if total > 0.0 { (scatter / total).sqrt() } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::{CAPACITY, Digest};

    #[test]
    fn numbers_that_differ_in_their_last_bits_are_sorted_too() {
        let numbers = [1_f64.next_up(), -3.0, 1.0, 1e-300, (-3_f64).next_down(), 1.0];
        let digest = Digest(numbers.map(|it| (it, 1.0)).into());
        let expected = [
            (numbers[4], 1.0),
            (-3.0, 1.0),
            (0.0, 2.0),
            (1e-300, 1.0),
            (1.0, 2.0),
            (numbers[0], 1.0),
        ];
        assert_eq!(digest.with_zeros(8.0).points, expected);
    }

    #[test]
    fn a_long_stream_keeps_its_quantiles_and_moments_in_little_space() {
        let (mut digest, count) = (Digest::default(), 100_003);
        for at in 1..count {
            digest.add(f64::from(at * 7919 % count), 1.0);
            assert!(digest.0.len() < CAPACITY);
        }
        digest.add(1e30, 1.0);
        let (all, span) = (digest.with_zeros(count.into()), f64::from(count));
        for (level, tolerance) in [(0.01, 0.005), (0.5, 0.03), (0.99, 0.005)] {
            assert!((all.quantile(level) / span - level).abs() < tolerance, "{level}");
        }
        let (mean, deviation) = all.moments();
        assert!(
            (mean / span - 0.5).abs() < 1e-3
                && (deviation / span - 12f64.sqrt().recip()).abs() < 1e-3
        );
    }
}
