//! The pass before the first, which takes the sample that built features are chosen from.
//!
//! It starts with the first advance, so it knows which rows are held out and whether they will be
//! shuffled.

use regretless_data::{Batches, FeaturePlanner, Message, Mode, Schema};
use regretless_oracles::Loss;

use super::Training;
use crate::learner::Plan;
use crate::state::State;
use crate::{Input, Result};

#[derive(Debug)]
pub(super) struct Sampling {
    pub(super) planner: FeaturePlanner,
    /// Whether only the start of a pipe is read, which may end in the middle of a row.
    is_partial: bool,
}

impl Sampling {
    /// Opens the pass for a sample if `schema` awaits one, and otherwise the first of training.
    pub(super) fn open(
        input: &mut Input,
        schema: Schema,
        loss: Loss,
    ) -> Result<(Option<Self>, Box<dyn Batches>)> {
        // A live stream should not have to wait, only to give its words their names.
        let planner =
            FeaturePlanner::new(&schema).filter(|it| it.is_required() || input.is_repeatable());
        let Some(planner) = planner else { return Ok((None, input.open(schema, Mode::Train, 0)?)) };
        let (sample, is_partial) = input.look_ahead()?;
        let reader = sample.open(planner.schema(), Mode::Train, 0)?;
        Ok((Some(Self { planner: planner.with_counts(loss == Loss::POISSON), is_partial }), reader))
    }
}

impl Training {
    /// Offers a batch to the planner. After the last, it settles the features and starts to train.
    pub(super) fn take_sample(&mut self) -> Result<()> {
        let Some(Sampling { planner, is_partial }) = &mut self.sampling else { return Ok(()) };
        let has_more = match self.reader.next_batch() {
            Ok(batch) => batch.is_some(),
            // Training reads these rows again, whole, and reports what is wrong with them.
            Err(_) if *is_partial && self.rows_before > 0 => false,
            Err(error) => return Err(error.into()),
        };
        for (position, row) in self.reader.batch().iter().enumerate() {
            if !self.order.holds_out(&*self.reader, self.rows_before, position) {
                planner.offer(&row);
            }
        }
        if self.rows_before == 0 {
            // Only this pass chooses the columns. What it says later, the next will say again.
            self.sample_warnings = self.reader.warning_messages().to_vec();
        }
        self.rows_before += self.reader.batch().len() as u64;
        if has_more {
            return Ok(());
        }
        if planner.is_empty() {
            return Err(self.lack_of_rows());
        }
        planner.set_shuffled(self.order.shuffle.is_some());
        let planned = planner.finish(self.reader.schema().clone());
        let (schema, warnings) = planned.map_err(|error| error.in_file(self.input.name()))?;
        self.start_with(&schema, warnings)
    }

    fn start_with(&mut self, schema: &Schema, warnings: Vec<Message>) -> Result<()> {
        if self.run.state.learner.plan.dimension.is_some() {
            let settings = self.run.state.settings.clone();
            let plan = Plan::new(&settings, Some(&self.input), schema)?;
            self.run.state = State::new(settings, plan)?;
            self.advised = self.run.state.race.as_ref().map(|race| race.advised);
        }
        self.sample_warnings.extend(warnings);
        self.reader = self.open_pass(schema, 0)?;
        (self.sampling, self.rows_before) = (None, 0);
        Ok(())
    }

    /// The schema of the model as it is now.
    pub(super) fn schema_so_far(&self) -> Schema {
        match &self.sampling {
            Some(sampling) => sampling.planner.unplanned().clone(),
            None => self.reader.schema_after(self.position),
        }
    }
}
