//! Half-spaces.

use regretless_numerics::{Finite, Scratch, check, reduce};
use serde::{Deserialize, Serialize};

use super::{ConvexSet, SLACK};
#[cfg(feature = "matrix")]
use crate::MatrixMetric;
use crate::projections::normalized_metric;
use crate::{Error, Result, Vector};

/// Each pass cancels some sixteen digits of the excess, so this many cover every `f64`.
const MAX_PASSES: usize = 40;

/// `{x : ⟨normal, x⟩ ≤ offset}`.
///
/// ```
/// use regretless_geometry::{ConvexSet, HalfSpace};
///
/// let mut point = [2.0, 1.0];
/// HalfSpace::new(vec![1.0, 1.0], 1.0)?.project(&mut point)?;
/// assert_eq!(point, [1.0, 0.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct HalfSpace {
    /// Scaled so that its largest entry has size 1.
    normal: Vec<f64>,
    offset: f64,
}

impl HalfSpace {
    /// The half-space with the given outward normal and offset.
    ///
    /// # Errors
    ///
    /// If the normal is zero, or a number is not finite.
    pub fn new(mut normal: Vec<f64>, offset: f64) -> Result<Self> {
        check::finite("the normal", &normal)?;
        let size = reduce::max_size(&normal);
        check::number("the size of the normal", "above 0", size, size > 0.0)?;
        for entry in &mut normal {
            *entry /= size;
        }
        Ok(Self { normal, offset: Finite::new("the offset", offset / size)?.get() })
    }

    /// How far `⟨normal, point⟩` is above the offset, and the size of the terms that it came from.
    fn excess(&self, point: &[f64]) -> (f64, f64) {
        let [sum, size] = reduce::sums(&self.normal, point, |normal, entry| {
            [normal * entry, (normal * entry).abs()]
        });
        (sum - self.offset, size + self.offset.abs())
    }

    /// Moves `point` against `direction`, the normal under the inverse metric, to the boundary.
    fn retreat(&self, direction: &[f64], point: &mut [f64]) -> Result<()> {
        check::vector("the point", self.dimension(), point)?;
        let rate = self.normal.dot(direction);
        // A remote point lands off the boundary by rounding, which further passes remove.
        for pass in 0..MAX_PASSES {
            let (excess, size) = self.excess(point);
            if !excess.is_finite() {
                return Err(Error::Unbounded);
            }
            if excess.abs() <= 4.0 * f64::EPSILON * size || (pass == 0 && excess < 0.0) {
                break;
            }
            point.add_scaled(-excess / rate, direction);
        }
        Ok(())
    }
}

impl ConvexSet for HalfSpace {
    fn contains(&self, point: &[f64]) -> bool {
        check::vector("the point", self.dimension(), point).is_ok()
            && self.excess(point).0 <= SLACK * reduce::max_size(point)
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.retreat(&self.normal, point)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        let metric = normalized_metric(metric, self.normal.len())?;
        let direction: Scratch =
            self.normal.iter().zip(&*metric).map(|(normal, weight)| normal / weight).collect();
        self.retreat(&direction, point)
    }

    #[cfg(feature = "matrix")]
    fn project_matrix(&self, metric: &MatrixMetric, point: &mut [f64]) -> Result<()> {
        let mut direction = Scratch::copy_of(&self.normal);
        metric.solve(&mut direction)?;
        self.retreat(&direction, point)
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.normal.len())
    }

    fn is_exact(&self) -> bool {
        true
    }
}

#[derive(Deserialize)]
struct Saved {
    normal: Vec<f64>,
    offset: f64,
}

impl TryFrom<Saved> for HalfSpace {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        Self::new(saved.normal, saved.offset)
    }
}
