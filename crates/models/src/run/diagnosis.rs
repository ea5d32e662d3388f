//! Warnings that a run's model is probably bad, or its figures too good.

use regretless_data::{Message, Schema};

use super::account::Account;
use super::order::Order;
use crate::model::FOR_MANY_LABELS;
use crate::reductions::scalar::remedies_for_overshooting;
use crate::reductions::{ClassWeighted, Layers, Rounds};
use crate::{Method, Result, Score, warnings};

/// Fewer rows than this may fail to beat a constant just because learning takes time.
const ENOUGH_ROWS: u64 = 50;
/// A loss this many times a constant's is hopeless on any number of rows.
const HOPELESS: f64 = 100.0;
/// A loss is clearly below another at this share of it.
const CLEARLY_LESS: f64 = 0.9;
/// Errors come in runs if the signs of neighbours have this correlation, and five standard errors more.
const PERSISTENT: f64 = 0.1;

impl Account {
    /// `validation` is the final model's score on rows that it did not learn from.
    pub(super) fn diagnose(
        &self,
        schema: &Schema,
        order: Order,
        validation: Option<&Score>,
    ) -> Result<Vec<Message>> {
        let (learner, mut all) = (&self.learner, Vec::new());
        let unlabelled = Message::new("rows with no label, not learned from: ⟦count⟧")
            .with_count(self.unlabelled);
        all.extend((self.unlabelled > 0 && self.score.rows() > 0).then_some(unlabelled));
        all.extend(self.of_classes());
        all.extend(self.of_timing(order));
        all.extend(self.of_last_label());
        all.extend(
            learner
                .stack
                .find::<ClassWeighted>()
                .into_iter()
                .flat_map(|it| it.idle_labels(learner.classes.texts())),
        );
        all.extend(warnings::of_blanks(self.rows_with_blanks, schema));
        all.extend(
            learner.outliers().into_iter().flat_map(|it| self.outliers.warnings(it, schema)),
        );
        if let Some(line) = self.first_overflow {
            all.push(
                Message::new("the run has no loss, as its prediction for ⟦place⟧ overflowed")
                    .on_line(line),
            );
        } else if learner.outliers().is_none_or(|learner| learner.wild_labels().is_none()) {
            // A wild label swamps both losses, and has a warning of its own.
            all.extend(self.of_uselessness(validation));
        }
        if order.shuffle.is_none() && !learner.settings.drift && learner.settings.delay == 0 {
            all.extend(self.of_order(schema)?);
        }
        all.extend((validation.is_none() && self.later_passes_flatter()).then(|| {
            Message::new("later passes score rows that the model has learned, which flatters these figures and can hide overfitting")
                .with_remedies(["add ⟦holdout 0.1⟧ to score new rows and keep the best pass"])
        }));
        Ok(all)
    }

    fn of_classes(&self) -> Option<Message> {
        match (self.learner.classes.texts().len() as u64, self.learner.rows) {
            (_, ..ENOUGH_ROWS) => None,
            (1, _) => Some("every row has the same label".into()),
            (count, rows) => (4 * count > rows).then(|| {
                Message::new(format!("{rows} rows have ⟦count⟧ different labels"))
                    .with_count(count)
                    .with_remedies(FOR_MANY_LABELS)
            }),
        }
    }

    fn of_timing(&self, order: Order) -> Option<Message> {
        let score = self.first_pass.as_ref().unwrap_or(&self.score);
        if self.learner.settings.delay > 0 {
            return order.shuffle.map(|_| {
                "⟦delay⟧ counts rows in the order of learning, which ⟦shuffle⟧ has made random"
                    .into()
            });
        }
        (score.persistence() > Some(PERSISTENT + 5.0 / (score.rows() as f64).sqrt())).then(|| {
            Message::new("errors come in runs, so these quantiles hold only if each label is learned before the next row is predicted")
                .with_remedies(["say how late labels come with ⟦delay⟧", "add ⟦shuffle⟧"])
        })
    }

