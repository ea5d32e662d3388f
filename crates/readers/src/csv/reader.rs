//! From CSV records to rows.

use std::sync::Arc;

use memchr::{memchr, memchr_iter, memmem};

use super::{
    Split,
    grid::{Grid, Page},
    row::CsvRow,
    split::trim,
};
use crate::{
    Decoder, Error, Found, Projection, Result, RowSink, Storage, TableReader, Value, Visit,
    input::{Chunk, Chunker, RawRecord, RawRecords, Syntax},
    scan::{decimals::read_decimals, simd::Simd},
};

/// The rows of one file.
pub struct Csv {
    chunker: Chunker,
    splitter: Splitter,
}

/// What takes a file's records apart.
#[derive(Clone)]
struct Splitter {
    /// One for each column.
    names: Arc<[String]>,
    has_header: bool,
    syntax: Syntax,
    cells: Split,
}

impl Csv {
    /// `chunker` must be at the first row of data.
    pub(crate) fn new(
        chunker: Chunker,
        syntax: Syntax,
        names: Vec<String>,
        has_header: bool,
    ) -> Self {
        Self {
            chunker,
            splitter: Splitter { names: names.into(), has_header, syntax, cells: Split::default() },
        }
    }
}

impl TableReader for Csv {
    type Chunk = Chunk;

    fn header(&self) -> Vec<(String, Storage)> {
        self.splitter.names.iter().map(|name| (name.clone(), Storage::Cells)).collect()
    }

    fn next(&mut self, chunk: &mut Chunk) -> Result<bool> {
        self.chunker.next(chunk)
    }

    fn scan(&mut self, chunk: &mut Chunk, visit: &mut Visit<'_>) {
        let splitter = &mut self.splitter;
        self.chunker.stop_at(chunk, |record| {
            match splitter
                .split(record)
                .map_or_else(|it| Some(Found::Bad(it)), |()| splitter.found(record))
            {
                Some(Found::Row(_) | Found::JoinedLines) => {
                    visit(record.line, Ok(&CsvRow::new(&splitter.cells))).is_break()
                }
                Some(Found::Bad(fault)) => visit(record.line, Err(fault)).is_break(),
                _ => false,
            }
        });
    }

    fn decoder(&self, projection: Projection) -> impl Decoder<Chunk> + use<> {
        let grid = Grid::new(self.splitter.names.len());
        Parser {
            projection,
            splitter: self.splitter.clone(),
            grid,
            numerals: Vec::new(),
            numbers: Vec::new(),
        }
    }
}

impl Splitter {
    #[inline]
    fn split(&mut self, record: RawRecord<'_>) -> Result<()> {
        self.cells
            .read(record.text, &mut self.syntax)
            .map_err(|fault| with_cause(fault, record, false))
    }

    /// What the record that was last split is, unless it is a blank line.
    #[inline]
    fn found(&self, record: RawRecord<'_>) -> Option<Found<'static>> {
        let (width, lines) = (self.names.len(), || record.text.split(|&byte| byte == b'\n'));
        let is_row = |line: &[u8]| memchr_iter(self.syntax.delimiter, line).count() + 1 == width;
        Some(match self.cells.is_row_of(width) {
            _ if self.has_header && self.cells.repeats(&self.names) => Found::Header,
            Ok(true) if record.spans_lines && lines().all(is_row) => Found::JoinedLines,
            Ok(true) => Found::Row(&[]),
            Ok(false) if record.text.trim_ascii().is_empty() && self.cells.len() < width => {
                return None;
            }
            Ok(false) => Found::Empty,
            Err(fault) => Found::Bad(with_cause(fault, record, record.spans_lines)),
        })
    }
}

#[derive(Clone)]
struct Parser {
    projection: Projection,
    splitter: Splitter,
    grid: Grid,
    /// Room for the numbers of a record that the grid does not take.
    numerals: Vec<[u32; 2]>,
    numbers: Vec<f64>,
}

impl Decoder<Chunk> for Parser {
    fn decode(&mut self, chunk: &Chunk, sink: &mut impl RowSink) -> Option<()> {
        let ((text, bytes), syntax, mut records) =
            (chunk.text(), &self.splitter.syntax, chunk.cursor());
        let Some(text) = simdutf8::basic::from_utf8(text).ok().filter(|_| !syntax.is_aligned)
        else {
            return records.try_for_each(|record| self.decode_one(record, sink));
        };
        let has_quotes = syntax.has_quotes && memchr(b'"', text.as_bytes()).is_some();
        let page = Page { text, bytes, delimiter: syntax.delimiter, has_quotes };
        loop {
            let irregular = Simd::run_on_delimiters(
                #[inline(always)]
                |simd| self.fill_grid(simd, page, &mut records),
            );
            let is_last = irregular.is_none() && !self.grid.is_full();
            sink.take_block(&self.grid.rows(page, &self.projection.numeric, self.projection.mark))?;
            match irregular {
                Some(record) => self.decode_one(record, sink)?,
                None if is_last => return Some(()),
                None => {}
            }
        }
    }
}

impl Parser {
    /// Gives the grid the next records, until it is full. If it refuses one, that is returned.
    #[inline(always)]
    fn fill_grid<'a>(
        &mut self,
        simd: Simd,
        page: Page<'_>,
        records: &mut RawRecords<'a>,
    ) -> Option<RawRecord<'a>> {
        let name = self.splitter.names.first().map_or(&[][..], String::as_bytes);
        self.grid.clear();
        while !self.grid.is_full() {
            let (line, left) = records.peek()?;
            // One that may be empty, or the header again, takes a closer look.
            let is_data = |[first, last]: [&[u8]; 2]| {
                let first = trim(first);
                let is_name = first == name || first.strip_prefix(b"# ") == Some(name);
                !(is_name || first.is_empty() && trim(last).is_empty())
            };
            match self.grid.push(simd, page, page.text.len() - left, line, is_data) {
                Some(next) => records.pass_line(page.text.len() - next),
                None => return records.next(),
            }
        }
        None
    }

    fn decode_one(&mut self, record: RawRecord<'_>, sink: &mut impl RowSink) -> Option<()> {
        if let Err(fault) = self.splitter.split(record) {
            return sink.take(record.line, &[Value::Missing; 0][..], Found::Bad(fault));
        }
        let cells = &self.splitter.cells;
        let found = match (self.splitter.found(record), self.projection.mark) {
            (Some(Found::Row(_)), Some(mark)) => {
                let spans =
                    self.projection.numeric.iter().map(|it| it.map_or(0..0, |it| cells.span(it)));
                self.numerals.clear();
                self.numerals.extend(spans.map(|span| [span.start as u32, span.len() as u32]));
                self.numbers.resize(self.numerals.len(), 0.0);
                read_decimals(cells.text(), &self.numerals, mark, &mut self.numbers);
                Found::Row(&self.numbers)
            }
            (Some(found), _) => found,
            (None, _) => return Some(()),
        };
        sink.take(record.line, &CsvRow::new(cells), found)
    }
}

/// Adds the likely cause of a row's wrong shape.
#[cold]
fn with_cause(fault: Error, record: RawRecord<'_>, spans_lines: bool) -> Error {
    let remedy = if memmem::find(record.text, b"\\\"").is_some() {
        Some(
            "the row seems to have backslash escapes, which are not read; in Spark, set `escape` to `\"`",
        )
    } else {
        spans_lines.then_some(
            "quotes make it span lines, so pass ⟦quotes false⟧ if they are ordinary characters",
        )
    };
    fault.reworded(|message| message.with_remedies(remedy))
}
