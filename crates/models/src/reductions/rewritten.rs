//! Rows whose features a reduction has changed on their way down.

use std::{cell::Cell, ops::Range};

use regretless_data::{Place, Stored};

thread_local! {
    /// Memory that serves block after block, so that rewriting needs no `&mut` and no allocation.
    static SPARE: Cell<Vec<Rewritten>> = Cell::default();
}

/// Their features, end to end.
#[derive(Default)]
pub(crate) struct Rewritten {
    pub(super) indices: Vec<u32>,
    pub(super) values: Vec<f64>,
    /// Where each row starts, and where another would.
    starts: Vec<usize>,
}

impl Rewritten {
    /// Lends `visit` one that has no rows.
    #[inline]
    pub(super) fn with<T>(visit: impl FnOnce(&mut Self) -> T) -> T {
        let mut spare = SPARE.take();
        let mut rows = spare.pop().unwrap_or_default();
        SPARE.set(spare);
        rows.indices.clear();
        rows.values.clear();
        rows.starts.clear();
        rows.starts.push(0);
        let outcome = visit(&mut rows);
        let mut spare = SPARE.take();
        spare.push(rows);
        SPARE.set(spare);
        outcome
    }

    /// Adds a row that has some features, and then `more`.
    #[inline]
    pub(super) fn push(
        &mut self,
        indices: &[u32],
        values: &[f64],
        more: impl Iterator<Item = (u32, f64)>,
    ) {
        self.indices.extend_from_slice(indices);
        self.values.extend_from_slice(values);
        for (index, value) in more {
            self.indices.push(index);
            self.values.push(value);
        }
        self.starts.push(self.indices.len());
    }

    /// As [`Batch::features`](regretless_data::Batch::features).
    #[inline]
    pub(super) fn features(&self, rows: Range<usize>) -> (Stored<'_>, impl Iterator<Item = Place>) {
        let (all, first) = (self.span(rows.clone()), self.starts[rows.start]);
        let places = self.starts[rows.start..=rows.end]
            .windows(2)
            .map(move |it| Place::Listed(it[0] - first..it[1] - first));
        (Stored::listed(&self.indices[all.clone()], &self.values[all]), places)
    }

    /// Where the features of these `rows` are.
    #[inline]
    pub(super) fn span(&self, rows: Range<usize>) -> Range<usize> {
        self.starts[rows.start]..self.starts[rows.end]
    }
}
