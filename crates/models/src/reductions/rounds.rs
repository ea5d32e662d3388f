//! Rows beside what was predicted for them.

use regretless_data::{Batch, Example, Schema};
use regretless_divergences::ScalarLoss;
use regretless_numerics::{exp, larger, ln, vectorized};
use regretless_oracles::{Labelled, Loss};

use super::{Answer, Answers, Target};
use crate::{Task, log_odds};

/// The targets of consecutive rows of a batch, and the answers to them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rounds {
    /// The position of the first row.
    first: usize,
    pub(crate) targets: Vec<Target>,
    pub(crate) answers: Answers,
}

/// Some rounds, with their rows.
#[derive(Clone, Copy)]
pub(crate) struct Played<'a> {
    rounds: &'a Rounds,
    /// So many of them are left out.
    skipped: usize,
    pub(crate) batch: &'a Batch,
    pub(crate) schema: &'a Schema,
    pub(crate) task: &'a Task,
}

/// One of them.
#[derive(Clone, Copy)]
pub(crate) struct Round<'a> {
    played: Played<'a>,
    at: usize,
    pub(crate) target: &'a Target,
    pub(crate) answer: &'a Answer,
}

impl Rounds {
    pub(crate) fn with_capacity(rows: usize) -> Self {
        let mut rounds = Self { targets: Vec::with_capacity(rows), ..Self::default() };
        rounds.answers.rows.reserve(rows);
        rounds
    }

    /// Adds copies of other rounds, without what was imputed.
    pub(crate) fn append(&mut self, Played { rounds, skipped, .. }: Played<'_>) {
        self.targets.extend_from_slice(&rounds.targets[skipped..rounds.answers.len()]);
        self.answers.append(&rounds.answers, skipped);
    }

    /// Forgets all rounds. The next is that of the row at `position`.
    pub(crate) fn restart(&mut self, position: usize) {
        self.first = position;
        self.targets.clear();
        self.answers.clear();
    }

    /// The position of the row that comes next.
    pub(crate) fn end(&self) -> usize {
        self.first + self.answers.len()
    }

    /// Keeps the rounds before the row at `position`.
    pub(crate) fn truncate(&mut self, position: usize) {
        self.targets.truncate(position - self.first);
        self.answers.rows.truncate(position - self.first);
    }

    /// Gives the row at `position`, which may be the next, no prediction and no label.
    pub(crate) fn void(&mut self, position: usize) {
        let none = Target { label: f64::NAN, class: 0, weight: 0.0, offset: 0.0 };
        if position == self.end() {
            self.targets.push(none);
            self.answers.push(f64::NAN);
        }
        (self.targets[position - self.first], self.answers.rows[position - self.first].margin) =
            (none, f64::NAN);
    }

    pub(crate) fn played<'a>(
        &'a self,
        batch: &'a Batch,
        schema: &'a Schema,
        task: &'a Task,
    ) -> Played<'a> {
        Played { rounds: self, skipped: 0, batch, schema, task }
    }
}

impl<'a> Played<'a> {
    /// Those from the row at `position` on.
    pub(crate) fn since(self, position: usize) -> Self {
        Self { skipped: position - self.rounds.first, ..self }
    }

    /// The position of the first row.
    pub(crate) fn start(self) -> usize {
        self.rounds.first + self.skipped
    }

