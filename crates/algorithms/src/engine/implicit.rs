//! Steps that see the loss itself, and not only its gradient.
//!
//! An implicit step is an ordinary one along a subgradient at the point where it ends. So it works
//! with any regularizer, set, penalty and hints.

use std::borrow::{Borrow, BorrowMut};

use regretless_divergences::{Function, LinearLoss, Minimize, ScalarLoss};
use regretless_geometry::internal::{Positive, check};
use regretless_geometry::{Result, Vector};

use super::step::StateOf;
use super::{Engine, Feedback, Owned, Point, bundle};
use crate::Schedule;

impl<S: Schedule, X, P> Engine<S, X, P>
where
    S::Regularizer: Minimize<X, P>,
{
    /// An ordinary step on the loss of a linear prediction, which also shows the schedule the
    /// loss's curvature.
    ///
    /// # Errors
    ///
    /// As [`Learner::update`](crate::Learner::update), or if the point is outside the loss's domain.
    pub fn update_linear<L: ScalarLoss>(
        &mut self,
        loss: &LinearLoss<'_, L, Point<S>>,
    ) -> Result<()> {
        self.step_on_prediction(loss.loss(), loss.features(), loss.predict(self.current())?, false)
    }

    /// An implicit step on the loss of a linear prediction, by a one-dimensional solve.
    ///
    /// Mirror descent plays `argmin f_t(x) + ψ(x) + B_{r_{0:t}}(x, x_t)`. FTRL solves for the
    /// current loss exactly, and from then on keeps its gradient at the point that results.
    ///
    /// ```
    /// use regretless_algorithms::{Learner, methods};
    /// use regretless_divergences::{LinearLoss, ScalarLoss};
    /// use regretless_geometry::Whole;
    /// # struct Squared(f64);
    /// # impl ScalarLoss for Squared {
    /// #     fn value(&self, p: f64) -> f64 { (p - self.0).powi(2) / 2.0 }
    /// #     fn slope(&self, p: f64) -> f64 { p - self.0 }
    /// # }
    ///
    /// // An explicit step would jump to 20,000.
    /// let mut learner = methods::gradient_descent(Whole, 1, 0.01)?;
    /// learner.update_implicit(&LinearLoss::new(Squared(2000.0), &[1000.0][..]))?;
    /// assert!((learner.point()[0] - 1.99980002).abs() < 1e-8);
    /// # Ok::<(), regretless_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Self::update_linear`].
    pub fn update_implicit<L: ScalarLoss>(
        &mut self,
        loss: &LinearLoss<'_, L, Point<S>>,
    ) -> Result<()> {
        self.step_on_prediction(loss.loss(), loss.features(), loss.predict(self.current())?, true)
    }

    /// An implicit step on any convex loss that is finite on the set, by cutting planes.
    ///
    /// Returns the residual: a bound on how far the step's objective is above its minimum. It is
    /// at most `tolerance`.
    ///
    /// ```
    /// use regretless_algorithms::{Learner, methods};
    /// use regretless_divergences::{L1Penalty, Shifted};
    /// use regretless_geometry::Whole;
    ///
    /// // |x₀ − 5| + |x₁ − 0.25|: the step stops at the kink.
    /// let loss = Shifted::<_>::new(L1Penalty::new(1.0)?, vec![5.0, 0.25]);
    /// let mut learner = methods::gradient_descent(Whole, 2, 1.0)?;
    /// learner.update_implicit_convex(&loss, 1e-12)?;
    /// assert!((learner.point()[1] - 0.25).abs() < 1e-9);
    /// # Ok::<(), regretless_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Self::update_linear`], or if the residual does not reach `tolerance`.
    pub fn update_implicit_convex(
        &mut self,
        loss: &(impl Function<Point<S>> + ?Sized),
        tolerance: f64,
    ) -> Result<f64> {
        Positive::new("the tolerance", tolerance)?;
        let mut gradient = self.current().origin();
        loss.subgradient(self.current(), gradient.borrow_mut())?;
        let feedback = Feedback::new(gradient.borrow());
        self.check(&feedback)?;
        let mut residual = 0.0;
        self.step_or_restore(
            &feedback,
            Some(&mut |state, rest| {
                let mut trial = Trial::new(state, rest);
                let (gradient, gap) =
                    bundle::solve(loss, state.iterate.borrow(), tolerance, |gradient| {
                        trial.point(1.0, gradient).map(ToOwned::to_owned)
                    })?;
                residual = gap;
                Ok(gradient)
            }),
        )?;
        Ok(residual)
    }

    pub(super) fn step_on_prediction(
        &mut self,
        loss: &dyn ScalarLoss,
        features: &Point<S>,
        prediction: f64,
        implicit: bool,
    ) -> Result<()> {
        let along_features = |slope: f64| {
            check::number("the loss's slope", "finite", slope, slope.is_finite())?;
            let mut gradient = features.to_owned();
            gradient.borrow_mut().scale(slope);
            Ok(gradient)
        };
        let gradient = along_features(loss.slope(prediction))?;
        let feedback =
            Feedback::new(gradient.borrow()).with_curvature(loss.curvature(prediction), features);
        if !implicit {
            return self.update_with(&feedback);
        }
        self.check(&feedback)?;
        self.step_or_restore(
            &feedback,
            Some(&mut |state, rest| {
                let mut trial = Trial::new(state, rest);
                along_features(loss.implicit_slope_along(&mut |slope| {
                    Ok(trial.point(slope, features)?.dot(features))
                })?)
            }),
        )
    }
}

/// Tries gradients in the step that is about to be taken, without taking it.
struct Trial<'a, S: Schedule, X, P> {
    state: &'a StateOf<S, X, P>,
    rest: &'a Point<S>,
    linear: Owned<S>,
    result: super::Iterate<S>,
}

impl<'a, S: Schedule, X, P> Trial<'a, S, X, P>
where
    S::Regularizer: Minimize<X, P>,
{
    fn new(state: &'a StateOf<S, X, P>, rest: &'a Point<S>) -> Self {
        Self { state, rest, linear: rest.to_owned(), result: state.iterate.clone() }
    }

    /// Where the step would end if its gradient were `factor·direction`.
    fn point(&mut self, factor: f64, direction: &Point<S>) -> Result<&Point<S>> {
        let linear: &mut Point<S> = self.linear.borrow_mut();
        linear.assign(self.rest);
        linear.add_scaled(factor, direction);
        self.state.solve(linear, self.state.rounds + 1, &mut self.result)?;
        Ok(self.result.borrow())
    }
}
