//! The words of a LIBSVM or Vowpal Wabbit line.

use crate::{
    input::RawRecord,
    scan::{
        decimal::{plain_decimal, words_of},
        marks::{length_before, marks},
        swar::Digits,
    },
};

/// A cursor over a line.
pub(super) struct Words<'a> {
    /// The rest of the line, its newline, and whatever follows.
    rest: &'a [u8],
    /// Its length at the start of the line.
    whole: usize,
    /// The byte that ends a word, and a run of words, without a blank.
    stop: u8,
}

impl<'a> Words<'a> {
    #[inline(always)]
    pub(super) fn new(record: RawRecord<'a>, stop: u8) -> Self {
        Self { rest: record.onward, whole: record.onward.len(), stop }
    }

    /// The word that starts right here, which may be empty.
    #[inline(always)]
    pub(super) fn adjacent(&mut self) -> &'a [u8] {
        let length = length_before(self.rest, [b' ', b'\t', b'\n', self.stop]);
        let word;
        (word, self.rest) = self.rest.split_at(length);
        word
    }

    #[inline(always)]
    pub(super) fn is_at_stop(&self) -> bool {
        self.rest.first() == Some(&self.stop)
    }

    /// Steps over the stop byte, if that is next.
    #[inline(always)]
    pub(super) fn pass_stop(&mut self) -> bool {
        self.is_at_stop() && self.rest.split_off_first().is_some()
    }

    /// Takes the next word if it follows one space, is short, and is a name alone or a name and a
    /// plain decimal. This is a shortcut: any word that it leaves is for [`Iterator::next`].
    #[inline(always)]
    pub(super) fn take_feature(&mut self) -> Option<(&'a [u8], f64)> {
        let text = self.rest.strip_prefix(b" ")?;
        let window = text.first_chunk::<32>()?;
        let length = marks(window, [b' ', b'\t', b'\n', self.stop]).trailing_zeros() as usize;
        let colon = marks(window, *b":").trailing_zeros() as usize;
        let name = window.get(..colon.min(length)).filter(|name| !name.is_empty())?;
        let value = match length.checked_sub(colon + 1) {
            Some(digits) => plain_decimal(words_of(&text[colon + 1..]), digits as u64, b'.'),
            None => 1.0,
        };
        if value.is_nan() {
            return None;
        }
        self.rest = &text[length..];
        Some((name, value))
    }

    /// Where it is in the line.
    #[inline(always)]
    pub(super) fn place(&self) -> usize {
        self.whole - self.rest.len()
    }

    /// Goes on to a later `place` in the line.
    #[inline(always)]
    pub(super) fn skip_to(&mut self, place: usize) {
        self.rest = &self.rest[place - self.place()..];
    }

    /// Takes the next word if it follows one space, and is an index and a plain decimal. This is a shortcut too.
    #[inline(always)]
    pub(super) fn take_pair(&mut self) -> Option<(u64, f64)> {
        let (index, digits) = Digits::before_colon(self.rest.strip_prefix(b" ")?)?;
        let text = &self.rest[digits + 2..];
        let length = marks(text.first_chunk::<32>()?, [b' ', b'\t', b'\n', self.stop])
            .trailing_zeros() as usize;
        let value =
            Some(plain_decimal(words_of(text), length as u64, b'.')).filter(|it| !it.is_nan())?;
        self.rest = &text[length..];
        Some((index.value(), value))
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    /// The next word before the stop byte or the end of the line.
    #[inline(always)]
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
