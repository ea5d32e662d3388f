//! The body of format 2. It borrows from a model to be written, and owns what is read.
//!
//! A new field takes `#[serde(default)]`, with a default that keeps older models as they were.

use std::borrow::Cow;

use regretless_algorithms::SparseLearner;
use regretless_analysis::Certificate;
use regretless_data::{Encoder, Schema};
use serde::{Deserialize, Serialize};

use crate::learner::{Core, Dense, Plan};
use crate::state::State;
use crate::{AutoLearner, Method, Model, Settings};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Body<'a> {
    pub(super) settings: Cow<'a, Settings>,
    pub(super) schema: Cow<'a, Schema>,
    /// The method that runs, which the settings may have left open.
    pub(super) method: Method,
    pub(super) dimension: Option<usize>,
    pub(super) rows: u64,
    pub(super) learner: Learner<'a>,
    pub(super) free_intercept: Option<Cow<'a, AutoLearner>>,
    pub(super) certificate: Option<Cow<'a, Certificate>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "a file has one, for a moment")]
pub(super) enum Learner<'a> {
    Auto(Cow<'a, AutoLearner>),
    Sparse(Cow<'a, SparseLearner>),
    Dense(Cow<'a, Dense>),
}

impl<'a> From<&'a Model> for Body<'a> {
    fn from(model: &'a Model) -> Self {
        let State { settings, plan, rows, core, free_intercept, certificate } = &model.state;
        Self {
            settings: Cow::Borrowed(settings),
            schema: Cow::Borrowed(model.schema()),
            method: plan.method,
            dimension: plan.dimension,
            rows: *rows,
            learner: match core {
                Core::Auto(learner) => Learner::Auto(Cow::Borrowed(learner)),
                Core::Sparse(learner) => Learner::Sparse(Cow::Borrowed(learner)),
                Core::Dense(learner) => Learner::Dense(Cow::Borrowed(learner)),
            },
            free_intercept: free_intercept.as_ref().map(Cow::Borrowed),
            certificate: certificate.as_ref().map(Cow::Borrowed),
        }
    }
}

impl Body<'_> {
    /// The model, or why the parts do not make one.
    pub(super) fn into_model(self) -> Result<Model, String> {
        self.settings.check().map_err(|error| error.to_string())?;
        if self.settings.layout() != *self.schema.layout() {
            return Err("its settings and its schema disagree".into());
        }
        let state = State {
            settings: self.settings.into_owned(),
            plan: Plan { method: self.method, dimension: self.dimension },
            rows: self.rows,
            core: match self.learner {
                Learner::Auto(learner) => Core::Auto(Box::new(learner.into_owned())),
                Learner::Sparse(learner) => Core::Sparse(Box::new(learner.into_owned())),
                Learner::Dense(learner) => Core::Dense(Box::new(learner.into_owned())),
            },
            free_intercept: self.free_intercept.map(Cow::into_owned),
            certificate: self.certificate.map(Cow::into_owned),
        };
        Ok(Model { state, encoder: Encoder::new(self.schema.into_owned()) })
    }
}
