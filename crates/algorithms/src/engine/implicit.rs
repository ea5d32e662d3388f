//! Steps that see the loss itself, and not only its gradient.
//!
//! An implicit step is an ordinary one along a subgradient at the point where it ends. So it works
//! with any regularizer, set, penalty and hints.

use std::borrow::{Borrow, BorrowMut};

use regretless_divergences::{Function, LinearLoss, Minimize, ScalarLoss};
use regretless_geometry::{Result, Vector};
use regretless_numerics::{Positive, check};

use super::buffers::copy_into;
use super::{Engine, Feedback, Point, bundle};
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
        self.step_on_prediction(
            loss.loss(),
            loss.features(),
            loss.predict(self.current())?,
            false,
            None,
        )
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
        self.step_on_prediction(
            loss.loss(),
            loss.features(),
            loss.predict(self.current())?,
            true,
            None,
        )
    }

    /// As [`Self::update_implicit`], with a guess at the next round's gradient.
    ///
    /// # Errors
    ///
    /// As [`Self::update_linear`], or if the engine does not take [`Hints::Given`](crate::Hints::Given).
    pub fn update_implicit_with_hint<L: ScalarLoss>(
        &mut self,
        loss: &LinearLoss<'_, L, Point<S>>,
        hint: &Point<S>,
    ) -> Result<()> {
        self.step_on_prediction(
            loss.loss(),
            loss.features(),
            loss.predict(self.current())?,
            true,
            Some(hint),
        )
    }

    /// An implicit step on any convex loss that is finite on the set, by cutting planes.
    ///
    /// Returns the residual: a bound on how far the step's objective is above its minimum. It is
    /// at most `tolerance`. The work grows with the root of the step size times the loss's
    /// curvature, so give a [`DiagonalSchedule`](crate::DiagonalSchedule) an offset.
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
        self.step_on_function(loss, tolerance, None)
    }

    /// As [`Self::update_implicit_convex`], with a guess at the next round's gradient.
    ///
    /// # Errors
    ///
    /// As that method, or if the engine does not take [`Hints::Given`](crate::Hints::Given).
    pub fn update_implicit_convex_with_hint(
        &mut self,
        loss: &(impl Function<Point<S>> + ?Sized),
        tolerance: f64,
        hint: &Point<S>,
    ) -> Result<f64> {
        self.step_on_function(loss, tolerance, Some(hint))
    }

    fn step_on_function(
        &mut self,
        loss: &(impl Function<Point<S>> + ?Sized),
        tolerance: f64,
        hint: Option<&Point<S>>,
    ) -> Result<f64> {
        Positive::new("the tolerance", tolerance)?;
        let mut gradient = self.current().origin();
        loss.subgradient(self.current(), gradient.borrow_mut())?;
        let feedback = Feedback { hint, ..Feedback::new(gradient.borrow()) };
        self.check(&feedback)?;
        let mut residual = 0.0;
        self.step_or_restore(
            &feedback,
            Some(&mut |probe, found| {
                residual = bundle::solve(&loss, tolerance, probe, found)?;
                Ok(())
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
        hint: Option<&Point<S>>,
    ) -> Result<()> {
        let checked =
            |slope: f64| check::number("the loss's slope", "finite", slope, slope.is_finite());
        let slope = checked(loss.slope(prediction))?;
        let mut buffer = self.buffers.gradient.take();
        let gradient = copy_into(&mut buffer, features);
        gradient.scale(slope);
        let feedback = Feedback { hint, ..Feedback::new(&*gradient) }
            .with_curvature(loss.curvature(prediction), features);
        if implicit {
            self.check(&feedback)?;
            self.step_or_restore(
                &feedback,
                Some(&mut |probe, found| {
                    let mut predict = |slope| Ok(probe.end(slope, features)?.dot(features));
                    found.assign(features);
                    found.scale(checked(loss.implicit_slope_along(&mut predict)?)?);
                    Ok(())
                }),
            )?;
        } else {
            self.update_with(&feedback)?;
        }
        self.buffers.gradient = buffer;
        Ok(())
    }
}
