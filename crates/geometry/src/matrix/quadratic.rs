//! A quadratic in a matrix metric, and its proximal map.

use regretless_numerics::{Scratch, check};

use super::MatrixMetric;
use crate::{Result, Vector};

/// `(z − anchor)ᵀA(z − anchor)/2 + ⟨linear, z⟩`, as one part of a splitting method.
///
/// It keeps the factors of its latest proximal map, so only a new stiffness costs `O(d³)`.
///
/// ```
/// use regretless_geometry::{MatrixMetric, MatrixQuadratic};
///
/// let metric = MatrixMetric::from_rows(&[[3.0, 0.0], [0.0, 15.0]])?;
/// let mut quadratic = MatrixQuadratic::new(&metric, &[4.0, 0.0], &[0.0, 16.0])?;
/// let mut point = [0.0, 0.0];
/// quadratic.prox(1.0, &mut point)?;
/// assert_eq!(point, [3.0, -1.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Debug)]
pub struct MatrixQuadratic<'a> {
    metric: &'a MatrixMetric,
    anchor: Scratch,
    linear: Scratch,
    /// The latest `ρ`, with `A + ρI`.
    stiffened: Option<(f64, MatrixMetric)>,
}

impl<'a> MatrixQuadratic<'a> {
    /// The quadratic with these terms.
    ///
    /// # Errors
    ///
    /// If a length is not the metric's dimension.
    pub fn new(metric: &'a MatrixMetric, anchor: &[f64], linear: &[f64]) -> Result<Self> {
        check::length("the anchor", metric.dimension(), anchor.len())?;
        check::length("the linear term", metric.dimension(), linear.len())?;
        let [anchor, linear] = [anchor, linear].map(Scratch::copy_of);
        Ok(Self { metric, anchor, linear, stiffened: None })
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
        check::length("the point", self.anchor.len(), guess.len())?;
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
