//! Cutting a stream into chunks that can be parsed independently.

use std::io::{self, Read};

use memchr::{memchr_iter, memrchr};

use super::{Framing, RawRecord, RawRecords, Stream};
use crate::{Error, Result, fault, limits, scan::lines::count_lines};

/// Small enough that a chunk and its rows stay in a core's cache.
const READ_BYTES: usize = 1 << 17;

/// So many bytes follow a chunk's text, so that a parser can load a whole block at any place in it.
pub(crate) const PADDING: usize = 64;

/// Whole records, each ending in a newline.
#[derive(Default)]
pub struct Chunk {
    /// Longer than the text, so that it need not be zeroed for each read.
    buffer: Vec<u8>,
    length: usize,
    first_line: u64,
    framing: Framing,
}

impl Chunk {
    /// Its records.
    pub fn records(&self) -> impl Iterator<Item = RawRecord<'_>> {
        self.cursor()
    }

    /// The same, for a parser that finds the ends of most records itself.
    pub(crate) fn cursor(&self) -> RawRecords<'_> {
        RawRecords::framed(&self.buffer[..self.length], self.first_line, self.framing.clone())
    }

    /// Its text, and the same with [`PADDING`] bytes of no meaning after it.
    pub(crate) fn text(&self) -> (&[u8], &[u8]) {
        (&self.buffer[..self.length], &self.buffer[..self.length + PADDING])
    }
}

/// A text that is read a chunk at a time.
pub struct Chunker {
    /// `None` once it has ended or failed.
    stream: Option<Stream>,
    /// A failed read, held back until the records before it are out.
    failure: Option<io::Error>,
    /// Text that has been read and is in no chunk yet. It starts a record on `line`.
    pending: Vec<u8>,
    line: u64,
    framing: Framing,
}

impl Chunker {
    pub(crate) fn new(stream: Stream) -> Self {
        let framing = Framing::default();
        Self { stream: Some(stream), failure: None, pending: Vec::new(), line: 1, framing }
    }

    /// The first lines, left in place: as many as it takes for `enough(lines, bytes)` to hold.
    pub fn peek(&mut self, enough: impl Fn(usize, usize) -> bool) -> Result<&[u8]> {
        let mut buffer = std::mem::take(&mut self.pending);
        let (mut length, mut searched) = (buffer.len(), 0);
        let (mut lines, mut end) = (0, 0);
        'reading: loop {
            for newline in memchr_iter(b'\n', &buffer[searched..length]) {
                (lines, end) = (lines + 1, searched + newline + 1);
                if enough(lines, end) {
                    break 'reading;
                }
            }
            searched = length;
            length += self.read(&mut buffer, length, end);
            if length == searched {
                break;
            }
        }
        buffer.truncate(length);
        self.pending = buffer;
        if end == 0 {
            self.stop(length)?;
        }
        Ok(&self.pending[..end])
    }

    /// Drops `bytes` of the lines that were peeked at, and frames the rest with `framing`.
    pub(crate) fn start_at(&mut self, bytes: usize, framing: Framing) {
        self.line += count_lines(&self.pending[..bytes]);
        self.pending.drain(..bytes);
        self.framing = framing;
    }

    /// Fills `chunk`, waiting for no more than one whole record. Gives `false` at the end.
    pub fn next(&mut self, chunk: &mut Chunk) -> Result<bool> {
        let buffer = &mut chunk.buffer;
        let mut length = self.pending.len();
        buffer.resize(buffer.len().max(length), 0);
        buffer[..length].copy_from_slice(&self.pending);
        self.pending.clear();

        let (mut framing, mut searched) = (self.framing.clone(), 0);
        let mut framed = 0;
        let end = loop {
            if let Some(last) = memrchr(b'\n', &buffer[searched..length]) {
                if let Some(newline) = framing.last_end(&buffer[framed..=searched + last]) {
                    break framed + newline + 1;
                }
                framed = searched + last + 1;
            }
            searched = length;
            length += self.read(buffer, length, 0);
            if length == searched {
                if framing.is_in_quotes() && self.failure.is_none() {
                    self.stream = None;
                    return Err(fault::unclosed_quote().at_line(self.line));
                }
                return self.stop(length).map(|()| false);
            }
        };
        self.pending.extend_from_slice(&buffer[end..length]);
        buffer.resize(buffer.len().max(end + PADDING), 0);
        (chunk.length, chunk.first_line, chunk.framing) = (
            end,
            self.line,
            if framing.has_looked_closely() { self.framing.clone() } else { Framing::default() },
        );
        self.line += count_lines(&buffer[..end]);
        Ok(true)
    }

    /// Ends the chunk that was last filled before the first record that `is_stop`. The next chunk starts
    /// with that one.
    pub(crate) fn stop_at(
        &mut self,
        chunk: &mut Chunk,
        mut is_stop: impl FnMut(RawRecord<'_>) -> bool,
    ) {
        let Some(stop) = chunk.records().find(|&record| is_stop(record)) else { return };
        let (rest, line) = (stop.onward.len(), stop.line);
        self.pending.splice(..0, stop.onward.iter().copied());
        (chunk.length, self.line) = (chunk.length - rest, line);
    }

    /// Reads once onto the first `length` bytes of `buffer`, whose last record begins at `start`,
    /// and supplies a missing final newline. Gives 0 if the stream is over or that record too long.
    fn read(&mut self, buffer: &mut Vec<u8>, length: usize, start: usize) -> usize {
        let room = (start + limits::LINE_BYTES + 1).saturating_sub(length).min(READ_BYTES);
        let Some(stream) = self.stream.as_mut().filter(|_| room > 0) else {
            return 0;
        };
        buffer.resize(buffer.len().max(length + room), 0);
        let outcome = loop {
            match stream.read(&mut buffer[length..length + room]) {
                Ok(count @ 1..) => return count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => break outcome,
            }
        };
        self.stream = None;
        self.failure = outcome.err();
        buffer[length] = b'\n';
        usize::from(self.failure.is_none() && length > start)
    }

    /// Ends the input, saying why if `leftover` bytes make no record.
    fn stop(&mut self, leftover: usize) -> Result<()> {
        self.stream = None;
        match self.failure.take() {
            Some(error) => Err(Error::read(error)),
            None if leftover > 0 => Err(fault::long_line().at_line(self.line)),
            None => Ok(()),
        }
    }
}
