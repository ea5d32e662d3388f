//! A model on rows in memory.

use std::cell::RefCell;

use regretless_data::{Message, Record, RowBuffer, Value};

use super::Model;
use crate::reductions::{Played, Round, Rounds, finite};
use crate::{Error, Result, Task, log_odds};

impl Model {
    /// Learns from one row, and returns the prediction that it made before it saw the label. Under
    /// softmax, that is the probability that it gave the label. A row of weight 0 changes nothing.
    ///
    /// It starts no thread. Without a delay, a band or several quantiles, it allocates only when the
    /// model or this thread's buffer grows.
    ///
    /// ```
    /// use regretless_models::{Model, Record, Settings};
    ///
    /// let mut model = Model::new(Settings::new())?;
    /// for (town, size, sold) in [("Graz", 4.5, true), ("Linz", 2.0, false)].repeat(50) {
    ///     let fields = [("town", town.into()), ("size", size.into())];
    ///     model.learn_one(Record::named(&fields).with_label(sold))?;
    /// }
    /// let fields = [("size", 4.0.into()), ("town", "Graz".into())];
    /// assert!(model.predict_one(Record::named(&fields))? > 0.9);
    /// # Ok::<(), regretless_models::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the row is bad or has no label, the learner has no room for it, or the step overflows.
    /// The model is then as it was.
    pub fn learn_one(&mut self, record: Record<'_>) -> Result<f64> {
        self.learn_observed(record, |_| {})
    }

    /// As [`Self::learn_one`], and shows `observe` the row with its answer if it counts.
    #[inline]
    pub(crate) fn learn_observed(
        &mut self,
        record: Record<'_>,
        observe: impl FnOnce(Played<'_>),
    ) -> Result<f64> {
        with_room(|buffer, rounds| {
            let (columns, sampled) =
                (self.schema().roles().len(), self.learner.statistics.weight());
            let example = self.encoder.learn(record, buffer)?;
            let (counts, batch, schema) = (
                example.weight() > 0.0 && example.label().is_some(),
                buffer.batch(),
                self.encoder.schema(),
            );
            let outcome = if counts {
                self.learner
                    .learn(batch, 1, schema, rounds)
                    .inspect(|()| self.past.unrevised = None)
            } else {
                self.learner.predict(batch, 1, schema, false, rounds)
            };
            outcome.inspect_err(|_| self.encoder.undo())?;
            if counts {
                let schema = self.encoder.schema();
                if schema.roles().len() > columns {
                    self.learner.note_new_columns(&batch.get(0), (columns, sampled), schema);
                }
                observe(rounds.played(batch, schema, self.learner.settings.task()));
            }
            let (target, answer) = (rounds.targets[0], &rounds.answers.rows[0]);
            Ok(match self.settings().task() {
                Task::ManyClasses => {
                    (-log_odds::loss(rounds.answers.details(0), target.class)).exp()
                }
                task => task.loss().response(answer.margin + target.offset),
            })
        })
    }

    /// Learns from each row in turn. For passes and a score, see [`Input::records`].
    ///
    /// # Errors
    ///
    /// As [`Self::learn_one`], with the row's number as the error's line. The rows before it have
    /// been learned.
    ///
    /// [`Input::records`]: crate::Input::records
    pub fn learn_many<'a>(&mut self, records: impl IntoIterator<Item = Record<'a>>) -> Result<()> {
        for_each_numbered(records, |record| self.learn_one(record).map(drop))
    }

    /// The prediction for one row: the loss's response to its margin, such as a probability.
    /// A [`Predictor`](crate::Predictor) is quicker for many rows.
    ///
    /// # Errors
    ///
    /// If the row is bad, or the prediction overflows.
    pub fn predict_one(&self, record: Record<'_>) -> Result<f64> {
        finite(self.settings().loss().response(self.margin_one(record)?))
    }

