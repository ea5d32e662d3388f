//! Parsed rows, whose features have keys and no ids yet.

use std::ops::Range;

use super::{Parser, sort};
use crate::{Error, Mode, csv::Cells, fault::Fault, input::Record, limits};

/// A feature of a row. Its key is an index, a slot or the digest of a cell.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) key: u64,
    pub(crate) value: f64,
}

/// All of a row but its features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) label: Option<f64>,
    pub(crate) weight: f64,
    pub(crate) offset: f64,
}

impl Target {
    pub(crate) fn new(label: Option<f64>) -> Self {
        Self { label, weight: 1.0, offset: 0.0 }
    }
}

#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) target: Target,
    pub(crate) line: u64,
    pub(crate) features: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Parsed {
    pub(crate) rows: Vec<Row>,
    pub(crate) entries: Vec<Entry>,
    /// What each entry stands for, when its key does not say.
    pub(crate) cells: Cells,
    pub(crate) skipped: u64,
    pub(crate) first_skipped: Option<Error>,
}

impl Parsed {
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.truncate(0);
        self.skipped = 0;
        self.first_skipped = None;
    }

    /// Whether the rows take about half a megabyte.
    pub(crate) fn is_full(&self) -> bool {
        size_of_val(&self.rows[..]) + size_of_val(&self.entries[..]) >= 1 << 19
    }

    /// Appends the row in `record`. One that is blank, bad or dropped leaves nothing behind.
    pub(crate) fn parse(
        &mut self,
        parser: &mut impl Parser,
        record: Record<'_>,
        mode: Mode,
    ) -> Result<(), Error> {
        let (start, line) = (self.entries.len(), record.line);
        match parser.parse(record, self) {
            Ok(Some(target)) if target.weight > 0.0 || mode == Mode::Predict => {
                self.rows.push(Row { target, line, features: start..self.entries.len() });
                Ok(())
            }
            outcome => {
                self.truncate(start);
                outcome.map(drop).map_err(|fault| Error::on_line(line, fault))
            }
        }
    }

    pub(crate) fn skip(&mut self, error: Error) {
        self.skipped += 1;
        self.first_skipped.get_or_insert(error);
    }

    /// Sorts the entries from `start` on by key, adds up repeats, and drops zeros.
    pub(crate) fn normalize(&mut self, start: usize) -> Result<(), Fault> {
        let row = &mut self.entries[start..];
        if is_normal(row) {
            return Ok(());
        }
        sort::by_key(row);
        let (mut read, mut written) = (0, 0);
        while let Some(&Entry { key, mut value }) = row.get(read) {
            let count = row[read..].iter().take_while(|entry| entry.key == key).count();
            if count > 1 {
                value = sum(&mut row[read..read + count]);
            }
            if !(-limits::MAGNITUDE..=limits::MAGNITUDE).contains(&value) {
                return Err(Fault::Overflow);
            }
            row[written] = Entry { key, value };
            written += usize::from(value != 0.0);
            read += count;
        }
        self.entries.truncate(start + written);
        Ok(())
    }

    fn truncate(&mut self, entries: usize) {
        self.entries.truncate(entries);
        self.cells.truncate(entries);
    }
}

/// Whether keys ascend and values are usable, as in most files.
fn is_normal(row: &[Entry]) -> bool {
    let mut previous = None;
    row.iter().all(|&Entry { key, value }| {
        previous.replace(key) < Some(key) && value != 0.0 && value.abs() <= limits::MAGNITUDE
    })
}

/// Adds in ascending order, so that rounding does not depend on the order of writing.
fn sum(repeats: &mut [Entry]) -> f64 {
    repeats.sort_unstable_by(|left, right| left.value.total_cmp(&right.value));
    repeats.iter().map(|entry| entry.value).sum()
}
