//! The first lines of a file: where its table starts, and what its columns are called.

use std::collections::HashSet;

use super::{
    Csv, Split,
    dialect::{commonest, declared_delimiter, infer_delimiter},
};
use crate::{
    Cells, Conventions, Error, Excerpt, Message, Result, Storage, Value,
    cells::{CellRules, Decimal, Kind, is_number, is_usual_blank, resembles_number},
    fault,
    input::{Chunker, Framing, RawRecords, Syntax},
    number,
};

/// The first rows of a file's table.
pub struct Head {
    syntax: Syntax,
    /// The rows from the top of the table on, of which there is at least one.
    rows: Vec<HeadRow>,
    /// The first line that was passed over as a title.
    title: Option<Excerpt>,
}

struct HeadRow {
    cells: Split,
    line: u64,
    start: usize,
    end: usize,
}

impl Head {
    /// Samples the start of the input, unless all of it is blank.
    pub fn take(chunker: &mut Chunker, conventions: &Conventions) -> Result<Option<Self>> {
        let text = chunker.peek(Cells::is_enough)?;
        let (sample, length) = (Self::new(text, conventions, None)?, text.len());
        if sample.is_none() {
            chunker.start_at(length, Framing::default());
            if !chunker.peek(Cells::is_enough)?.is_empty() {
                return Err(fault::blank_start());
            }
        }
        Ok(sample)
    }

    /// Finds the table in `text`, the first lines of a file, unless they are blank. A `likely`
    /// delimiter takes the place of a guess.
    pub fn new(text: &[u8], conventions: &Conventions, likely: Option<u8>) -> Result<Option<Self>> {
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if first_line.contains(&0) {
            return Err(fault::not_text().at_line(1));
        }
        let declared = declared_delimiter(first_line);
        let delimiter = conventions.delimiter.map(|mark| mark as u8).or(declared);
        let has_quotes = conventions.quotes != Some(false);
        let inferred = || {
            Syntax::inferred(
                likely.unwrap_or_else(|| infer_delimiter(text, has_quotes)),
                has_quotes,
            )
        };
        let mut syntax =
            delimiter.map_or_else(inferred, |delimiter| Syntax::new(delimiter, has_quotes));

        let (mut rows, mut sampled, mut cells) = (Vec::new(), 0, Split::default());
        for record in RawRecords::new(text, 1, Framing::csv(syntax.clone())) {
            let (line, start) = (record.line, sampled);
            sampled = text.len() - record.onward.len() + record.text.len() + 1;
            match cells.read(record.text, &mut syntax) {
                _ if line == 1 && declared.is_some() => {}
                Ok(()) if cells.extent() > 0 => {
                    rows.push(HeadRow { cells: cells.clone(), line, start, end: sampled })
                }
                Err(fault) if rows.is_empty() => return Err(fault.at_line(line)),
                // A bad row is reported when its turn comes.
                _ => {}
            }
        }
        if rows.is_empty() {
            return if sampled < text.len() { Err(fault::unclosed_quote()) } else { Ok(None) };
        }
        let mut above: Vec<_> = rows.drain(..titles(&rows, conventions)).collect();
        let mut head = Self { syntax, rows, title: None };
        head.drop_repeats_of_top(conventions);
        if conventions.header.is_none()
            && let Some(mut row) = above.pop_if(|row| head.is_headed_by(&row.cells))
        {
            if row.cells.len() < head.top_cells() {
                row.cells.prepend_empty();
            }
            head.rows.insert(0, row);
        }
        head.title = above.first().map(|row| Excerpt::of(&text[row.start..row.end - 1]));
        Ok(Some(head))
    }

    /// Files that were joined end to end repeat their header, which must not pass for data.
    fn drop_repeats_of_top(&mut self, conventions: &Conventions) {
        let top = self.rows[0].cells.clone();
        if conventions.header != Some(false) && top.extent() > 1 {
            let line = self.rows[0].line;
            self.rows.retain(|row| row.line == line || !row.cells.iter().eq(top.iter()));
        }
    }

    /// Whether `cells`, which name too few columns, are the header of these rows. Either the last
    /// columns have no name, or the first holds the names of rows, as R writes them.
    fn is_headed_by(&self, cells: &Split) -> bool {
        let mut seen = HashSet::new();
        let has_row_names = cells.extent() + 1 == self.top_cells()
            && cells.len() == cells.extent()
            && self.rows.len() > 1
            && self.column(0, false).all(|name| seen.insert(name));
        let has_unnamed_end = cells.len() == self.top_cells() && cells.extent() > 1;
        (has_row_names || has_unnamed_end) && !cells.get(0).starts_with(b"#") && !self.has_header()
    }

