//! Where one record ends and the next begins.

use std::sync::atomic::{AtomicU64, Ordering};

use memchr::{memchr, memchr_iter, memrchr};

use super::Syntax;
use crate::scan::quotes::stay_within_lines;

/// Files that were joined end to end have one at the start of each.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A search for the newlines that end records, which can go on from one line to the next.
#[derive(Clone, Default)]
pub(crate) struct Framing {
    /// Set for CSV, where a newline in a quoted cell ends no record.
    syntax: Option<Syntax>,
    is_in_quotes: bool,
    has_looked_closely: bool,
}

impl Framing {
    pub(crate) fn csv(syntax: Syntax) -> Self {
        Self { syntax: Some(syntax), ..Self::default() }
    }

    pub(super) fn is_in_quotes(&self) -> bool {
        self.is_in_quotes
    }

    /// Whether some newline that it has [passed over](Self::last_end) may end no record.
    pub(super) fn has_looked_closely(&self) -> bool {
        self.has_looked_closely
    }

    /// Whether every newline in `text` ends a record, as in most files.
    fn has_only_lines(&self, text: &[u8]) -> bool {
        self.syntax.as_ref().filter(|syntax| syntax.has_quotes).is_none_or(|syntax| {
            !self.is_in_quotes
                && (memchr(b'"', text).is_none() || stay_within_lines(text, syntax.delimiter))
        })
    }

    /// Passes over whole `lines`, and gives the position of the last newline that ends a record.
    pub(super) fn last_end(&mut self, lines: &[u8]) -> Option<usize> {
        if self.has_only_lines(lines) {
            return memrchr(b'\n', lines);
        }
        self.has_looked_closely = true;
        let mut start = 0;
        while let Some((end, _)) = self.next_end(&lines[start..]) {
            start += end + 1;
        }
        start.checked_sub(1)
    }

    /// The position of the next newline that ends a record, and the number of lines up to it.
    fn next_end(&mut self, text: &[u8]) -> Option<(usize, u64)> {
        let mut start = 0;
        memchr_iter(b'\n', text).zip(1..).find(|&(end, _)| {
            if let Some(syntax) = &mut self.syntax {
                let line = unmarked(&text[start..end]);
                self.is_in_quotes = syntax.ends_in_quotes(line, self.is_in_quotes);
            }
            start = end + 1;
            !self.is_in_quotes
        })
    }
}

#[inline(always)]
fn unmarked(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)
}

/// A line, or a CSV row that spans lines.
#[derive(Clone, Copy, Debug)]
pub struct RawRecord<'a> {
    /// The record, without its final newline.
    pub text: &'a [u8],
    /// The record and all that follows it, so that a parser can load whole words at its end.
    pub(crate) onward: &'a [u8],
    /// The line on which it starts.
    pub line: u64,
    pub(crate) spans_lines: bool,
    /// A number that only the records of one text share, so that what was found in it can be kept.
    pub(crate) source: u64,
}

/// The complete records of a text.
pub(crate) struct RawRecords<'a> {
    rest: &'a [u8],
    line: u64,
    framing: Framing,
    source: u64,
}

impl<'a> RawRecords<'a> {
    pub(crate) fn new(text: &'a [u8], first_line: u64, framing: Framing) -> Self {
        let framing = if framing.has_only_lines(text) { Framing::default() } else { framing };
        Self::framed(text, first_line, framing)
    }

    /// The same, without a look at whether the `framing` is needed.
    pub(super) fn framed(text: &'a [u8], first_line: u64, framing: Framing) -> Self {
        static TEXTS: AtomicU64 = AtomicU64::new(0);
        Self {
            rest: text,
            line: first_line,
            framing,
            source: TEXTS.fetch_add(1, Ordering::Relaxed),
        }
    }
}

impl RawRecords<'_> {
    /// The line of the next record, and the length of the text from its start on, unless there is none.
    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<(u64, usize)> {
        (!self.rest.is_empty()).then(|| (self.line, unmarked(self.rest).len()))
    }

    /// Passes over that record, which is known to be one line, and to `leave` so many bytes.
    #[inline(always)]
    pub(crate) fn pass_line(&mut self, leave: usize) {
        (self.rest, self.line) = (&self.rest[self.rest.len() - leave..], self.line + 1);
    }
}

impl<'a> Iterator for RawRecords<'a> {
    type Item = RawRecord<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<RawRecord<'a>> {
        let (end, lines) = if self.framing.syntax.is_none() {
            (memchr(b'\n', self.rest)?, 1)
        } else {
            self.framing.next_end(self.rest)?
        };
        let onward = unmarked(self.rest);
        let text = &self.rest[self.rest.len() - onward.len()..end];
        let record = RawRecord {
            text,
            onward,
            line: self.line,
            spans_lines: lines > 1,
            source: self.source,
        };
        self.rest = &self.rest[end + 1..];
        self.line += lines;
        Some(record)
    }
}
