//! What is known of the features apart from any weight, and rows restated in those terms.
//!
//! The members see `z = (x − origin)/scale`, cut off at `±`[`FENCE`], whatever the units of `x`.

pub(crate) mod origins;
pub(crate) mod scale;

use std::collections::BTreeMap;

use regretless_geometry::{Result, Row};
use regretless_numerics::table;

use self::origins::Origins;
use self::scale::{Change, Scale};

/// A value beyond this many scales is far. About 2.1, and irrational.
pub(crate) const FENCE: f64 = 2.0 * std::f64::consts::FRAC_PI_3;

/// A feature and its `z`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) index: u32,
    pub(crate) value: f64,
}

/// A row as the members see it, in buffers that serve row after row.
#[derive(Clone, Debug, Default)]
pub(crate) struct NormalizedRow {
    pub(crate) entries: Vec<Entry>,
    /// The entries that were cut off, as they were.
    pub(crate) far: Vec<Entry>,
    /// The scales that this row has changed. The members must restate their weights first.
    pub(crate) changes: Vec<(u32, Change)>,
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
    #[inline(always)]
    pub(crate) fn normalize(&mut self, row: Row<'_>, normalized: &mut NormalizedRow) {
        let NormalizedRow { entries, far, changes } = normalized;
        far.clear();
        changes.clear();
        entries.resize(row.indices().len() + self.origins.iter().len(), Entry::default());
        let (scales, written, mut count) = (&mut self.scales[..], &mut entries[..], 0);
        self.origins.centre(
            row,
            #[inline(always)]
            |index, distance| {
                let scale = &mut scales[index as usize];
                let value = scale.count_ordinary(distance).unwrap_or_else(|| {
                    let (value, change) =
                        measure_unusual(scale, Entry { index, value: distance }, far);
                    changes.extend(change.map(|change| (index, change)));
                    value
                });
                written[count] = Entry { index, value };
                count += 1;
            },
        );
        table::prefetch_each(scales, row.upcoming());
        entries.truncate(count);
    }

    /// The interval that a feature is cut off to, if labels have shown that it should be.
    pub(crate) fn clip(&self, index: u32) -> Option<(f64, f64)> {
        self.far.get(&index).filter(|far| far.votes > 0)?;
        let (origin, scale) = (self.origins.of(index as usize), self.scales[index as usize]);
        Some((origin - FENCE / scale.inverse, origin + FENCE / scale.inverse))
    }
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
        far.push(Entry { value, ..entry });
    }
    (value.clamp(-FENCE, FENCE), change)
}
