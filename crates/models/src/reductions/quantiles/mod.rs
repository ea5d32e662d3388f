//! Quantiles around a prediction: a band, or a list of them.
//!
//! For each level an untuned learner predicts that quantile of the error, `label − prediction`, from
//! the row's features. The errors are those of the predictions that were served, so they include
//! what late labels cost. A [`Calibration`] then corrects the learners' quantiles.

mod calibration;
mod steady;

use regretless_geometry::Row;
use regretless_oracles::Loss;
use regretless_untuned::{AutoLearner, Served};
use serde::{Deserialize, Serialize};

pub(crate) use self::calibration::Calibration;
use super::parts::unfit;
use super::{
    Answers, Block, Context, Design, Forecast, Layer, Layers, Linear, Parts, Reduction, Stack,
    Target, finite,
};
use crate::{Result, Settings};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Quantiles {
    /// One for each of the calibration's levels. Once frozen, it has their weights in their place.
    learners: Vec<AutoLearner>,
    #[serde(skip)]
    weights: Vec<Linear>,
    calibration: Calibration,
}

impl Reduction for Quantiles {
    fn new(&Design { settings, .. }: &Design<'_>, _: &mut Stack) -> Result<Option<Self>> {
        let Some(calibration) = Calibration::of(settings)? else { return Ok(None) };
        let learner = |level| {
            Ok(AutoLearner::new(Loss::quantile(level)?)
                .with_intercept(settings.layout().intercept()))
        };
        Ok(Some(Self::from_parts(
            calibration.levels().map(learner).collect::<Result<_>>()?,
            calibration,
        )))
    }

    fn predict(&self, inner: &[Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        for one in block.singly() {
            inner.predict(one, answers)?;
            let (row, at) = (one.row(0)?, answers.len() - 1);
            let centre = one.loss.response(answers.last().margin + one.targets[0].offset);
            if self.weights.is_empty() {
                let errors: Vec<_> =
                    self.learners.iter().map(|learner| learner.serve(row)).collect();
                let margins = errors.iter().map(Served::margin);
                answers.set_details(at, |all| {
                    self.calibration.push_quantiles(bounded(centre), margins, all)
                });
                (answers.forecast.centre, answers.forecast.errors) = (bounded(centre), errors);
            } else {
                let margins = self.weights.iter().map(|weights| weights.margin(row));
                answers
                    .set_details(at, |all| self.calibration.push_quantiles(centre, margins, all));
                let outcome = answers.details(at).iter().try_for_each(|&it| finite(it).map(drop));
                outcome.inspect_err(|_| answers.rows.truncate(at))?;
            }
        }
        Ok(())
    }

    fn learn(
        &mut self,
        inner: &mut [Layer],
        block: Block<'_>,
        answers: &mut Answers,
    ) -> Result<()> {
        for one in block.singly() {
            let fresh = one
                .served
                .is_none()
                .then(|| Forecast::of(|own| self.predict(inner, one, own)))
                .transpose()?;
            let Some(forecast) = one.served.or(fresh.as_ref()) else { continue };
            inner.learn(one.with_served(Some(forecast)), answers)?;
            if !block.context.is_repeat {
                self.judge(one.row(0)?, one.targets[0], forecast)
                    .inspect_err(|_| _ = answers.pop())?;
            }
            answers.serve_last(forecast);
        }
        Ok(())
    }

    fn centre(&mut self, feature: u32, numbers: &[f64]) -> Result<()> {
        Ok(self.learners.iter_mut().try_for_each(|it| it.centre(feature, numbers))?)
    }

    fn note_blanks(&mut self, features: &[u32], rows: usize) {
        self.learners.iter_mut().for_each(|it| it.note_blanks(features, rows));
    }

    fn freeze(&self, frozen: &mut Stack, _: &[String]) {
        let weights = self.learners.iter().map(Linear::of_untuned).collect();
        frozen.push(
            Self { learners: Vec::new(), weights, calibration: self.calibration.clone() }.into(),
        );
    }

    fn merge(parts: &Parts<'_>, inner: &mut Stack) -> Result<Option<Self>> {
        let all: Vec<_> =
            parts.all.iter().filter_map(|it| Some(&it.stack.find::<Self>()?.calibration)).collect();
        let Some(calibration) = Calibration::joined(&all, parts.design.settings)? else {
            return Ok(None);
        };
        let fresh = Self::new(&parts.design, inner)?.map(|it| it.learners).unwrap_or_default();
        let merged = |at: usize| {
            if let Some(mean) = parts.mean {
                return Ok(fresh[at].clone().with_start(mean[1 + at].clone())?);
            }
            let merge = parts.untuned(
                |it| it.find::<Self>()?.learners.get(at),
                |it, part| it.with_ids(part.ids),
            )?;
            merge.ok_or_else(|| parts.all[0].unlike())?.finish().map_err(unfit)
        };
        let learners = (0..calibration.levels().count()).map(merged).collect::<Result<_>>()?;
        Ok(Some(Self::from_parts(learners, calibration)))
    }

    fn revise(
        own: Option<Self>,
        former: &Settings,
        &Design { settings, .. }: &Design<'_>,
    ) -> Result<Option<Self>> {
        match own {
            Some(own) if former.delay != settings.delay => {
                let calibration = Calibration::joined(&[&own.calibration], settings)?;
                Ok(calibration.map(|calibration| Self { calibration, ..own }))
            }
            same => Ok(same),
        }
    }

    fn is_valid(own: Option<&Self>, _: &[Layer], &Context { settings, .. }: &Context<'_>) -> bool {
        own.map_or(!settings.has_quantiles(), |own| {
            own.calibration.suits(settings)
                && own.learners.len() == own.calibration.levels().count()
        })
    }
}

impl Quantiles {
    pub(crate) fn from_parts(learners: Vec<AutoLearner>, calibration: Calibration) -> Self {
        Self { learners, weights: Vec::new(), calibration }
    }

    /// Those of each level's learner.
    pub(crate) fn weights(&self) -> impl Iterator<Item = Vec<f64>> {
        self.learners.iter().map(AutoLearner::weights)
    }

    /// Whether a saved forecast can be one of its own.
    pub(super) fn can_judge(&self, forecast: &Forecast) -> bool {
        forecast.errors.len() == self.learners.len()
            && forecast.details.len() == self.calibration.outputs()
            && forecast.centre.is_finite()
    }

    fn judge(
        &mut self,
        row: Row<'_>,
        Target { label, weight, .. }: Target,
        forecast: &Forecast,
    ) -> Result<()> {
        let error = bounded(label - forecast.centre);
        for ((learner, level), served) in
            self.learners.iter_mut().zip(self.calibration.levels()).zip(&forecast.errors)
        {
            learner.learn_served(
                row,
                &Loss::quantile(level)?.at(error).weighted(weight),
                served,
            )?;
        }
        let surprise = |at: usize| bounded(error - forecast.errors[at].margin());
        self.calibration.update(label, surprise, &forecast.details)
    }
}

fn bounded(number: f64) -> f64 {
    number.clamp(-Row::VALUE_LIMIT, Row::VALUE_LIMIT)
}
