//! Rows that add up the others, as a report's last row does. Learning one would spoil a model.
//!
//! Within a table's sample they are found by arithmetic, in all columns. Later rows are read on several
//! threads, so only their labels are [added up](RunningSums), as they are delivered. Here a later
//! row is one of totals if it is called nothing else, and is bad or about as large as the whole sample.

use crate::{
    Cells, Value,
    cells::{Decimal, Dressed, StoredRow},
};
mod captions;
mod sums;

pub use self::sums::{RunningSums, Sum};
use self::{captions::Caption, sums::LEAST_ROWS};

/// What the sample's rows that say "total" have turned out to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Captions {
    /// There was at most one.
    #[default]
    Rare,
    Subtotals,
    /// Ordinary rows, such as a company's.
    Names,
}

/// Tells the rows of totals in one part of a table.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Those in the sample, ascending.
    lines: Vec<u64>,
    /// The last line of the sample.
    sampled: u64,
    captions: Captions,
    /// For each column of numbers, its position, its decimal mark and a size that only a sum has.
    sizes: Vec<(usize, Decimal, f64)>,
    /// The first column of text, where a caption may follow a year or a code.
    names: Option<usize>,
}

/// A column of the sample that has numbers. Any other cell is NaN.
struct Numbers {
    position: usize,
    decimal: Decimal,
    cells: Vec<f64>,
}

impl Totals {
    /// Takes the rows of totals out of `sample`, and learns to tell later ones. It may use so many `threads`.
    pub fn take_from(sample: &mut Cells, threads: usize) -> Self {
        let (rows, width) = (0..sample.rows(), sample.names.len());
        let columns = sample.each_column(threads, |position| Numbers::of(sample, position));
        let columns: Vec<_> = columns.into_iter().flatten().collect();
        let names = (0..width).find(|&at| columns.get(at).is_none_or(|it| it.position != at));
        let caption_of =
            |row| caption(|position| sample.get(position, row), width, names, Caption::of);
        let captioned: Vec<bool> =
            rows.clone().map(|row| caption_of(row) != Caption::None).collect();
        let uncaptioned = || rows.clone().filter(|&row| !captioned[row]);
        let sums: Vec<_> = columns.iter().map(|column| column.sum(uncaptioned())).collect();

        let (mut found, mut subtotals, mut group) = (Vec::new(), Vec::new(), 0);
        for row in rows.clone() {
            let cells =
                || columns.iter().map(|it| it.cells[row]).zip(&sums).filter(|it| it.0.abs() > 0.0);
            if captioned[row] {
                let of_group =
                    columns.iter().filter(|it| it.sum(group..row).is(it.cells[row])).count();
                if cells().any(|(cell, sum)| sum.is(cell)) {
                    found.push(row);
                } else if of_group > 0 && 2 * of_group >= cells().count() {
                    subtotals.push(row);
                }
                group = row + 1;
            } else {
                let equal = || {
                    cells()
                        .map(|(cell, sum)| (cell, sum.without(cell)))
                        .filter(|(cell, sum)| sum.is(*cell))
                };
                let least = if columns.len() == 1 && row + 1 == rows.end { 1 } else { 2 };
                let stands_out =
                    |(cell, sum): (f64, Sum)| sum.terms >= 5 && cell.abs() > 2.0 * sum.largest[0];
                let count = equal().count();
                found.extend(
                    (count >= least && 2 * count >= cells().count() && equal().any(stands_out))
                        .then_some(row),
                );
            }
        }
        let others = rows.clone().filter(|row| captioned[*row] && !found.contains(row)).count();
        let captions = match subtotals.len() {
            1.. if 2 * subtotals.len() > others => Captions::Subtotals,
            _ if others > 1 => Captions::Names,
            _ => Captions::Rare,
        };
        found.extend(subtotals.into_iter().filter(|_| captions == Captions::Subtotals));
        found.sort_unstable();

        let is_ordinary =
            |row: &usize| !found.contains(row) && (!captioned[*row] || captions == Captions::Names);
        let size = |column: &Numbers| {
            let sum = column.sum(rows.clone().filter(is_ordinary));
            let size = (sum.total.abs() / 2.0).max(3.0 * sum.largest[0]);
            (sum.terms >= LEAST_ROWS).then_some((column.position, column.decimal, size))
        };
        let sizes = columns.iter().filter_map(size).collect();
        let lines = found.iter().map(|&row| sample.lines[row]).collect();
        let sampled = sample.lines.last().copied().unwrap_or(0);
        sample.remove(&found);
        Self { lines, sampled, captions, sizes, names }
    }

