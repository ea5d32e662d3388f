//! The first half of a round, which needs no label.

use regretless_divergences::ElasticNet;
use regretless_geometry::{Result, Row};
use regretless_numerics::vectorized;
use regretless_oracles::Labelled;

use super::{Ensemble, Round, penalty};
use crate::far_values::{FarValue, Verdict, are_believed};
use crate::features::scale::Change;
use crate::features::{Entry, FENCE};
use crate::labels::Trust;
use crate::lanes::LANES;
use crate::members::SplitRow;

impl Ensemble {
    /// Finds the margins of a row that there is room for. Its values count towards the scales.
    pub(crate) fn score(&mut self, row: Row<'_>) -> Result<()> {
        match &mut self.groups[..] {
            [group]
                if self.coupling.capacity == 0
                    && self.features.origins.iter().len() == 0
                    && self.settings.penalty == ElasticNet::ZERO =>
            {
                let Round { row: normalized, coupled, margins, mixed, .. } = &mut self.round.0;
                coupled.clear();
                margins.clear();
                mixed.clear();
                vectorized(
                    usize::MAX,
                    #[inline(always)]
                    || {
                        margins.push(group.normalize_and_score(
                            self.slots.of_mut(0),
                            row,
                            &mut self.features.scales,
                            normalized,
                        ));
                        self.mixer.mix(&margins[0]).map(|margin| mixed.push(margin))
                    },
                )?;
            }
            _ => {
                vectorized(
                    usize::MAX,
                    #[inline(always)]
                    || self.normalize(row),
                );
                self.score_members(row.upcoming())?;
            }
        }
        let round = &mut self.round.0;
        round.served.clear();
        round.offset = if self.start.is_empty() { 0.0 } else { row.dot(&self.start) };
        round.predicted.clear();
        round.predicted.extend(round.mixed.iter().map(|it| self.labels.base + round.offset + it));
        round.is_believed =
            !round.row.far.is_empty() && are_believed(&round.row.far, &self.features);
        if round.is_believed {
            self.add_far_effects();
        }
        Ok(())
    }

    #[inline(always)]
    fn normalize(&mut self, row: Row<'_>) {
        self.features.normalize(row, &mut self.round.0.row);
        for at in 0..self.round.0.row.changes.len() {
            match self.round.0.row.changes[at] {
                (index, Change::First) => self.couple(index),
                (index, change) => {
                    for (at, group) in self.groups.iter_mut().enumerate() {
                        group.rescale(self.slots.of_mut(at), index, change, &self.coupling);
                    }
                }
            }
        }
    }

    fn score_members(&mut self, upcoming: &[u32]) -> Result<()> {
        let Round { row, coupled, margins, mixed, .. } = &mut self.round.0;
        self.coupling.partition(&mut row.entries, coupled);
        let row = SplitRow { entries: &row.entries, coupled, coupling: &self.coupling };
        let penalty = penalty(&self.settings, &self.labels, &self.features);
        margins.resize(self.groups.len(), [0.0; LANES]);
        mixed.clear();
        vectorized(
            usize::MAX,
            #[inline(always)]
            || {
                for (at, group) in self.groups.iter_mut().enumerate() {
                    margins[at] = group.score(self.slots.of(at), row, upcoming, penalty);
                }
                for of_output in margins.chunks_exact(self.settings.groups()) {
                    mixed.push(self.mixer.mix(of_output.as_flattened())?);
                }
                Ok(())
            },
        )
    }

    /// Gives each margin back what cutting off took from it.
    #[cold]
    fn add_far_effects(&mut self) {
        for output in 0..self.outputs() {
            let shift =
                |&it: &Entry| FarValue::new(it, self.relative_weight(output, it.index)).shift;
            self.round.0.predicted[output] += self.round.0.row.far.iter().map(shift).sum::<f64>();
        }
    }

    /// Settles how a row with far values is learned, and how much it counts with the mixer. `loss`
    /// is a function of a margin that is now `mixed`, in which a feature's `z` has `weight`.
    #[cold]
    pub(super) fn judge(
        &mut self,
        loss: &Labelled,
        mixed: f64,
        weight: impl Fn(&Self, u32) -> f64,
    ) -> Result<(Trust, f64)> {
        let weigh = |&entry: &Entry| FarValue::new(entry, weight(self, entry.index));
        let far: Vec<_> = self.round.0.row.far.iter().map(weigh).collect();
        let Round { row, is_believed, .. } = &mut self.round.0;
        let spread = self.labels.spread;
        let verdict = Verdict::reach(&far, *is_believed, loss, mixed, spread, &mut self.features);
        let mut farthest = FENCE;
        if let Verdict::Linear = verdict {
            row.far.sort_unstable_by_key(|entry| entry.index);
            for entry in &mut row.entries {
                if let Ok(at) = row.far.binary_search_by_key(&entry.index, |far| far.index) {
                    entry.value = row.far[at].value;
                    farthest = farthest.max(entry.value.abs());
                }
            }
            self.score_members(&[])?;
        }
        Ok((verdict.trust(), (FENCE / farthest).powi(2)))
    }
}
