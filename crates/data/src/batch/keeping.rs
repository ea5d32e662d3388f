//! Keeping a batch for later passes.

use std::mem::replace;

use super::Batch;

/// An empty list with room for a little more than `list` has.
fn room_like<T>(list: &[T]) -> Vec<T> {
    Vec::with_capacity(list.len() + list.len() / 8)
}

impl Batch {
    /// Takes its rows, with no copy, and leaves room for about as many. Whoever fills that room pays for its
    /// pages, which spares the learner's thread.
    pub(crate) fn take_to_keep(&mut self) -> Self {
        let mut room = Self {
            rows: room_like(&self.rows),
            indices: room_like(&self.indices),
            values: room_like(&self.values),
            ..Self::default()
        };
        room.dense.values = room_like(&self.dense.values);
        let mut kept = replace(self, room);
        kept.rows.shrink_to_fit();
        kept.indices.shrink_to_fit();
        kept.values.shrink_to_fit();
        kept.dense.values.shrink_to_fit();
        kept
    }

    /// About the memory that its rows take.
    pub(crate) fn bytes(&self) -> usize {
        let Self { rows, indices, values, dense, missing, tags, classes, gaps, .. } = self;
        let features = size_of_val(&indices[..])
            + size_of_val(&values[..])
            + size_of_val(&dense.values[..])
            + size_of_val(&missing[..]);
        features + size_of_val(&rows[..]) + size_of_val(&gaps[..]) + tags.len() + classes.len()
    }
}
