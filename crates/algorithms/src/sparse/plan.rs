//! Which sparse storage, if any, suits an engine.

use std::borrow::Borrow;

use regretless_divergences::{
    ElasticNet, Entropy, Penalty, Regularizer, SignedEntropy, SquaredNorm,
};
use regretless_geometry::{AnySet, BoxSet, Error, LpBall, Result};

use super::Storage;
use super::normalized::{Map, Normalized};
use super::separable::{CoordinateTable, Curvature, Rule};
use crate::{DiagonalSchedule, Engine, Form, Rate, ScalarSchedule, Schedule};

pub(super) const NEEDS_DENSE_STEPS: Error =
    Error::Incompatible("this method has no sparse step; use the engine itself");

/// A built-in schedule that a [`SparseLearner`](super::SparseLearner) can store.
pub trait SparseSchedule:
    Schedule<Regularizer: Regularizer<Point = [f64]>> + sealed::Describe
{
}

mod sealed {
    use super::{Entropy, Rate, SignedEntropy, SquaredNorm};

    #[derive(Debug)]
    pub enum Kind {
        Euclidean(Rate),
        Diagonal { scale: f64, offset: f64 },
        SquaredNorm(Rate, SquaredNorm),
        Entropy(Rate, Entropy),
        SignedEntropy(Rate, SignedEntropy),
    }

    pub trait Describe {
        fn kind(&self) -> Kind;
    }
}
use sealed::Kind;

macro_rules! sparse_schedules {
    ($($schedule:ty => $kind:expr,)*) => {$(
        impl SparseSchedule for $schedule {}

        impl sealed::Describe for $schedule {
            fn kind(&self) -> Kind {
                let kind: fn(&Self) -> Kind = $kind;
                kind(self)
            }
        }
    )*};
}

sparse_schedules! {
    ScalarSchedule => |own| Kind::Euclidean(own.rate),
    DiagonalSchedule => |own| Kind::Diagonal { scale: own.weight(), offset: own.offset() },
    ScalarSchedule<SquaredNorm> => |own| Kind::SquaredNorm(own.rate, *own.regularizer()),
    ScalarSchedule<Entropy> => |own| Kind::Entropy(own.rate, *own.regularizer()),
    ScalarSchedule<SignedEntropy> => |own| Kind::SignedEntropy(own.rate, *own.regularizer()),
}

pub(super) fn storage<S: SparseSchedule, X: Clone + Into<AnySet>, P: Penalty>(
    engine: &Engine<S, X, P>,
) -> Result<Storage> {
    let (form, charge, kind) = (engine.form(), engine.charge(), engine.schedule().kind());
    let penalty = engine.penalty().as_elastic_net().ok_or(NEEDS_DENSE_STEPS)?;
    let anchor: &[f64] = engine.anchor().borrow();
    let even = if matches!(kind, Kind::Entropy(..)) { anchor[0] } else { 0.0 };
    let hinted = engine.hint().is_some_and(|hint| hint.iter().any(|&entry| entry != 0.0));
    if engine.rounds() > 0 || hinted || anchor.iter().any(|&entry| entry != even) {
        return Err(Error::Incompatible("a sparse learner needs a new engine at its usual start"));
    }
    let separable = |curvature, bounds| {
        Ok(Storage::Separable(CoordinateTable::new(Rule {
            form,
            curvature,
            bounds,
            penalty,
            charge,
        })))
    };
    let normalized = |rate: Rate, map: Map| {
        Ok(Storage::Normalized(Box::new(Normalized::new(form, charge, rate, map, anchor.len())?)))
    };
    let own_ball = |ball: &LpBall, p: f64| ball.norm().p() == p && ball.norm().weights().is_none();
    let (plain, centred) = (penalty == ElasticNet::ZERO, form != Form::FtrlProximal);
    let steady = |rate: Rate| centred && (form == Form::MirrorDescent || rate.changes_rarely());
    let power = |regularizer, radius| Map::Power { regularizer, radius, penalty };
    match (kind, engine.set().clone().into()) {
        (Kind::Diagonal { scale, offset }, AnySet::Box(bounds)) => {
            separable(Curvature::Own { scale, offset }, bounds)
        }
        (Kind::Euclidean(rate), AnySet::Box(bounds)) if centred => {
            separable(Curvature::Shared(rate), bounds)
        }
        (Kind::Euclidean(rate), AnySet::Ball(ball))
            if centred && own_ball(&ball, 2.0) && penalty.l1() == 0.0 =>
        {
            normalized(rate, power(SquaredNorm::new(2.0)?, Some(ball.radius())))
        }
        (Kind::SquaredNorm(rate, norm), AnySet::Ball(ball))
            if centred && plain && own_ball(&ball, norm.exponent()) =>
        {
            normalized(rate, power(norm, Some(ball.radius())))
        }
        (Kind::SquaredNorm(rate, norm), AnySet::Box(bounds))
            if centred && plain && bounds == BoxSet::UNBOUNDED =>
        {
            normalized(rate, power(norm, None))
        }
        (Kind::Entropy(rate, entropy), AnySet::Simplex(_)) if steady(rate) => {
            normalized(rate, Map::Simplex(entropy))
        }
        (Kind::SignedEntropy(rate, entropy), _) if steady(rate) && plain => {
            normalized(rate, Map::L1Ball(entropy))
        }
        _ => Err(NEEDS_DENSE_STEPS),
    }
}
