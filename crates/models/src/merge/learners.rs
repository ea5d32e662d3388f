//! Merging each of the learners that a model holds.

use regretless_algorithms::{Engine, Portion, SparseLearner};
use regretless_data::{Message, Schema};
use regretless_untuned::{self as untuned, Merge};

use super::agreement::refusal;
use super::certificate::padded;
use super::shards::{Shard, Shards};
use crate::learner::{Core, Dense, Learner, Plan};
use crate::softmax::{self, Classifier};
use crate::spread::{Calibration, Spread};
use crate::state::State;
use crate::warnings::Warnings;
use crate::{AutoLearner, Error, Method, Result};

/// The learner of the margins, which has no certificate yet.
pub(super) fn main(
    shards: &Shards<'_>,
    schema: &Schema,
    step: f64,
    warnings: &mut Warnings,
) -> Result<Learner> {
    let Learner { plan, core, .. } = &shards.all[0].model.state.learner;
    let core = match core {
        Core::Auto(_) => {
            let merge = untuned(shards, |state| state.learner.core.as_auto(), true)?;
            Core::Auto(Box::new(merge.with_step(step).finish().map_err(unfit)?))
        }
        Core::Softmax(_) => {
            let last = shards.classes.last().map_or("", String::as_str);
            softmax::check_size(shards.classes.len(), schema.features(), last)?;
            let merge =
                untuned(shards, |state| Some(&state.learner.core.as_softmax()?.learner), true)?;
            let classes = shards.classes.clone().try_into().map_err(refusal)?;
            Core::Softmax(Box::new(Classifier {
                classes,
                learner: merge.with_step(step).finish().map_err(unfit)?,
            }))
        }
        Core::Sparse(_) | Core::Dense(_) => return named(shards, schema, warnings),
    };
    Ok(Learner { plan: *plan, core, certificate: None })
}

pub(super) fn free_intercept(shards: &Shards<'_>) -> Result<Option<AutoLearner>> {
    let merged =
        |_| untuned(shards, |state| state.free_intercept.as_ref(), false)?.finish().map_err(unfit);
    shards.all[0].model.state.free_intercept.as_ref().map(merged).transpose()
}

pub(super) fn spread(shards: &Shards<'_>) -> Result<Option<Spread>> {
    let spreads: Vec<_> =
        shards.all.iter().filter_map(|it| it.model.state.spread.as_ref()).collect();
    let calibrations: Vec<_> = spreads.iter().map(|spread| &spread.calibration).collect();
    let Some(calibration) = Calibration::joined(&calibrations, shards.all[0].model.settings())?
    else {
        return Ok(None);
    };
    let merged = |at: usize| {
        untuned(shards, |state| state.spread.as_ref()?.learners.get(at), true)?
            .finish()
            .map_err(unfit)
    };
    let learners = (0..spreads[0].learners.len()).map(merged).collect::<Result<_>>()?;
    Ok(Some(Spread { learners, calibration }))
}

/// The merge of one untuned learner from each model, which may be one that `has_features`.
fn untuned<'a, L>(
    shards: &'a Shards<'_>,
    learner: impl Fn(&'a State) -> Option<&'a L>,
    has_features: bool,
) -> Result<Merge<'a, L>> {
    let of_shard = |shard: &'a Shard<'_>| {
        let mut own =
            untuned::Shard::new(learner(&shard.model.state).ok_or_else(|| unlike(shard))?);
        if !shard.classes.is_empty() {
            own = own.with_classes(&shard.classes);
        }
        Ok(if has_features { own.with_ids(&shard.ids) } else { own })
    };
    let merge = Merge::new(shards.all.iter().map(of_shard).collect::<Result<Vec<_>>>()?);
    Ok(match shards.removable_start().and_then(|start| learner(&start.state)) {
        Some(start) => merge.with_start(start),
        None => merge.with_shared_rows(shards.shared_rows),
    })
}

