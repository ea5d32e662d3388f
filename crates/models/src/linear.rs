//! A learner's weights, frozen, for rows that are already encoded.

use regretless_data::Example;
use regretless_geometry::Row;
use regretless_oracles::Loss;

use crate::Result;
use crate::example::finite;
use crate::imputer::{Imputer, fill};
use crate::state::State;

#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub(crate) loss: Loss,
    pub(crate) imputer: Option<Imputer>,
    /// Those of the clipped features are 0 here.
    weights: Vec<f64>,
    /// The margin of a row with no features.
    constant: f64,
    /// In ascending order of feature.
    clips: Vec<Clip>,
    /// A bit for each feature up to the last of those, which says whether it is among them.
    is_clipped: Vec<u64>,
}

#[derive(Clone, Debug)]
struct Clip {
    id: u32,
    weight: f64,
    bounds: (f64, f64),
}

impl Clip {
    fn effect(&self, value: f64) -> f64 {
        self.weight * value.clamp(self.bounds.0, self.bounds.1)
    }
}

impl Linear {
    pub(crate) fn of(state: &State) -> Self {
        let (mut weights, mut clips, mut is_clipped) =
            (state.learner.core.weights(), Vec::new(), Vec::new());
        for feature in state.learner.core.clipped_features() {
            let (id, Some(bounds)) = (feature.index(), feature.bounds()) else { continue };
            clips.push(Clip { id, weight: std::mem::take(&mut weights[id as usize]), bounds });
            is_clipped.resize(id as usize / 64 + 1, 0);
            is_clipped[id as usize / 64] |= 1 << (id % 64);
        }

        let at_zero: f64 = clips.iter().map(|clip| clip.effect(0.0)).sum();
        let constant = state.free_intercept().unwrap_or(0.0) + at_zero;
        let (loss, imputer) = (state.settings.loss, state.imputer.clone());
        Self { loss, imputer, weights, constant, clips, is_clipped }
    }

    /// The margin of a row, without its offset.
    #[inline]
    pub(crate) fn margin(&self, example: &Example<'_>) -> Result<f64> {
        let filled = fill(example, self.imputer.as_ref());
        let row = filled.row()?;
        let margin = row.dot(&self.weights) + self.constant;
        finite(if self.clips.is_empty() { margin } else { margin + self.clipped_part(row) })
    }

    fn clipped_part(&self, row: Row<'_>) -> f64 {
        let is_clipped =
            |id: usize| self.is_clipped.get(id / 64).is_some_and(|it| it >> (id % 64) & 1 == 1);
        let effect = |(id, value)| {
            let clip = &self.clips[self.clips.partition_point(|clip| (clip.id as usize) < id)];
            clip.effect(value) - clip.effect(0.0)
        };
        row.entries().filter(|&(id, _)| is_clipped(id)).map(effect).sum()
    }
}
