//! Both halves of a [quick](crate::quick) round.

use regretless_geometry::{Result, Row};
use regretless_numerics::{check, table};
use regretless_oracles::Loss;

use super::{Ensemble, Pace, Round};
use crate::{
    cautious::LEFT_OUT,
    features::Entry,
    labels::{
        normalized_loss::{NormalizedLoss, PerMember},
        target::Target,
    },
    lanes::{LANES, Lanes, Register, Registers},
    members::diagonal::{BOLDEST, Moves},
    quick::{
        SCALE_LANE, STAND_IN,
        dense::{DenseRow, Measured},
        packed,
        sweeps::{self, Scored},
    },
};

/// The shares stand still for so many rows, which the mixer takes as one round.
pub(super) const ROWS_PER_MIX: u64 = LANES as u64;
/// The round ends early once a member's regret in it is this part of `√V`. The rows may then have changed.
const SURPRISE: f64 = 1.0 / 16.0;

fn singles(entries: &[Entry]) -> impl Iterator<Item = (u32, f32)> {
    entries.iter().map(|entry| (entry.index, entry.single))
}

/// Adds a row on which the members had these `margins`, and the loss this `slope` at their `mean`.
#[inline(always)]
pub(super) fn add_regrets(unmixed: &mut PerMember, margins: &PerMember, mean: f64, slope: f64) {
    *unmixed = std::array::from_fn(|it| unmixed[it] + slope * (margins[it] - mean));
}

impl Ensemble {
    #[inline(always)]
    pub(super) fn boost(&self) -> f32 {
        self.groups[0].diagonal.boost(&self.groups[0].spreads)
    }

    /// Whether a table drifts, so that the member with the longest steps is ahead, or its calm has just ended. The last
    /// few rows matter most then, so each is counted, mixed and stepped on exactly.
    #[inline(always)]
    pub(super) fn is_restless(&self) -> bool {
        let batched = self.groups[0].batched.as_ref();
        batched.is_some_and(|it| it.calm.rows == 0 || self.mixer.shares()[BOLDEST] > 0.25)
    }

    /// Whether a member's regret in this round exceeds `SURPRISE·√V`. The logistic loss gains nothing by the test, and
    /// must do without it to keep the bits of a [stretch](super::stretch).
    #[inline(always)]
    fn is_mixer_surprised(&self) -> bool {
        let is_large = |((_, squares), regret): ((f64, f64), f64)| {
            regret * regret > SURPRISE * SURPRISE * squares
        };
        self.settings.loss != Loss::LOGISTIC && self.mixer.sums().zip(self.unmixed).any(is_large)
    }

    /// As [`Self::score`].
    #[inline(always)]
    pub(super) fn score_quickly(&mut self, set: impl Registers, row: Row<'_>) -> Result<()> {
        self.take_cautiously(set, &row)?;
        self.score_taken(set, row)
    }

    /// The rest of that, once any cautious members have taken the row.
    #[inline(always)]
    pub(super) fn score_taken(&mut self, set: impl Registers, row: Row<'_>) -> Result<()> {
        self.round.0.pace = Pace::Quick;
        match self.score_in_one_loop(set, row)? {
            false => self.score_entries(set, row.upcoming())?,
            true if self.groups[0].lone_member().is_some() => self.score_alone()?,
            true => self.mix_quickly(set)?,
        }
        self.end_scoring(row);
        Ok(())
    }

