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

    /// The most entries that a row can have once it is restated.
    #[inline(always)]
    pub(crate) fn most_entries(&self, row: Row<'_>) -> usize {
        row.indices().len() + self.origins.iter().len()
    }

    /// Counts the row's values, for which there must be room, and restates it.
    ///
    /// `visit` is shown each entry with its position, any change of its scale that the members must
    /// follow, and a feature of the upcoming row.
    #[inline(always)]
    pub(crate) fn normalize(
        &mut self,
        row: Row<'_>,
        normalized: &mut NormalizedRow,
        mut visit: impl FnMut(usize, Entry, Option<Change>, u32),
    ) {
        let NormalizedRow { entries, far } = normalized;
        far.clear();
        entries.resize(self.most_entries(row), Entry::default());
        let (scales, written, mut count) = (&mut self.scales[..], &mut entries[..], 0);
        self.origins.centre(
            row,
            #[inline(always)]
            |index, distance| {
                let later = row.upcoming().get(count).copied().unwrap_or(0);
                table::prefetch(scales, later as usize);
                let scale = &mut scales[index as usize];
                let (value, change) = if let Some(value) = scale.count_ordinary(distance) {
                    (value, None)
                } else {
                    let change = scale.count_unusual(distance);
                    let value = distance * scale.inverse;
                    (
                        if value.abs() > FENCE {
                            cut_off(Entry { index, value }, far)
                        } else {
                            value
                        },
                        change,
                    )
                };
                written[count] = Entry { index, value };
                visit(count, written[count], change, later);
                count += 1;
            },
        );
        table::prefetch_each(scales, row.upcoming().get(count..).unwrap_or_default());
        entries.truncate(count);
    }

    /// The interval that a feature is cut off to, if labels have shown that it should be.
    pub(crate) fn clip(&self, index: u32) -> Option<(f64, f64)> {
        self.far.get(&index).filter(|far| far.votes > 0)?;
        let (origin, scale) = (self.origins.of(index as usize), self.scales[index as usize]);
        Some((origin - FENCE / scale.inverse, origin + FENCE / scale.inverse))
    }
}

#[cold]
fn cut_off(entry: Entry, far: &mut Vec<Entry>) -> f64 {
    far.push(entry);
    FENCE.copysign(entry.value)
}
