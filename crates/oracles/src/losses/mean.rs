//! `(f_1 + … + f_n)/n`.

use regretless_divergences::Function;
use regretless_geometry::{Result, Vector};
use regretless_numerics::{Scratch, check};

/// The mean of one or more functions, such as the losses of all the rows of a data set.
///
/// ```
/// use regretless_divergences::Function;
/// use regretless_oracles::{Linear, Mean};
///
/// let mean = Mean::new(vec![Linear::new(vec![1.0])?, Linear::new(vec![5.0])?])?;
/// assert_eq!(mean.value(&[2.0])?, 6.0);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mean<F>(pub(crate) Vec<F>);

impl<F> Mean<F> {
    /// The mean of `terms`.
    ///
    /// # Errors
    ///
    /// If there are none.
    pub fn new(terms: Vec<F>) -> Result<Self> {
        check::number("the number of terms", "at least 1", 0.0, !terms.is_empty())?;
        Ok(Self(terms))
    }
    fn of(&self, quantity: impl Fn(&F) -> Result<f64>) -> Result<f64> {
        let mean = self.0.iter().map(quantity).sum::<Result<f64>>()? / self.0.len() as f64;
        Ok(check::number("the mean over the losses", "a number", mean, !mean.is_nan())?)
    }
}

impl<F: Function> Function for Mean<F> {
    fn value(&self, point: &[f64]) -> Result<f64> {
        self.of(|term| term.value(point))
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        let mut part = Scratch::filled(subgradient.len(), 0.0);
        subgradient.fill(0.0);
        for term in &self.0 {
            term.subgradient(point, &mut part)?;
            subgradient.add_scaled(1.0, &part);
        }
        subgradient.scale((self.0.len() as f64).recip());
        Ok(())
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        self.of(|term| term.derivative(point, direction))
    }

    fn divergence(&self, to: &[f64], from: &[f64]) -> Result<f64> {
        self.of(|term| term.divergence(to, from))
    }
}
