//! A quadratic in a matrix metric, as one part of a splitting.

use super::MatrixMetric;
use crate::internal::Scratch;
use crate::{Result, Vector};

/// `(z − anchor)ᵀA(z − anchor)/2 + ⟨linear, z⟩`.
#[derive(Debug)]
pub struct Quadratic<'a> {
    metric: &'a MatrixMetric,
    anchor: Scratch,
    linear: Scratch,
    /// The latest `ρ`, with `A + ρI`.
    stiffened: Option<(f64, MatrixMetric)>,
}

impl<'a> Quadratic<'a> {
    /// The quadratic with these terms.
    pub fn new(metric: &'a MatrixMetric, anchor: &[f64], linear: Scratch) -> Self {
        Self { metric, anchor: Scratch::copy_of(anchor), linear, stiffened: None }
    }

    /// An estimate of the least eigenvalue of `A`, from above.
    pub fn least_curvature(&self) -> f64 {
        self.metric.least_pivot()
    }

    /// Replaces `v` with the minimizer of the quadratic plus `stiffness·‖z − v‖²/2`. It is found as
    /// a correction to `v`, so that a remote anchor does not cancel.
    ///
    /// # Errors
    ///
    /// If a length is wrong, or the terms overflow.
    pub fn prox(&mut self, stiffness: f64, guess: &mut [f64]) -> Result<()> {
        let stiffened = match self.stiffened.take() {
            Some((latest, stiffened)) if latest == stiffness => stiffened,
            _ => self.metric.affine(1.0, stiffness)?,
        };
        let mut gradient = Scratch::copy_of(guess);
        gradient.add_scaled(-1.0, &self.anchor);
        self.metric.apply(&mut gradient)?;
        gradient.add_scaled(1.0, &self.linear);
        stiffened.solve(&mut gradient)?;
        guess.add_scaled(-1.0, &gradient);
        self.stiffened = Some((stiffness, stiffened));
        Ok(())
    }
}
