//! Runs of a namespace's features, as Vowpal Wabbit's `--ngram` forms them.

use std::ops::Range;

use super::Entry;

/// Appends a feature of value 1 for each run of 2 to `longest` of the entries in `words`.
pub(super) fn append(entries: &mut Vec<Entry>, words: Range<usize>, longest: usize, mask: u64) {
    const MULTIPLIER: u64 = 27_942_141;
    for first in words.clone() {
        let mut key = entries[first].key;
        for next in (first + 1..words.end).take(longest - 1) {
            key = key.wrapping_mul(MULTIPLIER).wrapping_add(entries[next].key) & mask;
            entries.push(Entry { key, value: 1.0 });
        }
    }
}
