//! `(f_1 + … + f_n)/n`.

use regretless_divergences::Function;
use regretless_geometry::internal::{Scratch, check};
use regretless_geometry::{Result, Vector};

/// The mean of one or more functions.
#[derive(Clone, Debug)]
pub struct Mean<F>(pub(crate) Vec<F>);

impl<F> Mean<F> {
    fn of(&self, quantity: impl Fn(&F) -> Result<f64>) -> Result<f64> {
        let mean = self.0.iter().map(quantity).sum::<Result<f64>>()? / self.0.len() as f64;
        check::number("the mean over the losses", "a number", mean, !mean.is_nan())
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
