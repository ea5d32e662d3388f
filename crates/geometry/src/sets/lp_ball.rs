//! Weighted ℓp balls, with `p` chosen at run time.

use regretless_numerics::{NonNegative, Scratch, check, reduce};
use serde::{Deserialize, Serialize};

use super::{Bounded, ConvexSet, QuadraticHull, SLACK, Shape};
#[cfg(feature = "matrix")]
use crate::MatrixMetric;
use crate::projections::{ellipsoid, normalized_metric, or_one, power, water_fill};
use crate::{LpNorm, Norm, Radial, Result, Vector};

/// `{x : ‖w ⊙ x‖_p ≤ radius}`, for `1 ≤ p ≤ ∞`. A projection takes linear time at every `p`.
///
/// ```
/// use regretless_geometry::{ConvexSet, LpBall};
///
/// let ball = LpBall::new(3.0, 6.0)?;
/// assert!(ball.contains(&[3.0, 4.0, 5.0]));
/// let mut point = [10.0, 0.0, 0.0];
/// ball.project(&mut point)?;
/// assert_eq!(point, [6.0, 0.0, 0.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LpBall {
    pub(super) norm: LpNorm,
    pub(super) radius: NonNegative,
}

impl LpBall {
    /// The unweighted ball, in any dimension. `p` may be [`f64::INFINITY`].
    ///
    /// # Errors
    ///
    /// If `p` is below 1 or NaN, or `radius` is negative or not finite.
    pub fn new(p: f64, radius: f64) -> Result<Self> {
        Ok(Self { norm: LpNorm::new(p)?, radius: NonNegative::new("the radius", radius)? })
    }

    /// The same ball with weights `w`, which fix the dimension.
    ///
    /// # Errors
    ///
    /// Unless every weight is between `1e-307` and `1e307`.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self> {
        Ok(Self { norm: self.norm.with_weights(weights)?, ..self })
    }

    /// The norm whose ball this is.
    pub fn norm(&self) -> &LpNorm {
        &self.norm
    }

    /// The radius.
    pub fn radius(&self) -> f64 {
        self.radius.get()
    }

    fn project_in(&self, metric: Option<&[f64]>, point: &mut [f64]) -> Result<()> {
        let (p, radius, weights) = (self.norm.p(), self.radius(), self.norm.weights());
        let plain = weights.is_none() && metric.is_none();
        if p == 1.0 && plain && radius > 0.0 {
            return water_fill::uniform::<true>(point, radius);
        }
        let norm = self.norm.norm(point)?;
        // In an uneven metric, removing mere rounding could move a light coordinate a long way.
        let rounding = if plain || p.is_infinite() { 0.0 } else { 8.0 * f64::EPSILON * radius };
        if norm - radius <= rounding {
            return Ok(());
        }
        if radius == 0.0 || p.is_infinite() {
            for (j, entry) in point.iter_mut().enumerate() {
                let limit = radius / or_one(weights, j);
                *entry = entry.clamp(-limit, limit) + 0.0;
            }
            return Ok(());
        }
        match (p, plain) {
            (1.0, _) => water_fill::weighted::<true>(point, radius, weights, metric),
            (2.0, true) => {
                Radius(self.radius()).project_vector(point);
                Ok(())
            }
            (2.0, false) => ellipsoid::project(point, radius, weights, metric),
            _ => power::project(point, p, radius, weights, metric),
        }
    }

    fn is_round(&self) -> bool {
        self.norm == LpNorm::L2
    }
}

/// The Euclidean ball of a radius that has been checked.
struct Radius(f64);

impl Radial for Radius {
    fn radius(&self) -> f64 {
        self.0
    }
}

impl ConvexSet for LpBall {
    fn contains(&self, point: &[f64]) -> bool {
        self.norm.norm(point).is_ok_and(|norm| norm - self.radius() <= SLACK * self.radius())
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.project_in(None, point)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        self.project_in(Some(&normalized_metric(metric, point.len())?), point)
    }

