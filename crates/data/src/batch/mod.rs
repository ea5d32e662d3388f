//! Rows as a learner sees them.

mod bytes;
mod example;
mod keeping;
mod stored;

use std::{mem::swap, ops::Range};

use regretless_numerics::table;
use regretless_readers::Cells;

use crate::parsed::{DenseBlock, Gap, Parsed, RowHeader};

pub(crate) use bytes::Header;
pub use example::Example;
pub use stored::{Place, Stored};

/// Consecutive rows of a source.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(crate) rows: Vec<RowHeader>,
    pub(crate) indices: Vec<u32>,
    pub(crate) values: Vec<f64>,
    pub(crate) dense: DenseBlock,
    pub(crate) missing: Vec<u32>,
    pub(crate) tags: String,
    pub(crate) classes: String,
    pub(crate) gaps: Vec<Gap>,
    /// Those of every row, or of none.
    pub(crate) cells: Cells,
    pub(crate) has_unlisted_blanks: bool,
}

impl Batch {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows, as when the source is idle.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The row at `position`.
    ///
    /// # Panics
    ///
    /// If `position` is not below [`len`](Self::len).
    #[inline]
    pub fn get(&self, position: usize) -> Example<'_> {
        let row = &self.rows[position];
        let (indices, values) = match row.dense {
            Some(number) => (&self.dense.ids[..], self.dense.values_of(number..number + 1)),
            None => (&self.indices[row.features.clone()], &self.values[row.features.clone()]),
        };
        Example { batch: self, position, row, indices, values }
    }

    /// Whether the row at `position` [lacks](Example::missing) a number.
    ///
    /// # Panics
    ///
    /// As [`Self::get`].
    #[inline]
    pub fn has_blanks(&self, position: usize) -> bool {
        !self.rows[position].missing.is_empty()
    }

    /// As many ids as the row at `position` has, from a fixed distance further on. A learner that
    /// loads their state while it works on that row finds each in the cache when its turn comes.
    ///
    /// # Panics
    ///
    /// As [`Self::get`].
    #[inline]
    pub fn upcoming(&self, position: usize) -> &[u32] {
        const DISTANCE: usize = 128;
        let features = &self.rows[position].features;
        let later = self.indices.get(features.start + DISTANCE..).unwrap_or_default();
        &later[..features.len().min(later.len())]
    }

    /// Starts loading the features of the row at `position`, if there is one. Another core has just written them.
    #[inline]
    pub fn prefetch(&self, position: usize) {
        /// The values in two cache lines, and the ids in one.
        const STEP: usize = 16;
        let Some(row) = self.rows.get(position) else { return };
        if let Some(number) = row.dense {
            let values = self.dense.values_of(number..number + 1);
            (0..values.len())
                .step_by(STEP)
                .for_each(|at| table::prefetch_lines::<2, _>(values, at));
        }
        for start in row.features.clone().step_by(STEP) {
            table::prefetch_lines::<2, _>(&self.values, start);
            table::prefetch(&self.indices, start);
        }
    }

    /// The rows, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Example<'_>> {
        (0..self.len()).map(|position| self.get(position))
    }

    /// The places of the rows that were left out, in order: bad rows that were skipped and, in
    /// training, rows of weight 0.
    pub fn skipped(&self) -> impl ExactSizeIterator<Item = Skipped<'_>> {
        let gaps = self.gaps.iter();
        gaps.map(|gap| Skipped {
            position: gap.position,
            line: gap.line,
            tag: &self.tags[gap.tag.clone()],
        })
    }

    /// Removes all rows, and keeps the memory.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.indices.clear();
        self.values.clear();
        self.dense.clear();
        self.missing.clear();
        self.tags.clear();
        self.classes.clear();
        self.gaps.clear();
        self.cells.truncate(0);
        self.has_unlisted_blanks = false;
    }

    /// Takes the `rows` that a vocabulary has seen, in exchange for its buffers.
    pub(crate) fn take(&mut self, rows: &mut Parsed) {
        self.has_unlisted_blanks = rows.missing_ids.len() < rows.missing.len();
        swap(&mut self.rows, &mut rows.rows);
        swap(&mut self.indices, &mut rows.indices);
        swap(&mut self.values, &mut rows.values);
        swap(&mut self.dense, &mut rows.dense);
        swap(&mut self.missing, &mut rows.missing_ids);
        swap(&mut self.tags, &mut rows.tags);
        swap(&mut self.classes, &mut rows.classes);
        swap(&mut self.gaps, &mut rows.gaps);
        swap(&mut self.cells, &mut rows.cells);
    }

    /// Appends a copy of a row.
    pub fn push(&mut self, row: &Example<'_>) {
        self.push_on_line(row, row.line());
    }

    /// Notes that the row on `line` was left out here.
    pub fn push_skipped(&mut self, line: u64, tag: &str) {
        let tag = self.push_tag(tag);
        self.gaps.push(Gap { position: self.len(), line, tag });
    }

    pub(crate) fn push_on_line(&mut self, row: &Example<'_>, line: u64) {
        if row.batch.cells.rows() > 0 {
            self.cells.push_row(line, row.cells());
        }
        self.values.extend_from_slice(row.values());
        let features = append(&mut self.indices, row.indices());
        let (missing, tag) = (append(&mut self.missing, row.missing()), self.push_tag(row.tag()));
        let class = self.push_class(row.class().unwrap_or_default());
        self.rows.push(RowHeader {
            target: row.row.target,
            line,
            features,
            dense: None,
            missing,
            tag,
            class,
        });
    }

    fn push_class(&mut self, class: &str) -> Range<usize> {
        self.classes.push_str(class);
        self.classes.len() - class.len()..self.classes.len()
    }

    fn push_tag(&mut self, tag: &str) -> Range<usize> {
        self.tags.push_str(tag);
        self.tags.len() - tag.len()..self.tags.len()
    }
}

fn append(all: &mut Vec<u32>, more: &[u32]) -> Range<usize> {
    all.extend_from_slice(more);
    all.len() - more.len()..all.len()
}

/// The place of a row that a [`Batch`] leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped<'a> {
    position: usize,
    line: u64,
    tag: &'a str,
}

impl<'a> Skipped<'a> {
    /// The number of the batch's rows that come before it.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// As [`Example::tag`], if the row could be read that far.
    pub fn tag(&self) -> &'a str {
        self.tag
    }
}
