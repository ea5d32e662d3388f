//! Sorting a row by key.
//!
//! Hashed keys come in random order, where a comparison sort mispredicts at every step. For a short
//! row it is faster to count, without branching, how many keys come before each one.

use pulp::{Simd, WithSimd};
use regretless_numerics::instruction_set;
use regretless_readers::sparse::Entry;

const POSITION_BITS: u32 = 7;
/// The longest row that is sorted by counting.
const SHORT: usize = 1 << POSITION_BITS;

/// Room for sorting short rows.
pub(super) struct Sorter {
    /// Each key with its position, which breaks ties, so that the ranks are a permutation.
    placed: [i32; SHORT],
    ranks: [u32; SHORT],
    keys: [u32; SHORT],
    values: [f64; SHORT],
}

impl Default for Sorter {
    fn default() -> Self {
        Self { placed: [0; SHORT], ranks: [0; SHORT], keys: [0; SHORT], values: [0.0; SHORT] }
    }
}

impl Sorter {
    /// Sorts the `entries` from `start` on.
    pub(super) fn by_key(&mut self, entries: &mut [Entry], start: usize) {
        let row = &mut entries[start..];
        if self.rank(row.iter().map(|entry| entry.key)).is_none() {
            return row.sort_unstable_by_key(|entry| entry.key);
        }
        let (keys, values) = self.arrange(row.iter().map(|entry| (entry.key as u32, entry.value)));
        for (entry, (&key, &value)) in row.iter_mut().zip(keys.iter().zip(values)) {
            *entry = Entry { key: key.into(), value };
        }
    }

    /// These features in order, if they are few and their keys are small.
    #[inline(always)]
    pub(super) fn sort(&mut self, keys: &[u32], values: &[f64]) -> Option<(&[u32], &[f64])> {
        self.rank(keys.iter().map(|&key| key.into()))?;
        Some(self.arrange(keys.iter().copied().zip(values.iter().copied())))
    }

    #[inline(always)]
    fn rank(&mut self, keys: impl ExactSizeIterator<Item = u64>) -> Option<()> {
        let (length, mut all) = (keys.len(), 0);
        for (position, (placed, key)) in
            self.placed.get_mut(..length)?.iter_mut().zip(keys).enumerate()
        {
            (*placed, all) =
                (((key as u32) << POSITION_BITS | position as u32).cast_signed(), all | key);
        }
        let ranking = Ranking { keys: &self.placed, length, ranks: &mut self.ranks };
        (all >> (i32::BITS - 1 - POSITION_BITS) == 0).then(|| instruction_set().dispatch(ranking))
    }

    /// Puts each feature at its rank.
    #[inline(always)]
    fn arrange(&mut self, features: impl ExactSizeIterator<Item = (u32, f64)>) -> (&[u32], &[f64]) {
        let length = features.len();
        for (&rank, feature) in self.ranks.iter().zip(features) {
            (self.keys[rank as usize % SHORT], self.values[rank as usize % SHORT]) = feature;
        }
        (&self.keys[..length], &self.values[..length])
    }
}

/// For each of the first `length` keys, how many of those are smaller.
struct Ranking<'a> {
    keys: &'a [i32; SHORT],
    length: usize,
    ranks: &'a mut [u32; SHORT],
}

impl WithSimd for Ranking<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let ((keys, _), (ranks, _)) = (S::as_simd_i32s(self.keys), S::as_mut_simd_u32s(self.ranks));
        let triples =
            ranks.chunks_mut(3).zip(keys.chunks(3)).take(self.length.div_ceil(3 * S::U32_LANES));
        for (ranks, keys) in triples {
            let own = [keys[0], keys[1.min(keys.len() - 1)], keys[keys.len() - 1]];
            let (zero, one, mut counts) =
                (simd.splat_u32s(0), simd.splat_u32s(1), [simd.splat_u32s(0); 3]);
            for &other in &self.keys[..self.length] {
                for (count, key) in counts.iter_mut().zip(own) {
                    let is_before = simd.less_than_i32s(simd.splat_i32s(other), key);
                    *count = simd.add_u32s(*count, simd.select_u32s(is_before, one, zero));
                }
            }
            ranks.iter_mut().zip(counts).for_each(|(rank, count)| *rank = count);
        }
    }
}
