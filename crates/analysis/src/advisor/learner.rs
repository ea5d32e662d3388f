//! The learner that advice describes.

use regretless_algorithms::{
    AdaHedgeSchedule, DiagonalSchedule, Engine, Form, Learner, Rate, ScalarSchedule, methods,
};
use regretless_divergences::{Diagonal, Entropy, Euclidean, SignedEntropy, SquaredNorm};
use regretless_geometry::internal::check;
use regretless_geometry::{AnySet, BoxSet, ConvexSet, L1Ball, LpBall, Simplex};
use serde::{Deserialize, Serialize};

use super::axes::check_size;
use super::geometry::View;
use super::survey::check_dimension;
use super::{Advisable, Family, Method};
use crate::{Error, Result};

/// The learner of an [`Advice`](super::Advice). It chooses its method once a round.
#[derive(Clone, Debug)]
pub struct AdvisedLearner<X> {
    inner: Inner<X>,
    frame: Option<Frame>,
}

#[derive(Clone, Debug)]
enum Inner<X> {
    Stay(Vec<f64>),
    Descent(Engine<ScalarSchedule, X>),
    Preconditioned(Engine<ScalarSchedule<Diagonal>, X>),
    AdaGrad(Engine<DiagonalSchedule, BoxSet>),
    PNorm(Engine<ScalarSchedule<SquaredNorm>, LpBall>),
    SignedEntropy(Engine<ScalarSchedule<SignedEntropy>, L1Ball>),
    Hedge(Engine<ScalarSchedule<Entropy>, Simplex>),
    AdaHedge(Engine<AdaHedgeSchedule, Simplex>),
}

/// The coordinates `w ⊙ x`, in which a weighted set has no weights.
#[derive(Clone, Debug)]
struct Frame {
    weights: Vec<f64>,
    point: Vec<f64>,
    gradient: Vec<f64>,
}

fn divide(vector: &[f64], weights: &[f64], quotient: &mut [f64]) {
    for ((quotient, entry), weight) in quotient.iter_mut().zip(vector).zip(weights) {
        *quotient = entry / weight;
    }
}

macro_rules! dispatch {
    ($inner:expr, $centre:ident => $stay:expr, $engine:ident => $run:expr) => {
        match $inner {
            Inner::Stay($centre) => $stay,
            Inner::Descent($engine) => $run,
            Inner::Preconditioned($engine) => $run,
            Inner::AdaGrad($engine) => $run,
            Inner::PNorm($engine) => $run,
            Inner::SignedEntropy($engine) => $run,
            Inner::Hedge($engine) => $run,
            Inner::AdaHedge($engine) => $run,
        }
    };
}

impl<X: ConvexSet> Inner<X> {
    fn point(&self) -> &[f64] {
        dispatch!(self, centre => centre, engine => engine.point())
    }

    fn update(&mut self, gradient: &[f64]) -> Result<()> {
        dispatch!(self, centre => check_gradient(centre.len(), gradient), engine => engine.update(gradient))
    }
}

fn check_gradient(dimension: usize, gradient: &[f64]) -> Result<()> {
    check::length("the gradient", dimension, gradient.len())?;
    check::moderate("the gradient", gradient)
}

impl<X: ConvexSet> Learner for AdvisedLearner<X> {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        self.frame.as_ref().map_or_else(|| self.inner.point(), |frame| &frame.point)
    }

    fn update(&mut self, gradient: &[f64]) -> Result<()> {
        let Some(frame) = &mut self.frame else { return self.inner.update(gradient) };
        check_gradient(frame.weights.len(), gradient)?;
        divide(gradient, &frame.weights, &mut frame.gradient);
        self.inner.update(&frame.gradient)?;
        divide(self.inner.point(), &frame.weights, &mut frame.point);
        Ok(())
    }
}

impl<X: ConvexSet> AdvisedLearner<X> {
    fn new(inner: Inner<X>, weights: Option<&[f64]>) -> Result<Self> {
        let Some(weights) = weights else { return Ok(Self { inner, frame: None }) };
        check_size("the set's weights", weights, false)?;
        let mut point = vec![0.0; weights.len()];
        let gradient = point.clone();
        divide(inner.point(), weights, &mut point);
        Ok(Self { inner, frame: Some(Frame { weights: weights.to_vec(), point, gradient }) })
    }
}

/// All that decides a learner, beside its set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) method: Method,
    pub(super) is_adaptive: bool,
    pub(super) dimension: usize,
    pub(super) step: f64,
    /// Empty for a mirror method.
    pub(super) preconditioner: Vec<f64>,
}

