//! The base of one margin: the untuned learner, or a named method.

mod dense;
mod merge;

use regretless_algorithms::{Charge, RowLearner, SparseLearner};
use regretless_analysis::Certificate;
use regretless_data::Message;
use regretless_divergences::ElasticNet;
use regretless_geometry::{self as geometry, Row};
use regretless_oracles::Labelled;
use regretless_untuned::{AutoLearner, Served};
use serde::{Deserialize, Serialize};

pub(crate) use self::dense::{Dense, with_engine};
use super::{
    Answers, Block, Context, Design, Layer, Linear, Parts, Plan, Reduction, Stack, finite,
};
use crate::{Constraint, Error, ErrorKind, Method, Result, Settings};

/// A learner with its plan, and on a set its certificate.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scalar {
    pub(crate) plan: Plan,
    pub(crate) core: Core,
    pub(crate) certificate: Option<Certificate>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Core {
    Auto(Box<AutoLearner>),
    Sparse(Box<SparseLearner>),
    Dense(Box<Dense>),
}

impl Reduction for Scalar {
    fn new(&Design { settings, plan, .. }: &Design<'_>, _: &mut Stack) -> Result<Option<Self>> {
        let is_needed = !settings.has_many_classes() || plan.method != Method::Auto;
        is_needed.then(|| Self::planned(settings, plan)).transpose()
    }

