//! The words of many lines, taken apart together.
//!
//! Each stage is one short loop over a window of text, so that no branch depends on where a word or a line
//! ends. The first finds the blanks, the second [splits](split) each word at its colon, and the third reads the
//! values. A grammar then only asks which words lie between two places in a line. It leaves a line with
//! anything unusual to [`Words`](super::words::Words), which is the plain twin of all this.

mod split;

use std::ops::Range;

use memchr::memrchr;

use self::split::{Names, Split, Valued};
use super::hash::GROUP;
use crate::{
    input::RawRecord,
    number,
    scan::{decimals::read_decimals, simd::Simd},
};

const BLOCK: usize = 64;
/// A window of this many bytes, with all that is found in it, about fills the first cache.
const WINDOW: usize = 1 << 13;
const LONGEST_LINE: usize = 1 << 18;
/// So many bytes must follow a window, since whole blocks are read.
const MARGIN: usize = 2 * BLOCK;
/// A file whose lines are all unusual should not pay for scanning. So after this many refusals in a row,
/// no line is tried until they are the second number.
const PAUSE: Range<u32> = 8..512;

/// Counts the marked ones among many things, which come in groups of up to 64.
#[derive(Clone, Copy, Default)]
struct Census {
    marks: u64,
    /// The number of those in earlier groups.
    before: u32,
}

impl Census {
    /// The number before this `place` in the group.
    #[inline(always)]
    fn rank(self, place: usize) -> usize {
        (self.before + (self.marks & ((1 << place) - 1)).count_ones()) as usize
    }
}

/// One thread's window. Its lists only grow, and have stale entries past its last word.
#[derive(Clone, Default)]
pub(super) struct Scanner {
    /// The text that the window is in, and how far from the end of that it starts and ends.
    place: Option<(u64, usize, usize)>,
    blanks: Vec<Census>,
    /// Where each word starts, and where another would.
    starts: Vec<u32>,
    split: Split,
    values: Vec<f64>,
    has_bad_values: bool,
    refusals: u32,
}

/// A line in its window.
#[derive(Clone, Copy)]
pub(super) struct ScannedLine<'a> {
    scanner: &'a Scanner,
    text: &'a [u8],
    /// Where it starts in the window.
    offset: usize,
}

