//! A stack of reductions, with what turns a batch's labels into their targets.

use regretless_data::{Batch, Example, Message, Missing, Owner, Schema, Spellings};
use regretless_oracles::Loss;
use regretless_untuned::{Outliers, SoftmaxLearner};

use crate::observers::{Observer, Statistics};
use crate::reductions::{
    self, Block, ClassWeighted, Context, Design, FreeIntercept, Layer, Layers, Linear, PerClass,
    Plan, Quantiles, Rounds, Scalar, Softmax, Stack, Target, scalar::Core,
};
use crate::{Error, ErrorKind, Result, Settings, Task};

/// Classes times features may come to this, which takes 4 GB.
const MOST_WEIGHTS: usize = 1 << 26;

/// All that learning a row changes, but for the encoder.
#[derive(Clone, Debug)]
pub(crate) struct Learner {
    pub(crate) settings: Settings,
    pub(crate) stack: Stack,
    /// The labels of many classes, numbered in order of first appearance.
    pub(crate) classes: Spellings,
    pub(crate) statistics: Statistics,
    /// Those that it has stepped on, over all runs and passes.
    pub(crate) rows: u64,
    /// Those among them that were in a second pass which nobody asked for.
    pub(crate) refined_rows: u64,
    pub(crate) is_repeat: bool,
}

impl Learner {
    pub(crate) fn new(settings: Settings, plan: Plan) -> Result<Self> {
        let stack = reductions::build(&Design { settings: &settings, plan, class_totals: &[] })?;
        let (classes, statistics, rows, refined_rows, is_repeat) = Default::default();
        Ok(Self { settings, stack, classes, statistics, rows, refined_rows, is_repeat })
    }

    /// Learns the rows of `batch` from where `rounds` end up to `end`, and adds their rounds. Every row
    /// comes through here, from a file or from memory. Each must have a label and a weight.
    pub(crate) fn learn(
        &mut self,
        batch: &Batch,
        end: usize,
        schema: &Schema,
        rounds: &mut Rounds,
    ) -> Result<()> {
        let (start, known) = (rounds.end(), self.classes.texts().len());
        let refusal = (start..end).try_for_each(|position| {
            let example = batch.get(position);
            let class =
                example.class().map(|label| self.number_class(label, schema)).transpose()?;
            self.target_of(&example, class).map(|target| rounds.targets.push(target))
        });
        let context = Context {
            settings: &self.settings,
            schema,
            classes: self.classes.texts(),
            is_repeat: self.is_repeat,
        };
        let Rounds { targets, answers, .. } = rounds;
        let outcome = self
            .stack
            .learn(Block::new(batch, start, &targets[answers.len()..], &context), answers);
        rounds.truncate(rounds.end());
        let played = rounds.played(batch, schema, self.settings.task()).since(start);
        if context.is_news() {
            self.statistics.observe(played);
        }
        self.rows = self.rows.saturating_add(played.iter().len() as u64);
        if outcome.is_err() && self.classes.texts().len() > known {
            let learned = played.iter().map(|round| round.target.class + 1).fold(known, usize::max);
            self.classes = self.classes.texts()[..learned].to_vec().into();
        }
        outcome.and(refusal)
    }

    /// As [`Self::learn`], but it only predicts. If it `is_serving`, a delay holds it back as in a run.
    pub(crate) fn predict(
        &self,
        batch: &Batch,
        end: usize,
        schema: &Schema,
        is_serving: bool,
        rounds: &mut Rounds,
    ) -> Result<()> {
        let (start, classes) = (rounds.end(), self.classes.texts());
        let refusal = (start..end).try_for_each(|position| {
            let example = batch.get(position);
            // A label that is only scored cannot start a class.
            let class =
                example.class().map(|label| self.classes.nearest(label).unwrap_or(classes.len()));
            self.target_of(&example, class).map(|target| rounds.targets.push(target))
        });
        let context = Context { settings: &self.settings, schema, classes, is_repeat: false };
        let Rounds { targets, answers, .. } = rounds;
        let block =
            Block::new(batch, start, &targets[answers.len()..], &context).serving(is_serving);
        let outcome = self.stack.predict(block, answers);
        rounds.truncate(rounds.end());
        outcome.and(refusal)
    }

    /// `class` is the number of the row's class among many.
    #[inline]
    pub(crate) fn target_of(&self, example: &Example<'_>, class: Option<usize>) -> Result<Target> {
        let (label, task) = (example.label().unwrap_or(f64::NAN), self.settings.task());
        if let (Task::Number(loss), Some(label)) = (task, example.label()) {
            let refusal =
                |error| Error::new(ErrorKind::Data, format!("under ⟦loss {loss}⟧, {error}"));
            loss.check_label(label).map_err(refusal)?;
        }
        let class = class.unwrap_or(usize::from(label > 0.0 && task.has_classes()));
        Ok(Target { label, class, weight: example.weight(), offset: example.offset() })
    }

    /// The number of the class of `label`, which is the next one if that has not occurred.
    fn number_class(&mut self, label: &str, schema: &Schema) -> Result<usize> {
        let known = self.classes.texts().len();
        let class = self.classes.position(label).unwrap_or(known);
        require_room(known.max(class + 1), schema.features(), label)?;
        if class == known {
            self.classes.push(label.into());
        }
        Ok(class)
    }

