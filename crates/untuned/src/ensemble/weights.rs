//! The mixture as one linear model.

use regretless_geometry::Row;

use super::{Ensemble, penalty};
use crate::lanes::LANES;
use crate::members::Group;

impl Ensemble {
    /// An output's margin, with the features that have bounds cut off to them.
    pub(crate) fn predict(&self, output: usize, row: Row<'_>) -> f64 {
        let add = |sum: f64, (index, value): (u32, f64)| {
            sum + value * self.weight(output, index as usize)
        };
        self.clipped_entries(row).fold(0.0, add)
    }

    /// A centred feature that the row lacks is 0, which may lie beyond its bounds too.
    pub(super) fn clipped_entries(&self, row: Row<'_>) -> impl Iterator<Item = (u32, f64)> {
        let clipped = |index: u32, value: f64| {
            self.features.clip(index).map_or(value, |(least, most)| value.clamp(least, most))
        };
        let centred = self.features.far.range(..self.features.origins.end()).map(|(&it, _)| it);
        let lacking =
            centred.filter(move |&it| clipped(it, 0.0) != 0.0 && !row.indices().contains(&it));
        let present = row.indices().iter().copied().zip(row.values().iter().copied());
        let entries = present.chain(lacking.map(|index| (index, 0.0)));
        entries.map(move |(index, value)| (index, clipped(index, value)))
    }

    pub(crate) fn weights(&self, output: usize) -> Vec<f64> {
        (0..self.features.dimension()).map(|index| self.weight(output, index)).collect()
    }

    /// The weight of a feature's `x`. The intercept takes up the base and the origins.
    fn weight(&self, output: usize, index: usize) -> f64 {
        let learned = |index: usize| {
            let scale = self.features.scales.get(index);
            scale.map_or(0.0, |scale| scale.inverse * self.relative_weight(output, index as u32))
        };
        let mut weight = self.start.get(index).unwrap_or(&0.0) + learned(index);
        if index == 0 {
            let origins = self.features.origins.iter();
            let shift: f64 = origins.map(|(index, origin)| learned(index as usize) * origin).sum();
            weight += self.labels.base - shift;
        }
        weight
    }

    /// The weight of a feature's `z`.
    pub(super) fn relative_weight(&self, output: usize, index: u32) -> f64 {
        let penalty = penalty(&self.settings, &self.labels, &self.features);
        let groups = self.groups[output * self.settings.groups()..].iter();
        let of_group = |(group, shares): (&Group, &[f64])| {
            let weights = group.weights(index, &self.coupling, penalty);
            weights.iter().zip(shares).map(|(weight, share)| weight * share).sum::<f64>()
        };
        groups.zip(self.mixer.shares().chunks(LANES)).map(of_group).sum()
    }
}
