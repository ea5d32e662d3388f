//! The terms of the bounds for smooth stochastic objectives.

use std::borrow::{Borrow, BorrowMut};

use regretless_algorithms::Schedule;
use regretless_divergences::{Diagonal, Euclidean, Function, Regularizer};
use regretless_geometry::{Result, Vector};
use regretless_numerics::NonNegative;

use super::measure::Measurement;
use super::{Assumption, Ledger};

/// A regularizer from which `L·‖x‖²/2` can be taken away, as [`Ledger::with_smoothness`] needs.
pub trait QuadraticRegularizer: Regularizer {
    /// `gᵀ(weight·A − smoothness·I)⁻¹g`, where `A` is the Hessian. It is `None` if that matrix has a
    /// negative eigenvalue, or is singular along `g`.
    fn spare_dual_square(
        &self,
        weight: f64,
        smoothness: f64,
        gradient: &Self::Point,
    ) -> Option<f64>;
}

/// `entry²/(curvature − smoothness)`. A curvature that rounds to just below the smoothness is equal.
fn spare_square(entry: f64, curvature: f64, smoothness: f64) -> Option<f64> {
    if entry == 0.0 {
        (curvature >= smoothness * (1.0 - 4.0 * f64::EPSILON)).then_some(0.0)
    } else {
        (curvature > smoothness).then(|| entry * entry / (curvature - smoothness))
    }
}

impl<V: Vector + ?Sized> QuadraticRegularizer for Euclidean<V> {
    fn spare_dual_square(&self, weight: f64, smoothness: f64, gradient: &V) -> Option<f64> {
        spare_square(gradient.length(), weight, smoothness)
    }
}

impl QuadraticRegularizer for Diagonal {
    fn spare_dual_square(&self, weight: f64, smoothness: f64, gradient: &[f64]) -> Option<f64> {
        gradient
            .iter()
            .zip(self.curvatures())
            .map(|(&entry, curvature)| spare_square(entry, weight * curvature, smoothness))
            .sum()
    }
}

#[cfg(feature = "matrix")]
impl QuadraticRegularizer for regretless_divergences::FullMatrix {
    fn spare_dual_square(&self, weight: f64, smoothness: f64, gradient: &[f64]) -> Option<f64> {
        let spare = self.metric().affine(weight, -smoothness).ok()?;
        regretless_geometry::Norm::dual_norm(&spare, gradient).ok().map(|norm| norm * norm)
    }
}

pub(super) struct Smoothness<R: Regularizer> {
    constant: f64,
    spare_dual_square: fn(&R, f64, f64, &R::Point) -> Option<f64>,
}

impl<S: Schedule<Regularizer: QuadraticRegularizer>> Ledger<S> {
    /// Also keeps the terms of [`Theorem::Smooth`](super::Theorem::Smooth), for an objective whose
    /// gradient is `smoothness`-Lipschitz. It implies [`Self::with_noisy_gradients`]. The engine's
    /// regularizer must include `smoothness·‖x‖²/2`, as `Rate::with_smoothness` arranges.
    ///
    /// # Errors
    ///
    /// If `smoothness` is negative or not finite, or a round has been recorded.
    pub fn with_smoothness(mut self, smoothness: f64) -> Result<Self> {
        self.require_new()?;
        let constant = NonNegative::new("the smoothness", smoothness)?.get();
        self.smoothness =
            Some(Smoothness { constant, spare_dual_square: S::Regularizer::spare_dual_square });
        self.run.smooth = true;
        Ok(self.with_noisy_gradients())
    }
}

impl<R: Regularizer> Smoothness<R> {
    pub(super) fn measure(
        &self,
        now: &mut Measurement<'_, R::Point>,
        schedule: &impl Schedule<Regularizer = R>,
        objective: &(impl Function<R::Point> + ?Sized),
    ) -> Result<()> {
        let mut noise = now.played.origin();
        objective.subgradient(now.played, noise.borrow_mut())?;
        noise.borrow_mut().add_scaled(-1.0, now.gradient);
        let square = (self.spare_dual_square)(
            schedule.regularizer(),
            schedule.weight(),
            self.constant,
            noise.borrow(),
        );
        now.breaches.require(Assumption::SpareCurvature, now.round, square.is_some());
        now.terms.noise = 0.5 * square.unwrap_or(f64::INFINITY);

        let allowed = 0.5 * self.constant * now.next.minus(now.played).borrow().length().powi(2);
        let curved = objective.divergence(now.next, now.played)?;
        now.breaches.require_at_most(
            Assumption::Smoothness,
            now.round,
            curved,
            allowed,
            now.scale + allowed,
        );
        Ok(())
    }
}
