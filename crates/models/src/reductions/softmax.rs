//! The base of many classes under the untuned default, whose classes share their features' statistics.

use regretless_untuned::SoftmaxLearner;
use serde::{Deserialize, Serialize};

use super::parts::unfit;
use super::scalar::penalty_of;
use super::{Answers, Block, Context, Design, Layer, Layers, Linear, Parts, Reduction, Stack};
use crate::Result;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Softmax {
    /// Those that have occurred. The learner has one before any has.
    pub(crate) classes: usize,
    pub(crate) learner: Box<SoftmaxLearner>,
}

impl Reduction for Softmax {
    fn new(&Design { settings, .. }: &Design<'_>, inner: &mut Stack) -> Result<Option<Self>> {
        let (penalty, charge) = penalty_of(settings)?;
        Ok(inner.is_empty().then(|| {
            let learner = SoftmaxLearner::new().with_intercept(settings.layout().intercept());
            Self {
                classes: 0,
                learner: Box::new(learner.with_penalty(penalty, charge).with_drift(settings.drift)),
            }
        }))
    }

    fn predict(&self, _: &[Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        for at in 0..block.len() {
            let row = block.row(at)?;
            answers.forecast.members = block.wants_members().then(|| self.learner.serve(row));
            answers.push_classes(self.classes, |margins| {
                margins.extend(self.learner.predict(row).take(self.classes));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn learn(&mut self, _: &mut [Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        for (at, target) in block.targets.iter().enumerate() {
            let row = block.row(at)?;
            answers.push_classes(self.classes, |margins| {
                margins.extend(match block.served.and_then(|it| it.members.as_ref()) {
                    Some(served) => {
                        self.learner.learn_served(row, target.class, target.weight, served)?
                    }
                    None => self.learner.learn(row, target.class, target.weight)?,
                });
                Ok(())
            })?;
            self.classes = self.classes.max(target.class + 1);
            answers.last().doubt = self.learner.outliers().doubtful_last_row();
        }
        Ok(())
    }

    fn freeze(&self, frozen: &mut Stack, _: &[String]) {
        let weights = self.learner.weights().take(self.classes).map(|weights| (weights, 0.0));
        frozen.push(
            Linear::of_classes(weights, self.learner.dimension(), Some(self.learner.outliers()))
                .into(),
        );
    }

    fn merge(parts: &Parts<'_>, inner: &mut Stack) -> Result<Option<Self>> {
        if let Some(mean) = parts.mean {
            let mut own = Self::new(&parts.design, inner)?;
            return own.iter_mut().try_for_each(|it| it.start_at(mean.to_vec())).map(|()| own);
        }
        let merge = parts.untuned(
            |stack| Some(&*stack.find::<Self>()?.learner),
            |shard, part| {
                if part.classes.is_empty() { shard } else { shard.with_classes(part.classes) }
                    .with_ids(part.ids)
            },
        )?;
        let learner =
            merge.map(|it| it.with_step(parts.step).finish().map_err(unfit)).transpose()?;
        Ok(learner.map(|learner| Self { classes: parts.classes, learner: Box::new(learner) }))
    }

    fn repeat(&mut self, times: u32) {
        self.learner.set_repeats(times);
    }

    fn centre(&mut self, feature: u32, numbers: &[f64]) -> Result<()> {
        Ok(self.learner.centre(feature, numbers)?)
    }

    fn note_blanks(&mut self, features: &[u32], rows: usize) {
        self.learner.note_blanks(features, rows);
    }

    fn is_valid(own: Option<&Self>, _: &[Layer], context: &Context<'_>) -> bool {
        own.is_none_or(|Self { classes, learner }| {
            context.settings.has_many_classes()
                && *classes == context.classes.len()
                && learner.classes() == (*classes).max(1)
        })
    }
}

impl Softmax {
    /// Has a new learner start from the `weights` of each of the first classes.
    pub(crate) fn start_at(&mut self, weights: Vec<Vec<f64>>) -> Result<()> {
        self.classes = weights.len();
        *self.learner = self.learner.clone().with_start(weights)?;
        Ok(())
    }
}
