//! The fast path for words of the form `index:value`, which make up nearly all of a large file.
//!
//! Most files write their values alike. So one loop cuts a line at its spaces, and a second, which
//! vectorizes, checks and converts the words on the guess that all values have the first one's
//! shape. From where that guess fails, pairs are read one at a time.

use regretless_numerics::vectorized;

use super::{
    Entry,
    swar::{Digits, Shape},
};
use crate::limits;

/// Spaces are sought in blocks of this many bytes.
const BLOCK: usize = 64;
/// Cutting stops after the block that brings the words to half of this.
const RUN: usize = 2 * BLOCK;
const LANES: usize = 8;

#[derive(Clone)]
pub(super) struct PairScanner {
    /// The first 16 bytes of each word.
    words: [[u64; 2]; RUN],
    lengths: [u64; RUN],
    /// An allocation of its own shows the compiler that it overlaps neither, as vectors need.
    converted: Box<[Entry; RUN]>,
}

impl PairScanner {
    pub(super) fn new() -> Self {
        let converted = Box::new([Entry { key: 0, value: 0.0 }; RUN]);
        Self { words: [[0; 2]; RUN], lengths: [0; RUN], converted }
    }

    /// Appends `entry(index, value)` for the pairs that `text` starts with, each followed by one
    /// space or by the newline, which is at `newline`. Gives their length, counting that last byte.
    pub(super) fn scan(
        &mut self,
        text: &[u8],
        newline: usize,
        entries: &mut Vec<Entry>,
        entry: impl Fn(u64, f64) -> Entry + Copy,
    ) -> usize {
        let mut taken = 0;
        while taken < newline
            && let Some((_, _, Some(shape))) = split_pair(&text[taken..])
        {
            let (count, length) = vectorized(
                usize::MAX,
                #[inline(always)]
                || {
                    let run = self.cut(&text[taken..], newline - taken);
                    if self.convert(run.0, shape, entry) { run } else { self.before_fault(shape) }
                },
            );
            entries.extend_from_slice(&self.converted[..count]);
            taken += length;
            if count < LANES {
                break;
            }
        }
        while taken < newline
            && let Some((index, value, length)) = one_pair(&text[taken..])
        {
            entries.push(entry(index, value));
            taken += length + 1;
        }
        taken
    }

    /// Copies the first words of the line, and gives their number and their length.
    #[inline(always)]
    fn cut(&mut self, text: &[u8], newline: usize) -> (usize, usize) {
        let (mut count, mut start, mut first) = (0, 0, 0);
        while first <= newline
            && count < RUN / 2
            && let Some(block) = text.get(first..).and_then(<[u8]>::first_chunk)
        {
            let mut ends = spaces(block);
            if newline - first < BLOCK {
                let last = 1 << (newline - first);
                ends = ends & (last - 1) | last;
            }
            while ends != 0 {
                let Some(word) = text.get(start..).and_then(<[u8]>::first_chunk) else {
                    return (count, start);
                };
                let (word, end) =
                    (u128::from_le_bytes(*word), first + ends.trailing_zeros() as usize);
                self.words[count % RUN] = [word as u64, (word >> 64) as u64];
                self.lengths[count % RUN] = (end - start) as u64;
                (count, start, ends) = (count + 1, end + 1, ends & (ends - 1));
            }
            first += BLOCK;
        }
        (count, start)
    }

    /// Converts the first `count` words, and tells whether all are pairs with values of this shape.
    #[inline(always)]
    fn convert(&mut self, count: usize, shape: Shape, entry: impl Fn(u64, f64) -> Entry) -> bool {
        let mut faults = 0;
        // Whole vectors cost less than a scalar tail, and stale words convert harmlessly.
        let padded = &mut self.converted[..count.next_multiple_of(LANES).min(RUN)];
        for (position, converted) in padded.iter_mut().enumerate() {
            let (index, value, is_pair) = shape.pair(self.words[position], self.lengths[position]);
            *converted = entry(index, value);
            faults += u64::from(!is_pair & (position < count));
        }
        faults == 0
    }

    /// The number and the length of the words before the first that [`Self::convert`] refused.
    fn before_fault(&self, shape: Shape) -> (usize, usize) {
        let words = self.words.iter().zip(&self.lengths);
        let pairs = words.take_while(|&(&word, &length)| shape.pair(word, length).2);
        pairs.fold((0, 0), |(count, total), (_, &length)| (count + 1, total + length as usize + 1))
    }
}

/// A bit for each space in `block`, the first byte's lowest.
#[inline(always)]
fn spaces(block: &[u8; BLOCK]) -> u64 {
    block.as_chunks().0.iter().rfold(0, |marks, &bytes| marks << 16 | u64::from(spaces_in(bytes)))
}

#[inline(always)]
fn spaces_in(bytes: [u8; 16]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse2::try_new() {
        let are_spaces = sse._mm_cmpeq_epi8(pulp::cast(bytes), pulp::cast([b' '; 16]));
        return sse._mm_movemask_epi8(are_spaces) as u16;
    }
    bytes.iter().rfold(0, |marks, &byte| marks << 1 | u16::from(byte == b' '))
}

/// The index that `text` starts with, where its value starts, and the value's shape if it is short.
#[inline(always)]
fn split_pair(text: &[u8]) -> Option<(Digits, usize, Option<Shape>)> {
    let window = text.first_chunk::<16>()?;
    let (index, colon) = Digits::leading(*window.first_chunk()?)?;
    let short = *window[colon + 1..].first_chunk()?;
    let shape = Shape::of(short).filter(|shape| ends_pair(short[shape.length()]));
    (window[colon] == b':').then_some((index, colon + 1, shape))
}

/// The index, the value and the length of the pair that `text` starts with, if its value is in range.
#[inline(always)]
fn one_pair(text: &[u8]) -> Option<(u64, f64, usize)> {
    let (index, start, shape) = split_pair(text)?;
    let rest = &text[start..];
    let (value, length) = match shape {
        Some(shape) => (shape.value(u64::from_le_bytes(*rest.first_chunk()?)), shape.length()),
        None => fast_float2::parse_partial(rest).ok()?,
    };
    let is_whole = value.abs() <= limits::MAGNITUDE && ends_pair(*rest.get(length)?);
    is_whole.then(|| (index.value(), value, start + length))
}

#[inline(always)]
fn ends_pair(byte: u8) -> bool {
    byte == b' ' || byte == b'\n'
}