    /// Counts a row's values. Tells whether it has scored the row too, and otherwise lists its entries.
    #[inline(always)]
    fn score_in_one_loop<S: Registers>(&mut self, set: S, row: Row<'_>) -> Result<bool> {
        let is_restless = self.is_restless();
        let (boost, Round { row: listed, dense, scored, pace, .. }) =
            (self.boost(), &mut self.round.0);
        if let Some(cautious) = &mut self.cautious {
            scored.totals = cautious.score(set, boost).lanes();
            cautious.prefetch(row.upcoming());
            return Ok(true);
        }
        let features = self.coupling.features();
        table::grow(
            &mut scored.directions,
            row.indices().len() + features.len() + self.features.origins.iter().len(),
            Lanes::ZERO,
        )?;
        if self.slots.is_packed() {
            match packed::score(set, self.slots.all_mut(), row, boost, listed, scored) {
                None => self.unpack()?,
                Some(()) => return Ok(true),
            }
        } else if let Some(batched) = self.groups[0].batched.as_mut().filter(|_| !is_restless)
            && DenseRow::suits(row, self.labels.rows, &self.coupling)
        {
            match dense.measure(row, (&self.features, &self.coupling), batched.next_place(), listed)
            {
                Some(Measured::Densely) if batched.is_alone => return Ok(true),
                Some(Measured::Densely) => {
                    *pace = Pace::Dense;
                    let row = features.iter().copied().zip(dense.singles.iter().copied());
                    sweeps::score(set, self.slots.all(), row, (&[], boost, false), scored);
                    return Ok(true);
                }
                Some(Measured::Listed) => return Ok(false),
                None => {}
            }
        }
        self.normalize(row);
        Ok(false)
    }

    /// Scores the row's entries as they now are.
    #[inline(always)]
    pub(super) fn score_entries<S: Registers>(&mut self, set: S, upcoming: &[u32]) -> Result<()> {
        let boost = self.boost();
        if let Some(cautious) = &mut self.cautious {
            cautious.restore(&self.round.0.row.far);
            self.round.0.scored.totals = cautious.score(set, boost).lanes();
            return self.mix_quickly(set);
        }
        if !self.round.0.row.far.is_empty() {
            self.wake();
        }
        let (manner, Round { row, coupled, scored, .. }) =
            ((upcoming, boost, self.slots.is_packed()), &mut self.round.0);
        if let Some(batched) = &mut self.groups[0].batched {
            self.coupling.partition(row.entries_mut(), coupled);
            let zeros = batched.next_row();
            for entry in &*coupled {
                zeros[entry.index as usize] = entry.value;
            }
            if batched.is_alone {
                return self.score_alone();
            }
        }
        sweeps::score(set, self.slots.all(), singles(row.entries()), manner, scored);
        self.mix_quickly(set)
    }

    #[inline(always)]
    pub(super) fn single_shares(&self) -> Lanes {
        let shares: &PerMember =
            self.mixer.shares().first_chunk().expect("a group has a share for each lane");
        Lanes::from_fn(|it| shares[it] as f32)
    }

    /// Finds the mean of the members' margins.
    #[inline(always)]
    fn mix_quickly(&mut self, set: impl Registers) -> Result<()> {
        let kept = &mut self.round.0.scored.totals.margins;
        let mut margins = set.load(*kept);
        if self.slots.is_packed() {
            margins = margins.with(set, SCALE_LANE, kept.0[STAND_IN]);
            *kept = margins.lanes();
        }
        let mean = f64::from((margins * set.load(self.single_shares())).sum());
        self.round.0.mixed[0] = self.groups[0].diagonal.unit
            * check::number("the mean prediction", "finite", mean, mean.is_finite())?;
        Ok(())
    }

    /// As [`Self::step`].
    #[inline(always)]
    pub(super) fn step_quickly<S: Registers>(&mut self, set: S, target: &Target) -> Result<()> {
        let ((loss, mixer_weight), is_restless) = (self.meet(target)?, self.is_restless());
        if self.round.0.pace == Pace::Alone {
            return self.step_alone(set, &loss);
        }
        let (Round { scored: Scored { totals, .. }, mixed, served, .. }, unit) =
            (&self.round.0, self.groups[0].diagonal.unit);
        let margins = totals.margins.0.map(|margin| unit * f64::from(margin));
        let (moves, slope) = match loss
            .rough_logistic([set.load(totals.margins), set.load(totals.reaches)], mixed[0])
            .filter(|_| unit == 1.0 && !is_restless)
        {
            Some((gradients, curvatures, slope)) => (
                Moves::new(set, gradients, gradients, curvatures),
                served.is_empty().then_some(slope),
            ),
            None => (self.exact_moves(set, &loss, &margins)?, None),
        };
        let batched_step = self.move_slots(set, moves);
        if !self.repeats.0 {
            let Round { mixed, served, .. } = &self.round.0;
            let (judged, mean) = match served.first() {
                Some(served) => (served, self.mixer.mix(served)?),
                None => (&margins, mixed[0]),
            };
            let slope = mixer_weight
                * slope.unwrap_or_else(|| self.labels.relative_slope(&loss.loss, mean));
            add_regrets(&mut self.unmixed, judged, mean, slope);
            if self.labels.rows.is_multiple_of(ROWS_PER_MIX)
                || is_restless
                || self.is_mixer_surprised()
            {
                self.move_shares()?;
            }
        }
        if let Some(step) = batched_step {
            self.add_to_batch(&loss, step);
        }
        if self.labels.rows.is_power_of_two() {
            self.review_quick_rounds();
        }
        Ok(())
    }

