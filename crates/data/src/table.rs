//! A table of numbers, loaded whole.

use std::{collections::HashSet, ops::ControlFlow};

use regretless_readers::{
    Cells, TableReader, Totals,
    cells::{CellRules, Edition, Notation, Start, StoredRow},
    csv::Head,
    input::{Chunker, Content, Opening},
    jsonl,
};

use crate::{
    Format, Layout, Result, Source,
    columns::{Column, Role},
    fault,
    tables::Typing,
};

/// The numeric columns of one file, in memory. It may be in any format of tables.
///
/// In CSV the header is optional; without one, the columns are named `1`, `2` and so on.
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
    totals: Vec<u64>,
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
    pub fn read(source: Source) -> Result<Self> {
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
    pub fn read_with_blanks(source: Source, layout: &Layout) -> Result<Self> {
        let name = source.name().to_owned();
        Self::load(source, layout, true).map_err(|error| error.in_file(&name))
    }

    /// The line on which each row starts, counted from 1.
    pub fn lines(&self) -> &[u64] {
        &self.lines
    }

    /// The lines of the rows that were left out because they add up others.
    pub fn lines_of_totals(&self) -> &[u64] {
        &self.totals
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

    fn load(source: Source, layout: &Layout, takes_blanks: bool) -> Result<Self> {
        let (parts, progress) = source.into_parts()?;
        let Ok([part]) = <[_; 1]>::try_from(parts) else { return Err(fault::several_parts()) };
        let wanted = &|names: &[String]| vec![true; names.len()];
        let content = part.open(Opening {
            threads: 1,
            progress: &progress,
            conventions: &layout.conventions,
            edition: Edition::LATEST,
            wanted,
        })?;
        let mut layout = layout.clone();
        layout.conventions = content.written_as(&layout.conventions);
        let loader = Loader {
            layout: &layout,
            takes_blanks,
            rules: CellRules::new(&layout.conventions, Edition::LATEST),
        };
        match content {
            Content::Text { text: mut chunker, is_sheet } => {
                if !is_sheet && jsonl::starts(&mut chunker)? {
                    let (lines, sample) = jsonl::Lines::new(chunker, false, &loader.rules)?;
                    return loader.load(lines, sample);
                }
                loader.load_csv(chunker)
            }
            #[cfg(feature = "arrow-60")]
            Content::Batches(mut slices) => {
                let sample = slices.sample(&loader.rules);
                loader.load(slices, sample)
            }
            _ => Err(fault::unexpected_format(Format::Parquet, Format::Csv)),
        }
    }
}

struct Loader<'a> {
    layout: &'a Layout,
    takes_blanks: bool,
    rules: CellRules,
}

impl Loader<'_> {
    fn load_csv(mut self, mut chunker: Chunker) -> Result<Table> {
        let head =
            Head::take(&mut chunker, &self.layout.conventions)?.ok_or_else(fault::no_numbers)?;
        let has_header = self.layout.header().unwrap_or_else(|| head.has_header());
        let sample = head.sample(has_header, &self.rules)?;
        if self.layout.decimal_comma().is_none() {
            let numeric = self.numeric_columns(&sample).into_iter().map(|(position, _)| position);
            self.rules.decimal = head.decimal(numeric, has_header);
        }

        self.load(head.into_reader(chunker, sample.names.clone(), has_header), sample)
    }

    /// The position and the notation of each column of numbers.
    fn numeric_columns(&self, sample: &Cells) -> Vec<(usize, Notation)> {
        let (mut typing, ignored) = (Typing::new(sample, None, self.layout), self.ignored());
        let numeric = sample.names.iter().enumerate().filter_map(|(position, name)| {
            let is_label = self.layout.label_column() == Some(name);
            let Column { role, notation, .. } =
                typing.column(position, is_label.then_some(Role::NUMERIC));
            let has_numbers =
                role == Role::NUMERIC && (self.takes_blanks || notation.start != Start::Open);
            (has_numbers && !name.is_empty() && !ignored.contains(name))
                .then_some((position, notation))
        });
        numeric.collect()
    }

    fn ignored(&self) -> HashSet<&String> {
        self.layout.ignored().iter().collect()
    }

    fn load<T: TableReader>(&self, mut reader: T, mut sample: Cells) -> Result<Table> {
        let totals = Totals::take_from(&mut sample, 1);
        let (numeric, names, ignored) =
            (self.numeric_columns(&sample), &sample.names, self.ignored());
        if numeric.is_empty() {
            return Err(fault::no_numbers());
        }
        let is_numeric = |at: &usize| numeric.binary_search_by_key(at, |it| it.0).is_ok();
        let as_text: Vec<_> = (0..names.len()).filter(|&at| ignored.contains(&names[at])).collect();
        let mut table = Table {
            columns: numeric.iter().map(|&(at, _)| names[at].clone()).collect(),
            set_aside: (0..names.len())
                .filter(|at| !is_numeric(at))
                .map(|at| names[at].clone())
                .collect(),
            texts: as_text.iter().map(|&at| (names[at].clone(), Vec::new())).collect(),
            values: Vec::new(),
            lines: Vec::new(),
            totals: Vec::new(),
        };
        let (mut block, mut failure, mut numbers) = (T::Chunk::default(), None, Vec::new());
        let mut take = |line, row: &dyn StoredRow| {
            numbers.clear();
            let outcome = numeric.iter().try_for_each(|(at, notation)| {
                self.number(row, *at, notation)
                    .map(|it| numbers.push(it))
                    .map_err(|it| it.in_column(&names[*at]))
            });
            if totals.has(line, row, outcome.is_err()) {
                table.totals.push(line);
                return Ok(());
            }
            outcome?;
            table.values.extend_from_slice(&numbers);
            for (&position, (_, cells)) in as_text.iter().zip(&mut table.texts) {
                let mut text = String::new();
                row.write_cell(position, &mut text);
                cells.push(text);
            }
            table.lines.push(line);
            Ok(())
        };
        while failure.is_none() && reader.next(&mut block)? {
            reader.scan(&mut block, &mut |line, row| {
                failure =
                    row.and_then(|row| take(line, row)).err().map(|fault| fault.at_line(line));
                if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        failure.map_or(Ok(table), Err)
    }

    fn number(&self, row: &dyn StoredRow, position: usize, notation: &Notation) -> Result<f64> {
        match self.rules.number(row.cell(position)?, notation).map_err(fault::with_fixed_roles)? {
            None if !self.takes_blanks => Err(fault::missing_cell()),
            number => Ok(number.unwrap_or(f64::NAN)),
        }
    }
}