/// Where a race has chosen them, the method is the one that most rows went to, with its median step.
fn named(shards: &Shards<'_>, schema: &Schema, warnings: &mut Warnings) -> Result<Learner> {
    let plan_of = |shard: &Shard<'_>| shard.model.state.learner.plan;
    let rows_of = |method| {
        shards
            .all
            .iter()
            .filter(|it| plan_of(it).method == method)
            .map(|it| u128::from(it.rows))
            .sum::<u128>()
    };
    let method = shards
        .all
        .iter()
        .map(|it| plan_of(it).method)
        .max_by_key(|&it| rows_of(it))
        .unwrap_or_default();
    let (mut alike, others): (Vec<_>, Vec<_>) =
        shards.all.iter().partition(|it| plan_of(it).method == method);
    if let Some(other) = others.first() {
        warnings.push(format!(
            "{} chose {} and most chose {method}, so the weights of {} of the {} models are left out; name one ⟦method⟧ for all",
            Message::escape(&other.name), plan_of(other).method, others.len(), shards.all.len()
        ));
    }
    alike.sort_by(|left, right| {
        plan_of(left).step.unwrap_or(0.0).total_cmp(&plan_of(right).step.unwrap_or(0.0))
    });
    let middle = alike.len() / 2;
    alike.swap(0, middle);
    let (first, plan) = (&alike[0].model.state, plan_of(alike[0]));
    require_room(&alike, plan, schema.features() > first.dimension(schema.features()))?;
    let ids: Vec<_> = alike.iter().map(|shard| padded(&shard.ids, &shard.model.state)).collect();
    let core = Portions { shards: &alike, ids: &ids }.merged(&first.learner.core, method)?;
    Ok(Learner { plan, core, certificate: None })
}

/// A mirror map depends on the dimension, so all must have one, with room for every feature.
fn require_room(shards: &[&Shard<'_>], plan: Plan, lacks_room: bool) -> Result<()> {
    let is_mirror = plan.method == Method::PNorm || plan.method.is_entropic();
    let differs = shards.iter().any(|it| it.model.state.learner.plan.dimension != plan.dimension);
    if lacks_room || (is_mirror && differs) {
        let reason = format!(
            "{} needs one ⟦dimension⟧ for all, with room for the features of all",
            plan.method
        );
        return Err(refusal(reason).at("the models"));
    }
    Ok(())
}

struct Portions<'a> {
    shards: &'a [&'a Shard<'a>],
    ids: &'a [Vec<u32>],
}

impl<'a> Portions<'a> {
    fn merged(&self, first: &Core, method: Method) -> Result<Core> {
        let dense =
            |core: &'a Core| if let Core::Dense(dense) = core { Some(&**dense) } else { None };
        let merged = match first {
            Core::Sparse(_) => {
                let all =
                    self.of(|core| if let Core::Sparse(it) = core { Some(&**it) } else { None })?;
                return Ok(Core::Sparse(Box::new(SparseLearner::merged(&all).map_err(unfit)?)));
            }
            Core::Dense(it) if matches!(**it, Dense::Scalar(_)) => {
                let all =
                    self.of(
                        |core| if let Dense::Scalar(it) = dense(core)? { Some(it) } else { None },
                    )?;
                Engine::merged(&all).map(Dense::Scalar)
            }
            Core::Dense(it) if matches!(**it, Dense::Diagonal(_)) => {
                let all =
                    self.of(
                        |core| if let Dense::Diagonal(it) = dense(core)? { Some(it) } else { None },
                    )?;
                Engine::merged(&all).map(Dense::Diagonal)
            }
            _ => {
                let reason = format!(
                    "⟦method {method}⟧ has no merge with these settings; ⟦method auto⟧ and adagrad have"
                );
                return Err(refusal(reason).at("the models"));
            }
        };
        Ok(Core::Dense(Box::new(merged.map_err(unfit)?)))
    }

    fn of<L>(&self, learner: impl Fn(&'a Core) -> Option<&'a L>) -> Result<Vec<Portion<'a, L>>> {
        let portion = |(shard, ids): (&&'a Shard<'a>, &'a Vec<u32>)| {
            let own = learner(&shard.model.state.learner.core).ok_or_else(|| unlike(shard))?;
            Ok(Portion::new(own).with_ids(ids).with_own_rounds(shard.rows))
        };
        self.shards.iter().zip(self.ids).map(portion).collect()
    }
}

fn unlike(shard: &Shard<'_>) -> Error {
    refusal("another release began it, with another learner for these settings").at(&shard.name)
}

fn unfit(error: regretless_geometry::Error) -> Error {
    refusal(Message::escape(&error)).caused_by(error).at("the models")
}
