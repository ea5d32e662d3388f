//! A learner in training, with the observers that keep the account of its rows.

use regretless_data::{Batch, Schema};

use crate::model::Learner;
use crate::observers::{
    Certifier, LastLabel, Observer, OrderSample, OutlierLog, RunningScore, Watch, trace,
};
use crate::reductions::Rounds;
use crate::{Certify, Result, Score, TracePoint};

/// The observers go over a block while its rows are still in the cache.
const BLOCK_ROWS: usize = 256;

/// What each row changes.
#[derive(Clone, Debug)]
pub(super) struct Account {
    pub(super) learner: Learner,
    pub(super) score: RunningScore,
    /// The score as the first pass ended, once a second has begun.
    pub(super) first_pass: Option<Score>,
    /// Whether this pass is one that no observer sees.
    pub(super) is_refining: bool,
    /// Whether the model's own certificate is of its predictions, as a merged model's is not.
    pub(super) is_own_work: bool,
    pub(super) unlabelled: u64,
    pub(super) rows_with_blanks: u64,
    /// The line of the first row whose mean count overflowed.
    pub(super) first_overflow: Option<u64>,
    pub(super) sample: OrderSample,
    /// Under drift or a delay.
    pub(super) last_label: Option<LastLabel>,
    pub(super) outliers: OutlierLog,
    pub(super) certifier: Option<Certifier>,
    pub(super) trace: Option<Vec<TracePoint>>,
    /// The first pass's rows, if the model had learned others before.
    pub(super) watch: Option<Watch>,
}

impl Account {
    pub(super) fn new(learner: Learner, schema: &Schema, is_own_work: bool) -> Self {
        Self {
            score: if learner.rows == 0 { Score::of_new_model } else { Score::new }(
                &learner.settings,
            )
            .into(),
            first_pass: None,
            is_refining: false,
            is_own_work,
            unlabelled: 0,
            rows_with_blanks: 0,
            first_overflow: None,
            sample: OrderSample::new(),
            last_label: (learner.settings.drift || learner.settings.delay > 0)
                .then(|| LastLabel::new(learner.settings.delay)),
            outliers: learner.outliers().map(OutlierLog::before_run).unwrap_or_default(),
            certifier: None,
            trace: None,
            watch: Watch::new(&learner.statistics, schema, true),
            learner,
        }
    }

    /// The most rows that the next block may have. A trace looks at the learner between blocks.
    pub(super) fn block_rows(&self) -> usize {
        let due = self
            .trace
            .as_ref()
            .filter(|_| !self.is_refining)
            .map(|points| trace::next_round(points));
        due.map_or(BLOCK_ROWS, |round| {
            (round.saturating_sub(self.score.rows()) as usize).clamp(1, BLOCK_ROWS)
        })
    }

    /// Learns a block, as [`Learner::learn`] does, and shows it to the observers.
    pub(super) fn learn(
        &mut self,
        batch: &Batch,
        end: usize,
        schema: &Schema,
        rounds: &mut Rounds,
    ) -> Result<()> {
        let start = rounds.end();
        let outcome = self.learner.learn(batch, end, schema, rounds);
        if self.is_refining {
            self.learner.refined_rows += (rounds.end() - start) as u64;
            return outcome;
        }
        let played = rounds.played(batch, schema, self.learner.settings.task()).since(start);
        self.score.observe(played);
        self.certifier.observe(played);
        self.outliers.observe(played);
        self.learner.outliers().into_iter().for_each(|learner| self.outliers.prune(learner));
        if self.first_pass.is_none() {
            self.sample.observe(played);
            self.watch.observe(played);
            self.last_label.observe(played);
            self.rows_with_blanks += played.with_blanks();
        }
        if played.task.loss().has_log_link() && self.first_overflow.is_none() {
            self.first_overflow =
                played.iter().find(|it| !it.response().is_finite()).map(|it| it.example().line());
        }
        outcome.and_then(|()| self.mark(false))
    }

    /// Starts a pass over rows that have been learned `times` times.
    pub(super) fn repeat(&mut self, times: u32) {
        self.first_pass.get_or_insert_with(|| Score::clone(&self.score));
        self.learner.repeat(times);
    }

    /// The certificate that was asked for, or else the model's own.
    pub(super) fn certificate(&self) -> Result<Option<f64>> {
        let own = if self.is_own_work { self.learner.regret_bound()? } else { None };
        self.certifier
            .as_ref()
            .map_or(Ok(own), |it| certify(it, &self.learner, self.score.rows(), own).map(Some))
    }

    /// Adds this round to the trace, if it is due or the last.
    pub(super) fn mark(&mut self, is_last: bool) -> Result<()> {
        if self.trace.is_none() {
            return Ok(());
        }
        let round = self.score.rows();
        if let (Some(points), Some(loss)) = (&self.trace, self.score.loss())
            && (round >= trace::next_round(points) || is_last)
            && points.last().is_none_or(|last| last.round < round)
        {
            let awaits_its_set =
                self.certifier.as_ref().is_some_and(|it| it.against == Certify::Auto);
            let certificate = if awaits_its_set && !is_last { None } else { self.certificate()? };
            self.trace.get_or_insert_default().push(TracePoint {
                round,
                loss,
                certificate,
                regret: None,
                bound: None,
            });
        }
        Ok(())
    }
}

/// The certificate of a run of so many `rows`. The learner's `own` applies too, if it is of the same
/// rows and the same set.
pub(super) fn certify(
    certifier: &Certifier,
    learner: &Learner,
    rows: u64,
    own: Option<f64>,
) -> Result<f64> {
    let set = certifier.set(|| learner.linear())?;
    let value = certifier.value(&set, learner.has_free_intercept())?;
    let is_same = learner.rows == rows && learner.settings.set().is_some_and(|it| *it.set() == set);
    Ok(own.filter(|_| is_same).map_or(value, |own| own.min(value)))
}
