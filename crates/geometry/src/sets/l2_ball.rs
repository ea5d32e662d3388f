//! The Euclidean ball.

use regretless_numerics::NonNegative;
use serde::{Deserialize, Serialize};

use super::lp_ball::fixed_exponent_ball;
use super::{LpBall, Radial, Shape};
use crate::{LpNorm, Result};

/// `{x : ‖x‖₂ ≤ radius}`, in any dimension and any Hilbert space. For weights, see [`LpBall`].
///
/// ```
/// use regretless_geometry::{ConvexSet, L2Ball};
///
/// let mut point = [6.0, 8.0];
/// L2Ball::new(5.0)?.project(&mut point)?;
/// assert_eq!(point, [3.0, 4.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct L2Ball {
    radius: NonNegative,
}

impl L2Ball {
    /// The ball of the given radius.
    ///
    /// # Errors
    ///
    /// If `radius` is negative or not finite.
    pub fn new(radius: f64) -> Result<Self> {
        Ok(Self { radius: NonNegative::new("the radius", radius)? })
    }
}

impl Radial for L2Ball {
    fn radius(&self) -> f64 {
        self.radius.get()
    }
}

fixed_exponent_ball!(L2Ball, LpNorm::L2, Shape::Round);