    /// Tells the mixer what it has yet to hear.
    #[inline(always)]
    pub(super) fn move_shares(&mut self) -> Result<()> {
        let mut unmixed = std::mem::take(&mut self.unmixed);
        if self.cautious.is_some() {
            // One that sleeps has done just as well as the mixture.
            for lane in LEFT_OUT {
                unmixed[lane] = 0.0;
            }
        }
        self.mixer.update(&unmixed, 1.0)?;
        self.heed_lookout()
    }

    #[inline(always)]
    fn exact_moves<S: Registers>(
        &mut self,
        set: S,
        loss: &NormalizedLoss,
        margins: &PerMember,
    ) -> Result<Moves<S::Register>> {
        self.cover(loss);
        let group = &mut self.groups[0];
        let steps = loss.steps(
            margins,
            &self.round.0.scored.totals.reaches.0.map(f64::from),
            &mut group.spreads,
        )?;
        Ok(Moves::of(set, &steps, group.diagonal.unit))
    }

    /// Makes the unit of the weights fit the label of `loss`.
    #[inline(always)]
    pub(super) fn cover(&mut self, loss: &NormalizedLoss) {
        if let Some(factor) = self.groups[0].diagonal.cover(loss.size_of_margins()) {
            let factors = Lanes::splat(factor)
                .with(SCALE_LANE, if self.slots.is_packed() { 1.0 } else { factor });
            self.slots.all_mut().iter_mut().for_each(|slot| slot.weights = slot.weights * factors);
            self.forget_weights();
        }
    }

    /// Gives the pull and the curvature of a batched member.
    #[inline(always)]
    fn move_slots<S: Registers>(
        &mut self,
        set: S,
        moves: Moves<S::Register>,
    ) -> Option<(f64, f64)> {
        if let Some(cautious) = &mut self.cautious {
            cautious.step(set, &moves);
            return None;
        }
        let (Round { row, coupled, dense, scored: Scored { directions, .. }, pace, .. }, group) =
            (&self.round.0, &self.groups[0]);
        let (is_packed, slots, entries) =
            (self.slots.is_packed(), self.slots.all_mut(), row.entries());
        let Some(batched) = &group.batched else {
            let growths =
                if is_packed { moves.growths.with(set, SCALE_LANE, 0.0) } else { moves.growths };
            sweeps::step(set, slots, singles(entries), directions, &Moves { growths, ..moves });
            return None;
        };
        // A coupled feature's weight waits for its batch, but its reach has tempered the pull.
        let waiting = Moves { pulls: moves.pulls.with(set, batched.member, 0.0), ..moves };
        let (features, unit) = (self.coupling.features(), group.diagonal.unit);
        if *pace == Pace::Dense {
            let row = features.iter().copied().zip(dense.singles.iter().copied());
            sweeps::step(set, slots, row, directions, &waiting);
        } else {
            let (first, rest) = entries.split_at(coupled.len());
            sweeps::step(set, slots, singles(first), directions, &waiting);
            sweeps::step(set, slots, singles(rest), &directions[first.len()..], &moves);
        }
        let [pull, curvature] =
            [moves.pulls.lanes(), moves.growths.lanes()].map(|it| f64::from(it.0[batched.member]));
        Some((unit * pull, curvature))
    }
}