    /// A warning if `fields` lack one of the model's columns and have a name that it does not know, as
    /// after a typo. Prediction takes the first for missing, and ignores the second.
    pub fn misnaming(&self, fields: &[(&str, Value<'_>)]) -> Option<Message> {
        with_room(|buffer, _| self.encoder.misnaming(fields, buffer))
    }

    /// The linear model's value for one row, with its offset and before the link.
    ///
    /// # Errors
    ///
    /// As [`Self::predict_one`].
    pub fn margin_one(&self, record: Record<'_>) -> Result<f64> {
        self.settings().objective().scalar()?;
        self.answer(record, |round| Ok(round.answer.margin + round.target.offset))
    }

    /// Replaces `chances` with the probability of each of the [classes](Self::classes) for one row.
    ///
    /// ```
    /// use regretless_models::{Model, Objective, Record, Settings};
    ///
    /// let mut model = Model::new(Settings::new().with_objective(Objective::Softmax))?;
    /// for (legs, animal) in [(2, "hen"), (4, "cat"), (8, "spider")].repeat(100) {
    ///     model.learn_one(Record::named(&[("legs", legs.into())]).with_label(animal))?;
    /// }
    /// let mut chances = Vec::new();
    /// model.probabilities_one(Record::named(&[("legs", 4.into())]), &mut chances)?;
    /// assert!(model.classes()[1] == "cat" && chances[1] > 0.8);
    /// # Ok::<(), regretless_models::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model is not of softmax, the row is bad, or a margin overflows.
    pub fn probabilities_one(&self, record: Record<'_>, chances: &mut Vec<f64>) -> Result<()> {
        if !self.settings().has_many_classes() {
            return Err(Error::setting(
                "only a model of ⟦loss softmax⟧ has a probability for each class",
            ));
        }
        chances.clear();
        self.answer(record, |round| {
            chances.extend(log_odds::probabilities(round.details()));
            Ok(())
        })
    }

    /// The lower and upper ends of one row's [band](crate::Settings::with_interval), or its outermost
    /// quantiles.
    ///
    /// # Errors
    ///
    /// As [`Self::quantiles_one`].
    pub fn interval_one(&self, record: Record<'_>) -> Result<(f64, f64)> {
        self.quantiles_one(record).map(|all| (all[0], all[all.len() - 1]))
    }

    /// One row's [quantiles](crate::Settings::with_quantiles), or the ends of its band.
    ///
    /// # Errors
    ///
    /// If the model has neither, the row is bad, or the prediction overflows.
    pub fn quantiles_one(&self, record: Record<'_>) -> Result<Vec<f64>> {
        if !self.settings().has_quantiles() {
            return Err(Error::setting(
                "the model was trained without ⟦interval⟧, and without several quantiles",
            ));
        }
        self.answer(record, |round| round.details().iter().copied().map(finite).collect())
    }

    /// Predicts one row, and has `read` take what it needs.
    fn answer<T>(
        &self,
        record: Record<'_>,
        read: impl FnOnce(Round<'_>) -> Result<T>,
    ) -> Result<T> {
        with_room(|buffer, rounds| {
            self.encoder.encode(record, buffer)?;
            self.learner.predict(buffer.batch(), 1, self.schema(), false, rounds)?;
            let played = rounds.played(buffer.batch(), self.schema(), self.settings().task());
            read(played.iter().next().expect("the row has been answered"))
        })
    }

    /// Appends the prediction for each row to `predictions`.
    ///
    /// # Errors
    ///
    /// As [`Self::predict_one`], with the row's number as the error's line.
    pub fn predict_many<'a>(
        &self,
        records: impl IntoIterator<Item = Record<'a>>,
        predictions: &mut Vec<f64>,
    ) -> Result<()> {
        for_each_numbered(records, |record| self.predict_one(record).map(|it| predictions.push(it)))
    }

    /// Gives the model the columns of `fields`, in that order and with those types, as a file's
    /// header and first rows would. It learns nothing from the values.
    ///
    /// # Errors
    ///
    /// If a name repeats, or the model has indices in place of columns.
    pub fn declare_columns(&mut self, fields: &[(&str, Value<'_>)]) -> Result<()> {
        Ok(self.encoder.declare(fields)?)
    }
}

/// Visits each row, and says in an error which one failed.
fn for_each_numbered<'a>(
    records: impl IntoIterator<Item = Record<'a>>,
    mut visit: impl FnMut(Record<'a>) -> Result<()>,
) -> Result<()> {
    let mut numbered = (1..).zip(records);
    numbered.try_for_each(|(number, record)| visit(record).map_err(|error| error.on_row(number)))
}

/// Lends this thread's buffers, so that predicting needs no `&mut`, no lock and no allocation.
pub(crate) fn with_room<T>(work: impl FnOnce(&mut RowBuffer, &mut Rounds) -> T) -> T {
    thread_local!(static ROOM: RefCell<(RowBuffer, Rounds)> = RefCell::default());
    ROOM.with_borrow_mut(|(buffer, rounds)| {
        rounds.restart(0);
        work(buffer, rounds)
    })
}
