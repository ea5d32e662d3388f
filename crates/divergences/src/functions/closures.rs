//! Users' own functions, from closures.

use regretless_geometry::{Result, Vector};
use regretless_numerics::{Scratch, check};

use super::{Function, in_domain};

/// A [`Function`] of dense points, made of closures. A NaN from any of them becomes an error.
///
/// ```
/// use regretless_divergences::{Closures, Function};
///
/// // max(x, 0): give the derivative too, since it has a kink.
/// let ramp = Closures::new(|x| x[0].max(0.0), |x, g| g[0] = f64::from(x[0] > 0.0))
///     .with_derivative(|x, z| if x[0] == 0.0 { z[0].max(0.0) } else { z[0] * f64::from(x[0] > 0.0) });
/// assert_eq!(ramp.divergence(&[3.0], &[0.0])?, 0.0);
/// assert_eq!(ramp.divergence(&[3.0], &[-1.0])?, 3.0);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Closures<F, G, D = fn(&[f64], &[f64]) -> f64> {
    value: F,
    subgradient: G,
    derivative: Option<D>,
}

impl<F: Fn(&[f64]) -> f64, G: Fn(&[f64], &mut [f64])> Closures<F, G> {
    /// A differentiable function. `value` is `+∞` outside the domain, and `subgradient` writes into
    /// its second argument, which starts as zeros.
    pub fn new(value: F, subgradient: G) -> Self {
        Self { value, subgradient, derivative: None }
    }

    /// The same function, with `derivative(point, direction)` as its one-sided derivative.
    pub fn with_derivative<D: Fn(&[f64], &[f64]) -> f64>(self, derivative: D) -> Closures<F, G, D> {
        Closures { value: self.value, subgradient: self.subgradient, derivative: Some(derivative) }
    }
}

impl<F, G, D> Function for Closures<F, G, D>
where
    F: Fn(&[f64]) -> f64,
    G: Fn(&[f64], &mut [f64]),
    D: Fn(&[f64], &[f64]) -> f64,
{
    fn value(&self, point: &[f64]) -> Result<f64> {
        check::finite("the point", point)?;
        let value = (self.value)(point);
        Ok(check::number("the function's value", "finite or +∞", value, value > f64::NEG_INFINITY)?)
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        check::vector("the point", Some(subgradient.len()), point)?;
        subgradient.fill(0.0);
        (self.subgradient)(point, subgradient);
        Ok(check::finite("the subgradient", subgradient)?)
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        check::vector("the direction", Some(point.len()), direction)?;
        in_domain(self.value(point)?)?;
        let slope = if let Some(derivative) = &self.derivative {
            derivative(point, direction)
        } else {
            let mut gradient = Scratch::filled(point.len(), 0.0);
            self.subgradient(point, &mut gradient)?;
            gradient.dot(direction)
        };
        Ok(check::number("the function's derivative", "a number", slope, !slope.is_nan())?)
    }
}

impl<F, G, D> std::fmt::Debug for Closures<F, G, D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Closures").finish_non_exhaustive()
    }
}
