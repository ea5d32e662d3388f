//! A regularizer and schedules written as a user would, with nothing but the public API.

use std::rc::Rc;

use regretless_algorithms::{
    Engine, Error, Form, Learner, Rate, Result, Round, ScalarSchedule, Schedule,
};
use regretless_divergences::{Euclidean, Minimize, NoPenalty, Regularizer, Step};
use regretless_geometry::{BoxSet, ConvexSet, Vector, Whole};

use crate::argmin::convex::{Convex, linear, scaled};
use crate::argmin::{Region, Seen, Update, assert_plays_argmin};
use crate::support::{FORMS, norm};

/// `h(x) = Σ cosh x_j`.
#[derive(Clone)]
struct Cosh;

impl Regularizer for Cosh {
    type Point = [f64];
    type Iterate = Vec<f64>;

    fn iterate(&self, point: &[f64]) -> Result<Vec<f64>> {
        Ok(point.to_vec())
    }

    fn distance(&self, to: &Vec<f64>, from: &Vec<f64>) -> Result<f64> {
        Ok(to.iter().zip(from).map(|(y, x)| y.cosh() - x.cosh() - x.sinh() * (y - x)).sum())
    }

    fn norm(&self, vector: &[f64]) -> Result<f64> {
        Ok(vector.length())
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        Ok(gradient.length())
    }

    fn add_gradient_change(&self, factor: f64, to: &Vec<f64>, from: &Vec<f64>, sum: &mut [f64]) {
        for ((total, y), x) in sum.iter_mut().zip(to).zip(from) {
            *total += factor * (y.sinh() - x.sinh());
        }
    }
}

impl Minimize<BoxSet> for Cosh {
    fn minimize(&self, set: &BoxSet, step: &Step<'_>, point: &mut Vec<f64>) -> Result<()> {
        for (entry, slope) in point.iter_mut().zip(step.linear()) {
            *entry = (entry.sinh() - step.size() * slope).asinh();
        }
        set.project(point)
    }
}

/// A weight that keeps a share of itself each round, and gains the gradient's length. It grows if
/// it keeps all, and mostly shrinks otherwise.
#[derive(Clone)]
struct Forgetful<R> {
    regularizer: R,
    memory: f64,
    weight: f64,
}

impl<R: Regularizer> Schedule for Forgetful<R> {
    type Regularizer = R;

    fn regularizer(&self) -> &R {
        &self.regularizer
    }

    fn weight(&self) -> f64 {
        self.weight
    }

    fn observe(&mut self, round: &Round<'_, R>) -> Result<()> {
        self.weight = self.memory * self.weight + round.gradient().length();
        Ok(())
    }
}

fn assert_cosh_plays_argmin(
    schedule: impl Schedule<Regularizer = Cosh>,
    weight: impl Fn(&[Seen]) -> f64,
) -> Result<()> {
    let cosh: Convex = Rc::new(|x| (x.map(f64::cosh).iter().sum(), x.map(f64::sinh)));
    let method = Engine::new(Form::Ftrl, schedule, BoxSet::uniform(-0.2, 0.5)?, &[0.0; 3])?;
    let region = Region::Box { lower: [-0.2; 3], upper: [0.5; 3] };
    let law = |seen: &[Seen]| scaled(weight(seen), cosh.clone());
    assert_plays_argmin(&method, region, &law, &[(NoPenalty, linear([0.0; 3]))], Update::ALL)
}

#[test]
fn a_users_regularizer_takes_a_built_in_rate() -> Result<()> {
    assert_cosh_plays_argmin(ScalarSchedule::new(Cosh, Rate::constant(0.5)?), |_| 2.0)
}

#[test]
fn a_users_schedule_may_grow_or_shrink_in_every_form() -> Result<()> {
    for (memory, first) in [(1.0, 0.5), (0.4, 20.0)] {
        let next = |weight: f64, round: &Seen| memory * weight + norm(&round.surprise, 2.0);
        let schedule = Forgetful { regularizer: Cosh, memory, weight: first };
        assert_cosh_plays_argmin(schedule, |seen| seen.iter().fold(first, next))?;
    }
    Ok(())
}

#[test]
fn a_weight_that_shrinks_below_zero_is_refused_and_undone() -> Result<()> {
    for form in FORMS {
        let schedule = Forgetful { regularizer: Euclidean::DENSE, memory: -1.0, weight: 2.0 };
        let mut learner = Engine::new(form, schedule, Whole, &[1.0])?;
        assert!(matches!(learner.update(&[1.0]), Err(Error::InvalidNumber { value: -1.0, .. })));
        assert_eq!((learner.schedule().weight(), learner.rounds()), (2.0, 0));
        learner.update(&[4.0])?;
        assert_eq!(learner.point(), [-1.0]);
    }
    Ok(())
}

#[test]
fn a_first_weight_that_is_not_valid_is_refused() {
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        let schedule = Forgetful { regularizer: Euclidean::DENSE, memory: 1.0, weight };
        assert!(Engine::new(Form::Ftrl, schedule, Whole, &[1.0]).is_err(), "{weight}");
    }
}
