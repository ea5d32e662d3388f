//! nalgebra's column vectors as a space, so that learners can hold and return them.

use nalgebra::allocator::Allocator;
use nalgebra::{DefaultAllocator, Dim, OVector};

use super::Vector;
use crate::Result;

/// `DVector` and `SVector` are computed on where they lie.
///
/// ```
/// use nalgebra::Vector2;
/// use regretless_geometry::{ConvexSet, L2Ball, Radial, Simplex};
///
/// let mut point = Vector2::new(3.0, 4.0);
/// L2Ball::new(2.5)?.project_vector(&mut point);
/// assert_eq!(point, Vector2::new(1.5, 2.0));
/// Simplex::STANDARD.project(point.as_mut_slice())?;
/// assert_eq!(point, Vector2::new(0.25, 0.75));
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
impl<D: Dim> Vector for OVector<f64, D>
where
    DefaultAllocator: Allocator<D>,
{
    fn dot(&self, other: &Self) -> f64 {
        self.as_slice().dot(other.as_slice())
    }

    fn length(&self) -> f64 {
        self.as_slice().length()
    }

    fn scale(&mut self, factor: f64) {
        self.as_mut_slice().scale(factor);
    }

    fn add_scaled(&mut self, factor: f64, other: &Self) {
        self.as_mut_slice().add_scaled(factor, other.as_slice());
    }

    fn assign(&mut self, other: &Self) {
        self.copy_from(other);
    }

    fn check(&self, name: &'static str, other: &Self) -> Result<()> {
        self.as_slice().check(name, other.as_slice())
    }
}
