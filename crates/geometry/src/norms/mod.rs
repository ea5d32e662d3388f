//! Norms and their duals.

mod group;
mod lp;

pub use group::GroupNorm;
pub use lp::LpNorm;

use crate::Result;

/// A norm on dense vectors, with its dual `‖g‖_* = max { ⟨g, x⟩ : ‖x‖ ≤ 1 }`.
///
/// ```
/// use regretless_geometry::{LpNorm, Norm, Vector};
///
/// let (norm, gradient) = (LpNorm::MAX, [3.0, -4.0]);
/// let mut steepest = [0.0; 2];
/// norm.maximize_linear(&gradient, &mut steepest)?;
/// assert_eq!(steepest, [1.0, -1.0]);
/// assert_eq!(gradient.dot(&steepest), norm.dual_norm(&gradient)?);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
pub trait Norm {
    /// `‖point‖`.
    ///
    /// # Errors
    ///
    /// If `point` has the wrong length, or an entry that is not finite.
    fn norm(&self, point: &[f64]) -> Result<f64>;

    /// `‖direction‖_*`.
    ///
    /// # Errors
    ///
    /// As [`Self::norm`].
    fn dual_norm(&self, direction: &[f64]) -> Result<f64>;

    /// Writes a point of the unit ball at which `⟨direction, ·⟩` attains the dual norm.
    ///
    /// # Errors
    ///
    /// As [`Self::norm`], or if `maximizer` differs in length.
    fn maximize_linear(&self, direction: &[f64], maximizer: &mut [f64]) -> Result<()>;
}
