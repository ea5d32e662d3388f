//! Writing rows whose ids are looked up as they come, with no entries in between.

use super::{Parsed, RowHeader, Target, keep_name};
use crate::ids::{SEEDS, SharedIds};

/// A cursor in [`Parsed`]. The ids and values there have room beyond it, so that a feature can be
/// written before it is known whether it counts.
pub(crate) struct Direct<'a> {
    pub(crate) rows: &'a mut Parsed,
    ids: &'a SharedIds,
    /// The position of the next feature.
    end: usize,
    /// So many features fit, whatever has been pushed.
    room: usize,
}

/// Where the current row starts, in each of the lists.
pub(crate) struct RowStart {
    features: usize,
    missing: usize,
    unknown: usize,
    tag: usize,
    class: usize,
    is_dense: bool,
}

impl<'a> Direct<'a> {
    /// One for about so many `count` rows, of which each has at most `room` features that are
    /// [known](Self::put_known). `rows` must have no entries pending.
    pub(crate) fn new(rows: &'a mut Parsed, ids: &'a SharedIds, count: usize, room: usize) -> Self {
        let mut direct = Self { end: rows.indices.len(), rows, ids, room };
        direct.grow_by(count * room);
        direct
    }

    fn grow_by(&mut self, more: usize) {
        self.rows.indices.resize(self.rows.indices.len() + more, 0);
        self.rows.values.resize(self.rows.indices.len(), 0.0);
    }

    /// Call it before a row's first listed feature.
    #[inline(always)]
    pub(crate) fn make_room(&mut self) {
        if self.end + self.room >= self.rows.indices.len() {
            self.grow_by(2 * self.room);
        }
    }

    #[inline(always)]
    pub(crate) fn start_row(&self) -> RowStart {
        let Parsed { missing, unknown, tags, classes, .. } = &self.rows;
        RowStart {
            features: self.end,
            missing: missing.len(),
            unknown: unknown.len(),
            tag: tags.len(),
            class: classes.len(),
            is_dense: false,
        }
    }

    #[inline(always)]
    pub(crate) fn end_row(&mut self, start: &RowStart, line: u64, target: Target) {
        let Parsed { rows, dense, missing, tags, classes, .. } = &mut *self.rows;
        let (features, missing) = (start.features..self.end, start.missing..missing.len());
        rows.push(RowHeader {
            target,
            line,
            features,
            dense: start.is_dense.then(|| dense.end_row()),
            missing,
            tag: start.tag..tags.len(),
            class: start.class..classes.len(),
        });
    }

    /// The position of the next feature.
    #[inline(always)]
    pub(crate) fn end(&self) -> usize {
        self.end
    }

    /// Takes back the row that began at `start`.
    #[cold]
    pub(crate) fn abandon_row(&mut self, start: &RowStart) {
        self.end = start.features;
        self.rows.dense.abandon_row();
        self.rows.missing.truncate(start.missing);
        self.rows.unknown.truncate(start.unknown);
        self.rows.tags.truncate(start.tag);
        self.rows.numerals.retain(|&position| position < start.features);
    }

    /// Makes the row that began at `start` one of the dense block, whose rows have these `ids`. Its values are any
    /// `intercept`, and then the `parts` in turn.
    #[inline(always)]
    pub(crate) fn put_dense<'b>(
        &mut self,
        start: &mut RowStart,
        ids: &[u32],
        intercept: bool,
        parts: impl Iterator<Item = &'b [f64]>,
    ) {
        let dense = &mut self.rows.dense;
        if dense.ids.is_empty() {
            dense.ids.extend_from_slice(ids);
        }
        dense.values.extend(intercept.then_some(1.0));
        parts.for_each(|part| dense.values.extend_from_slice(part));
        start.is_dense = true;
    }

    /// Has `put` write features at the start of the room, and say how many of them count.
    #[inline(always)]
    pub(crate) fn put_known(&mut self, put: impl FnOnce(&mut [u32], &mut [f64]) -> usize) {
        self.end += put(&mut self.rows.indices[self.end..], &mut self.rows.values[self.end..]);
    }

    /// Adds the feature that has this plain `key`.
    #[inline]
    pub(crate) fn push_key(&mut self, key: u64, value: f64) {
        let id = self.ids.lookup(key);
        if id == SharedIds::UNKNOWN {
            self.rows.unknown.push((self.end, key));
        }
        self.push(id, value);
    }

    /// Adds the feature that is `part` of `column`.
    #[inline]
    pub(crate) fn push_name(&mut self, column: usize, part: &str, value: f64) {
        let id = self.ids.names.find_quickly(SEEDS.name(column, part));
        if id == SharedIds::UNKNOWN {
            self.rows.unknown.push((self.end, keep_name(&mut self.rows.named, column, part)));
        }
        self.push(id, value);
    }

    /// As [`Parsed::mark_numeral`].
    pub(crate) fn mark_numeral(&mut self) {
        self.rows.numerals.push(self.end);
    }

    /// Adds a feature whose id is known.
    #[inline(always)]
    pub(crate) fn push(&mut self, id: u32, value: f64) {
        (self.rows.indices[self.end], self.rows.values[self.end]) = (id, value);
        self.end += 1;
        self.make_room();
    }
}

impl Drop for Direct<'_> {
    fn drop(&mut self) {
        self.rows.indices.truncate(self.end);
        self.rows.values.truncate(self.end);
    }
}
