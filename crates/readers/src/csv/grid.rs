//! Many records' cells at once, where they lie in their chunk.
//!
//! It takes the records that most files consist of: one line of the right width, whose quotes each
//! enclose a whole cell. Any other is for [`Split`](super::Split), which is its plain twin.

use std::ops::Range;

use crate::{
    Result, RowBlock, Value,
    cells::StoredRow,
    input::PADDING,
    scan::{decimals::read_decimals, quotes::Quotes, simd::Simd},
};

const BLOCK: usize = PADDING;
/// A grid has about this many cells, so that they and their numbers stay in the first cache.
const CELLS: usize = 2048;
const MOST_ROWS: usize = 64;

/// Where the cells of some records are, in buffers that serve grid after grid.
#[derive(Clone, Default)]
pub(super) struct Grid {
    /// One more than the table's width.
    stride: usize,
    /// For each row, where each cell starts, and where another would. A block's worth of room follows.
    starts: Vec<u32>,
    lines: Vec<u64>,
    /// The start and the length of each cell that is read as a number, and that number.
    numerals: Vec<[u32; 2]>,
    numbers: Vec<f64>,
}

/// A chunk's text, and what separates its cells.
#[derive(Clone, Copy)]
pub(super) struct Page<'a> {
    pub(super) text: &'a str,
    /// The same with its padding.
    pub(super) bytes: &'a [u8],
    pub(super) delimiter: u8,
    pub(super) has_quotes: bool,
}

/// A grid on its page.
#[derive(Clone, Copy)]
pub(super) struct GridRows<'a> {
    grid: &'a Grid,
    page: Page<'a>,
    /// The number of a row's numbers.
    numeric: usize,
}

impl Grid {
    pub(super) fn new(width: usize) -> Self {
        let (stride, rows) = (width + 1, (CELLS / (width + 1)).clamp(1, MOST_ROWS));
        Self { stride, starts: vec![0; rows * stride + BLOCK], ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        (self.lines.len() + 1) * self.stride + BLOCK > self.starts.len()
    }

    pub(super) fn clear(&mut self) {
        self.lines.clear();
    }

    /// Adds the record at `start` on `line`, if it is regular and `is_data` says so of its first and last cell.
    /// Gives the start of the next.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        simd: Simd,
        page: Page<'_>,
        start: usize,
        line: u64,
        is_data: impl FnOnce([&[u8]; 2]) -> bool,
    ) -> Option<usize> {
        let starts = &mut self.starts[self.lines.len() * self.stride..][..self.stride + BLOCK];
        let is_regular = find_starts(simd, page, start, starts) == Some(self.stride);
        let cell = |position| &page.bytes[page.span(starts, position)];
        let is_taken = is_regular && is_data([cell(0), cell(self.stride - 2)]);
        self.lines.extend(is_taken.then_some(line));
        is_taken.then(|| starts[self.stride - 1] as usize)
    }

    /// Its rows, with the cells at the `numeric` positions read as decimals if there is a `mark`.
    pub(super) fn rows<'a>(
        &'a mut self,
        page: Page<'a>,
        numeric: &[Option<usize>],
        mark: Option<u8>,
    ) -> GridRows<'a> {
        let numeric = if mark.is_some() { numeric } else { &[] };
        self.numerals.clear();
        // Neighbouring cells without quotes need no look at the text.
        let first = numeric.first().copied().flatten().filter(|&first| {
            let are_neighbours = numeric.iter().zip(first..).all(|(&own, next)| own == Some(next));
            are_neighbours && first + numeric.len() < self.stride && !page.has_quotes
        });
        for starts in self.starts.chunks_exact(self.stride).take(self.lines.len()) {
            if let Some(first) = first {
                let pairs = starts[first..].iter().zip(&starts[first + 1..][..numeric.len()]);
                self.numerals
                    .extend(pairs.map(|(&start, &next)| [start, next.wrapping_sub(start + 1)]));
                continue;
            }

            self.numerals.extend(numeric.iter().map(|position| {
                let position = position.filter(|it| *it < self.stride - 1);
                let span = position.map_or(0..0, |position| page.span(starts, position));
                [span.start as u32, (span.end - span.start) as u32]
            }));
        }
        self.numbers.resize(self.numerals.len(), 0.0);
        read_decimals(page.bytes, &self.numerals, mark.unwrap_or_default(), &mut self.numbers);
        GridRows { grid: self, page, numeric: numeric.len() }
    }
}

impl Page<'_> {
    /// As [`RowBlock::each_text`], for so many `rows` of cells whose `starts` are a `stride` apart.
    #[inline(always)]
    fn each_text(
        self,
        starts: &[u32],
        (rows, stride): (usize, usize),
        mut visit: impl FnMut(usize, &[u8], usize),
    ) {
        for at in 0..rows {
            let span = self.span(starts, at * stride);
            visit(at, &self.bytes[span.start..], span.end - span.start);
        }
    }

    /// Where the cell at `position` is, without any quotes, in a row that has these `starts`.
    #[inline(always)]
    fn span(&self, starts: &[u32], position: usize) -> Range<usize> {
        let (start, end) = (starts[position] as usize, starts[position + 1] as usize - 1);
        let quote = usize::from(self.has_quotes && self.bytes[start] == b'"');
        start + quote..end - quote
    }
}

