//! Quadratic convexity.

use regretless_numerics::check;

use super::{Bounded, SquareRoot};
use crate::Result;

/// A bounded set `Θ`, symmetric under sign changes, seen through its squares `{(θ_j²) : θ ∈ Θ}`.
///
/// `Θ` is *quadratically convex* when its squares form a convex set. Then gradient descent with a
/// diagonal preconditioner is minimax optimal on it (Levy and Duchi). Weighted ℓp balls with
/// `p ≥ 2` and centred boxes are, as are their products and intersections. Any other set looks to
/// those methods like its *quadratic hull*, the least quadratically convex set around it.
///
/// ```
/// use regretless_geometry::{ConvexSet, L1Ball, QuadraticHull};
///
/// let ball = L1Ball::new(5.0)?;
/// assert!(!ball.is_quadratically_convex());
/// assert!(ball.quadratic_hull()?.contains(&[3.0, 4.0])); // it is the ℓ2 ball
/// assert_eq!(ball.quadratic_support(&[1.0, 2.0])?, 50.0);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
pub trait QuadraticHull: Bounded {
    /// The type of [`Self::squares`].
    type Squares: Bounded;

    /// The convex hull of the squares, with every choice of signs.
    ///
    /// # Errors
    ///
    /// If the set is not symmetric under sign changes, or its squares overflow.
    fn squares(&self) -> Result<Self::Squares>;

    /// Whether the set is known to equal its quadratic hull.
    fn is_quadratically_convex(&self) -> bool;

    /// `sup Σ weights_j·θ_j²` over the set.
    ///
    /// # Errors
    ///
    /// As [`Self::squares`] and [`Bounded::support`], or if a weight is negative.
    fn quadratic_support(&self, weights: &[f64]) -> Result<f64> {
        check::non_negative("the weights", weights)?;
        self.squares()?.support(weights)
    }

    /// The least quadratically convex set that contains this one.
    ///
    /// # Errors
    ///
    /// As [`Self::squares`].
    fn quadratic_hull(&self) -> Result<SquareRoot<Self::Squares>> {
        SquareRoot::new(self.squares()?)
    }
}
