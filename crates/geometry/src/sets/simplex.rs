//! The simplex.

use std::f64::consts::SQRT_2;

use regretless_numerics::{Positive, check, reduce};
use serde::{Deserialize, Serialize};

use super::{Bounded, ConvexSet, SLACK, Shape};
#[cfg(feature = "matrix")]
use crate::MatrixMetric;
use crate::projections::{normalized_metric, water_fill};
use crate::{Error, Result};

/// `{x : x_j ≥ 0, Σ x_j = total}`, in any dimension. A projection takes linear time.
///
/// ```
/// use regretless_geometry::{ConvexSet, Simplex};
///
/// let mut point = [1e17, 1e17, 0.0];
/// Simplex::STANDARD.project(&mut point)?;
/// assert_eq!(point, [0.5, 0.5, 0.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Simplex {
    total: Positive,
}

impl Simplex {
    /// Probability vectors: the simplex of total 1.
    pub const STANDARD: Self = Self { total: Positive::ONE };

    /// The simplex of the given total.
    ///
    /// # Errors
    ///
    /// Unless `total` is positive and finite.
    pub fn new(total: f64) -> Result<Self> {
        Ok(Self { total: Positive::new("the simplex's total", total)? })
    }

    /// What the coordinates sum to.
    pub fn total(&self) -> f64 {
        self.total.get()
    }
}

impl Default for Simplex {
    fn default() -> Self {
        Self::STANDARD
    }
}

fn require_coordinates(dimension: usize) -> Result<()> {
    if dimension == 0 {
        Err(Error::Incompatible("the simplex needs at least one coordinate"))
    } else {
        Ok(())
    }
}

impl ConvexSet for Simplex {
    fn contains(&self, point: &[f64]) -> bool {
        let slack = SLACK * self.total();
        reduce::all(point, |entry| entry >= -slack)
            && (reduce::sum(point, |entry| entry) - self.total()).abs() <= slack
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        require_coordinates(point.len())?;
        water_fill::uniform::<false>(point, self.total())
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        require_coordinates(point.len())?;
        check::finite("the point", point)?;
        let metric = normalized_metric(metric, point.len())?;
        water_fill::weighted::<false>(point, self.total(), None, Some(&metric))
    }

    #[cfg(feature = "matrix")]
    fn project_matrix(&self, metric: &MatrixMetric, point: &mut [f64]) -> Result<()> {
        super::in_matrix::project_with_fixed_sum(self, f64::INFINITY, metric, point)
    }

    fn shape(&self) -> Shape<'_> {
        Shape::NonNegative
    }

    fn is_exact(&self) -> bool {
        true
    }
}

impl Bounded for Simplex {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        require_coordinates(direction.len())?;
        check::vector("the direction", Some(minimizer.len()), direction)?;
        let best = (0..direction.len())
            .fold(0, |best, j| if direction[j] < direction[best] { j } else { best });
        minimizer.fill(0.0);
        minimizer[best] = self.total();
        Ok(())
    }

    fn diameter(&self, dimension: usize) -> Result<f64> {
        require_coordinates(dimension)?;
        Ok(if dimension == 1 { 0.0 } else { SQRT_2 * self.total() })
    }
}
