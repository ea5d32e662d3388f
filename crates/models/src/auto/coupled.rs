//! The members that learn how features move together, for models with few features.
//!
//! Columns of a table are correlated and far from 0, which no step size for each feature can undo.
//! So two [`Filter`]s, one with a narrow prior and one with a wide one, keep a full matrix over the
//! first [`WIDTH`] features. With an intercept they measure features from the first row.

use std::f64::consts::FRAC_PI_4;

use regretless_geometry::Row;
use regretless_numerics::{check, larger, smaller};
use serde::{Deserialize, Serialize};

use super::filter::Filter;
use super::lesson::{Probes, Steps};
use super::{Buffer, LANES, LEAST_SCALE, MEMBERS, within};

pub(super) const FILTERS: usize = 2;
/// The prior variance of each weight, times its feature's squared range.
const VARIANCES: [f64; FILTERS] = [3.0, 80.0];
const WIDTH: usize = 256;
/// Once there are more features than they see, the filters must keep this mean share.
const LEAST_SHARE: f64 = 0.25;
/// The mean share looks back about this many rows.
const MEMORY: f64 = 64.0;
/// A range is renewed once it is this part of the true one, which no short decimals tie with.
const OUTGROWN: f64 = FRAC_PI_4;
/// A range is at least this part of the origin, or the intercept would be lost to cancellation.
const RESOLUTION: f64 = 1e-8;

/// A feature's origin, its extremes from there, and the range that its prior was set for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Column {
    origin: f64,
    least: f64,
    most: f64,
    range: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Coupled {
    columns: Vec<Column>,
    filters: [Filter; FILTERS],
    mean_share: f64,
    /// The row being learned, dense and less the origins.
    #[serde(skip)]
    centred: Buffer<f64>,
}

impl Coupled {
    /// Notes the filters' present share, and tells whether they should go on.
    pub(super) fn earns_its_cost(&mut self, dimension: usize, share: f64) -> bool {
        self.mean_share += (share - self.mean_share) / MEMORY;
        dimension <= WIDTH || self.mean_share >= LEAST_SHARE
    }

    /// Fills in the filters' margins and reaches, having widened the ranges to cover `row`.
    /// Returns false if rounding has spoiled a filter.
    #[inline(always)]
    pub(super) fn probe(&mut self, row: Row<'_>, intercept: bool, probes: &mut Probes) -> bool {
        let width = row.dimension().clamp(self.columns.len(), WIDTH);
        self.centred.0.clear();
        self.centred.0.resize(width, 0.0);
        for (index, value) in row.entries().filter(|&(index, _)| index < width) {
            self.centred.0[index] = value;
        }
        if width > self.columns.len() {
            self.add_columns(intercept);
        }
        for (index, (column, value)) in self.columns.iter_mut().zip(&mut self.centred.0).enumerate()
        {
            *value -= column.origin;
            (column.least, column.most) =
                (smaller(column.least, *value), larger(column.most, *value));
            let range = column.most - column.least;
            if column.range < OUTGROWN * range {
                for (filter, variance) in self.filters.iter_mut().zip(VARIANCES) {
                    filter.stiffen(index, (range * range - column.range * column.range) / variance);
                }
                column.range = range;
            }
        }
        for (filter, member) in self.filters.iter_mut().zip(LANES..) {
            let (margin, reach) = filter.probe(&self.centred.0);
            if !(margin.abs() <= check::SIZE_LIMIT && within(reach, 0.0, check::SIZE_LIMIT)) {
                return false;
            }
            (probes.margins[member], probes.reaches[member]) = (margin, reach);
        }
        true
    }

    #[cold]
    fn add_columns(&mut self, intercept: bool) {
        let sets_origins = intercept && self.columns.is_empty();
        for (index, &value) in self.centred.0.iter().enumerate().skip(self.columns.len()) {
            let origin = if sets_origins && index > 0 { value } else { 0.0 };
            let range = larger(LEAST_SCALE, RESOLUTION * origin.abs());
            self.columns.push(Column { origin, least: 0.0, most: 0.0, range });
            for (filter, variance) in self.filters.iter_mut().zip(VARIANCES) {
                filter.add_feature(variance / (range * range));
            }
        }
    }

    /// Takes the steps on the row that was last probed.
    #[inline(always)]
    pub(super) fn step(&mut self, steps: &Steps) {
        for (filter, member) in self.filters.iter_mut().zip(LANES..) {
            filter.step(&self.centred.0, steps.pulls[member], steps.curvatures[member]);
        }
    }

    /// The filters' part of the mixture's weight. The intercept takes up the origins.
    pub(super) fn weight(&self, index: usize, shares: &[f64; MEMBERS]) -> f64 {
        let of_filter = |weights: &[f64]| {
            let shifts =
                weights.iter().zip(&self.columns).map(|(weight, column)| weight * column.origin);
            weights.get(index).unwrap_or(&0.0) - if index == 0 { shifts.sum() } else { 0.0 }
        };
        let terms = self.filters.iter().zip(&shares[LANES..]);
        terms.map(|(filter, share)| share * of_filter(filter.weights())).sum()
    }

    pub(super) fn is_valid(&self, dimension: usize) -> bool {
        let is_valid = |&Column { origin, least, most, range }: &Column| {
            [origin.abs(), -least, most].iter().all(|&size| within(size, 0.0, 1e51))
                && within(range, LEAST_SCALE, 1e51)
        };
        self.columns.len() <= dimension.min(WIDTH)
            && self.columns.iter().all(is_valid)
            && self.filters.iter().all(|filter| filter.is_valid(self.columns.len()))
            && within(self.mean_share, 0.0, 2.0)
    }
}
