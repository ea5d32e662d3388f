//! Tangents of a loss, and their combinations.

use std::borrow::{Borrow, BorrowMut};

use regretless_divergences::Function;
use regretless_geometry::{Result, Vector};
use regretless_numerics::check;

/// `x ↦ intercept + ⟨slope, x⟩`.
pub(super) struct Affine<V: Vector + ?Sized> {
    slope: V::Owned,
    intercept: f64,
}

impl<V: Vector + ?Sized> Affine<V> {
    /// The tangent of `loss` at `point`, unless the loss is too large there to compute with.
    pub(super) fn tangent(loss: &dyn Function<V>, point: &V) -> Result<Option<Self>> {
        let value = loss.value(point)?;
        if check::number("the loss", "a number", value, !value.is_nan())?.abs() > check::SIZE_LIMIT
        {
            return Ok(None);
        }
        let mut slope = point.origin();
        loss.subgradient(point, slope.borrow_mut())?;
        let is_moderate = point.check("the slope", slope.borrow()).is_ok();
        Ok(is_moderate.then(|| Self { intercept: value - point.dot(slope.borrow()), slope }))
    }

    /// `Σ factor·term`, of at least one term.
    pub(super) fn combine(factors: &[f64], terms: &[Self]) -> Self {
        let mut total = Self { slope: terms[0].slope().origin(), intercept: 0.0 };
        for (&factor, term) in factors.iter().zip(terms) {
            BorrowMut::<V>::borrow_mut(&mut total.slope).add_scaled(factor, term.slope());
            total.intercept += factor * term.intercept;
        }
        total
    }

    pub(super) fn slope(&self) -> &V {
        self.slope.borrow()
    }

    pub(super) fn at(&self, point: &V) -> f64 {
        self.intercept + point.dot(self.slope())
    }

    /// The size to which the rounding of [`Self::at`] is proportional.
    pub(super) fn size_at(&self, point: &V) -> f64 {
        self.intercept.abs() + point.length() * self.slope().length()
    }
}