/// Writes where each cell of the line at `first` starts, and where another would. Gives their number, unless
/// that leaves no block of room in `starts`, or the quotes are irregular.
#[inline(always)]
fn find_starts(simd: Simd, page: Page<'_>, mut first: usize, starts: &mut [u32]) -> Option<usize> {
    let (mut count, mut quotes) = (1, Quotes::AT_START);
    starts[0] = first as u32;
    loop {
        let block = page.bytes[first..].first_chunk::<BLOCK>()?;
        // The line's end counts as one more delimiter.
        let newlines = simd.marks(block, *b"\n");
        let end = newlines & newlines.wrapping_neg();
        let within = end.wrapping_sub(1);
        let mut ends = simd.marks(block, [page.delimiter]) & within | end;
        if page.has_quotes {
            ends = quotes.outside(ends, simd.marks(block, *b"\"") & within, [0; 2])?;
        }
        count += simd.flatten(ends, first as u32 + 1, starts.get_mut(count..)?.first_chunk_mut()?);
        if end != 0 {
            return quotes.are_closed().then_some(count);
        }
        first += BLOCK;
    }
}

impl GridRows<'_> {
    #[inline(always)]
    fn starts(&self, at: usize) -> &[u32] {
        &self.grid.starts[at * self.grid.stride..][..self.grid.stride]
    }
}

impl RowBlock for GridRows<'_> {
    #[inline(always)]
    fn rows(&self) -> usize {
        self.grid.lines.len()
    }

    #[inline(always)]
    fn line(&self, at: usize) -> u64 {
        self.grid.lines[at]
    }

    #[inline(always)]
    fn row(&self, at: usize) -> impl StoredRow {
        GridRow { page: &self.page, starts: self.starts(at) }
    }

    #[inline(always)]
    fn numbers(&self, at: usize) -> &[f64] {
        &self.grid.numbers[at * self.numeric..][..self.numeric]
    }

    #[inline(always)]
    fn each_text(&self, position: usize, visit: impl FnMut(usize, &[u8], usize)) {
        let (page, stride) = (self.page, self.grid.stride);
        let rows = if position < stride - 1 { self.rows() } else { 0 };
        let starts = &self.grid.starts[position.min(stride)..];
        // A loop of its own spares each cell the test for quotes.
        if page.has_quotes {
            page.each_text(starts, (rows, stride), visit);
        } else {
            Page { has_quotes: false, ..page }.each_text(starts, (rows, stride), visit);
        }
    }
}

struct GridRow<'a> {
    page: &'a Page<'a>,
    starts: &'a [u32],
}

impl StoredRow for GridRow<'_> {
    #[inline(always)]
    fn width(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    fn cell(&self, position: usize) -> Result<Value<'_>> {
        let span =
            if position < self.width() { self.page.span(self.starts, position) } else { 0..0 };
        Ok(if span.is_empty() { Value::Missing } else { Value::Text(&self.page.text[span]) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{csv::Split, input::Syntax};

    /// The cells of `record`, if a grid of this width takes it.
    fn cells(record: &str, width: usize) -> Option<Vec<String>> {
        let padded = format!("x\n{record}\n{}", "\",".repeat(PADDING));
        let page =
            Page { text: &padded, bytes: padded.as_bytes(), delimiter: b',', has_quotes: true };
        let mut grid = Grid::new(width);
        Simd::run_on_delimiters(|simd| grid.push(simd, page, 2, 1, |_| true)).map(|next| {
            assert_eq!(next, 3 + record.len());
            let rows = grid.rows(page, &[], None);
            let mut cells = Vec::new();
            (0..width).for_each(|at| {
                rows.each_text(at, |_, bytes, length| {
                    cells.push(String::from_utf8_lossy(&bytes[..length]).into())
                })
            });
            cells
        })
    }

    fn split(record: &str) -> Option<Vec<String>> {
        let mut split = Split::default();
        split.read(record.as_bytes(), &mut Syntax::new(b',', true)).ok()?;
        let text = |at| String::from_utf8_lossy(&split.text()[split.span(at)]).into();
        Some((0..split.len()).map(text).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn regular_records_are_taken(row in prop::collection::vec(r#"[a-cé ]{0,9}|"[a,é ]{0,70}""#, 1..80)) {
            let record = row.join(",");
            prop_assert_eq!(cells(&record, row.len()), split(&record));
            prop_assert_eq!(cells(&record, row.len() + 1), None);
        }

        #[test]
        fn nothing_is_taken_otherwise_than_its_twin_reads_it(record in r#"a{0,66}[a," ]{0,8}"#, width in 1..5_usize) {
            if let Some(cells) = cells(&record, width) {
                prop_assert_eq!(Some(cells), split(&record));
            }
        }
    }
}