impl Scanner {
    /// What `read` makes of the words of `record`, unless either refuses it. Without `NAMES`, only a word
    /// that starts with an index has a value.
    #[inline(always)]
    pub(super) fn read<const NAMES: bool, T>(
        &mut self,
        record: RawRecord<'_>,
        read: impl FnOnce(ScannedLine<'_>) -> Option<T>,
    ) -> Option<T> {
        let is_tried = !PAUSE.contains(&self.refusals);
        let offset = if is_tried { self.offset_of::<NAMES>(record) } else { None };
        let outcome = match offset {
            Some(offset) => read(ScannedLine { scanner: self, text: record.text, offset }),
            None => None,
        };
        self.refusals = if outcome.is_some() { 0 } else { self.refusals % PAUSE.end + 1 };
        outcome
    }

    /// The names that are numbers, by word.
    #[inline(always)]
    pub(super) fn numbers(&self) -> &[u32] {
        &self.split.names.numbers
    }

    /// The values, in order.
    #[inline(always)]
    pub(super) fn values(&self) -> &[f64] {
        &self.values
    }

    /// Where `record` starts in the window, which moves there if it must.
    #[inline(always)]
    fn offset_of<const NAMES: bool>(&mut self, record: RawRecord<'_>) -> Option<usize> {
        let (left, length) = (record.onward.len(), record.text.len());
        match self.place {
            Some((text, start, end))
                if text == record.source && start >= left && left - length > end =>
            {
                Some(start - left)
            }
            _ => self.move_to::<NAMES>(record).map(|()| 0),
        }
    }

    #[inline(never)]
    fn move_to<const NAMES: bool>(&mut self, record: RawRecord<'_>) -> Option<()> {
        let (text, own) = (record.onward, record.text.len());
        let room = text.len().checked_sub(MARGIN).filter(|&room| own < room.min(LONGEST_LINE))?;
        let length = 1 + memrchr(b'\n', &text[..room.min(WINDOW.max(own + 1))])?;
        let words = Simd::run_on_delimiters(
            #[inline(always)]
            |simd| self.cut(simd, &text[..length.next_multiple_of(BLOCK)]),
        );
        let valued = Simd::run(
            #[inline(always)]
            |simd| {
                self.split.read::<NAMES>(simd, text, &self.starts[..=words.next_multiple_of(GROUP)])
            },
        );
        self.read_values(text, valued);
        self.place = Some((record.source, text.len(), text.len() - length));
        Some(())
    }

    /// Finds the words, and gives their number. Empty ones fill up the last group.
    #[inline(always)]
    fn cut(&mut self, simd: Simd, text: &[u8]) -> usize {
        self.blanks.resize(text.len() / BLOCK + 1, Census::default());
        self.starts.resize(self.starts.len().max(text.len() + 1 + BLOCK), 0);
        let (starts, mut count, mut first) = (&mut self.starts[1..], 0, 1);
        for (block, census) in text.as_chunks().0.iter().zip(&mut self.blanks) {
            *census = Census { marks: simd.marks(block, *b" \n"), before: count as u32 };
            count += simd.flatten(
                census.marks,
                first,
                starts[count..].first_chunk_mut().expect("there is room for a block"),
            );
            first += BLOCK as u32;
        }
        self.blanks[text.len() / BLOCK] = Census { marks: 0, before: count as u32 };
        let last = self.starts[count];
        self.starts[count..][..GROUP].fill(last);
        count
    }

    /// A value that is no number in range becomes NaN.
    fn read_values(&mut self, text: &[u8], count: usize) {
        self.values.resize(self.values.len().max(count), 0.0);
        let (values, numerals) = (&mut self.values[..count], &self.split.valued.numerals[..count]);
        read_decimals(text, numerals, b'.', values);
        self.has_bad_values = false;
        for (values, numerals) in values.chunks_mut(BLOCK).zip(numerals.chunks(BLOCK)) {
            if regretless_numerics::reduce::all(values, |value| !value.is_nan()) {
                continue;
            }
            for (value, &[start, length]) in
                values.iter_mut().zip(numerals).filter(|it| it.0.is_nan())
            {
                *value =
                    number::value(&text[start as usize..][..length as usize]).unwrap_or(f64::NAN);
                self.has_bad_values |= value.is_nan();
            }
        }
    }
}

impl<'a> ScannedLine<'a> {
    /// The words after the space at the start of `span`, up to its end, which is the line's or follows a space.
    #[inline(always)]
    pub(super) fn words(&self, span: Range<usize>) -> Range<usize> {
        let rank = |place: usize| {
            let place = self.offset + place;
            self.scanner.blanks[place / BLOCK].rank(place % BLOCK)
        };
        if span.is_empty() {
            return 0..0;
        }
        rank(span.start + 1)..rank(span.end) + usize::from(self.text[span.end - 1] != b' ')
    }

    /// The text of a word.
    pub(super) fn word(&self, word: usize) -> &'a [u8] {
        let [start, next] =
            [word, word + 1].map(|it| self.scanner.starts[it] as usize - self.offset);
        &self.text[start..next - 1]
    }

    /// The names of all words in the window.
    #[inline(always)]
    pub(super) fn names(&self) -> &'a Names {
        &self.scanner.split.names
    }

    /// Which of the window's values these `words` have, unless one is bad.
    #[inline(always)]
    pub(super) fn valued(&self, words: Range<usize>) -> Option<Range<usize>> {
        let Scanner {
            split: Split { valued: Valued { groups, .. }, .. },
            values,
            has_bad_values,
            ..
        } = self.scanner;
        let rank = |word: usize| groups[word / GROUP].rank(word % GROUP);
        let valued = rank(words.start)..rank(words.end);
        (!(*has_bad_values && values[valued.clone()].iter().any(|it| it.is_nan())))
            .then_some(valued)
    }

    /// Some of the window's values, and the word of each.
    #[inline(always)]
    pub(super) fn values(&self, valued: Range<usize>) -> (&'a [f64], &'a [u32]) {
        (&self.scanner.values[valued.clone()], &self.scanner.split.valued.words[valued])
    }
}
