//! How well margins rank two classes, from a histogram of them.

use std::hint::select_unpredictable;

use regretless_numerics::table;

/// A margin's bin is its sign, its exponent and this many leading bits of its fraction.
const FRACTION_BITS: u32 = 9;
const BINS_PER_OCTAVE: usize = 1 << FRACTION_BITS;
/// One for each sign and exponent.
const OCTAVES: usize = 1 << 12;

/// The weight of each class, negative first, in each bin. Only octaves that occur take memory.
#[derive(Clone, Debug)]
pub(super) struct Ranking(Vec<Octave>);

/// Floats of one sign are ordered as their bits are.
#[inline]
fn bin_of(margin: f64) -> usize {
    let (size, middle) =
        ((margin.abs().to_bits() >> (52 - FRACTION_BITS)) as usize, OCTAVES / 2 * BINS_PER_OCTAVE);
    select_unpredictable(margin > 0.0, middle + size, middle - 1 - size)
}

impl Ranking {
    pub(super) fn new() -> Self {
        Self(vec![None; OCTAVES])
    }

    /// Starts loading the bin of `margin`, since rows push the bins out of the cache.
    #[inline]
    pub(super) fn prefetch(&self, margin: f64) {
        let bin = bin_of(margin);
        if let Some(octave) = &self.0[bin / BINS_PER_OCTAVE] {
            table::prefetch(&octave[..], bin % BINS_PER_OCTAVE);
        }
    }

    #[inline]
    pub(super) fn record(&mut self, margin: f64, is_positive: bool, weight: f64) {
        let bin = bin_of(margin);
        let octave = self.0[bin / BINS_PER_OCTAVE].get_or_insert_with(|| Box::new([[0.0; 2]; _]));
        octave[bin % BINS_PER_OCTAVE][usize::from(is_positive)] += weight;
    }

    /// The weight of each class where the margin is at most 0, and where it is above.
    pub(super) fn by_sign(&self) -> [[f64; 2]; 2] {
        <[_; 2]>::from(self.0.split_at(OCTAVES / 2)).map(totals)
    }

    /// The middle of each bin that has rows, from the lowest on, and the weight of each class there.
    pub(super) fn levels(&self) -> impl DoubleEndedIterator<Item = (f64, [f64; 2])> {
        let octaves = self.0.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_deref()?)));
        let all = octaves.flat_map(|(octave, bins)| {
            bins.iter().enumerate().map(move |(at, &it)| (octave * BINS_PER_OCTAVE + at, it))
        });
        all.filter(|(_, weights)| *weights != [0.0; 2]).map(|(bin, weights)| {
            let middle = OCTAVES / 2 * BINS_PER_OCTAVE;
            let (sign, size) =
                bin.checked_sub(middle).map_or_else(|| (-1.0, middle - 1 - bin), |it| (1.0, it));
            (sign * f64::from_bits((2 * size as u64 + 1) << (51 - FRACTION_BITS)), weights)
        })
    }

    /// The weight of each class.
    pub(super) fn classes(&self) -> [f64; 2] {
        totals(&self.0)
    }

    pub(super) fn auc(&self) -> Option<f64> {
        let (mut negatives, mut positives, mut ordered) = (0.0, 0.0, 0.0);
        for [negative, positive] in bins(&self.0) {
            ordered += positive * (negatives + negative / 2.0);
            (negatives, positives) = (negatives + negative, positives + positive);
        }
        (negatives * positives > 0.0).then(|| ordered / (negatives * positives))
    }

    pub(super) fn average_precision(&self) -> Option<f64> {
        let (mut negatives, mut positives, mut area) = (0.0, 0.0, 0.0);
        for [negative, positive] in bins(&self.0).rev().filter(|bin| *bin != [0.0; 2]) {
            (negatives, positives) = (negatives + negative, positives + positive);
            area += positive * (positives / (negatives + positives));
        }
        (negatives * positives > 0.0).then(|| area / positives)
    }
}

type Octave = Option<Box<[[f64; 2]; BINS_PER_OCTAVE]>>;

/// From the lowest margin to the highest.
fn bins(octaves: &[Octave]) -> impl DoubleEndedIterator<Item = [f64; 2]> {
    octaves.iter().flatten().flat_map(|octave| octave.iter().copied())
}

fn totals(octaves: &[Octave]) -> [f64; 2] {
    bins(octaves).fold([0.0; 2], |sum, bin| [sum[0] + bin[0], sum[1] + bin[1]])
}
