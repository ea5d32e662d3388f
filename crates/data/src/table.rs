//! A numeric CSV file, loaded whole.

use crate::{
    Error, Layout, Source,
    csv::{Decimal, Head, Split, is_missing},
    fault::{Excerpt, Fault},
    input::{Chunk, Chunker, Content},
    parse::number,
    tables::{Kind, SampleSize},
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
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    set_aside: Vec<String>,
    values: Vec<f64>,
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
        Self::load(source).map_err(|error| error.in_file(&name))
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

    fn load(source: Source) -> Result<Self, Error> {
        let (parts, progress) = source.into_parts(&mut Vec::new())?;
        let Ok([part]) = <[_; 1]>::try_from(parts) else { return Err(Fault::NotOneText.into()) };
        let mut chunker = match part.open(&progress)? {
            Content::Text(text) => Chunker::new(text),
            #[cfg(feature = "arrow-60")]
            Content::Batches(_) => return Err(Fault::NotOneText.into()),
        };
        let sample =
            Head::take(&mut chunker, &Layout::new(), SampleSize::TYPES)?.ok_or(Fault::NoNumbers)?;
        let header = sample.has_header();
        let names = sample.names(header)?;
        let (numeric, others): (Vec<_>, Vec<_>) = (0..names.len()).partition(|&position| {
            !names[position].is_empty()
                && !sample.column(position, header).all(is_missing)
                && sample.kind(position, header) == Kind::Numbers
        });
        if numeric.is_empty() {
            return Err(Fault::NoNumbers.into());
        }
        let decimal = sample.decimal(numeric.iter().copied(), header);
        sample.skip_to_data(&mut chunker, header);

        let (mut values, mut cells) = (Vec::new(), Split::default());
        let mut syntax = sample.syntax.clone();
        let mut read_row = |record: &[u8]| {
            cells.read(record, &mut syntax)?;
            if !(header && cells.repeats(&names)) && cells.is_row_of(names.len())? {
                for &position in &numeric {
                    let value = value(cells.get(position), decimal);
                    values.push(value.map_err(|fault| fault.in_column(&names[position]))?);
                }
            }
            Ok(())
        };
        let mut chunk = Chunk::default();
        while chunker.next(&mut chunk)? {
            for record in chunk.records() {
                read_row(record.text).map_err(|fault| Error::on_line(record.line, fault))?;
            }
        }
        let pick = |positions: &[usize]| positions.iter().map(|&at| names[at].clone()).collect();
        Ok(Self { columns: pick(&numeric), set_aside: pick(&others), values })
    }
}

fn value(cell: &[u8], decimal: Decimal) -> Result<f64, Fault> {
    if is_missing(cell) {
        return Err(Fault::MissingCell);
    }
    let number = decimal.read(cell)?.ok_or_else(|| Fault::NotNumber(Excerpt::of(cell)))?;
    number::in_range(number, cell)
}
