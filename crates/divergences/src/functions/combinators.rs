//! Sums, scalings and shifts of functions. Each passes on its parts' closed forms.

use std::borrow::{Borrow, BorrowMut};

use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::Finite;

use super::Function;

fn defined(value: f64) -> Result<f64> {
    if value.is_nan() {
        Err(Error::Incompatible("the result is ∞ − ∞, which is undefined"))
    } else {
        Ok(value)
    }
}

/// `f + g`. Its divergence is the sum of theirs.
///
/// ```
/// use regretless_divergences::{Function, L1Penalty, Scaled, Shifted, Sum};
///
/// // |x| + 3·|x − 1|
/// let size = L1Penalty::new(1.0)?;
/// let function = Sum::new(size, Scaled::new(3.0, Shifted::<_>::new(size, vec![1.0]))?);
/// assert_eq!(function.value(&[2.0])?, 5.0);
/// assert_eq!(function.derivative(&[1.0], &[-1.0])?, 2.0);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sum<F, G>(F, G);

impl<F, G> Sum<F, G> {
    /// The sum of two functions.
    pub fn new(first: F, second: G) -> Self {
        Self(first, second)
    }
}

impl<V: Vector + ?Sized, F: Function<V>, G: Function<V>> Function<V> for Sum<F, G> {
    fn value(&self, point: &V) -> Result<f64> {
        defined(self.0.value(point)? + self.1.value(point)?)
    }

    fn subgradient(&self, point: &V, subgradient: &mut V) -> Result<()> {
        let mut second = point.origin();
        self.1.subgradient(point, second.borrow_mut())?;
        self.0.subgradient(point, subgradient)?;
        subgradient.add_scaled(1.0, second.borrow());
        Ok(())
    }

    fn derivative(&self, point: &V, direction: &V) -> Result<f64> {
        defined(self.0.derivative(point, direction)? + self.1.derivative(point, direction)?)
    }

    fn divergence(&self, to: &V, from: &V) -> Result<f64> {
        defined(self.0.divergence(to, from)? + self.1.divergence(to, from)?)
    }
}

/// `factor·f`, on the domain of `f`. See [`Sum`] for an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaled<F> {
    factor: Finite,
    function: F,
}

impl<F> Scaled<F> {
    /// The scaled function. With a negative factor, it has a local subgradient only where `f` is
    /// differentiable.
    ///
    /// # Errors
    ///
    /// If `factor` is not finite.
    pub fn new(factor: f64, function: F) -> Result<Self> {
        Ok(Self { factor: Finite::new("the factor", factor)?, function })
    }

    /// `factor·value`, with `0·∞ = 0`.
    fn times(&self, value: f64) -> f64 {
        if self.factor.get() == 0.0 { 0.0 } else { self.factor.get() * value }
    }
}

impl<V: Vector + ?Sized, F: Function<V>> Function<V> for Scaled<F> {
    fn value(&self, point: &V) -> Result<f64> {
        let value = self.function.value(point)?;
        Ok(if value == f64::INFINITY { value } else { self.times(value) })
    }

    fn subgradient(&self, point: &V, subgradient: &mut V) -> Result<()> {
        self.function.subgradient(point, subgradient)?;
        subgradient.scale(self.factor.get());
        Ok(())
    }

    fn derivative(&self, point: &V, direction: &V) -> Result<f64> {
        Ok(self.times(self.function.derivative(point, direction)?))
    }

    fn divergence(&self, to: &V, from: &V) -> Result<f64> {
        let divergence = self.function.divergence(to, from)?;
        let outside = divergence == f64::INFINITY && self.function.value(to)? == f64::INFINITY;
        Ok(if outside { divergence } else { self.times(divergence) })
    }
}

/// `x ↦ f(x − centre)`. See [`Sum`] for an example.
#[derive(Debug)]
pub struct Shifted<F, V: Vector + ?Sized = [f64]> {
    function: F,
    centre: V::Owned,
}

impl<F, V: Vector + ?Sized> Shifted<F, V> {
    /// The function moved so that its origin lies at `centre`.
    pub fn new(function: F, centre: V::Owned) -> Self {
        Self { function, centre }
    }

    fn relative(&self, point: &V) -> Result<V::Owned> {
        let centre: &V = self.centre.borrow();
        centre.check("the point", point)?;
        Ok(point.minus(centre))
    }
}

impl<F: Clone, V: Vector + ?Sized> Clone for Shifted<F, V> {
    fn clone(&self) -> Self {
        Self::new(self.function.clone(), self.centre.clone())
    }
}

impl<V: Vector + ?Sized, F: Function<V>> Function<V> for Shifted<F, V> {
    fn value(&self, point: &V) -> Result<f64> {
        self.function.value(self.relative(point)?.borrow())
    }

    fn subgradient(&self, point: &V, subgradient: &mut V) -> Result<()> {
        self.function.subgradient(self.relative(point)?.borrow(), subgradient)
    }

    fn derivative(&self, point: &V, direction: &V) -> Result<f64> {
        self.function.derivative(self.relative(point)?.borrow(), direction)
    }

    fn divergence(&self, to: &V, from: &V) -> Result<f64> {
        self.function.divergence(self.relative(to)?.borrow(), self.relative(from)?.borrow())
    }
}
