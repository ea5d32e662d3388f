//! Schedules: how the regularizer changes from round to round.

mod ada_hedge;
mod diagonal;
#[cfg(feature = "matrix")]
mod matrix;
#[cfg(feature = "matrix")]
mod newton;
pub(crate) mod rate;
mod scalar;

use std::borrow::Borrow;

pub use ada_hedge::AdaHedgeSchedule;
pub use diagonal::DiagonalSchedule;
#[cfg(feature = "matrix")]
pub use matrix::MatrixSchedule;
#[cfg(feature = "matrix")]
pub use newton::NewtonSchedule;
pub use rate::Rate;
use regretless_divergences::{CoordinateStep, Regularizer};
use regretless_geometry::{Error, Result};
pub use scalar::ScalarSchedule;

use crate::Feedback;

pub(crate) type Point<S> = <<S as Schedule>::Regularizer as Regularizer>::Point;
pub(crate) type Iterate<S> = <<S as Schedule>::Regularizer as Regularizer>::Iterate;

/// The sum `r_{0:t} = weight·h` of the regularizers so far, and how each round changes it. It may
/// grow or shrink. The engine's [`Form`](crate::Form) says where each increment is centred.
///
/// ```
/// use regretless_algorithms::{Engine, Form, Learner, Result, Round, Schedule};
/// use regretless_divergences::Euclidean;
/// use regretless_geometry::{Vector, Whole};
///
/// /// Steps of unit length.
/// #[derive(Clone)]
/// struct Normalized(f64);
///
/// impl Schedule for Normalized {
///     type Regularizer = Euclidean;
///
///     fn regularizer(&self) -> &Euclidean {
///         &Euclidean::DENSE
///     }
///
///     fn weight(&self) -> f64 {
///         self.0
///     }
///
///     fn observe(&mut self, round: &Round<'_, Euclidean>) -> Result<()> {
///         self.0 = round.gradient().length();
///         Ok(())
///     }
/// }
///
/// let mut learner = Engine::new(Form::MirrorDescent, Normalized(0.0), Whole, &[0.0])?;
/// learner.update(&[64.0])?;
/// assert_eq!(learner.point(), [-1.0]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
pub trait Schedule: Clone {
    /// The type of `h`.
    type Regularizer: Regularizer;

    /// `h`, as it is now.
    fn regularizer(&self) -> &Self::Regularizer;

    /// The factor on `h`, which is the reciprocal of the step size. It may be 0.
    fn weight(&self) -> f64 {
        1.0
    }

    /// Adds this round's increment, before the engine steps.
    ///
    /// # Errors
    ///
    /// If the round lacks what the schedule needs.
    fn observe(&mut self, round: &Round<'_, Self::Regularizer>) -> Result<()>;

    /// Whether [`Self::observe`] changes nothing when it fails, and always leaves a valid weight.
    /// An engine keeps a copy of its state through each step unless it does.
    fn is_exact(&self) -> bool {
        false
    }

    /// Divides `weight·h`, and all later increments, by `factor`. See [`Engine::scale_step`](crate::Engine::scale_step).
    ///
    /// # Errors
    ///
    /// If the schedule has no step, as by default, or it would be out of range. Nothing changes then.
    fn scale_step(&mut self, _factor: f64) -> Result<()> {
        Err(Error::Incompatible("this schedule has no step to change"))
    }

    /// Observes a checked gradient and takes `step` in one sweep over memory, or does nothing and
    /// returns `false`. The weight must not depend on the round. Not public API.
    #[doc(hidden)]
    #[inline(always)]
    fn observe_and_take(
        &mut self,
        _gradient: &Point<Self>,
        _step: CoordinateStep<'_>,
        _iterate: &mut Iterate<Self>,
    ) -> bool {
        false
    }
}

/// A schedule that can take on more coordinates, for [`Engine::grow`](crate::Engine::grow).
pub trait Growing: Schedule<Regularizer: Regularizer<Point = [f64], Iterate = Vec<f64>>> {
    /// Adds coordinates, up to `dimension`, whose gradients have all been zero.
    fn grow(&mut self, dimension: usize);
}

/// What a [`Schedule`] sees of a round.
#[derive(Debug)]
pub struct Round<'a, R: Regularizer> {
    number: u64,
    iterate: &'a R::Iterate,
    gradient: &'a R::Point,
    delay: u64,
    curvature: Option<(f64, &'a R::Point)>,
}

impl<'a, R: Regularizer> Round<'a, R> {
    #[inline(always)]
    pub(crate) fn new(
        number: u64,
        iterate: &'a R::Iterate,
        gradient: &'a R::Point,
        feedback: &Feedback<'a, R::Point>,
    ) -> Self {
        Self { number, iterate, gradient, delay: feedback.delay, curvature: feedback.curvature }
    }

    /// The number of the round, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The point that was played.
    pub fn point(&self) -> &'a R::Point {
        self.iterate.borrow()
    }

    /// That point, as the regularizer keeps it.
    pub fn iterate(&self) -> &'a R::Iterate {
        self.iterate
    }

    /// The gradient, less the hint if there was one.
    pub fn gradient(&self) -> &'a R::Point {
        self.gradient
    }

    /// How many rounds old the gradient is.
    pub fn delay(&self) -> u64 {
        self.delay
    }

    /// `(c, a)`, if the loss's Hessian is known to be `c·aaᵀ`.
    pub fn curvature(&self) -> Option<(f64, &'a R::Point)> {
        self.curvature
    }
}
