//! What a run can tell while it goes on.

use regretless_data::{Encoder, Message, Schema};

use super::{Stage, Training};
use crate::{
    Model, Prediction, Score,
    model::Learner,
    reductions::{Layers, PerClass, Scalar},
    run::passes::Passes,
};

/// About the share of a run that its sample takes.
const SAMPLING: f64 = 0.25;

impl Training {
    fn passes(&self) -> Option<&Passes> {
        if let Stage::Learning(passes) = &self.stage { Some(passes) } else { None }
    }

    /// The schema of the model as it is now.
    pub(super) fn schema_so_far(&self) -> Schema {
        match &self.stage {
            Stage::Preparing(_) if !self.is_resumed => {
                Schema::new(self.account.learner.settings.layout())
            }
            Stage::Preparing(preparation) => preparation.schema.clone(),
            Stage::Learning(passes) => passes.reader.schema_after(passes.rounds.end()),
        }
    }

    /// The predictions for the rows of the last [advance](Self::advance), each made before its row's
    /// update. A row that was skipped, or has weight 0, is there without a value. There are none
    /// unless [`Self::with_predictions`] asked for them. They come in the order of the input, so those
    /// of a shuffled pass come in the advances after it.
    pub fn predictions(&self) -> impl Iterator<Item = Prediction<'_>> {
        let learner = &self.account.learner;
        let is_in_order = |it: &&Passes| {
            it.is_lining_up || it.reader.row_numbers().is_none() || !self.input.is_repeatable()
        };
        self.passes()
            .filter(is_in_order)
            .filter(|_| self.keeps_predictions && !self.account.is_refining)
            .into_iter()
            .flat_map(|passes| {
                let played = passes.rounds.played(
                    passes.reader.batch(),
                    passes.reader.schema(),
                    learner.settings.task(),
                );
                Prediction::all(played, passes.is_new_batch, learner.classes.texts(), false)
            })
    }

    /// The [rows](Score::rows) of [`Self::score`]. This is quicker to ask for.
    pub fn rows(&self) -> u64 {
        self.account.score.rows()
    }

    /// The score of the predictions made so far, each before its row's update. It may have to wait for another thread.
    pub fn score(&self) -> &Score {
        &self.account.score
    }

    /// What this pass has to say so far about how its rows are read.
    pub fn reading_warnings(&self) -> &[Message] {
        self.passes().map_or(&[], |passes| passes.reader.warnings())
    }

    /// The share of the run that has been read, if the input's length is known.
    pub fn progress(&self) -> Option<f64> {
        let sampling = if self.account.learner.settings.layout().expand() && !self.is_resumed {
            SAMPLING
        } else {
            0.0
        };
        match (&self.stage, self.course) {
            (Stage::Learning(passes), Some(course)) => {
                let learned = (f64::from(passes.number - 1) + passes.reader.progress()?)
                    / f64::from(course.passes);
                Some(sampling + (1.0 - sampling) * learned.min(1.0))
            }
            (Stage::Preparing(preparation), _) if self.input.is_repeatable() => {
                Some(SAMPLING * preparation.progress().unwrap_or(0.0))
            }
            _ => None,
        }
    }

    /// Why each row takes long, if the method's step is dense and the features are many.
    pub fn slowness(&self) -> Option<Message> {
        let Learner { stack, settings, .. } = &self.account.learner;
        let stack = stack.find::<PerClass>().map_or(stack, |classes| &classes.fresh);
        stack.find::<Scalar>()?.slowness(settings, self.passes()?.reader.schema().features())
    }

    /// A copy of the model as it is now.
    pub fn checkpoint(&self) -> Model {
        let mut learner = self.account.learner.clone();
        learner.repeat(0);
        learner.set_threads(1);
        Model { learner, encoder: Encoder::new(self.schema_so_far()), past: self.past.clone() }
    }
}
