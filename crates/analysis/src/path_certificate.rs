//! The certificate against comparators that move.

use regretless_geometry::{Bounded, Result, Vector};
use regretless_numerics::NonNegative;
use serde::{Deserialize, Serialize};

use crate::Certificate;

/// Bounds any learner's dynamic regret, `Σ f_t(x_t) − f_t(u_t)`, against every path in a set at once.
///
/// For convex losses and a path of Euclidean length `P = Σ‖u_{t+1} − u_t‖`, that regret is at most
/// `C_T + P·max_t ‖g_{1:t}‖`, where `C_T` is the [`Certificate`].
///
/// ```
/// use regretless_analysis::PathCertificate;
/// use regretless_geometry::BoxSet;
///
/// // No fixed point does better than 0. A path that crosses the set once gains 2.
/// let mut certificate = PathCertificate::new(1);
/// certificate.record(&[0.0], &[1.0])?;
/// certificate.record(&[0.0], &[-1.0])?;
/// assert_eq!(certificate.value(&BoxSet::cube(1.0)?, 2.0)?, 2.0);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathCertificate {
    certificate: Certificate,
    /// `max_t ‖g_{1:t}‖`, over the rounds before the last.
    longest_sum: NonNegative,
}

impl PathCertificate {
    /// The certificate of no rounds.
    pub fn new(dimension: usize) -> Self {
        Self { certificate: Certificate::new(dimension), longest_sum: NonNegative::ZERO }
    }

    /// As [`Certificate::record`].
    ///
    /// # Errors
    ///
    /// If either vector has the wrong length or an invalid entry. Nothing is recorded then.
    pub fn record(&mut self, point: &[f64], gradient: &[f64]) -> Result<()> {
        let length = self.certificate.gradient_sum().length();
        let longest = NonNegative::new("the gradients' sum", self.longest_sum.get().max(length))?;
        self.certificate.record(point, gradient)?;
        self.longest_sum = longest;
        Ok(())
    }

    /// The certificate against fixed points.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// The bound against every path in `set` that is no longer than `path_length`.
    ///
    /// # Errors
    ///
    /// As [`Certificate::value`], or if `path_length` is negative or not finite.
    pub fn value(&self, set: &(impl Bounded + ?Sized), path_length: f64) -> Result<f64> {
        let path_length = NonNegative::new("the path's length", path_length)?.get();
        Ok(self.certificate.value(set)? + path_length * self.longest_sum.get())
    }
}
