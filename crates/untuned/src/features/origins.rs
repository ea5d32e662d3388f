//! The origins of dense columns.
//!
//! A column that is far from 0, such as a year, is nearly a copy of the intercept, which no step
//! size for each feature can undo. So it is measured from its median, and a constant one vanishes.

use regretless_geometry::Row;

use super::scale::Scale;
use crate::{Buffer, median::median};

/// A column is far from 0 at about this many times the width of its middle third.
const FAR: f64 = 8.0 * std::f64::consts::FRAC_PI_3;

/// Whether a `distance` from this `origin` is no more than rounding leaves, as in the mean of equal values. It must
/// set no scale, which would give a constant column an enormous weight.
#[inline(always)]
pub(crate) fn is_rounding(distance: f64, origin: f64) -> bool {
    distance.abs() <= 1e-12 * origin.abs()
}

/// The origin of a column that has these `values` other than 0. Its zeros are added if it has one.
pub(crate) fn origin_of(values: &mut Vec<f64>, rows: usize, is_crowded: bool) -> f64 {
    if 10 * values.len() < 9 * rows {
        return 0.0;
    }
    values.resize(rows, 0.0);
    let middle = median(values);
    let (low, high) = (values[rows / 3], values[rows - 1 - rows / 3]);
    // A column on both sides of 0 gains nothing, and keeps a 0 that outlives its units. Among sparse
    // features an origin costs time, and only a column like a year is worth it.
    let gains = if is_crowded {
        FAR * (high - low) < middle.abs() && !values.contains(&0.0)
    } else {
        low >= 0.0 || high <= 0.0
    };
    if gains { middle } else { 0.0 }
}

/// The scale of a column that has these `values`, unless all are at its `origin`. It leaves the distances of the others.
pub(crate) fn scale_around(origin: f64, values: &mut Vec<f64>) -> Option<Scale> {
    values.retain(|&value| !is_rounding(value - origin, origin));
    for value in &mut *values {
        *value = (*value - origin).abs();
    }
    values.sort_unstable_by(f64::total_cmp);
    (!values.is_empty()).then(|| Scale::of_sample(values))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Origins {
    /// The features whose origin is not 0, ascending.
    centred: Vec<u32>,
    /// The origin of each feature up to the one after the last of those.
    by_feature: Vec<f64>,
    /// Which of those the current row has.
    present: Buffer<Vec<bool>>,
}

impl Default for Origins {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl Origins {
    /// From each centred feature's index and origin, in ascending order of index.
    pub(crate) fn new(origins: &[(u32, f64)]) -> Self {
        let mut by_feature = vec![0.0; origins.last().map_or(1, |&(index, _)| index as usize + 2)];
        for &(index, origin) in origins {
            by_feature[index as usize] = origin;
        }
        Self {
            centred: origins.iter().map(|&(index, _)| index).collect(),
            present: Buffer(vec![false; by_feature.len()]),
            by_feature,
        }
    }

    pub(crate) fn set(&mut self, index: u32, origin: f64) {
        let mut all: Vec<_> = self
            .iter()
            .filter(|it| it.0 != index)
            .chain([(index, origin)])
            .filter(|it| it.1 != 0.0)
            .collect();
        all.sort_unstable_by_key(|it| it.0);
        *self = Self::new(&all);
    }

    pub(crate) fn of(&self, index: usize) -> f64 {
        self.by_feature.get(index).copied().unwrap_or(0.0)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (u32, f64)> {
        self.centred.iter().map(|&index| (index, self.by_feature[index as usize]))
    }

    /// No feature from this one on is centred.
    pub(crate) fn end(&self) -> u32 {
        self.by_feature.len() as u32
    }

    /// Shows `visit` each feature's distance from its origin, and that origin. A centred feature
    /// that the row lacks has the value 0, and so a distance.
    #[inline(always)]
    pub(crate) fn centre(&mut self, row: Row<'_>, mut visit: impl FnMut(u32, f64, f64)) {
        let entries = row.indices().iter().zip(row.values());
        let (origins, mut found) = (&self.by_feature[..], 0);
        let Some(last) = origins.len().checked_sub(1) else { return };
        for (&index, &value) in entries {
            // A branch on the index would be mispredicted.
            let origin = origins[last.min(index as usize)];
            found += usize::from(origin.to_bits() != 0);
            visit(index, value - origin, origin);
        }
        if found < self.centred.len() {
            let present = &mut self.present.0;
            for &index in row.indices() {
                if let Some(mark) = present.get_mut(index as usize) {
                    *mark = true;
                }
            }
            for &index in &self.centred {
                if !std::mem::take(&mut present[index as usize]) {
                    let origin = self.by_feature[index as usize];
                    visit(index, -origin, origin);
                }
            }
        }
    }
}
