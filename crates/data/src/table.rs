//! A numeric CSV file, loaded whole.

use crate::{
    Error, Layout, Source,
    columns::Spelling,
    csv::{Head, Split},
    fault::{Excerpt, Fault},
    input::{Chunk, Chunker, Content},
    parse::number,
    tables::{CellRules, Kind},
};

/// The numeric columns of a CSV file, in memory.
///
/// The header is optional; without one, the columns are named `1`, `2` and so on.
///
/// ```
/// use regretless_data::{Source, Table};
///
/// let text = "day;open;close\n2024-01-02;1,5;2\n2024-01-03;2;2,25\n";
/// let table = Table::read(Source::reader("prices.csv", text.as_bytes()))?;
/// assert_eq!(table.columns(), ["open", "close"]);
/// assert_eq!(table.set_aside(), ["day"]);
/// assert_eq!(table.rows().last(), Some(&[2.0, 2.25][..]));
/// # Ok::<(), regretless_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<String>,
    set_aside: Vec<String>,
    values: Vec<f64>,
    lines: Vec<u64>,
    /// The cells of each column that the layout ignores.
    texts: Vec<(String, Vec<String>)>,
}

/// Where the rows stood in the text does not matter.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (&self.columns, &self.set_aside, &self.values, &self.texts)
            == (&other.columns, &other.set_aside, &other.values, &other.texts)
    }
}

impl Table {
    /// Reads all of `source`.
    ///
    /// # Errors
    ///
    /// If reading fails, no column holds numbers, or such a column has a cell that is missing, is
    /// text or is out of range.
    pub fn read(source: Source) -> Result<Self, Error> {
        let name = source.name().to_owned();
        Self::load(source, &Layout::new(), false).map_err(|error| error.in_file(&name))
    }

    /// As [`Self::read`], but a missing cell is NaN, and a column that starts empty holds numbers.
    ///
    /// `layout` says how the text is written. Its label column must hold numbers, and the columns
    /// that it ignores are kept as [text](Self::text).
    ///
    /// ```
    /// use regretless_data::{Layout, Source, Table};
    ///
    /// let source = Source::reader("sales.csv", "year,sold\n2023,\n2024,5\n".as_bytes());
    /// let table = Table::read_with_blanks(source, &Layout::new().with_ignored(["year"]))?;
    /// assert!(table.rows().next().is_some_and(|row| row[0].is_nan()));
    /// assert_eq!(table.text("year").map(<[_]>::len), Some(2));
    /// # Ok::<(), regretless_data::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Self::read`], but for missing cells.
    pub fn read_with_blanks(source: Source, layout: &Layout) -> Result<Self, Error> {
        let name = source.name().to_owned();
        Self::load(source, layout, true).map_err(|error| error.in_file(&name))
    }

    /// The line on which each row starts, counted from 1.
    pub fn lines(&self) -> &[u64] {
        &self.lines
    }

    /// Each row's cell of a column that the layout ignores.
    pub fn text(&self, column: &str) -> Option<&[String]> {
        self.texts.iter().find(|(name, _)| name == column).map(|(_, cells)| &cells[..])
    }

    /// The names of the numeric columns, of which there is at least one.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The names of the columns that are left out: text such as dates, and empty or unnamed ones.
    pub fn set_aside(&self) -> &[String] {
        &self.set_aside
    }

    /// The rows, each with one number for each of the [`columns`](Self::columns).
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> + DoubleEndedIterator + Clone {
        self.values.chunks_exact(self.columns.len())
    }

    fn load(source: Source, layout: &Layout, takes_blanks: bool) -> Result<Self, Error> {
        let (parts, progress) = source.into_parts(&mut Vec::new())?;
        let Ok([part]) = <[_; 1]>::try_from(parts) else { return Err(Fault::NotOneText.into()) };
        let mut chunker = match part.open(&progress)? {
            Content::Text(text) => Chunker::new(text),
            #[cfg(feature = "arrow-60")]
            Content::Batches(_) => return Err(Fault::NotOneText.into()),
        };
        let sample = Head::take(&mut chunker, layout)?.ok_or(Fault::NoNumbers)?;
        let header = layout.header().unwrap_or_else(|| sample.has_header());
        let names = sample.names(header)?;
        let mut rules = CellRules::new(layout, Spelling::Canonical);
        let is_ignored = |&position: &usize| layout.ignored().contains(&names[position]);
        let holds_numbers = |position: usize| {
            let cells = || sample.column(position, header).filter(|cell| !rules.is_missing(cell));
            layout.label_column() == Some(&names[position])
                || (takes_blanks || cells().next().is_some()) && Kind::of(cells()) == Kind::Numbers
        };
        let (numeric, others): (Vec<_>, Vec<_>) = (0..names.len()).partition(|&position| {
            !names[position].is_empty() && !is_ignored(&position) && holds_numbers(position)
        });
        if numeric.is_empty() {
            return Err(Fault::NoNumbers.into());
        }
        if layout.decimal_comma().is_none() {
            rules.decimal = sample.decimal(numeric.iter().copied(), header);
        }
        sample.skip_to_data(&mut chunker, header);

        let (mut values, mut cells) = (Vec::new(), Split::default());
        let mut syntax = sample.syntax.clone();
        let mut texts: Vec<_> =
            (0..names.len()).filter(is_ignored).map(|at| (at, Vec::new())).collect();
        let mut lines = Vec::new();
        let mut read_row = |record: &[u8], line: u64| {
            cells.read(record, &mut syntax)?;
            if !(header && cells.repeats(&names)) && cells.is_row_of(names.len())? {
                for &position in &numeric {
                    let value = value(cells.get(position), &rules, takes_blanks);
                    values.push(value.map_err(|fault| fault.in_column(&names[position]))?);
                }
                for (position, text) in &mut texts {
                    text.push(String::from_utf8_lossy(cells.get(*position)).into_owned());
                }
                lines.push(line);
            }
            Ok(())
        };
        let mut chunk = Chunk::default();
        while chunker.next(&mut chunk)? {
            for record in chunk.records() {
                read_row(record.text, record.line)
                    .map_err(|fault| Error::on_line(record.line, fault))?;
            }
        }
        let pick = |positions: &[usize]| positions.iter().map(|&at| names[at].clone()).collect();
        let texts = texts.into_iter().map(|(at, cells)| (names[at].clone(), cells)).collect();
        Ok(Self { columns: pick(&numeric), set_aside: pick(&others), values, lines, texts })
    }
}

fn value(cell: &[u8], rules: &CellRules, takes_blanks: bool) -> Result<f64, Fault> {
    if rules.is_missing(cell) {
        return if takes_blanks { Ok(f64::NAN) } else { Err(Fault::MissingCell) };
    }
    let number = rules.decimal.read(cell)?.ok_or_else(|| Fault::NotNumber(Excerpt::of(cell)))?;
    number::in_range(number, cell)
}
