//! A trained linear model.

use regretless_analysis::Certificate;
use regretless_data::Schema;
use regretless_geometry::Row;
use regretless_oracles::Labelled;
use serde::{Deserialize, Serialize};

use crate::learner::{Core, Plan};
use crate::{AutoLearner, Error, Method, Result, Settings};

/// A linear model with its settings, its features' names and all of its learner's state.
///
/// [`Training`](crate::Training) makes one, and resumes one. See the [front page](crate) for an
/// example.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) state: State,
    pub(crate) schema: Schema,
}

/// A model without its schema, which the reader holds while it trains.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    pub(crate) settings: Settings,
    pub(crate) plan: Plan,
    pub(crate) rows: u64,
    pub(crate) core: Core,
    /// The learner of an intercept that is outside the set and the penalty.
    free_intercept: Option<AutoLearner>,
    pub(crate) certificate: Option<Certificate>,
}

/// The only feature of a free intercept.
fn constant() -> regretless_geometry::Result<Row<'static>> {
    Row::from_distinct(&[0], &[1.0])
}

impl State {
    pub(crate) fn new(settings: Settings, plan: Plan) -> Result<Self> {
        let core = Core::new(&settings, &plan)
            .map_err(|error| Error::setting(format!("⟦method {}⟧: {error}", plan.method)).caused_by(error))?;
        let free = settings.has_separate_intercept();
        // On the simplex, a feature that has not yet occurred is a comparator too.
        let dimension = plan.dimension.unwrap_or(0);
        Ok(Self {
            free_intercept: free.then(|| AutoLearner::new(settings.loss)),
            certificate: (settings.set.is_some() && !free).then(|| Certificate::new(dimension)),
            settings,
            plan,
            rows: 0,
            core,
        })
    }

    /// The most features that the learner can take.
    pub(crate) fn capacity(&self) -> usize {
        let fixed = self.plan.dimension.filter(|_| !self.core.grows(&self.settings, &self.plan));
        fixed.unwrap_or(usize::MAX)
    }

    /// The learner's dimension, once the schema has `features`.
    pub(crate) fn dimension(&self, features: usize) -> usize {
        features.max(self.plan.dimension.unwrap_or(0)).min(self.capacity())
    }

    fn free_intercept(&self) -> Option<f64> {
        Some(self.free_intercept.as_ref()?.predict(constant().ok()?))
    }

    pub(crate) fn predict(&self, row: Row<'_>) -> f64 {
        self.core.predict(row) + self.free_intercept().unwrap_or(0.0)
    }

    /// Takes a step, and returns what [`Self::predict`] gave before it.
    #[inline]
    pub(crate) fn learn(
        &mut self,
        row: Row<'_>,
        loss: &Labelled,
    ) -> regretless_geometry::Result<f64> {
        let intercept = self.free_intercept().unwrap_or(0.0);
        let outcome = self.core.learn(row, &loss.shifted(intercept), self.settings.implicit)?;
        if let Some(learner) = &mut self.free_intercept {
            learner.learn(constant()?, &loss.shifted(outcome.prediction()))?;
        }
        if let Some(certificate) = &mut self.certificate {
            certificate.record_row(row, outcome)?;
        }
        self.rows = self.rows.saturating_add(1);
        Ok(outcome.prediction() + intercept)
    }

    pub(crate) fn certificate_value(&self) -> Result<Option<f64>> {
        let parts = self.certificate.as_ref().zip(self.settings.set());
        Ok(parts.map(|(certificate, set)| certificate.value(set.set())).transpose()?)
    }
}

impl Model {
    /// The settings, with the method's defaults written out.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The method that runs. It is the one chosen, if the settings left that to [`Method::Auto`]
    /// and have a set, a penalty or a variation.
    pub fn method(&self) -> Method {
        self.state.plan.method
    }

    /// The number of rows learned from, over all runs and passes.
    pub fn rows(&self) -> u64 {
        self.state.rows
    }

    /// The format, the columns and the features that the model has met.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The constant term, which is 0 if the model has none.
    pub fn intercept(&self) -> f64 {
        let as_feature = constant().ok().filter(|_| self.schema.layout().intercept());
        let weight = as_feature.map(|row| self.state.core.predict(row));
        weight.or(self.state.free_intercept()).unwrap_or(0.0)
    }

    /// Each feature's name and weight, in order of first appearance and leaving out zeros.
    pub fn weights(&self) -> impl Iterator<Item = (String, f64)> + use<'_> {
        let weights = (0..).zip(self.state.core.weights()).filter(|&(_, weight)| weight != 0.0);
        weights.filter_map(|(id, weight)| Some((self.schema.name(id)?, weight)))
    }

    /// A bound on the total regret of all rows so far against any fixed weights in the set. It
    /// leaves out any penalty. There is none without a set, or with a free intercept.
    ///
    /// # Errors
    ///
    /// If the sums in a saved model have overflowed.
    pub fn certificate(&self) -> Result<Option<f64>> {
        self.state.certificate_value()
    }

    /// Confirms that `settings` are the model's own, or differ only by spelling out a default.
    ///
    /// # Errors
    ///
    /// The first setting that disagrees.
    pub fn require_settings(&self, settings: &Settings) -> Result<()> {
        let (own, given) = (self.settings().listed(), settings.clone().completed().listed());
        let is_implied = |setting: &str, value: &str| match setting {
            "label_column" => {
                self.schema.label_column().is_some_and(|it| it.eq_ignore_ascii_case(value))
            }
            "bits" => self.schema.bits().is_some_and(|bits| bits.to_string() == value),
            _ => false,
        };
        let extra = given.iter().find(|it| !own.contains(it) && !is_implied(it.mark, &it.value));
        let missing = own.iter().find(|it| given.iter().all(|other| other.mark != it.mark));
        let reason = match (extra, missing) {
            (Some(extra), _) => match own.iter().find(|it| it.mark == extra.mark) {
                Some(own) => format!("{extra} disagrees with its {own}"),
                None => format!("it was trained without {extra}"),
            },
            (None, Some(missing)) => format!("it was trained with {missing}"),
            (None, None) => return Ok(()),
        };
        Err(Error::setting(format!("a resumed model keeps its settings: {reason}")))
    }
}
