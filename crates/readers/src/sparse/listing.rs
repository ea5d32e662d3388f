//! The slots and the values of a line of Vowpal Wabbit's text, from its [scanned](super::scanner) words.

use std::ops::Range;

use super::{
    hash::{self, GROUP},
    scanner::ScannedLine,
    words::split_colon,
};
use crate::{number, scan::simd::Simd};

/// Both lists have room beyond its features, so that whole groups can be written.
#[derive(Clone, Default)]
pub(super) struct Listing {
    slots: Vec<u32>,
    values: Vec<f64>,
    length: usize,
}

impl Listing {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub(super) fn features(&self) -> (&[u32], &[f64]) {
        (&self.slots[..self.length], &self.values[..self.length])
    }

    /// Adds the `words` of one namespace, unless one is other than `name` or `name:number`.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        simd: Simd,
        line: ScannedLine<'_>,
        words: Range<usize>,
        (seed, mask): (u32, u32),
        scale: f64,
    ) -> Option<()> {
        let (count, (given, owners)) = (words.len(), line.values(line.valued(words.clone())?));
        let room = self.length..self.length + count.next_multiple_of(GROUP);
        if self.slots.len() < room.end {
            self.slots.resize(room.end, 0);
            self.values.resize(room.end, 0.0);
        }
        let (slots, values) = (&mut self.slots[room.clone()], &mut self.values[room]);
        let (names, mut first, mut unhashed) = (line.names(), words.start, 0);
        for (slots, values) in
            slots.as_chunks_mut::<GROUP>().0.iter_mut().zip(values.as_chunks_mut::<GROUP>().0)
        {
            let (hashes, others) = names.group(first).hashes(simd, seed, mask);
            unhashed |= u32::from(others) & !(u32::MAX << (words.end - first).min(GROUP));
            (*slots, *values, first) = (hashes, [scale; GROUP], first + GROUP);
        }
        if given.len() == count && scale == 1.0 {
            values[..count].copy_from_slice(given);
        } else {
            for (&word, value) in owners.iter().zip(given) {
                values[word as usize - words.start] = value * scale;
            }
        }
        if unhashed != 0 {
            mend(line, words, (seed, mask), scale, (slots, values))?;
        }
        self.length += count;
        Some(())
    }
}

/// Reads the words whose names are not short, one by one.
#[inline(never)]
fn mend(
    line: ScannedLine<'_>,
    words: Range<usize>,
    (seed, mask): (u32, u32),
    scale: f64,
    (slots, values): (&mut [u32], &mut [f64]),
) -> Option<()> {
    let names = line.names();
    for (at, word) in
        words.enumerate().filter(|&(_, it)| !hash::is_short(names.blocks[0][it], names.lengths[it]))
    {
        let (name, value) = Some(split_colon(line.word(word))).filter(|it| !it.0.is_empty())?;
        (slots[at], values[at]) = (
            hash::wrapping_name(name, seed) & mask,
            value.map_or(Ok(1.0), number::value).ok()? * scale,
        );
    }
    Some(())
}
