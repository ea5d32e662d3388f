//! The mixture as one linear model.

use regretless_geometry::Row;
use regretless_numerics::vectorized;

use super::{Ensemble, penalty};
use crate::lanes::LANES;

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
        let mut weights = vec![0.0; self.features.dimension()];
        vectorized(
            usize::MAX,
            #[inline(always)]
            || {
                for (index, weight) in weights.iter_mut().enumerate() {
                    *weight = self.weight(output, index);
                }
            },
        );
        weights
    }

    /// The weight of a feature's `x`. The intercept takes up the base and the origins.
    #[inline(always)]
    fn weight(&self, output: usize, index: usize) -> f64 {
        let mut weight = self.start.get(index).unwrap_or(&0.0) + self.learned_weight(output, index);
        if index == 0 {
            let shift = |(index, origin)| self.learned_weight(output, index as usize) * origin;
            weight += self.labels.base - self.features.origins.iter().map(shift).sum::<f64>();
        }
        weight
    }

    #[inline(always)]
    fn learned_weight(&self, output: usize, index: usize) -> f64 {
        let Some(scale) = self.features.scales.get(index) else { return 0.0 };
        scale.inverse * self.relative_weight(output, index as u32)
    }

    /// The weight of a feature's `z`.
    #[inline(always)]
    pub(super) fn relative_weight(&self, output: usize, index: u32) -> f64 {
        let penalty = penalty(&self.settings, &self.labels, &self.features);
        let groups = output * self.settings.groups()..;
        let mut mean = 0.0;
        for (at, shares) in groups.zip(self.mixer.shares().as_chunks::<LANES>().0) {
            let weights =
                self.groups[at].weights(self.slots.of(at), index, &self.coupling, penalty);
            mean += weights.iter().zip(shares).map(|(weight, share)| weight * share).sum::<f64>();
        }
        mean
    }
}
