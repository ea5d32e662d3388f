//! Learning many rows in one call.

use regretless_geometry::{Result, Row};
use regretless_oracles::{Labelled, Loss};

use crate::{
    AutoLearner,
    ensemble::{AHEAD, Stretch},
    lanes::{Registers, with_registers},
};

impl AutoLearner {
    /// As [`learn`](Self::learn) on each of the `rows` in turn, with the same results, and quicker in a long run.
    /// After each row, `answer` is told its margin and what
    /// [`doubtful_last_row`](crate::Outliers::doubtful_last_row) would give.
    ///
    /// ```
    /// # use {regretless_geometry::Row, regretless_oracles::Loss, regretless_untuned::AutoLearner};
    /// let (mut learner, mut margins) = (AutoLearner::new(Loss::LOGISTIC), Vec::new());
    /// let row = Row::new(&[3], &[1.0])?;
    /// learner.learn_each([(row, Loss::LOGISTIC.at(1.0)); 5], |margin, _| margins.push(margin))?;
    /// assert!(margins[0] == 0.0 && margins[4] > 0.0);
    /// # Ok::<(), regretless_untuned::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`learn`](Self::learn), for the first row without an answer. Those before it have been learned.
    pub fn learn_each<'a>(
        &mut self,
        rows: impl IntoIterator<Item = (Row<'a>, Labelled)>,
        mut answer: impl FnMut(f64, Option<u64>),
    ) -> Result<()> {
        let (mut stretch, mut ahead, mut waiting) = (Stretch::default(), None, 0);
        with_registers!(|set| {
            let mut outcome = Ok(());
            for (row, loss) in rows {
                if !self.ensemble.is_resting() || self.warm_up.is_some() {
                    outcome = self.learn_next(set, (row, &loss), &mut stretch, &mut answer);
                } else {
                    #[expect(clippy::unnecessary_lazy_evaluations, reason = "the array is large")]
                    let ahead = ahead.get_or_insert_with(|| [(row, loss); AHEAD]);
                    ahead[waiting] = (row, loss);
                    waiting = (waiting + 1) % AHEAD;
                    if waiting == 0 {
                        outcome = self.learn_at_rest(ahead, &mut answer);
                    }
                }
                if outcome.is_err() {
                    break;
                }
            }
            self.end_stretch(&mut stretch, &mut answer).and(outcome)?;
            ahead
                .as_ref()
                .map_or(Ok(()), |ahead| self.learn_at_rest(&ahead[..waiting], &mut answer))
        })
    }

    /// Learns some `rows`, and scores as many at once as the weights stand still for.
    #[inline(never)]
    fn learn_at_rest(
        &mut self,
        mut rows: &[(Row<'_>, Labelled)],
        answer: &mut impl FnMut(f64, Option<u64>),
    ) -> Result<()> {
        with_registers!(|set| {
            while !rows.is_empty() {
                // A row of no weight takes no place in a batch.
                let counted = rows.iter().take_while(|it| it.1.weight() > 0.0).map(|it| it.0);
                let margins = if self.ensemble.is_resting() {
                    self.ensemble.score_ahead(counted)
                } else {
                    [None; AHEAD]
                };
                for margin in margins {
                    let Some((row, loss)) = rows.split_off_first() else { break };
                    let predicted = match margin {
                        Some(margin) => self.learn_scored(set, (*row, margin), loss)?,
                        None => self.learn(*row, loss)?,
                    };
                    answer(predicted, self.outliers().doubtful_last_row());
                    if !self.ensemble.has_stood_still() {
                        break;
                    }
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn learn_scored(
        &mut self,
        set: impl Registers,
        (row, margin): (Row<'_>, f64),
        loss: &Labelled,
    ) -> Result<f64> {
        let target = self.admit(row, loss, self.ensemble.settings.loss)?;
        self.ensemble.play_scored(set, (row, margin), &target)?;
        let predicted = self.ensemble.predicted()[0];
        self.ensemble.follow_levels(row).map(|()| predicted)
    }

    #[inline(always)]
    fn learn_next(
        &mut self,
        set: impl Registers,
        (row, loss): (Row<'_>, &Labelled),
        stretch: &mut Stretch,
        answer: &mut impl FnMut(f64, Option<u64>),
    ) -> Result<()> {
        if self.ensemble.can_stretch(loss.weight()) {
            let target = self.admit(row, loss, Loss::LOGISTIC)?;
            self.ensemble.play_in_stretch(set, (row, &target), stretch, &mut |margin| {
                answer(margin, None)
            })?;
            return self.ensemble.follow_levels(row);
        }
        self.end_stretch(stretch, answer)?;
        answer(self.learn(row, loss)?, self.outliers().doubtful_last_row());
        Ok(())
    }

    #[inline(always)]
    fn end_stretch(
        &mut self,
        stretch: &mut Stretch,
        answer: &mut impl FnMut(f64, Option<u64>),
    ) -> Result<()> {
        if stretch.is_empty() {
            return Ok(());
        }
        with_registers!(|set| self
            .ensemble
            .end_stretch(set, stretch, &mut |margin| answer(margin, None)))
    }
}