    fn predict(&self, _: &[Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        for at in 0..block.len() {
            let row = block.row(at)?;
            let members =
                self.as_untuned().filter(|_| block.wants_members()).map(|it| it.serve(row));
            answers.push(finite(
                members.as_ref().map_or_else(|| self.core.predict(row), Served::margin),
            )?);
            answers.forecast.members = members;
        }
        Ok(())
    }

    fn learn(&mut self, _: &mut [Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        let (settings, served) =
            (block.context.settings, block.served.and_then(|it| it.members.as_ref()));
        let failed = |error| failed_step(error, settings);
        match &mut self.core {
            Core::Auto(learner) if let Some(served) = served => {
                return block.each_row(|row, target| {
                    let margin = learner.learn_served(row, &target.under(block.loss), served);
                    answers.push(margin.map_err(failed)?).doubt =
                        learner.outliers().doubtful_last_row();
                    Ok(())
                });
            }
            Core::Auto(learner) => {
                return block.each_checked(|rows| {
                    let rows = rows.iter().map(
                        #[inline(always)]
                        |(row, target)| (row, target.under(block.loss)),
                    );
                    learner
                        .learn_each(rows, |margin, doubt| answers.push(margin).doubt = doubt)
                        .map_err(failed)
                });
            }
            // A step for each feature does not depend on how many there are.
            Core::Sparse(learner)
                if settings.set.is_none() && !settings.implicit && learner.has_implicit_step() =>
            {
                return block.each_row(|row, target| {
                    answers.push(
                        learner.learn(row, &target.under(block.loss)).map_err(failed)?.prediction(),
                    );
                    Ok(())
                });
            }
            _ => {}
        }
        let capacity = self.capacity(settings);
        for at in 0..block.len() {
            let (row, loss) = (block.row(at)?, block.loss_at(at));
            if row.dimension() > capacity {
                return Err(self.lack_of_room(settings));
            }
            answers.push(self.step(row, &loss, settings.implicit).map_err(failed)?);
        }
        Ok(())
    }

    fn freeze(&self, frozen: &mut Stack, _: &[String]) {
        frozen.push(Layer::from(match &self.core {
            Core::Auto(learner) => Linear::of_untuned(learner),
            Core::Sparse(learner) => Linear::of_weights(learner.weights(), 1, None),
            Core::Dense(dense) => Linear::of_weights(dense.as_learner().weights(), 1, None),
        }));
    }

    fn merge(parts: &Parts<'_>, _: &mut Stack) -> Result<Option<Self>> {
        merge::merged(parts)
    }

    /// A named method treats every row alike.
    fn repeat(&mut self, times: u32) {
        if let Core::Auto(learner) = &mut self.core {
            learner.set_repeats(times);
        }
    }

    fn centre(&mut self, feature: u32, numbers: &[f64]) -> Result<()> {
        let Core::Auto(learner) = &mut self.core else { return Ok(()) };
        Ok(learner.centre(feature, numbers)?)
    }

    fn note_blanks(&mut self, features: &[u32], rows: usize) {
        if let Core::Auto(learner) = &mut self.core {
            learner.note_blanks(features, rows);
        }
    }

    fn revise(
        mut own: Option<Self>,
        former: &Settings,
        design: &Design<'_>,
    ) -> Result<Option<Self>> {
        own.iter_mut().try_for_each(|own| own.rescale(former.step, design.settings.step))?;
        Ok(own)
    }

    fn is_valid(own: Option<&Self>, _: &[Layer], context: &Context<'_>) -> bool {
        own.is_none() || !context.settings.has_many_classes()
    }
}

impl Scalar {
    pub(crate) fn planned(settings: &Settings, plan: Plan) -> Result<Self> {
        let core = Core::new(settings, &plan).map_err(|error| {
            Error::setting(format!("⟦method {}⟧: {error}", plan.method)).caused_by(error)
        })?;
        let is_certified = settings.set.is_some()
            && !settings.has_separate_intercept()
            && !settings.has_many_classes();
        // On the simplex, a feature that has not yet occurred is a comparator too.
        let certificate = is_certified.then(|| Certificate::new(plan.dimension.unwrap_or(0)));
        Ok(Self { plan, core, certificate })
    }

    /// Has a new untuned learner start from these `weights`.
    pub(crate) fn start_at(&mut self, weights: Vec<f64>) -> Result<()> {
        if let Core::Auto(learner) = &mut self.core {
            **learner = learner.clone().with_start(weights)?;
        }
        Ok(())
    }

    /// Takes a step, and returns the margin before it.
    #[inline]
    pub(crate) fn step(
        &mut self,
        row: Row<'_>,
        loss: &Labelled,
        implicit: bool,
    ) -> geometry::Result<f64> {
        let learner: &mut dyn RowLearner = match &mut self.core {
            Core::Auto(learner) => return learner.learn(row, loss),
            Core::Sparse(learner) => &mut **learner,
            Core::Dense(dense) => dense.grown_to(row.dimension())?,
        };
        let outcome =
            if implicit { learner.learn_implicit(row, loss) } else { learner.learn(row, loss) }?;
        if let Some(certificate) = &mut self.certificate {
            certificate.record_row(row, outcome)?;
        }
        Ok(outcome.prediction())
    }

    #[inline]
    pub(crate) fn as_untuned(&self) -> Option<&AutoLearner> {
        if let Core::Auto(learner) = &self.core { Some(learner) } else { None }
    }

    /// The most features that it can take.
    fn capacity(&self, settings: &Settings) -> usize {
        let grows = || {
            settings.set != Some(Constraint::SIMPLEX)
                && match &self.core {
                    Core::Auto(_) | Core::Sparse(_) => !self.plan.method.is_entropic(),
                    Core::Dense(dense) => matches!(**dense, Dense::Scalar(_) | Dense::Diagonal(_)),
                }
        };
        self.plan.dimension.filter(|_| !grows()).unwrap_or(usize::MAX)
    }

    /// Its dimension, once the schema has so many `features`.
    pub(crate) fn dimension(&self, settings: &Settings, features: usize) -> usize {
        features.max(self.plan.dimension.unwrap_or(0)).min(self.capacity(settings))
    }

    /// Makes later steps as much longer as `new` is than `old`, and keeps the weights.
    fn rescale(&mut self, old: Option<f64>, new: Option<f64>) -> Result<()> {
        match (old.zip(new), &mut self.core) {
            _ if old == new => Ok(()),
            (Some((old, new)), Core::Sparse(learner)) => Ok(learner.scale_step(new / old)?),
            (Some((old, new)), Core::Dense(dense)) => Ok(dense.scale_step(new / old)?),
            _ => Err(Error::setting(
                "a resumed model can change a ⟦step⟧ that it was given, but not one that ⟦set⟧ tunes",
            )),
        }
    }

    /// A warning, if a step takes about a hundred sparse ones or more, once there are so many `features`.
    pub(crate) fn slowness(&self, settings: &Settings, features: usize) -> Option<Message> {
        let (method, dimension) = (self.plan.method, self.dimension(settings, features));
        let (cost, threshold) = match method {
            Method::AdagradFull => ("d³", 100),
            Method::Ons | Method::Rls => ("d²", 300),
            _ => ("d", 10_000),
        };
        (matches!(self.core, Core::Dense(_)) && dimension >= threshold).then(|| {
            Message::new(format!("with these settings each step of {method} costs O({cost}), and d is at least {dimension}"))
                .with_remedies(["⟦method auto⟧ or a smaller ⟦bits⟧ would be faster"])
        })
    }

    #[cold]
    fn lack_of_room(&self, settings: &Settings) -> Error {
        let room = self.capacity(settings).saturating_sub(settings.layout().intercept().into());
        let reason = format!(
            "this row brings a new feature, but {} was set up for {room}",
            self.plan.method
        );
        Error::new(ErrorKind::Limit, reason)
            .with_remedies(["start a model with a larger ⟦dimension⟧"])
    }
}

/// Why a learner has refused a step.
#[cold]
pub(super) fn failed_step(error: geometry::Error, settings: &Settings) -> Error {
    if matches!(error, geometry::Error::NotConverged { .. }) || settings.is_untuned() {
        return Error::new(ErrorKind::Numerical, format!("the step failed: {error}"))
            .caused_by(error);
    }
    let diverged = Error::new(ErrorKind::Numerical, format!("the steps diverged ({error})"));
    diverged.with_remedies(remedies_for_overshooting(settings)).caused_by(error)
}

/// What the user can change, among the settings that the method accepts, to stop overshooting.
pub(crate) fn remedies_for_overshooting(settings: &Settings) -> impl Iterator<Item = &'static str> {
    let is_named = settings.method != Method::Auto;
    let remedies = [
        (settings.method.default_step().is_some(), "lower ⟦step⟧"),
        (settings.optimistic, "leave out ⟦optimistic⟧"),
        (!settings.implicit, "add ⟦implicit⟧"),
        (true, "rescale the columns"),
        (true, if is_named { "use ⟦method auto⟧" } else { "use the untuned default" }),
    ];
    remedies.into_iter().filter(|it| it.0).map(|it| it.1)
}

/// The penalty of an untuned learner, and how often it is charged.
pub(super) fn penalty_of(settings: &Settings) -> geometry::Result<(ElasticNet, Charge)> {
    Ok((
        ElasticNet::new(settings.l1, settings.l2)?,
        if settings.per_row { Charge::EachRound } else { Charge::Once },
    ))
}

impl Core {
    /// The quickest storage that runs the plan.
    pub(crate) fn new(settings: &Settings, plan: &Plan) -> geometry::Result<Self> {
        if plan.method == Method::Auto {
            let (penalty, charge) = penalty_of(settings)?;
            let learner =
                AutoLearner::new(settings.loss()).with_intercept(settings.layout().intercept());
            return Ok(Self::Auto(Box::new(
                learner.with_penalty(penalty, charge).with_drift(settings.drift),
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
}