    /// Whether the top row names the columns, rather than being a row like the others.
    pub fn has_header(&self) -> bool {
        let top = &self.rows[0].cells;
        let named = || top.iter().enumerate().filter(|(_, cell)| !is_usual_blank(cell));
        let heads_numbers = |(position, cell)| {
            Kind::of([cell].into_iter()) == Kind::Text
                && self.column(position, true).any(resembles_number)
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
    pub fn names(&self, header: bool) -> Result<Vec<String>> {
        let top = &self.rows[0].cells;
        let alike = self.rows.iter().filter(|row| row.cells.len() == top.len());
        let width = alike.map(|row| row.cells.extent()).max().unwrap_or(0);
        if !header {
            return Ok((1..=width).map(|position| position.to_string()).collect());
        }
        let names = top.iter().take(width).map(|name| Ok(number::utf8(name)?.trim().to_owned()));
        let mut names: Vec<_> = names.collect::<Result<_, _>>().map_err(|it| self.at_top(it))?;
        // NumPy writes its header as a comment.
        if let Some(name) = names.first().and_then(|name| name.strip_prefix("# "))
            && self
                .rows
                .get(1)
                .is_some_and(|row| row.cells.iter().all(|it| is_number(it) || is_usual_blank(it)))
        {
            names[0] = name.trim().into();
        }
        Ok(names)
    }

    /// The rows under the header, for choosing the columns' roles.
    pub fn sample(&self, header: bool, rules: &CellRules) -> Result<Cells> {
        let mut sample =
            Cells::new(self.names(header)?.into_iter().map(|name| (name, Storage::Cells)));
        sample.reserve(self.rows.len());
        for HeadRow { cells, line, .. } in &self.rows[usize::from(header)..] {
            // Bytes that are not UTF-8 are refused in their turn, and are text until then.
            let text = |position| str::from_utf8(cells.get(position)).unwrap_or("\u{fffd}");
            sample.push_values(*line, |position| rules.value(Value::Text(text(position))));
        }
        Ok(sample)
    }

    /// The number of cells in the top row, counting empty ones at its end.
    pub fn top_cells(&self) -> usize {
        self.rows[0].cells.len()
    }

    fn kind(&self, position: usize, header: bool) -> Kind {
        Kind::of(self.column(position, header).filter(|cell| !is_usual_blank(cell)))
    }

    /// The decimal mark, as the cells in the columns at `positions` show it.
    pub fn decimal(&self, positions: impl Iterator<Item = usize>, header: bool) -> Decimal {
        let (positions, rows): (Vec<_>, _) =
            (positions.collect(), &self.rows[usize::from(header)..]);
        let cell =
            |at: usize| rows[at / positions.len()].cells.get(positions[at % positions.len()]);
        Decimal::infer(
            (0..rows.len() * positions.len()).map(cell).filter(|it| !it.is_empty()),
            self.syntax.delimiter,
        )
    }

    /// The reader of the rows of data in `chunker`, whose columns have these `names`.
    pub fn into_reader(self, mut chunker: Chunker, names: Vec<String>, header: bool) -> Csv {
        let top = &self.rows[0];
        chunker
            .start_at(if header { top.end } else { top.start }, Framing::csv(self.syntax.clone()));
        Csv::new(chunker, self.syntax, names, header)
    }

    /// What separates the cells.
    pub fn delimiter(&self) -> u8 {
        self.syntax.delimiter
    }

    /// The warning, if lines above the table were passed over.
    pub fn title_warning(&self) -> Option<Message> {
        let cause = format!(
            "the table starts on ⟦place⟧; skipped what is above it, from {} on",
            self.title.as_ref()?
        );
        Some(Message::new(cause).on_line(self.rows[0].line))
    }

    /// Gives the top row's line to an error, if that is about the data.
    pub fn at_top(&self, error: Error) -> Error {
        if error.is_setting() { error } else { error.at_line(self.rows[0].line) }
    }

    /// The refusal of a top row that looks like data.
    pub fn missing_header(&self) -> Error {
        let cells: Vec<_> = self.rows[0].cells.iter().collect();
        self.at_top(fault::no_header(Excerpt::of(cells.join(&self.syntax.delimiter))))
    }

    fn column(&self, position: usize, header: bool) -> impl Iterator<Item = &[u8]> {
        let rows = self.rows[usize::from(header)..].iter();
        rows.filter(move |row| position < row.cells.len()).map(move |row| row.cells.get(position))
    }
}

/// The number of rows above the table: comments, and rows that fill fewer columns than most do.
fn titles(rows: &[HeadRow], conventions: &Conventions) -> usize {
    let usual = |size: fn(&Split) -> usize| {
        commonest(rows.iter().map(|row| size(&row.cells))).map_or(0, |(size, _)| size)
    };
    let (width, extent) = (usual(Split::len), usual(Split::extent));
    let is_title = |cells: &Split| {
        // Data must not be lost for ending in empty cells.
        let may_be_data =
            cells.len() == width && (conventions.header == Some(false) || is_number(cells.get(0)));
        let is_comment = cells.get(0).starts_with(b"#") && cells.len() != width;
        is_comment || cells.extent() < extent && !may_be_data
    };
    rows.iter().position(|row| !is_title(&row.cells)).unwrap_or(0)
}
