//! Functions with one-sided directional derivatives.

mod closures;
mod combinators;
mod scalar_loss;

use std::borrow::{Borrow, BorrowMut};

pub use closures::Closures;
pub use combinators::{Scaled, Shifted, Sum};
use regretless_geometry::{Error, Result, Vector};
pub use scalar_loss::{LinearLoss, ScalarLoss};

/// A function to the extended reals with one-sided directional derivatives. It need be neither
/// smooth nor convex.
///
/// A differentiable function needs only [`value`](Self::value) and
/// [`subgradient`](Self::subgradient). [`Closures`] makes one without a new type.
pub trait Function<V: Vector + ?Sized = [f64]> {
    /// `f(point)`, which is `+∞` outside the domain.
    ///
    /// # Errors
    ///
    /// If `point` is of the wrong space or not finite.
    fn value(&self, point: &V) -> Result<f64>;

    /// Writes a local subgradient: a `g` with `⟨g, z⟩ ≤ f′(point; z)` for every `z`.
    ///
    /// # Errors
    ///
    /// As [`Self::value`], or if there is none at `point`.
    fn subgradient(&self, point: &V, subgradient: &mut V) -> Result<()>;

    /// `f′(point; direction) = lim (f(point + α·direction) − f(point))/α` as `α` falls to 0. It
    /// may be infinite. The default suits a differentiable function; override it at kinks.
    ///
    /// # Errors
    ///
    /// As [`Self::value`], or if `point` is outside the domain.
    fn derivative(&self, point: &V, direction: &V) -> Result<f64> {
        point.check("the direction", direction)?;
        let mut gradient = point.origin();
        self.subgradient(point, gradient.borrow_mut())?;
        Ok(direction.dot(gradient.borrow()))
    }

    /// The Bregman divergence `B_f(to, from) = f(to) − f(from) − f′(from; to − from)`, which is `+∞`
    /// when `to` is outside the domain (Joulani, György and Szepesvári, Definition 1). It is
    /// negative only where `f` is not convex.
    ///
    /// # Errors
    ///
    /// As [`Self::value`], or if `from` is outside the domain.
    fn divergence(&self, to: &V, from: &V) -> Result<f64> {
        from.check("the point", to)?;
        let (at_to, at_from) = (self.value(to)?, in_domain(self.value(from)?)?);
        if at_to == f64::INFINITY {
            return Ok(at_to);
        }
        Ok(at_to - at_from - self.derivative(from, to.minus(from).borrow())?)
    }
}

/// Requires the value of a function at a point of its domain.
pub(crate) fn in_domain(value: f64) -> Result<f64> {
    if value.is_finite() { Ok(value) } else { Err(OUTSIDE_DOMAIN) }
}

pub(crate) const OUTSIDE_DOMAIN: Error =
    Error::Incompatible("the point is outside the function's domain");

macro_rules! forward_through_pointer {
    ($pointer:ty) => {
        impl<V: Vector + ?Sized, F: Function<V> + ?Sized> Function<V> for $pointer {
            fn value(&self, point: &V) -> Result<f64> {
                F::value(self, point)
            }

            fn subgradient(&self, point: &V, subgradient: &mut V) -> Result<()> {
                F::subgradient(self, point, subgradient)
            }

            fn derivative(&self, point: &V, direction: &V) -> Result<f64> {
                F::derivative(self, point, direction)
            }

            fn divergence(&self, to: &V, from: &V) -> Result<f64> {
                F::divergence(self, to, from)
            }
        }
    };
}

forward_through_pointer!(&F);
forward_through_pointer!(Box<F>);
