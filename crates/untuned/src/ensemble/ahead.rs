//! Scoring many dense rows at once, while a batched matrix goes on [alone](super::resting_round).
//!
//! Its weights stand still during a batch, so the margins are the product of a matrix and a vector, and no row
//! waits for the one before it. The bits are those of single rounds, which are the plain twins.

use regretless_geometry::{Result, Row};

use super::Ensemble;
use crate::{labels::target::Target, lanes::Registers, quick::dense::DenseRow};

/// The most rows that are scored at once.
pub(crate) const AHEAD: usize = 24;

impl Ensemble {
    /// Whether the next rows are worth [scoring ahead](Self::score_ahead).
    #[inline(always)]
    pub(crate) fn is_resting(&self) -> bool {
        self.groups[0].lone_member().is_some() && self.is_quick() && !self.is_restless()
    }

    /// Writes the `z` of the next `rows` for their batch, and gives the lone member's margins. A row that must go the
    /// plain way has none. Nothing is learned, and the margins hold while [`Self::has_stood_still`].
    #[inline(always)]
    pub(crate) fn score_ahead<'a>(
        &mut self,
        rows: impl Iterator<Item = Row<'a>>,
    ) -> [Option<f64>; AHEAD] {
        let (mut given, mut margins) = ([None; AHEAD], [None; AHEAD]);
        let Self { features: statistics, coupling, slots, groups, labels, round, .. } = self;
        let dense = &mut round.0.dense;
        let Some(batched) = &mut groups[0].batched else { return margins };
        let numbered = rows.zip(labels.rows..);
        for ((given, place), (row, number)) in given.iter_mut().zip(batched.places()).zip(numbered)
        {
            if DenseRow::suits(row, number, coupling) {
                *given = dense.arrange(row, (statistics, coupling), place);
            }
        }
        let weights = (slots.all(), batched.member);
        for ((given, place), margin) in given.iter().zip(batched.places()).zip(&mut margins) {
            if let Some(given) = given
                && dense.restate(given, place)
            {
                *margin = Some(dense.margin(place, coupling.features(), weights));
            }
        }
        margins
    }

    /// Whether the row that was last learned has left the weights and the scales as they were. A change of scale
    /// always ends the rest, and a change of weights comes after the row's margin, so neither goes unseen.
    #[inline(always)]
    pub(crate) fn has_stood_still(&self) -> bool {
        self.groups[0].lone_member().is_some() && self.round.0.dense.has_weights()
    }

    /// The rest of the round of a `row` that has this `margin`.
    #[inline(always)]
    pub(crate) fn play_scored(
        &mut self,
        set: impl Registers,
        (row, margin): (Row<'_>, f64),
        target: &Target,
    ) -> Result<()> {
        self.round.0.row.restart(0);
        self.take_lone_margin(margin)?;
        self.end_scoring(row);
        let (loss, _) = self.meet(target)?;
        self.step_alone(set, &loss)
    }
}