impl Recipe {
    pub(super) fn build<X: Advisable>(&self, set: &X) -> Result<AdvisedLearner<X>> {
        let Self { method, is_adaptive, dimension, step, ref preconditioner } = *self;
        check_dimension(dimension)?;
        check::length("a point of the set", dimension, set.dimension().unwrap_or(dimension))?;
        let expected = if method.family() == Family::Diagonal { dimension } else { 0 };
        check::length("the preconditioner", expected, preconditioner.len())?;

        let named = match set.geometry()?.0 {
            View::Named(named) => Some(named),
            View::Hull { .. } => None,
        };
        let centre = centre(named.as_ref(), dimension);
        let rate = || if is_adaptive { Rate::adaptive(step, 0.0) } else { Rate::constant(step) };
        let (descent, leader) = (Form::MirrorDescent, Form::Ftrl);
        let mut weights = None;
        let inner = match (method, &named) {
            (Method::Stay, _) => Inner::Stay(centre),
            (Method::GradientDescent | Method::AdaGradNorm, _) => {
                let schedule = ScalarSchedule::new(Euclidean::DENSE, rate()?);
                Inner::Descent(Engine::new(descent, schedule, set.clone(), &centre)?)
            }
            (Method::Preconditioned, _) => {
                let schedule = ScalarSchedule::new(Diagonal::new(preconditioner.clone())?, rate()?);
                Inner::Preconditioned(Engine::new(descent, schedule, set.clone(), &centre)?)
            }
            (Method::AdaGrad, Some(named)) => {
                weights = preconditioner
                    .iter()
                    .any(|&weight| weight != 1.0)
                    .then_some(&preconditioner[..]);
                let sides = stretched_box(named, preconditioner)?;
                let centre = self::centre(Some(&sides.clone().into()), dimension);
                Inner::AdaGrad(methods::adagrad(sides, dimension, step)?.with_start(&centre)?)
            }
            (Method::PNorm { exponent }, Some(AnySet::Ball(ball))) => {
                weights = ball.norm().weights();
                let ball = LpBall::new(ball.norm().p(), ball.radius())?;
                let schedule = ScalarSchedule::new(SquaredNorm::new(exponent)?, rate()?);
                Inner::PNorm(Engine::new(leader, schedule, ball, &centre)?)
            }
            (Method::ExponentiatedGradient, Some(AnySet::Ball(ball))) if ball.norm().p() == 1.0 => {
                weights = ball.norm().weights();
                let ball = L1Ball::new(ball.radius())?;
                let schedule = ScalarSchedule::new(SignedEntropy::new(ball)?, rate()?);
                Inner::SignedEntropy(Engine::new(leader, schedule, ball, &centre)?)
            }
            (Method::Hedge, &Some(AnySet::Simplex(simplex))) => {
                Inner::Hedge(methods::hedge(simplex, dimension, step)?)
            }
            (Method::AdaHedge, &Some(AnySet::Simplex(simplex))) => {
                Inner::AdaHedge(methods::ada_hedge(simplex, dimension)?)
            }
            _ => return Err(MISMATCH),
        };
        AdvisedLearner::new(inner, weights)
    }
}

const MISMATCH: Error = Error::Incompatible("the advice's method does not suit its set");

fn centre(set: Option<&AnySet>, dimension: usize) -> Vec<f64> {
    match set {
        Some(AnySet::Box(sides)) => (0..dimension)
            .map(|j| sides.interval(j))
            .map(|(low, high)| low.midpoint(high))
            .collect(),
        Some(AnySet::Simplex(simplex)) => vec![simplex.total() / dimension as f64; dimension],
        _ => vec![0.0; dimension],
    }
}

/// A box in the coordinates `weights ⊙ x`, where its sides are equal.
fn stretched_box(set: &AnySet, weights: &[f64]) -> Result<BoxSet> {
    match set {
        AnySet::Ball(ball) if ball.norm().p().is_infinite() => BoxSet::cube(ball.radius()),
        AnySet::Box(sides) => {
            let stretch = |(j, weight): (usize, &f64)| {
                let (lower, upper) = sides.interval(j);
                (weight * lower, weight * upper)
            };
            let (lower, upper) = weights.iter().enumerate().map(stretch).unzip();
            BoxSet::new(lower, upper)
        }
        _ => Err(MISMATCH),
    }
}