    #[inline]
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = Round<'a>> {
        let Rounds { targets, answers, .. } = self.rounds;
        let all = targets[self.skipped..].iter().zip(&answers.rows[self.skipped..]).enumerate();
        all.map(move |(at, (target, answer))| Round {
            played: self,
            at: self.skipped + at,
            target,
            answer,
        })
    }

    /// The number of those whose rows lack a number.
    pub(crate) fn with_blanks(self) -> u64 {
        (self.start()..self.rounds.end())
            .filter(|&position| self.batch.has_blanks(position))
            .count() as u64
    }

    /// Shows `visit` each round that has a label, with its [loss](Round::loss). Logistic losses are found
    /// many at a time.
    #[inline]
    pub(crate) fn each_with_loss(self, mut visit: impl FnMut(&Round<'a>, f64)) {
        const ROWS: usize = 64;
        if *self.task != Task::TwoClasses(Loss::LOGISTIC) {
            return self.labelled().for_each(|round| visit(&round, round.loss()));
        }
        for start in (self.start()..self.rounds.end()).step_by(ROWS) {
            let (rounds, mut losses) = (|| self.since(start).iter().take(ROWS), [0.0; ROWS]);
            for (margin, Round { target, answer, .. }) in losses.iter_mut().zip(rounds()) {
                *margin = target.label * (answer.margin + target.offset);
            }
            let margins = &mut losses[..rounds().len()];
            vectorized(
                margins.len(),
                #[inline(always)]
                || {
                    for margin in margins {
                        *margin = logistic_loss(*margin);
                    }
                },
            );
            for (round, loss) in rounds().zip(losses).filter(|it| it.0.target.has_label()) {
                visit(&round, round.answer.factor * (round.target.weight * loss));
            }
        }
    }

    /// Those whose rows have a label.
    #[inline]
    pub(crate) fn labelled(self) -> impl Iterator<Item = Round<'a>> {
        self.iter().filter(|round| round.target.has_label())
    }
}

impl<'a> Round<'a> {
    /// The position of the row in its batch.
    pub(crate) fn position(&self) -> usize {
        self.played.rounds.first + self.at
    }

    #[inline]
    pub(crate) fn example(&self) -> Example<'a> {
        self.played.batch.get(self.position())
    }

    /// As [`Answers::details`].
    #[inline]
    pub(crate) fn details(&self) -> &'a [f64] {
        self.played.rounds.answers.details(self.at)
    }

    /// As [`Answers::imputed`].
    pub(crate) fn imputed(&self) -> &'a [(u32, f64)] {
        self.played.rounds.answers.imputed(self.at)
    }

    /// The number of the row's class, if there are classes and it has a label.
    #[inline]
    pub(crate) fn class(&self) -> Option<usize> {
        (self.played.task.has_classes() && self.target.has_label()).then_some(self.target.class)
    }

    /// The loss of the row's only margin, without the factor of its class.
    #[inline]
    pub(crate) fn labelled(&self) -> Labelled {
        self.target.under(self.played.task.loss())
    }

    /// The loss's response to the only margin, such as a probability.
    #[inline]
    pub(crate) fn response(&self) -> f64 {
        self.played.task.loss().response(self.answer.margin + self.target.offset)
    }

    /// What the prediction has cost, weighted by the row and by its class.
    #[inline]
    pub(crate) fn loss(&self) -> f64 {
        let Target { label, class, weight, .. } = *self.target;
        match self.played.task {
            Task::TwoClasses(loss) if *loss == Loss::LOGISTIC => {
                self.answer.factor
                    * (weight * logistic_loss(label * (self.answer.margin + self.target.offset)))
            }
            Task::Number(loss) | Task::TwoClasses(loss) => {
                self.answer.factor * self.target.under(*loss).value(self.answer.margin)
            }
            Task::ManyClasses => {
                weight * self.answer.factor * log_odds::loss(self.details(), class)
            }
            Task::Quantiles(levels) => {
                let losses = levels
                    .iter()
                    .filter_map(|&level| Loss::quantile(level).ok())
                    .zip(self.details());
                losses
                    .map(|(loss, &quantile)| loss.at(label).weighted(weight).value(quantile))
                    .sum::<f64>()
                    / levels.len() as f64
            }
        }
    }
}

/// `ln(1 + e⁻ᵐ)`, without a branch. The quotient undoes the rounding of the sum.
#[inline(always)]
fn logistic_loss(margin: f64) -> f64 {
    let odds = exp(-margin.abs());
    let sum = 1.0 + odds;
    larger(0.0, -margin) + (ln(sum) - (sum - 1.0 - odds) / sum)
}
