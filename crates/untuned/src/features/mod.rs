//! What is known of the features apart from any weight, and rows restated in those terms.
//!
//! The members see `z = (x − origin)/scale`, cut off at `±`[`FENCE`], whatever the units of `x`.

pub(crate) mod levels;
pub(crate) mod origins;
pub(crate) mod scale;

use std::collections::BTreeMap;

use regretless_geometry::{Result, Row};
use regretless_numerics::table;

use self::origins::{Origins, is_rounding};
use self::scale::{Change, Scale};

/// A value beyond this many scales is far. About 2.1, and irrational.
pub(crate) const FENCE: f64 = 2.0 * std::f64::consts::FRAC_PI_3;

/// A feature and its `z`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) index: u32,
    /// The value in single precision, for the diagonal members.
    pub(crate) single: f32,
    /// For the matrices. [Packed](crate::quick::packed) slots have none, and leave it stale.
    pub(crate) value: f64,
}

impl Entry {
    #[inline(always)]
    pub(crate) fn new(index: u32, value: f64) -> Self {
        Self { index, single: value as f32, value }
    }
}

/// A row as the members see it, in buffers that serve row after row.
#[derive(Clone, Debug, Default)]
pub(crate) struct NormalizedRow {
    /// The entries, and what is left of longer rows.
    entries: Vec<Entry>,
    length: usize,
    /// The entries that were cut off, as they were.
    pub(crate) far: Vec<Entry>,
    /// The scales that this row has changed. The members must restate their weights first.
    pub(crate) changes: Vec<(u32, Change)>,
}

impl NormalizedRow {
    /// Begins a row of this `length`, and gives its entries to write over and its list of far ones.
    #[inline(always)]
    pub(crate) fn restart(&mut self, length: usize) -> (&mut [Entry], &mut Vec<Entry>) {
        if self.entries.len() < length {
            self.entries.resize(length, Entry::default());
        }
        self.length = length;
        self.far.clear();
        (&mut self.entries[..length], &mut self.far)
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries[..self.length]
    }

    #[inline(always)]
    pub(crate) fn entries_mut(&mut self) -> &mut [Entry] {
        &mut self.entries[..self.length]
    }

    /// Gives the far entries their values as they were, and tells the largest of their sizes.
    pub(crate) fn restore_far(&mut self) -> f64 {
        self.far.sort_unstable_by_key(|entry| entry.index);
        for entry in &mut self.entries[..self.length] {
            if let Ok(at) = self.far.binary_search_by_key(&entry.index, |far| far.index) {
                *entry = self.far[at];
            }
        }
        self.far.iter().map(|entry| entry.value.abs()).fold(FENCE, f64::max)
    }
}

/// What has come of one feature's far values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FarValues {
    /// How many were learned from as cut off.
    pub(crate) clipped: u64,
    /// The largest `|z|` among those.
    pub(crate) farthest: f64,
    /// The rows whose label clearly favoured cutting off, less those whose label clearly did not.
    pub(crate) votes: i64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FeatureStatistics {
    pub(crate) origins: Origins,
    /// There are none while the slots are [packed](crate::quick::packed).
    pub(crate) scales: Vec<Scale>,
    pub(crate) far: BTreeMap<u32, FarValues>,
}

impl FeatureStatistics {
    pub(crate) fn dimension(&self) -> usize {
        self.scales.len()
    }

    #[inline]
    pub(crate) fn make_room(&mut self, dimension: usize) -> Result<()> {
        Ok(table::grow(&mut self.scales, dimension, Scale::UNSEEN)?)
    }

    /// Counts the row's values, for which there must be room, and restates it.
    #[inline(never)]
    pub(crate) fn normalize(&mut self, row: Row<'_>, normalized: &mut NormalizedRow) {
        normalized.changes.clear();
        normalized.restart(row.indices().len() + self.origins.iter().len());
        let NormalizedRow { entries, length, far, changes } = normalized;
        let (scales, written, mut count) = (&mut self.scales[..], &mut entries[..], 0);
        table::prefetch_each(scales, row.upcoming());
        self.origins.centre(
            row,
            #[inline(always)]
            |index, distance, origin| {
                let scale = &mut scales[index as usize];
                let value = match scale.count_ordinary(distance) {
                    Some(value) => value,
                    None if is_rounding(distance, origin) => return,
                    None => note_unusual(scale, index, distance, far, changes),
                };
                written[count] = Entry::new(index, value);
                count += 1;
            },
        );
        *length = count;
    }
}

#[cold]
#[inline(never)]
fn note_unusual(
    scale: &mut Scale,
    index: u32,
    value: f64,
    far: &mut Vec<Entry>,
    changes: &mut Vec<(u32, Change)>,
) -> f64 {
    let (value, change) = measure_unusual(scale, Entry::new(index, value), far);
    changes.extend(change.map(|change| (index, change)));
    value
}

/// Counts a value that is not [ordinary](Scale::count_ordinary). Gives its `z`, cut off, and any
/// change of its scale.
#[inline(always)]
pub(crate) fn measure_unusual(
    scale: &mut Scale,
    entry: Entry,
    far: &mut Vec<Entry>,
) -> (f64, Option<Change>) {
    let change = if entry.value == 0.0 { None } else { scale.count_unusual(entry.value) };
    let value = entry.value * scale.inverse;
    if value.abs() > FENCE {
        far.push(Entry::new(entry.index, value));
    }
    (value.clamp(-FENCE, FENCE), change)
}
