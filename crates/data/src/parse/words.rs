//! The words of a LIBSVM or Vowpal Wabbit line.

use super::swar::Lanes;
use crate::{input::Record, limits};

/// The longest `index:-value` and following blank that are read in registers.
const WINDOW: usize = 17;

/// A cursor over a line.
pub(super) struct Words<'a> {
    /// The rest of the line, its newline, and whatever follows.
    rest: &'a [u8],
    /// The byte that ends a word, and a run of words, without a blank.
    stop: u8,
}

impl<'a> Words<'a> {
    pub(super) fn new(record: Record<'a>, stop: u8) -> Self {
        Self {
            rest: record.onward,
            stop,
        }
    }

    /// The word that starts right here, which may be empty.
    pub(super) fn adjacent(&mut self) -> &'a [u8] {
        let ends_word = |&byte: &u8| is_blank(byte) || byte == b'\n' || byte == self.stop;
        let length = self
            .rest
            .iter()
            .position(ends_word)
            .unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(length);
        word
    }

    pub(super) fn is_at_stop(&self) -> bool {
        self.rest.first() == Some(&self.stop)
    }

    /// Steps over the stop byte, if that is next.
    pub(super) fn pass_stop(&mut self) -> bool {
        self.is_at_stop() && self.rest.split_off_first().is_some()
    }

    /// Takes words for as long as they are `index:value` in the usual spelling, with a value in
    /// range. This is a shortcut: any word that it leaves is for [`Iterator::next`].
    #[inline(always)]
    pub(super) fn take_pairs(&mut self, mut take: impl FnMut(u64, f64)) {
        let mut rest = self.rest;
        while let [b' ' | b'\t', word @ ..] = rest
            && let Some((index, value, length)) = pair(word)
            && let after @ [b' ' | b'\t' | b'\n', ..] = &word[length..]
        {
            take(index, value);
            rest = after;
        }
        self.rest = rest;
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    /// The next word before the stop byte or the end of the line.
    fn next(&mut self) -> Option<&'a [u8]> {
        let blanks = self.rest.iter().take_while(|&&byte| is_blank(byte)).count();
        self.rest = &self.rest[blanks..];
        Some(self.adjacent()).filter(|word| !word.is_empty())
    }
}

/// The parts of `word` around its first colon.
pub(super) fn split_colon(word: &[u8]) -> (&[u8], Option<&[u8]>) {
    match word.iter().position(|&byte| byte == b':') {
        Some(colon) => (&word[..colon], Some(&word[colon + 1..])),
        None => (word, None),
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The `index:value` that `text` starts with, and its length.
#[inline(always)]
fn pair(text: &[u8]) -> Option<(u64, f64, usize)> {
    let window = text.first_chunk::<WINDOW>()?;
    let (index, colon) = Lanes::new(*window.first_chunk()?).integer()?;
    if window[colon] != b':' {
        return None;
    }
    let start = colon + 1;
    if let Some((value, length)) = Lanes::new(*window[start..].first_chunk()?).decimal()
        && window[start + length] <= b' '
    {
        return Some((index, value, start + length));
    }
    let (value, length) = long_value(&text[start..])?;
    Some((index, value, start + length))
}

#[inline(never)]
fn long_value(text: &[u8]) -> Option<(f64, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    (value.abs() <= limits::MAGNITUDE).then_some((value, length))
}
