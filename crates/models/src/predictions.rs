//! Streaming rows past a fixed model.

use regretless_data::{Message, Mode, Reader};

use crate::input::{features_of, loss_of};
use crate::{Error, ErrorKind, Input, Model, Result, Score};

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
    model: &'a Model,
    name: String,
    reader: Reader,
    values: Vec<f64>,
    score: Score,
}

impl Model {
    /// One prediction for each row of `input`: a probability under the logistic loss, and otherwise
    /// the linear model's value. A feature that training never met counts as 0.
    ///
    /// # Errors
    ///
    /// On a bad row or a failed read.
    pub fn predict(&self, input: &Input) -> Result<Vec<f64>> {
        let (mut predictions, mut all) = (self.predictions(input)?, Vec::new());
        while let Some(batch) = predictions.next_batch()? {
            all.extend_from_slice(batch);
        }
        Ok(all)
    }

    /// As [`Self::predict`], in constant memory, and with a score if the rows have labels.
    ///
    /// # Errors
    ///
    /// If the input is missing, or not of the model's format.
    pub fn predictions(&self, input: &Input) -> Result<Predictions<'_>> {
        Ok(Predictions {
            model: self,
            name: input.name().into(),
            reader: input.open(self.schema.clone(), Mode::Predict)?,
            values: Vec::new(),
            score: Score::new(self.settings().loss),
        })
    }
}

impl Predictions<'_> {
    /// The next predictions, or `None` at the end. A batch is empty while a pipe is idle.
    ///
    /// # Errors
    ///
    /// On a bad row or a failed read.
    pub fn next_batch(&mut self) -> Result<Option<&[f64]>> {
        let Some(batch) = self.reader.next_batch()? else { return Ok(None) };
        let loss = self.model.settings().loss;
        self.values.clear();
        for example in batch.iter() {
            let prediction = self.model.state.predict(features_of(&example)?);
            if !prediction.is_finite() {
                let error = Error::new(ErrorKind::Numerical, "the prediction overflows");
return Err(error.on_line(&self.name, example.line()));
            }
            if let Some(loss) = loss_of(&example, loss) {
                self.score.record(prediction, &loss);
            }
            self.values.push(loss.response(prediction + example.offset()));
        }
        Ok(Some(&self.values))
    }

    /// The score on the rows so far that have a label.
    pub fn score(&self) -> &Score {
        &self.score
    }

    /// What the user should know about how the input was read.
    pub fn warnings(&self) -> &[String] {
        self.reader.warnings()
    }

    /// The [warnings](Self::warnings), with the settings that they name marked.
    pub fn warning_messages(&self) -> &[Message] {
        self.reader.warning_messages()
    }
}
