//! Where one record ends and the next begins.

use memchr::{memchr, memchr_iter, memrchr};

/// A search for the newlines that end records, which can go on from one piece of text to the next.
#[derive(Clone, Copy, Default)]
pub(crate) struct Framing {
    /// Set for CSV, where a newline in a quoted cell ends no record.
    delimiter: Option<u8>,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    CellStart,
    Bare,
    Quoted,
    AfterQuote,
}

impl Framing {
    pub(crate) fn csv(delimiter: u8) -> Self {
        Self { delimiter: Some(delimiter), state: State::CellStart }
    }

    /// The same framing, at the start of a record.
    pub(super) fn restarted(self) -> Self {
        Self { state: State::CellStart, ..self }
    }

    pub(super) fn is_in_quotes(self) -> bool {
        self.state == State::Quoted
    }

    /// Passes over all of `text`, and gives the position of the last newline that ends a record.
    pub(super) fn last_end(&mut self, text: &[u8]) -> Option<usize> {
        if self.delimiter.is_none() {
            return memrchr(b'\n', text);
        }
        let mut start = 0;
        while let Some(end) = self.next_end(&text[start..]) {
            start += end + 1;
        }
        start.checked_sub(1)
    }

    fn next_end(&mut self, text: &[u8]) -> Option<usize> {
        let newline = memchr(b'\n', text);
        let Some(delimiter) = self.delimiter else {
            return newline;
        };
        if !self.is_in_quotes() && newline.is_some_and(|end| memchr(b'"', &text[..end]).is_none()) {
            self.state = State::CellStart;
            return newline;
        }
        text.iter().position(|&byte| {
            self.state = match (self.state, byte) {
                (State::Quoted, b'"') => State::AfterQuote,
                (State::Quoted, _) | (State::CellStart | State::AfterQuote, b'"') => State::Quoted,
                _ if byte == delimiter => State::CellStart,
                (_, b'\n') | (State::CellStart, b' ') => State::CellStart,
                _ => State::Bare,
            };
            byte == b'\n' && !self.is_in_quotes()
        })
    }
}

/// A line, or a CSV row that spans lines.
#[derive(Clone, Copy)]
pub(crate) struct RawRecord<'a> {
    /// The record, without its final newline.
    pub(crate) text: &'a [u8],
    /// The record and all that follows it, so that a parser can load whole words at its end.
    pub(crate) onward: &'a [u8],
    pub(crate) line: u64,
}

/// The complete records of a text.
#[derive(Clone)]
pub(crate) struct RawRecords<'a> {
    rest: &'a [u8],
    line: u64,
    framing: Framing,
}

impl<'a> RawRecords<'a> {
    pub(crate) fn new(text: &'a [u8], first_line: u64, framing: Framing) -> Self {
        Self { rest: text, line: first_line, framing }
    }
}

impl<'a> Iterator for RawRecords<'a> {
    type Item = RawRecord<'a>;

    fn next(&mut self) -> Option<RawRecord<'a>> {
        let end = self.framing.restarted().next_end(self.rest)?;
        let record = RawRecord { text: &self.rest[..end], onward: self.rest, line: self.line };
        self.rest = &self.rest[end + 1..];
        self.line += 1;
        if self.framing.delimiter.is_some() {
            self.line += memchr_iter(b'\n', record.text).count() as u64;
        }
        Some(record)
    }
}
