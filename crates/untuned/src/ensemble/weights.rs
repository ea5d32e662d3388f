//! The mixture as one linear model.

use regretless_geometry::Row;

use super::{Ensemble, penalty};
use crate::{
    features::FENCE,
    labels::normalized_loss::PerMember,
    lanes::{LANES, vectorized},
    members::penalty::Penalty,
    quick::{SCALE_LANE, STAND_IN},
};

impl Ensemble {
    /// An output's margin, with the features that have bounds cut off to them.
    pub(crate) fn predict(&self, output: usize, row: Row<'_>) -> f64 {
        self.slots.of(output * self.settings.groups()).prefetch_each(row.upcoming());
        self.cautious.iter().for_each(|cautious| cautious.prefetch(row.upcoming()));
        let add = |sum: f64, (index, value): (u32, f64)| {
            sum + value * self.weight(output, index as usize)
        };
        self.clipped_entries(row).fold(0.0, add)
    }

    /// A centred feature that the row lacks is 0, which may lie beyond its bounds too.
    pub(super) fn clipped_entries(&self, row: Row<'_>) -> impl Iterator<Item = (u32, f64)> {
        let clipped = |index: u32, value: f64| {
            self.clip(index).map_or(value, |(least, most)| value.clamp(least, most))
        };
        let centred = self.features.far.range(..self.features.origins.end()).map(|(&it, _)| it);
        let lacking =
            centred.filter(move |&it| clipped(it, 0.0) != 0.0 && !row.indices().contains(&it));
        // A look at the scale is quicker than one among the far features.
        let is_near = move |index: usize, value: f64| {
            index >= self.dimension()
                || ((value - self.features.origins.of(index)) * self.scale(index).inverse).abs()
                    < 0.5 * FENCE
        };
        let present = row.indices().iter().copied().zip(row.values().iter().copied());
        let entries = present.chain(lacking.map(|index| (index, 0.0)));
        entries.map(move |(index, value)| {
            (index, if is_near(index as usize, value) { value } else { clipped(index, value) })
        })
    }

    /// The interval that a feature is cut off to, if labels have shown that it should be.
    pub(crate) fn clip(&self, index: u32) -> Option<(f64, f64)> {
        self.features.far.get(&index).filter(|far| far.votes > 0)?;
        let (origin, reach) =
            (self.features.origins.of(index as usize), FENCE / self.scale(index as usize).inverse);
        Some((origin - reach, origin + reach))
    }

    /// The weight of a feature's `z` in each member of the group at `position`.
    #[inline(always)]
    pub(super) fn weights_in_group(
        &self,
        position: usize,
        index: u32,
        penalty: Option<Penalty<'_>>,
    ) -> PerMember {
        if let Some(pooled) = &self.pooled {
            return pooled.weights(position, index);
        }
        if let Some(cautious) = &self.cautious {
            return cautious
                .feature(index as usize)
                .0
                .weights
                .0
                .map(|it| self.groups[0].diagonal.unit * f64::from(it));
        }
        let mut weights =
            self.groups[position].weights(self.slots.of(position), index, &self.coupling, penalty);
        if let Some(member) = self.groups[position].lone_member() {
            return [weights[member]; LANES];
        }
        weights[SCALE_LANE] = weights[if self.slots.is_packed() { STAND_IN } else { SCALE_LANE }];
        weights
    }

    pub(crate) fn weights(&self, output: usize) -> Vec<f64> {
        let mut weights = vec![0.0; self.dimension()];
        vectorized(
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
        let first = self.start.get(output).and_then(|weights| weights.get(index));
        let mut weight = first.unwrap_or(&0.0) + self.learned_weight(output, index);
        if index == 0 {
            let shift = |(index, origin)| self.learned_weight(output, index as usize) * origin;
            weight += self.labels.base - self.features.origins.iter().map(shift).sum::<f64>();
        }
        weight
    }

    #[inline(always)]
    fn learned_weight(&self, output: usize, index: usize) -> f64 {
        if index < self.dimension() {
            self.scale(index).inverse * self.relative_weight(output, index as u32)
        } else {
            0.0
        }
    }

    /// The weight of a feature's `z`.
    #[inline(always)]
    pub(super) fn relative_weight(&self, output: usize, index: u32) -> f64 {
        let penalty = penalty(&self.settings, &self.labels, &self.features);
        let groups = output * self.settings.groups()..;
        let mut mean = 0.0;
        for (at, shares) in groups.zip(self.mixer.shares().as_chunks::<LANES>().0) {
            let weights = self.weights_in_group(at, index, penalty);
            mean += weights.iter().zip(shares).map(|(weight, share)| weight * share).sum::<f64>();
        }
        mean
    }
}
