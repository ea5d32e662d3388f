//! The first rows of a table, and what they show about the whole.

use super::{
    Kind, Split,
    dialect::{commonest, declared_delimiter, infer_delimiter},
    numeral::{Decimal, is_missing, is_number},
};
use crate::{
    Error, Layout,
    fault::{Excerpt, Fault},
    input::{Chunker, Framing, RawRecords},
    parse::number,
};

pub(crate) struct Sample {
    pub(crate) delimiter: u8,
    /// The rows from the top of the table on, of which there is at least one.
    rows: Vec<SampleRow>,
    /// The first line that was passed over as a title.
    title: Option<Excerpt>,
}

struct SampleRow {
    cells: Split,
    line: u64,
    start: usize,
    end: usize,
}

impl Sample {
    /// Samples the start of the input, unless all of it is blank.
    pub(crate) fn take(chunker: &mut Chunker, layout: &Layout) -> Result<Option<Self>, Error> {
        let text = chunker.peek(is_enough)?;
        let (sample, length) = (Self::new(text, layout)?, text.len());
        if sample.is_none() {
            chunker.start_at(length, Framing::default());
            if !chunker.peek(is_enough)?.is_empty() {
                return Err(Fault::BlankStart.into());
            }
        }
        Ok(sample)
    }

    /// Finds the table in `text`, the first lines of a file, unless they are blank.
    pub(super) fn new(text: &[u8], layout: &Layout) -> Result<Option<Self>, Error> {
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if first_line.contains(&0) {
            return Err(Error::on_line(1, Fault::NotText));
        }
        let declared = declared_delimiter(first_line);
        let delimiter = layout.delimiter().map(|mark| mark as u8).or(declared);
        let delimiter = delimiter.unwrap_or_else(|| infer_delimiter(text));

        let (mut rows, mut sampled) = (Vec::new(), 0);
        for record in RawRecords::new(text, 1, Framing::csv(delimiter)) {
            let (line, start) = (record.line, sampled);
            sampled += record.text.len() + 1;
            let mut cells = Split::default();
            match cells.read(record.text, delimiter) {
                _ if line == 1 && declared.is_some() => {}
                Ok(()) if cells.extent() > 0 => {
                    rows.push(SampleRow { cells, line, start, end: sampled })
                }
                Err(fault) if rows.is_empty() => return Err(Error::on_line(line, fault)),
                // A bad row is reported when its turn comes.
                _ => {}
            }
        }
        if rows.is_empty() {
            return if sampled < text.len() { Err(Fault::UnclosedQuote.into()) } else { Ok(None) };
        }
        let title = rows.drain(..titles(&rows, layout)).next();
        let title = title.map(|row| Excerpt::of(&text[row.start..row.end - 1]));
        Ok(Some(Self { delimiter, rows, title }))
    }

    /// Whether the top row names the columns, rather than being a row like the others.
    pub(crate) fn has_header(&self) -> bool {
        let top = &self.rows[0].cells;
        let named = || top.iter().enumerate().filter(|(_, cell)| !is_missing(cell));
        let heads_numbers = |(position, cell)| {
            Kind::of([cell].into_iter()) == Kind::Text
                && self.column(position, true).any(is_number)
                && self.kind(position, true) == Kind::Numbers
        };
        let is_data = |(position, cell)| {
            is_number(cell) || self.column(position, true).any(|below| below == cell)
        };
        // pandas numbers the columns that have no name.
        let counts_up = top.len() > 2
            && top
                .iter()
                .enumerate()
                .all(|(position, cell)| cell == position.to_string().as_bytes());
        counts_up || named().any(heads_numbers) || !named().any(is_data)
    }

    /// The name of each column: what the top row says, which may be nothing, or else its number.
    pub(crate) fn names(&self, header: bool) -> Result<Vec<String>, Error> {
        let top = &self.rows[0].cells;
        if header {
            let names =
                top.iter().take(top.extent()).map(|name| number::utf8(name).map(str::to_owned));
            return names.collect::<Result<_, _>>().map_err(|fault| self.fault_at_top(fault));
        }
        let alike = self.rows.iter().filter(|row| row.cells.len() == top.len());
        let width = alike.map(|row| row.cells.extent()).max().unwrap_or(0);
        Ok((1..=width).map(|position| position.to_string()).collect())
    }

    /// The number of cells in the top row, counting empty ones at its end.
    pub(super) fn top_cells(&self) -> usize {
        self.rows[0].cells.len()
    }

    pub(crate) fn kind(&self, position: usize, header: bool) -> Kind {
        Kind::of(self.column(position, header))
    }

    /// The decimal mark, as the cells in the columns at `positions` show it.
    pub(crate) fn decimal(&self, positions: impl Iterator<Item = usize>, header: bool) -> Decimal {
        Decimal::infer(positions.flat_map(|position| self.column(position, header)), self.delimiter)
    }

    /// Moves `chunker` to the first row of data.
    pub(crate) fn skip_to_data(&self, chunker: &mut Chunker, header: bool) {
        let top = &self.rows[0];
        chunker.start_at(if header { top.end } else { top.start }, Framing::csv(self.delimiter));
    }

    pub(super) fn title_warning(&self) -> Option<String> {
        let (title, line) = (self.title.as_ref()?, self.rows[0].line);
        Some(format!("the table starts on line {line}; skipped what is above it, from {title} on"))
    }

    pub(super) fn fault_at_top(&self, fault: Fault) -> Error {
        Error::on_line(self.rows[0].line, fault)
    }

    pub(super) fn missing_header(&self) -> Error {
        let cells: Vec<_> = self.rows[0].cells.iter().collect();
        self.fault_at_top(Fault::NoHeader(Excerpt::of(cells.join(&self.delimiter))))
    }

    pub(crate) fn column(&self, position: usize, header: bool) -> impl Iterator<Item = &[u8]> {
        let rows = self.rows[usize::from(header)..].iter();
        rows.filter(move |row| position < row.cells.len()).map(move |row| row.cells.get(position))
    }
}

/// Whether this many lines and bytes make a sample: a thousand lines, or fewer if they are long.
fn is_enough(lines: usize, bytes: usize) -> bool {
    lines >= 1000 || lines >= 32 && bytes >= 1 << 20 || lines >= 4 && bytes >= 1 << 24
}

/// The number of rows above the table: comments, and rows that fill fewer columns than most do.
fn titles(rows: &[SampleRow], layout: &Layout) -> usize {
    let usual = |size: fn(&Split) -> usize| {
        commonest(rows.iter().map(|row| size(&row.cells))).map_or(0, |(size, _)| size)
    };
    let (width, extent) = (usual(Split::len), usual(Split::extent));
    let is_title = |cells: &Split| {
        // Data must not be lost for ending in empty cells.
        let may_be_data =
            cells.len() == width && (layout.header() == Some(false) || is_number(cells.get(0)));
        let is_comment = cells.get(0).starts_with(b"#") && cells.len() != width;
        is_comment || cells.extent() < extent && !may_be_data
    };
    rows.iter().position(|row| !is_title(&row.cells)).unwrap_or(0)
}
