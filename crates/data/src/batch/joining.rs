//! Many batches in one, to be kept.

use std::ops::Range;

use super::{Batch, DenseBlock};
use crate::parsed::{Gap, RowHeader};

impl Batch {
    /// It is read in order, so it needs no huge pages, which a virtual machine can be slow to give.
    pub(crate) fn with_room(features: usize) -> Self {
        let (indices, values) = (Vec::with_capacity(features), Vec::with_capacity(features));
        Self { indices, values, dense: DenseBlock::with_room(features), ..Self::default() }
    }

    pub(crate) fn has_room_for(&self, other: &Self) -> bool {
        self.values.len() + other.values.len() <= self.values.capacity()
            && self.dense.has_room_for(&other.dense)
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

    pub(crate) fn append(&mut self, other: &Self) {
        let moved = |range: &Range<usize>, by: usize| range.start + by..range.end + by;
        self.gaps.extend(other.gaps.iter().map(|gap| Gap {
            position: gap.position + self.rows.len(),
            tag: moved(&gap.tag, self.tags.len()),
            ..*gap
        }));
        self.rows.extend(other.rows.iter().map(|row| RowHeader {
            features: moved(&row.features, self.indices.len()),
            dense: row.dense.map(|number| number + self.dense.rows()),
            missing: moved(&row.missing, self.missing.len()),
            tag: moved(&row.tag, self.tags.len()),
            class: moved(&row.class, self.classes.len()),
            ..*row
        }));
        self.indices.extend_from_slice(&other.indices);
        self.values.extend_from_slice(&other.values);
        self.dense.append(&other.dense);
        self.missing.extend_from_slice(&other.missing);
        self.tags.push_str(&other.tags);
        self.classes.push_str(&other.classes);
        self.has_unlisted_blanks |= other.has_unlisted_blanks;
    }
}
