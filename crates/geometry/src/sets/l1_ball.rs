//! The ℓ1 ball.

use regretless_numerics::NonNegative;
use serde::{Deserialize, Serialize};

use super::lp_ball::fixed_exponent_ball;
use super::{LpBall, Shape};
use crate::{LpNorm, Result};

/// `{x : Σ |x_j| ≤ radius}`, in any dimension. A projection takes linear time at every radius, and
/// gives exact zeros. For weights, see [`LpBall`].
///
/// ```
/// use regretless_geometry::{ConvexSet, L1Ball};
///
/// let mut point = [3.0, -0.5];
/// L1Ball::new(1.0)?.project(&mut point)?;
/// assert_eq!(point, [1.0, 0.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct L1Ball {
    radius: NonNegative,
}

impl L1Ball {
    /// The ball of the given radius.
    ///
    /// # Errors
    ///
    /// If `radius` is negative or not finite.
    pub fn new(radius: f64) -> Result<Self> {
        Ok(Self { radius: NonNegative::new("the radius", radius)? })
    }

    /// The radius.
    pub fn radius(&self) -> f64 {
        self.radius.get()
    }
}

fixed_exponent_ball!(L1Ball, LpNorm::L1, Shape::SignSymmetric);
