//! The end of a run: which model it leaves, and what is said and remembered of it.

use regretless_data::Encoder;

use super::{Stage, Training};
use crate::model::chosen;
use crate::run::account::Account;
use crate::run::fit::Replay;
use crate::run::incumbent;
use crate::spec::{Course, for_resumed_model};
use crate::{Change, Fit, Model, Result, RunRecord, Score, warnings};

impl Training {
    /// Ends the run where it is or, with rows to validate on, where it was best. What it has copied from
    /// a pipe is learned first, since it would otherwise be lost.
    ///
    /// # Errors
    ///
    /// If a certificate or a prediction has overflowed, or the rows to validate on cannot be read again.
    pub fn finish(mut self) -> Result<Fit> {
        self.learn_spilled_rows();
        let schema = self.schema_so_far();
        let taken = self.course.map(|course| Course {
            shuffles: self.order.shuffle.is_some(),
            passes: if self.account.is_refining { 2 } else { course.passes },
            ..course
        });
        let Self { input, stage, mut account, mut past, order, mut warnings, learned, .. } = self;
        let passes = if let Stage::Learning(passes) = stage { Some(passes) } else { None };
        let (pass, skipped) = passes.as_ref().map_or((1, 0), |it| (it.number, it.reader.skipped()));
        let of_reading = passes.map(|it| warnings::of_pass(&*it.reader)).unwrap_or_default();
        warnings.retain(|warning| !of_reading.contains(warning));
        warnings.extend(of_reading);

        let mut whole_passes = self.is_over.then_some(pass - u32::from(account.is_refining));
        let (mut best, mut verdict) = (None, None);
        if let Some(mut best_pass) = self.best_pass {
            best = best_pass.conclude(&mut account, self.is_over, &mut warnings);
            whole_passes = best.as_ref().map(|&(pass, _)| pass).or(whole_passes);
            if let Some(old) = self.incumbent {
                let (new, judged) = incumbent::judge(
                    *old,
                    (&account.learner, &schema),
                    &mut past,
                    &mut best_pass.validation,
                )?;
                (best, verdict) = (Some((best.map_or(pass, |(pass, _)| pass), new)), Some(judged));
            }
        }
        let taken = taken
            .filter(|it| !self.is_resumed && (it.starts_history || schema.layout().expand()))
            .map(|it| Course { passes: best.as_ref().map_or(it.passes, |&(pass, _)| pass), ..it });
        let chosen = taken.map(|it| chosen(&account.learner, &schema, self.options.flags(it)));
        past.first_run =
            past.first_run.or(taken.filter(|it| it.chooses).map(|it| self.options.record(it)));
        account.mark(true)?;
        account.learner.repeat(0);
        account.learner.set_threads(1);

        let (validated, names) =
            (best.as_ref().map(|(_, score)| score), (&schema, account.learner.classes.texts()));
        let changes = account
            .watch
            .as_ref()
            .zip(learned.as_ref())
            .map(|(new, old)| new.changes(old, names))
            .unwrap_or_default();
        warnings.extend(warnings::of_changes(&changes));
        let diagnosis =
            self.diagnosis.map_or_else(|| account.diagnose(&schema, order, validated), Ok)?;
        warnings.extend(
            diagnosis
                .into_iter()
                .map(|it| if learned.is_some() { for_resumed_model(it) } else { it }),
        );
        let is_recorded =
            self.course.is_some_and(|it| it.starts_history) || !past.history.runs().is_empty();
        if is_recorded && account.score.rows() > 0 {
            past.history.push(record(&account, validated, &changes));
        }

        let Account { learner, score, certifier, trace, rows_with_blanks, last_label, .. } =
            account;
        let (previous, kept) = verdict.map(|it| (it.old, it.kept)).unzip();
        let trained = Model { learner, encoder: Encoder::new(schema), past };
        let (model, rejected) = match kept.flatten() {
            Some(kept) => (kept, Some(Box::new(trained))),
            None => (trained, None),
        };
        let replay = Replay {
            input,
            order,
            whole_passes,
            advised: self.advised,
            has_blanks: rows_with_blanks > 0,
        };
        let (is_resumed, trace) = (self.is_resumed, trace.unwrap_or_default());
        let (wants_regret, is_validated) =
            (self.options.regret && self.is_over, self.course.is_some_and(|it| it.is_validated));
        Ok(Fit {
            model,
            rejected,
            score: Score::clone(&score),
            best,
            previous,
            changes,
            certifier,
            skipped,
            warnings,
            trace,
            replay,
            is_resumed,
            is_validated,
            wants_regret,
            chosen,
            future: self.future,
            last_label,
            shows_columns: self.course.is_some_and(|it| it.chooses),
        })
    }

    fn learn_spilled_rows(&mut self) {
        let was_spilling = if let Stage::Preparing(preparation) = &mut self.stage {
            preparation.stop_spill()
        } else {
            false
        };
        // What stopped the run may also have cut the last row short, so an error only ends it.
        while (was_spilling || self.input.is_spilled()) && self.advance(usize::MAX).unwrap_or(false)
        {
        }
    }
}

/// What a model's history keeps of a run.
fn record(account: &Account, validation: Option<&Score>, changes: &[Change]) -> RunRecord {
    let score = account.first_pass.as_ref().unwrap_or(&account.score);
    RunRecord {
        run: 0,
        rows: score.rows(),
        loss: score.loss(),
        baseline_loss: score.baseline_loss(),
        coverage: score.coverage(),
        validation_loss: validation.and_then(Score::loss),
        changed: changes.iter().map(|change| change.column().to_owned()).collect(),
        shards: None,
    }
}
