//! Consecutive rows of two classes, on which the [cautious](crate::cautious) members step without waiting for the mixer.
//!
//! Their steps need no mean. So they only write their margins down, and eight rows are then mixed at once, with a row
//! in each lane. The bits are those of single [quick rounds](super::quick_round), which are the plain twins.

use regretless_geometry::{Result, Row};
use regretless_numerics::check;

use super::{
    Ensemble,
    quick_round::{ROWS_PER_MIX, add_regrets},
};
use crate::{
    labels::{logistic::RoughLogistic, target::Target},
    lanes::{LANES, Lanes, Register, Registers, with_registers},
    members::diagonal::Moves,
};

/// The rows that have been stepped on, and not yet mixed.
#[derive(Default)]
pub(crate) struct Stretch {
    rows: usize,
    margins: [Lanes; LANES],
    losses: RoughLogistic<Lanes>,
}

impl Ensemble {
    /// Whether the next row may join a stretch, given its `weight`. A doubtful one may not.
    #[inline(always)]
    pub(crate) fn can_stretch(&self, weight: f64) -> bool {
        self.cautious.is_some()
            && self.start.is_empty()
            && weight > 0.0
            && weight <= self.labels.weight_fence.largest
    }

    /// A whole round for such a row. `answer` gets its margin when the stretch ends.
    #[inline(always)]
    pub(crate) fn play_in_stretch<S: Registers>(
        &mut self,
        set: S,
        (row, target): (Row<'_>, &Target),
        stretch: &mut Stretch,
        answer: &mut impl FnMut(f64),
    ) -> Result<()> {
        self.take_cautiously(set, &row)?;
        let boost = self.boost();
        let Some(cautious) = self.cautious.as_mut().filter(|_| self.round.0.row.far.is_empty())
        else {
            // The mean decides how far values are learned.
            self.end_stretch(set, stretch, answer)?;
            return self.play_taken(row, target).map(|()| answer(self.predicted()[0]));
        };
        let weight = self.labels.weigh(target.weight).1 * self.labels.rows as f64;
        let loss = RoughLogistic::new(target.label, weight, target.offset + self.labels.base);
        let totals = cautious.score(set, boost);
        let [gradients, curvatures] =
            loss.filling(totals.margins).steps(totals.margins, totals.reaches);
        cautious.prefetch(row.upcoming());
        cautious.step(set, &Moves::new(set, gradients, gradients, curvatures));
        stretch.push(totals.margins.lanes(), loss);
        if self.labels.rows.is_multiple_of(ROWS_PER_MIX) {
            self.end_stretch(set, stretch, answer)?;
            if !self.repeats.0 {
                self.move_shares()?;
            }
            if self.labels.rows.is_power_of_two() {
                self.review_quick_rounds();
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn play_taken(&mut self, row: Row<'_>, target: &Target) -> Result<()> {
        with_registers!(|set| {
            self.score_taken(set, row)?;
            self.step_quickly(set, target)
        })
    }

    /// Mixes its rows, and gives `answer` the margin of each.
    #[inline(always)]
    pub(crate) fn end_stretch<S: Registers>(
        &mut self,
        set: S,
        stretch: &mut Stretch,
        answer: &mut impl FnMut(f64),
    ) -> Result<()> {
        let (rows, shares) = (std::mem::take(&mut stretch.rows), set.load(self.single_shares()));
        let mut terms = [shares; LANES];
        for (term, &margins) in terms.iter_mut().zip(&stretch.margins) {
            *term = set.load(margins) * shares;
        }
        let (means, RoughLogistic { label, weight, offset }) =
            (Register::sums(terms), stretch.losses);
        let losses = RoughLogistic {
            label: set.load(label),
            weight: set.load(weight),
            offset: set.load(offset),
        };
        let (means, slopes) = (means.lanes(), losses.slopes(means).lanes());
        for ((margins, mean), slope) in stretch.margins.iter().zip(means.0).zip(slopes.0).take(rows)
        {
            let mean =
                check::number("the mean prediction", "finite", mean.into(), mean.is_finite())?;
            if !self.repeats.0 {
                add_regrets(&mut self.unmixed, &margins.0.map(f64::from), mean, slope.into());
            }
            answer(self.labels.base + mean);
        }
        Ok(())
    }
}

impl Stretch {
    pub(crate) fn is_empty(&self) -> bool {
        self.rows == 0
    }

    #[inline(always)]
    fn push(&mut self, margins: Lanes, loss: RoughLogistic<f32>) {
        let (at, RoughLogistic { label, weight, offset }) = (self.rows, &mut self.losses);
        (label.0[at], weight.0[at], offset.0[at]) = (loss.label, loss.weight, loss.offset);
        (self.margins[at], self.rows) = (margins, at + 1);
    }
}