    #[cfg(feature = "matrix")]
    fn project_matrix(&self, metric: &MatrixMetric, point: &mut [f64]) -> Result<()> {
        if self.is_round() {
            super::in_matrix::project_on_round_ball(self.radius(), metric, point)
        } else if self.norm.p() == 1.0 {
            let size = (self.norm.weights(), self.radius());
            super::in_matrix::project_on_l1_ball(self, size, metric, point)
        } else {
            super::traits::project_by_splitting(self, metric, point)
        }
    }

    fn dimension(&self) -> Option<usize> {
        self.norm.dimension()
    }

    fn shape(&self) -> Shape<'_> {
        if self.is_round() { Shape::Round } else { Shape::SignSymmetric }
    }

    fn is_exact(&self) -> bool {
        self.norm.weights().is_none() && [1.0, 2.0, f64::INFINITY].contains(&self.norm.p())
    }
}

impl Bounded for LpBall {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        self.norm.maximize_linear(direction, minimizer)?;
        minimizer.scale(-self.radius());
        Ok(())
    }

    fn support(&self, direction: &[f64]) -> Result<f64> {
        let dual_norm = self.norm.dual_norm(direction)?;
        Ok(if self.radius() == 0.0 { 0.0 } else { self.radius() * dual_norm })
    }

    /// `2·radius·‖1/w‖_k`, with `1/k = 1/2 − 1/max(p, 2)`.
    fn diameter(&self, dimension: usize) -> Result<f64> {
        check::length("the point", self.dimension().unwrap_or(dimension), dimension)?;
        let inverse_k = 0.5 - self.norm.p().max(2.0).recip();
        let reach = match self.norm.weights() {
            None if dimension == 0 => 0.0,
            None => (dimension as f64).powf(inverse_k),
            Some(weights) => reduce::lp_norm(
                &weights.iter().map(|w| w.recip()).collect::<Scratch>(),
                inverse_k.recip(),
            ),
        };
        Ok(2.0 * self.radius() * reach)
    }
}

impl QuadraticHull for LpBall {
    type Squares = Self;

    fn squares(&self) -> Result<Self> {
        let squares = Self::new((self.norm.p() / 2.0).max(1.0), self.radius().powi(2))?;
        match self.norm.weights() {
            Some(weights) => {
                squares.with_weights(weights.iter().map(|weight| weight * weight).collect())
            }
            None => Ok(squares),
        }
    }

    fn is_quadratically_convex(&self) -> bool {
        self.norm.p() >= 2.0 || self.radius() == 0.0 || self.dimension() == Some(1)
    }
}

/// Implements the set traits for a ball whose `p` is part of its type, through [`LpBall`].
macro_rules! fixed_exponent_ball {
    ($ball:ident, $norm:expr, $shape:expr) => {
        impl From<$ball> for LpBall {
            fn from(ball: $ball) -> Self {
                Self { norm: $norm, radius: ball.radius }
            }
        }

        impl super::ConvexSet for $ball {
            fn contains(&self, point: &[f64]) -> bool {
                LpBall::from(*self).contains(point)
            }

            fn project(&self, point: &mut [f64]) -> Result<()> {
                LpBall::from(*self).project(point)
            }

            fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
                LpBall::from(*self).project_diagonal(metric, point)
            }

            #[cfg(feature = "matrix")]
            fn project_matrix(
                &self,
                metric: &crate::MatrixMetric,
                point: &mut [f64],
            ) -> Result<()> {
                LpBall::from(*self).project_matrix(metric, point)
            }

            #[inline]
            fn shape(&self) -> Shape<'_> {
                $shape
            }

            #[inline]
            fn is_exact(&self) -> bool {
                true
            }
        }

        impl super::Bounded for $ball {
            fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
                LpBall::from(*self).minimize_linear(direction, minimizer)
            }

            fn support(&self, direction: &[f64]) -> Result<f64> {
                LpBall::from(*self).support(direction)
            }

            fn diameter(&self, dimension: usize) -> Result<f64> {
                LpBall::from(*self).diameter(dimension)
            }
        }

        impl super::QuadraticHull for $ball {
            type Squares = LpBall;

            fn squares(&self) -> Result<LpBall> {
                LpBall::from(*self).squares()
            }

            fn is_quadratically_convex(&self) -> bool {
                LpBall::from(*self).is_quadratically_convex()
            }
        }
    };
}
pub(super) use fixed_exponent_ball;