    /// Whether the rows may be in an order that has harmed the model.
    pub(super) fn doubts_order(&self, schema: &Schema) -> Result<bool> {
        let (rows, rounds) = (&self.sample.rows, self.predict_sample(schema)?);
        Ok(self.sample.is_in_doubt(rounds.played(rows, schema, self.learner.settings.task())))
    }

    fn predict_sample(&self, schema: &Schema) -> Result<Rounds> {
        // Freezing works out each weight once, which pays where the sample has each feature several times.
        let frozen = (self.sample.features > 4 * schema.features()).then(|| self.learner.frozen());
        let (rows, mut rounds) = (&self.sample.rows, Rounds::default());
        frozen
            .as_ref()
            .unwrap_or(&self.learner)
            .predict(rows, rows.len(), schema, false, &mut rounds)
            .map(|()| rounds)
    }

    fn of_last_label(&self) -> Option<Message> {
        let last = self.last_label.as_ref()?;
        let (repeated, loss, constant) =
            (last.loss()?, self.score.loss()?, self.score.baseline_loss()?);
        let is_as_good = loss > CLEARLY_LESS * repeated
            || last.accuracy().is_some_and(|it| Some(it) >= self.score.accuracy());
        (self.score.rows() >= ENOUGH_ROWS && is_as_good && repeated < 0.5 * constant).then(|| {
            format!("the order of the rows flatters these figures: repeating the last label has a loss of {repeated:.3e} beside the model's {loss:.3e}").into()
        })
    }

    fn of_order(&self, schema: &Schema) -> Result<Option<Message>> {
        let (rows, rounds) = (&self.sample.rows, self.predict_sample(schema)?);
        Ok(self.sample.flattery(rounds.played(rows, schema, self.learner.settings.task())).map(|ratio| {
            Message::new(format!(
                "the order of the rows flatters these figures: on a sample of the same rows, the final model has {ratio:.1} times the loss"
            ))
            .with_remedies(["add ⟦shuffle⟧"])
        }))
    }

    fn later_passes_flatter(&self) -> bool {
        self.first_pass.as_ref().is_some_and(|first| {
            let (new_rows, last) =
                (first.loss_of_last(first.rows() / 2), self.score.loss_of_last(first.rows()));
            self.score.rows() > first.rows() && last < new_rows.map(|loss| CLEARLY_LESS * loss)
        })
    }

    fn of_uselessness(&self, validation: Option<&Score>) -> Option<Message> {
        let score = validation.unwrap_or(self.first_pass.as_ref().unwrap_or(&self.score));
        let (loss, baseline) = (score.loss()?, score.baseline_loss()?);
        // The first guesses can outweigh all others, so the later half must be poor too.
        let late = if validation.is_some() {
            loss
        } else {
            score.loss_of_last(score.rows() / 2).unwrap_or(loss)
        };
        let is_useless = loss >= baseline && late >= CLEARLY_LESS * baseline;
        let is_sure = score.rows() >= ENOUGH_ROWS || late > HOPELESS * baseline;
        let cause = format!(
            "the model does no better than a constant, whose loss is {baseline:.3e} beside its {loss:.3e}"
        );
        (baseline > 0.0 && is_useless && is_sure).then(|| self.with_advice(&cause))
    }

    fn with_advice(&self, cause: &str) -> Message {
        let settings = &self.learner.settings;
        let because = |reason: &str| Message::new(format!("{cause}; {reason}"));
        if settings.method == Method::Auto && settings.set.is_some() {
            because("⟦set⟧ may be too tight, or the columns of very different sizes")
                .with_remedies(["rescale them", "leave out ⟦set⟧ and use ⟦certify⟧"])
        } else if !settings.is_untuned() {
            because("the steps may overshoot").with_remedies(remedies_for_overshooting(settings))
        } else if settings.has_penalty() {
            because("the penalty may be too strong")
        } else {
            because("the columns may say little about the label, or the rows be too few")
        }
    }
}