    /// The size past which a label at `position` calls for a closer look.
    pub fn size_at(&self, position: usize) -> f64 {
        self.sizes
            .binary_search_by_key(&position, |it| it.0)
            .map_or(f64::INFINITY, |at| self.sizes[at].2)
    }

    /// Whether the row on `line` is one of totals, given whether it `is_bad` as a row of data.
    #[inline(always)]
    pub fn has(&self, line: u64, row: &(impl StoredRow + ?Sized), is_bad: bool) -> bool {
        let cell = |position: usize| row.cell(position).unwrap_or_default();
        if self.lines.binary_search(&line).is_ok() {
            return true;
        }
        match self.captions {
            Captions::Names => false,
            Captions::Subtotals if line > self.sampled => {
                caption(cell, row.width(), self.names, Caption::of) != Caption::None
            }
            _ => {
                caption(cell, row.width(), self.names, Caption::whole) == Caption::Whole
                    && (is_bad || self.has_sums(&cell))
            }
        }
    }

    /// Whether a third of a row's numbers are as large as only sums are.
    #[cold]
    fn has_sums<'a>(&self, cell: &dyn Fn(usize) -> Value<'a>) -> bool {
        let numbers =
            self.sizes.iter().map(|&(at, decimal, size)| (amount(cell(at), decimal).abs(), size));
        let large = numbers.clone().filter(|&(number, size)| number >= size).count();
        large > 0 && 3 * large >= numbers.filter(|it| it.0 > 0.0).count()
    }
}

impl Numbers {
    fn sum(&self, rows: impl Iterator<Item = usize>) -> Sum {
        Sum::of(rows.map(|row| self.cells[row]))
    }

    /// The column at `position`, unless its first cells show that it holds none.
    fn of(sample: &Cells, position: usize) -> Option<Self> {
        const GLANCE: usize = 32;
        let decimal = Decimal::infer(sample.texts(position).take(GLANCE).map(str::as_bytes), b',');
        let mut first = sample.column(position).filter(|it| *it != Value::Missing).take(GLANCE);
        first.any(|it| !amount(it, decimal).is_nan()).then(|| Self {
            position,
            decimal,
            cells: if decimal.sure_mark() == Some(b'.') {
                sample.numbers(position, |it| amount(it, decimal))
            } else {
                sample.column(position).map(|it| amount(it, decimal)).collect()
            },
        })
    }
}

/// The number in a cell, however it is dressed, or else NaN.
fn amount(cell: Value<'_>, decimal: Decimal) -> f64 {
    let number = match cell {
        Value::Missing => None,
        Value::Number(number) => Some(number),
        Value::Integer(integer) => Some(integer as f64),
        Value::Text(text) => decimal.read(text.trim().as_bytes()).ok().flatten().or_else(|| {
            let dressed = Dressed::of(text.trim())?;
            dressed.value(dressed.dress().as_ref(), decimal).ok()?
        }),
    };
    number.unwrap_or(f64::NAN)
}

#[inline(always)]
fn is_empty(cell: Value<'_>) -> bool {
    match cell {
        Value::Missing => true,
        Value::Number(number) => number.is_nan(),
        Value::Text(text) => text.bytes().all(|byte| byte <= b' ' && byte.is_ascii_whitespace()),
        Value::Integer(_) => false,
    }
}

/// What a row's first cell that is not empty says, or its cell among the `names`.
#[inline(always)]
fn caption<'a>(
    cell: impl Fn(usize) -> Value<'a>,
    width: usize,
    names: Option<usize>,
    of: impl Fn(Value<'a>) -> Caption,
) -> Caption {
    let Some(first) = (0..width).find(|&at| !is_empty(cell(at))) else { return Caption::None };
    let later = names.filter(|&at| at > first).map_or(Caption::None, |at| of(cell(at)));
    of(cell(first)).max(later)
}