    /// Takes note that the `row` which it has just learned brought the columns from the position `first` on. So their
    /// numbers were missing from all earlier rows, and were not 0. The sample of those rows has this `weight`.
    #[cold]
    pub(crate) fn note_new_columns(
        &mut self,
        row: &Example<'_>,
        (first, weight): (usize, f64),
        schema: &Schema,
    ) {
        if self.rows < 2
            || self.settings.missing() != Some(Missing::Mean)
            || schema.layout().sparse_rows()
        {
            return;
        }
        let (owners, mut numbers) = (schema.owners(), Vec::new());
        for &id in row.indices() {
            if let Some(Owner::Number(column)) =
                owners.of(schema, id).filter(|it| it.column() >= first)
            {
                self.statistics.note_missing(column, weight);
                numbers.push(id);
            }
        }
        self.stack.note_blanks_in_all(&numbers, usize::MAX);
    }

    /// Lets its base work on up to so many `threads`.
    pub(crate) fn set_threads(&mut self, threads: usize) {
        if let Some(Scalar { core: Core::Auto(learner), .. }) = self.stack.find_mut() {
            learner.set_threads(threads);
        }
    }

    /// Says that the coming rows have been learned so many `times` before.
    pub(crate) fn repeat(&mut self, times: u32) {
        self.stack.repeat_all(times);
        self.is_repeat = times > 0;
    }

    /// One that predicts alike and no longer learns. It takes time in proportion to the features.
    pub(crate) fn frozen(&self) -> Self {
        let (settings, classes, statistics) =
            (self.settings.clone(), self.classes.clone(), self.statistics.clone());
        Self { settings, stack: self.stack.frozen(classes.texts()), classes, statistics, ..*self }
    }

    /// A frozen one that weighs the classes as the frozen `other` does, so that their losses compare.
    pub(crate) fn frozen_like(&self, other: &Self) -> Self {
        let mut frozen = self.frozen();
        frozen.stack.retain(|layer| !matches!(layer, Layer::ClassWeighted(_)));
        frozen.stack.extend(other.stack.find::<ClassWeighted>().cloned().map(Layer::from));
        frozen
    }

    /// Its weights.
    pub(crate) fn linear(&self) -> Linear {
        match self.stack.frozen(self.classes.texts()).swap_remove(0) {
            Layer::Linear(linear) => linear,
            _ => unreachable!("every base freezes to its weights"),
        }
    }

    /// Those of each margin, and then those of each quantile's learner.
    pub(crate) fn all_weights(&self) -> Vec<Vec<f64>> {
        let (linear, quantiles) =
            (self.linear(), self.stack.find().into_iter().flat_map(Quantiles::weights));
        (0..linear.constants().len()).map(|it| linear.weights(it)).chain(quantiles).collect()
    }

    /// Has a new one [start](regretless_data::Planned::start) from the trees. A penalty must reach all of a
    /// weight, and the margin of the hinge loss is not theirs.
    pub(crate) fn start_at(&mut self, start: Vec<(String, Vec<f64>)>) -> Result<()> {
        if start.is_empty()
            || !self.settings.is_untuned()
            || self.settings.has_penalty()
            || self.settings.loss() == Loss::HINGE
        {
            return Ok(());
        }
        let Some(softmax) = self.stack.find_mut::<Softmax>() else {
            return self
                .stack
                .find_mut::<Scalar>()
                .into_iter()
                .zip(start)
                .try_for_each(|(scalar, (_, weights))| scalar.start_at(weights));
        };
        let mut is_new = |label: &String| {
            self.classes
                .position(label)
                .is_none()
                .then(|| self.classes.push(label.clone()))
                .is_some()
        };
        softmax.start_at(start.into_iter().filter(|it| is_new(&it.0)).map(|it| it.1).collect())
    }

    pub(crate) fn plan(&self) -> Plan {
        let of_one_margin = self.stack.find::<Scalar>().map(|it| it.plan);
        of_one_margin.or(self.stack.find::<PerClass>().map(|it| it.plan)).unwrap_or(Plan::UNTUNED)
    }

    /// In format 1, a penalty gave the untuned learner one too.
    pub(crate) fn has_free_intercept(&self) -> bool {
        self.settings.has_separate_intercept() || self.stack.find::<FreeIntercept>().is_some()
    }

    /// What the untuned learner has doubted, if that is what runs.
    pub(crate) fn outliers(&self) -> Option<Outliers<'_>> {
        let of_one_margin = self.stack.find().and_then(Scalar::as_untuned).map(|it| it.outliers());
        of_one_margin.or(self.stack.find::<Softmax>().map(|it| it.learner.outliers()))
    }

    /// The rows that it has learned, with each counted once in a run of several passes.
    pub(crate) fn distinct_rows(&self) -> u64 {
        // A model of format 1 has not counted them.
        Some(self.statistics.rows()).filter(|&rows| rows > 0).unwrap_or(self.rows)
    }

    /// Confirms that there is memory for so many more `copies` of it.
    pub(crate) fn require_memory(&self, copies: usize) -> Result<()> {
        self.plan().require_memory(&self.settings, copies * self.classes.texts().len().max(1))
    }
}

/// Refuses too many classes, of which the last has this `label`.
#[inline]
pub(crate) fn require_room(classes: usize, features: usize, label: &str) -> Result<()> {
    let message = if classes > SoftmaxLearner::MAX_CLASSES {
        let (label, most) =
            (Message::escape(format_args!("{label:?}")), SoftmaxLearner::MAX_CLASSES);
        Message::new(format!("the label {label} makes more than {most} classes"))
            .with_remedies(FOR_MANY_LABELS)
    } else if classes * features > MOST_WEIGHTS {
        Message::new(format!("{classes} classes of {features} features are over 2^26 weights"))
            .with_remedies(["hash them with ⟦bits⟧"])
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Limit, message))
}

/// What to do about labels that are too many to be classes.
pub(crate) const FOR_MANY_LABELS: [&str; 2] =
    ["name the right column with ⟦label_column⟧", "predict a number with ⟦loss squared⟧"];
