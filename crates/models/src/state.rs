//! A model without its encoder: what learning a row changes.

use regretless_analysis::Certificate;
use regretless_data::Example;
use regretless_geometry::Row;
use regretless_oracles::Labelled;

use crate::example::{features_of, finite};
use crate::learner::{Core, Plan};
use crate::{AutoLearner, Error, ErrorKind, Method, Result, Settings};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) settings: Settings,
    pub(crate) plan: Plan,
    pub(crate) rows: u64,
    pub(crate) core: Core,
    /// The learner of an intercept that is outside the set and the penalty.
    pub(crate) free_intercept: Option<AutoLearner>,
    pub(crate) certificate: Option<Certificate>,
}

/// The only feature of an intercept.
pub(crate) fn constant() -> regretless_geometry::Result<Row<'static>> {
    Row::from_distinct(&[0], &[1.0])
}

impl State {
    pub(crate) fn new(settings: Settings, plan: Plan) -> Result<Self> {
        let core = Core::new(&settings, &plan).map_err(|error| {
            Error::setting(format!("⟦method {}⟧: {error}", plan.method)).caused_by(error)
        })?;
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
    #[inline]
    fn capacity(&self) -> usize {
        let fixed = self.plan.dimension.filter(|_| !self.core.grows(&self.settings, &self.plan));
        fixed.unwrap_or(usize::MAX)
    }

    /// The learner's dimension, once the schema has `features`.
    pub(crate) fn dimension(&self, features: usize) -> usize {
        features.max(self.plan.dimension.unwrap_or(0)).min(self.capacity())
    }

    #[inline]
    pub(crate) fn free_intercept(&self) -> Option<f64> {
        Some(self.free_intercept.as_ref()?.predict(constant().ok()?))
    }

    /// The margin of a row, without its offset.
    pub(crate) fn margin(&self, example: &Example<'_>) -> Result<f64> {
        finite(self.core.predict(features_of(example)?) + self.free_intercept().unwrap_or(0.0))
    }

    /// Learns from a row, and returns its [margin](Self::margin) before the step. Every row comes
    /// through here, from a file or from memory. `upcoming` are the features of one that comes soon.
    #[inline]
    pub(crate) fn learn(
        &mut self,
        example: &Example<'_>,
        loss: &Labelled,
        upcoming: &[u32],
    ) -> Result<f64> {
        self.settings
            .loss
            .check_label(loss.label())
            .map_err(|error| Error::new(ErrorKind::Data, error.to_string()).caused_by(error))?;
        let row = features_of(example)?.with_upcoming(upcoming);
        if self.plan.dimension.is_some_and(|planned| row.dimension() > planned)
            && row.dimension() > self.capacity()
        {
            return Err(self.lack_of_room());
        }
        self.step(row, loss).map_err(|error| self.failed_step(error))
    }

    #[inline]
    fn step(&mut self, row: Row<'_>, loss: &Labelled) -> regretless_geometry::Result<f64> {
        let intercept = self.free_intercept();
        if intercept.is_some() {
            // The intercept's learner refuses a huge offset, and must do so before the weights move.
            Row::from_distinct(&[0], &[loss.offset() + self.core.predict(row)])?;
        }
        let intercept = intercept.unwrap_or(0.0);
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

    #[cold]
    fn lack_of_room(&self) -> Error {
        let room = self.capacity().saturating_sub(self.settings.layout().intercept().into());
        let reason = format!(
            "this row brings a new feature, but {} was set up for {room}; start a model with a \
             larger ⟦dimension⟧",
            self.plan.method
        );
        Error::new(ErrorKind::Limit, reason)
    }

    #[cold]
    fn failed_step(&self, error: regretless_geometry::Error) -> Error {
        let is_overflow = !matches!(error, regretless_geometry::Error::NotConverged { .. });
        let reason = if is_overflow && self.plan.method != Method::Auto {
            format!(
                "the steps diverged ({error}); lower ⟦step⟧, add ⟦implicit⟧, or use ⟦method auto⟧"
            )
        } else {
            format!("the step failed: {error}")
        };
        Error::new(ErrorKind::Numerical, reason).caused_by(error)
    }
}
