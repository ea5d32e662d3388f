//! A finished run.

use regretless_data::{Batches, Encoder, Message, Schema};

use crate::training::Run;
use crate::warnings::Warnings;
use crate::{Input, Model, Result, Score, Settings, TracePoint, Training};

/// A mean loss this many times that of predicting 0 means that the steps are too long.
const OVERSHOOT: f64 = 10.0;

/// Trains a new model in one pass. See the [front page](crate) for an example.
///
/// # Errors
///
/// If the settings contradict each other, a row is bad, or reading fails.
pub fn fit(settings: Settings, input: Input) -> Result<Fit> {
    Training::new(settings, input)?.run()
}

/// A model, and an account of the run that trained it.
#[derive(Debug)]
pub struct Fit {
    model: Model,
    score: Score,
    skipped: u64,
    warnings: Warnings,
    trace: Vec<TracePoint>,
    pub(crate) input: Input,
    /// `None` if the run was stopped early.
    pub(crate) whole_passes: Option<u32>,
}

impl Fit {
    pub(crate) fn new(
        run: Run,
        schema: Schema,
        reader: &dyn Batches,
        input: Input,
        whole_passes: Option<u32>,
    ) -> Self {
        let mut warnings = Warnings::of(reader);
        if run.unlabelled > 0 && run.score.rows() > 0 {
            warnings.push(format!("rows with no label, not learned from: {}", run.unlabelled));
        }
        if run.idle_loss > 0.0 && run.score.total_loss() > OVERSHOOT * run.idle_loss {
            warnings.push(format!(
                "the loss is {:.1e} times that of always predicting 0; if the steps overshoot, \
                 lower ⟦step⟧ or add ⟦implicit⟧",
                run.score.total_loss() / run.idle_loss
            ));
        }
        Self {
            model: Model { state: run.state, encoder: Encoder::new(schema) },
            score: run.score,
            skipped: reader.skipped(),
            warnings,
            trace: run.trace.unwrap_or_default(),
            input,
            whole_passes,
        }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The model, without the account.
    pub fn into_model(self) -> Model {
        self.model
    }

    /// The score of this run's predictions, each made before its row's update. After one pass it
    /// estimates the score on new rows; later passes flatter it.
    pub fn score(&self) -> &Score {
        &self.score
    }

    /// The number of bad rows that a pass skipped.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// What the user should know about the input and the run.
    pub fn warnings(&self) -> &[String] {
        &self.warnings.texts
    }

    /// The [warnings](Self::warnings), with the settings that they name marked.
    pub fn warning_messages(&self) -> &[Message] {
        &self.warnings.messages
    }

    /// The run's course, if [`Training::with_trace`] asked for it.
    pub fn trace(&self) -> &[TracePoint] {
        &self.trace
    }
}
