//! The first half of a round, which needs no label.

use regretless_geometry::{Result, Row};
use regretless_oracles::Labelled;

use super::{Ensemble, Pace, Round, penalty};
use crate::{
    far_values::{FarValue, Verdict, are_believed},
    features::{Entry, FENCE, scale::Change},
    labels::Trust,
    lanes::{LANES, vectorized, with_registers},
    members::SplitRow,
};

impl Ensemble {
    /// Finds the margins of a row that there is room for. Its values count towards the scales.
    pub(crate) fn score(&mut self, row: Row<'_>) -> Result<()> {
        if self.is_quick() {
            return with_registers!(|set| {
                self.score_quickly(set, row)?;
                self.keep_counts(set);
                Ok(())
            });
        }
        self.round.0.pace = Pace::Exact;
        self.normalize(row);
        if self.settings.softmax {
            self.round.0.offsets.clear();
            self.round.0.offsets.extend(self.start.iter().map(|weights| row.dot(weights)));
        }
        self.score_members(row.upcoming())?;
        self.round.0.predicted.resize(self.round.0.mixed.len(), 0.0);
        self.end_scoring(row);
        Ok(())
    }

    /// From the members' mean margins to the prediction.
    #[inline(always)]
    pub(super) fn end_scoring(&mut self, row: Row<'_>) {
        self.round.0.offset = if self.settings.softmax { 0.0 } else { self.first_margin(0, row) };
        let round = &mut self.round.0;
        round.served.clear();
        let shared = self.labels.base + round.offset;
        match (&mut round.predicted[..], &round.mixed[..]) {
            ([predicted], [mixed]) => *predicted = shared + mixed,
            (predicted, mixed) => {
                predicted.iter_mut().zip(mixed).for_each(|(it, mixed)| *it = shared + mixed)
            }
        }
        round.is_believed =
            !round.row.far.is_empty() && are_believed(&round.row.far, &self.features);
        if round.is_believed {
            self.add_far_effects();
        }
    }

    #[inline(always)]
    pub(super) fn normalize(&mut self, row: Row<'_>) {
        self.features.normalize(row, &mut self.round.0.row);
        if !self.round.0.row.changes.is_empty() {
            self.follow_changes();
        }
    }

    #[inline(never)]
    fn follow_changes(&mut self) {
        self.round.0.dense.forget_scales();
        self.wake();
        vectorized(
            #[inline(always)]
            || {
                for at in 0..self.round.0.row.changes.len() {
                    match self.round.0.row.changes[at] {
                        (index, Change::First) => self.couple(index),
                        (index, change) if let Some(pooled) = &mut self.pooled => {
                            pooled.rescale(index, change)
                        }
                        (index, change) => {
                            for (at, group) in self.groups.iter_mut().enumerate() {
                                group.rescale(self.slots.of_mut(at), index, change, &self.coupling);
                            }
                        }
                    }
                }
            },
        );
    }

    fn score_members(&mut self, upcoming: &[u32]) -> Result<()> {
        let Round { row, coupled, margins, mixed, offsets, .. } = &mut self.round.0;
        margins.resize(self.groups.len(), [0.0; LANES]);
        mixed.clear();
        if let Some(pooled) = &mut self.pooled {
            with_registers!(|set| pooled.score(set, row.entries(), upcoming, margins));
            return margins
                .iter()
                .try_for_each(|of_class| self.mixer.mix(of_class).map(|mean| mixed.push(mean)));
        }
        self.coupling.partition(row.entries_mut(), coupled);
        let row = SplitRow { entries: row.entries(), coupled, coupling: &self.coupling };
        let penalty = penalty(&self.settings, &self.labels, &self.features);
        vectorized(
            #[inline(always)]
            || {
                for (at, group) in self.groups.iter_mut().enumerate() {
                    margins[at] = group.score(self.slots.of(at), row, upcoming, penalty);
                }
                for (of_class, offset) in
                    margins.chunks_exact_mut(self.settings.groups()).zip(&*offsets)
                {
                    of_class.as_flattened_mut().iter_mut().for_each(|margin| *margin += offset);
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
            farthest = row.restore_far();
            match self.round.0.pace {
                Pace::Exact => self.score_members(&[])?,
                _ => with_registers!(|set| self.score_entries(set, &[]))?,
            }
        }
        Ok((verdict.trust(), (FENCE / farthest).powi(2)))
    }
}
