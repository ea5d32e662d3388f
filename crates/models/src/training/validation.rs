//! Scoring each pass on rows that are not learned from, and keeping the best.

use regretless_data::{Example, Mode, RowStore, Schema};

use super::Run;
use crate::linear::Linear;
use crate::warnings::Warnings;
use crate::{Error, ErrorKind, Input, Model, Result, Score};

/// Training stops after this many passes that were no better.
const PATIENCE: u32 = 2;
/// Two passes are compared row by row on this many rows, to tell an improvement from noise.
const PAIRED_ROWS: usize = 1 << 17;

#[derive(Debug)]
pub(crate) enum Rows {
    HeldOut(RowStore),
    Input(Box<Input>),
}

#[derive(Debug)]
pub(crate) struct Validation {
    pub(crate) rows: Rows,
    best: Option<Best>,
    warnings: Warnings,
    /// The model that was resumed, if it is to stay unless the run does as well.
    pub(super) incumbent: Option<Box<Model>>,
}

#[derive(Debug)]
pub(crate) struct Best {
    /// Counted from 1.
    pass: u32,
    pub(crate) score: Score,
    /// The loss of each of the first rows.
    losses: Vec<f64>,
    /// The run as it was then, unless it has not gone on since.
    run: Option<Run>,
}

impl Validation {
    pub(crate) fn new(rows: Rows) -> Self {
        Self { rows, best: None, warnings: Warnings::default(), incumbent: None }
    }

    /// Scores the model after `pass` of `passes`, and tells whether another is worth trying.
    pub(super) fn review(
        &mut self,
        run: &Run,
        schema: &Schema,
        pass: u32,
        passes: u32,
    ) -> Result<bool> {
        if let (Rows::Input(input), true) = (&self.rows, passes > 1) {
            input.require_repeatable("⟦validation⟧ with ⟦passes⟧")?;
        }
        let (score, losses) = self.score(&Linear::of(&run.state), schema)?;
        let mut latest = Best { pass, score, losses, run: None };
        if latest.score.loss().is_none() {
            return Ok(true);
        }
        match &self.best {
            Some(best) if !latest.beats(best) => Ok(pass - best.pass < PATIENCE),
            _ => {
                latest.run = (pass < passes).then(|| run.clone());
                self.best = Some(latest);
                Ok(true)
            }
        }
    }

    /// The scores of the `incumbent` and of the run's model, on the same terms.
    pub(super) fn compare(
        &mut self,
        incumbent: &Model,
        run: &Run,
        schema: &Schema,
    ) -> Result<[Score; 2]> {
        // A run on spoiled labels also spoils balanced weights, so those are the incumbent's.
        let old = Linear::of(&incumbent.state);
        let new = Linear::of(&run.state).weighed_as(&old);
        Ok([self.score(&old, incumbent.schema())?.0, self.score(&new, schema)?.0])
    }

    /// Puts `run` back to the best pass, and gives that pass and its score.
    pub(super) fn conclude(
        &mut self,
        run: &mut Run,
        is_over: bool,
        warnings: &mut Warnings,
    ) -> Option<(u32, Score)> {
        self.pass_on(warnings);
        if self.best.is_none() && is_over {
            warnings.push(match self.rows {
                Rows::HeldOut(_) => "no row with a label was held out; raise ⟦holdout⟧",
                Rows::Input(_) => "no row of ⟦validation⟧ has a label",
            });
        }
        let best = self.best.take()?;
        if let Some(then) = best.run {
            *run = then;
        }
        Some((best.pass, best.score))
    }

    /// Adds what the last reading of the rows had to say.
    pub(crate) fn pass_on(&self, warnings: &mut Warnings) {
        self.warnings.messages.iter().for_each(|message| warnings.push(message.marked()));
    }

    /// Scores a model that is no pass of a run. Some row must have a label.
    pub(crate) fn judge(&mut self, linear: &Linear, schema: &Schema) -> Result<Best> {
        let (score, losses) = self.score(linear, schema)?;
        let unlabelled = || Error::new(ErrorKind::Data, "no row of ⟦validation⟧ has a label");
        score.loss().ok_or_else(unlabelled).map(|_| Best { pass: 1, score, losses, run: None })
    }

    fn score(&mut self, linear: &Linear, schema: &Schema) -> Result<(Score, Vec<f64>)> {
        let (mut score, mut losses, mut margins) = (linear.new_score(), Vec::new(), Vec::new());
        let mut record = |example: &Example<'_>| -> Result<()> {
            margins.clear();
            linear.push_margins(example, &mut margins)?;
            let loss = linear.record(example, &margins, &mut score)?;
            losses.extend(loss.filter(|_| losses.len() < PAIRED_ROWS));
            Ok(())
        };
        match &mut self.rows {
            Rows::HeldOut(rows) => rows.try_for_each(record)?,
            Rows::Input(input) => {
                let mut reader = input.open(schema.clone(), Mode::Predict, 0)?;
                while let Some(batch) = reader.next_batch()? {
                    for example in batch.iter() {
                        record(&example)
                            .map_err(|error| error.on_line(input.name(), example.line()))?;
                    }
                }
                self.warnings = Warnings::of(&*reader);
                self.warnings.prefix_from(0, input.name());
            }
        }
        Ok((score, losses))
    }
}

impl Best {
    /// Whether the total loss is lower by more than its standard error. Without that margin, a small
    /// set of rows would often favour a pass that is truly worse.
    pub(crate) fn beats(&self, other: &Self) -> bool {
        let gains = || other.losses.iter().zip(&self.losses).map(|(old, new)| old - new);
        let count = self.losses.len() as f64;
        let mean = gains().sum::<f64>() / count;
        let variance = gains().map(|gain| (gain - mean).powi(2)).sum::<f64>() / count;
        let error = (variance * self.score.rows() as f64).sqrt();
        self.score.total_loss() < other.score.total_loss() - error
    }
}
