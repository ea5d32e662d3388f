//! Streaming rows past a fixed model.

use std::borrow::Cow;

use regretless_data::{Batches, Message, Mode, Schema};

use crate::linear::Linear;
use crate::prediction::{Answer, in_order};
use crate::warnings::Warnings;
use crate::{Input, Model, Objective, Prediction, Predictor, Result, Score, softmax};

/// A model's predictions on an input, a batch at a time and in order.
///
/// ```
/// use regretless_models::{Input, Settings, fit};
///
/// let input = Input::bytes("rows.svm", "1 1:1\n-1 2:1\n".repeat(50));
/// let model = fit(Settings::new(), input.clone())?.into_model();
/// let mut predictions = model.predictions(&input)?;
/// while let Some(batch) = predictions.next_batch()? {
///     assert!(batch.iter().all(|probability| (0.0..=1.0).contains(probability)));
/// }
/// assert_eq!(predictions.score().accuracy(), Some(1.0));
/// # Ok::<(), regretless_models::Error>(())
/// ```
#[derive(Debug)]
pub struct Predictions<'a> {
    linear: Cow<'a, Linear>,
    name: String,
    reader: Box<dyn Batches>,
    /// The margins of the last batch, without their offsets.
    margins: Vec<f64>,
    values: Vec<f64>,
    score: Score,
    rows_with_blanks: u64,
    warnings: Warnings,
}

impl Model {
    /// One prediction for each row of `input`: a probability under the logistic loss, and otherwise
    /// the linear model's value. A feature that training never met counts as 0.
    ///
    /// # Errors
    ///
    /// On a bad row or a failed read.
    pub fn predict(&self, input: &Input) -> Result<Vec<f64>> {
        self.predictions(input)?.collect()
    }

    /// As [`Self::predict`], in constant memory, and with a score if the rows have labels.
    ///
    /// # Errors
    ///
    /// If the input is missing, or not of the model's format.
    pub fn predictions(&self, input: &Input) -> Result<Predictions<'_>> {
        Predictions::new(Cow::Owned(Linear::of(&self.state)), self.schema(), input)
    }
}

impl Predictor {
    /// As [`Model::predict`].
    ///
    /// # Errors
    ///
    /// On a bad row or a failed read.
    pub fn predict(&self, input: &Input) -> Result<Vec<f64>> {
        self.predictions(input)?.collect()
    }

    /// As [`Model::predictions`].
    ///
    /// # Errors
    ///
    /// If the input is missing, or not of the model's format.
    pub fn predictions(&self, input: &Input) -> Result<Predictions<'_>> {
        Predictions::new(Cow::Borrowed(&self.linear), self.schema(), input)
    }
}

impl<'a> Predictions<'a> {
    fn new(linear: Cow<'a, Linear>, schema: &Schema, input: &Input) -> Result<Self> {
        Ok(Self {
            score: Score::new(linear.objective),
            linear,
            name: input.name().into(),
            reader: input.open(schema.clone(), Mode::Predict, 0)?,
            rows_with_blanks: 0,
            margins: Vec::new(),
            values: Vec::new(),
            warnings: Warnings::default(),
        })
    }

    /// The next predictions, or `None` at the end. A batch is empty while a pipe is idle. A bad row
    /// that is skipped has no entry here; [`Self::next_rows`] keeps its place.
    ///
    /// # Errors
    ///
    /// On a bad row or a failed read, or under softmax, which has no one number for a row.
    pub fn next_batch(&mut self) -> Result<Option<&[f64]>> {
        let loss = self.linear.objective.scalar()?;
        if !self.advance()? {
            return Ok(None);
        }
        let rows = self.reader.batch().iter().zip(&self.margins);
        self.values.clear();
        self.values.extend(rows.map(|(row, margin)| loss.response(margin + row.offset())));
        Ok(Some(&self.values))
    }

    /// As [`Self::next_batch`], with each row's margin, line and tag, and with the skipped rows.
    ///
    /// # Errors
    ///
    /// On a bad row or a failed read.
    pub fn next_rows(&mut self) -> Result<Option<impl Iterator<Item = Prediction<'_>>>> {
        let goes_on = self.advance()?;
        let (linear, batch, margins) = (&*self.linear, self.reader.batch(), &self.margins);
        let answers = (0..batch.len()).map(move |row| {
            let margins = &margins[row * linear.width()..][..linear.width()];
            match linear.objective {
                Objective::Scalar(loss) => Answer::Margin(loss, margins[0]),
                Objective::Softmax => softmax::likeliest(margins).map_or(Answer::None, |class| {
                    Answer::Class(&linear.class_names()[class], margins)
                }),
            }
        });
        Ok(goes_on.then(|| in_order(batch, (0, true), answers)))
    }

    /// The score on the rows so far that have a label.
    pub fn score(&self) -> &Score {
        &self.score
    }

    /// The number of bad rows skipped so far.
    pub fn skipped(&self) -> u64 {
        self.reader.skipped()
    }

    /// What the user should know about how the input was read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings.texts
    }

    /// The [warnings](Self::warnings), with the settings that they name marked.
    pub fn warning_messages(&self) -> &[Message] {
        &self.warnings.messages
    }

    /// Scores the next batch, if there is one.
    fn advance(&mut self) -> Result<bool> {
        let goes_on = self.reader.next_batch()?.is_some();
        self.warnings = Warnings::of(&*self.reader);
        self.margins.clear();
        for (position, example) in self.reader.batch().iter().enumerate() {
            self.linear.prefetch(self.reader.batch().upcoming(position));
            let start = self.margins.len();
            (self.linear.push_margins(&example, &mut self.margins))
                .and_then(|()| {
                    self.linear.record(&example, &self.margins[start..], &mut self.score)
                })
                .map_err(|error| {
                    error.on_line(self.reader.part().unwrap_or(&self.name), example.line())
                })?;
            self.rows_with_blanks += u64::from(!example.missing().is_empty());
        }
        self.warnings.of_unknown_classes(&self.score, self.linear.width());
        self.warnings.of_blanks(self.rows_with_blanks, self.reader.schema());
        Ok(goes_on)
    }

    fn collect(mut self) -> Result<Vec<f64>> {
        let mut all = Vec::new();
        while let Some(batch) = self.next_batch()? {
            all.extend_from_slice(batch);
        }
        Ok(all)
    }
}
