//! The learner inside a model, chosen at run time.

mod dense;
mod plan;

pub(crate) use dense::{Dense, with_engine};
pub(crate) use plan::Plan;
use regretless_algorithms::{Outcome, RowLearner, SparseLearner};
use regretless_data::Message;
use regretless_geometry::{Result, Row};
use regretless_oracles::Labelled;

use crate::{AutoLearner, Constraint, Method, Settings};

#[derive(Clone, Debug)]
pub(crate) enum Core {
    Auto(Box<AutoLearner>),
    Sparse(Box<SparseLearner>),
    Dense(Box<Dense>),
}

impl Core {
    /// The quickest storage that runs the plan.
    pub(crate) fn new(settings: &Settings, plan: &Plan) -> Result<Self> {
        if plan.method == Method::Auto {
            return Ok(Self::Auto(Box::new(
                AutoLearner::new(settings.loss).with_intercept(settings.layout().intercept()),
            )));
        }
        let dense = Dense::new(settings, plan)?;
        let sparse = dense.to_sparse().filter(|it| it.has_implicit_step() || !settings.implicit);
        Ok(sparse.map_or_else(|| Self::Dense(Box::new(dense)), |it| Self::Sparse(Box::new(it))))
    }

    pub(crate) fn predict(&self, row: Row<'_>) -> f64 {
        match self {
            Self::Auto(learner) => learner.predict(row),
            Self::Sparse(learner) => learner.predict(row),
            Self::Dense(dense) => dense.as_learner().predict(row),
        }
    }

    #[inline]
    pub(crate) fn learn(
        &mut self,
        row: Row<'_>,
        loss: &Labelled,
        implicit: bool,
    ) -> Result<Outcome> {
        let learner: &mut dyn RowLearner = match self {
            Self::Auto(learner) => return Outcome::new(learner.learn(row, loss)?, loss),
            Self::Sparse(learner) => &mut **learner,
            Self::Dense(dense) => dense.grown_to(row.dimension()),
        };
        if implicit { learner.learn_implicit(row, loss) } else { learner.learn(row, loss) }
    }

    pub(crate) fn weights(&self) -> Vec<f64> {
        match self {
            Self::Auto(learner) => learner.weights(),
            Self::Sparse(learner) => learner.weights(),
            Self::Dense(dense) => dense.as_learner().weights(),
        }
    }

    /// Whether the learner takes features beyond those that its plan counted.
    pub(crate) fn grows(&self, settings: &Settings, plan: &Plan) -> bool {
        settings.set != Some(Constraint::SIMPLEX)
            && match self {
                Self::Auto(_) | Self::Sparse(_) => !plan.method.is_entropic(),
                Self::Dense(dense) => matches!(**dense, Dense::Scalar(_) | Dense::Diagonal(_)),
            }
    }

    /// A warning, if a step in `dimension` dimensions takes about a hundred sparse ones or more.
    pub(crate) fn slowness(&self, method: Method, dimension: usize) -> Option<Message> {
        let (cost, threshold) = match method {
            Method::AdagradFull => ("d³", 100),
            Method::Ons | Method::Rls => ("d²", 300),
            _ => ("d", 10_000),
        };
        (matches!(self, Self::Dense(_)) && dimension >= threshold).then(|| {
            Message::new(format!(
                "with these settings each step of {method} costs O({cost}), and d is at least \
                 {dimension}; ⟦method auto⟧ or a smaller ⟦bits⟧ would be faster"
            ))
        })
    }
}
