//! The Hilbert spaces that points live in.

mod dense;
mod dense_rows;
mod expansion;
mod kernel;
#[cfg(any(feature = "faer-0_24", feature = "nalgebra-0_35"))]
mod matrix_point;
#[cfg(feature = "nalgebra-0_35")]
mod nalgebra;
mod row;
mod sparse;

use std::borrow::BorrowMut;
use std::fmt::Debug;

pub use dense_rows::DenseRows;
pub use expansion::Expansion;
pub use kernel::{GaussianKernel, Kernel, PolynomialKernel};
#[cfg(any(feature = "faer-0_24", feature = "nalgebra-0_35"))]
pub use matrix_point::MatrixPoint;
pub use row::Row;
pub use sparse::SparseVector;

use crate::Result;

/// An element of a real Hilbert space: `[f64]`, a [`SparseVector`] or a kernel [`Expansion`].
///
/// The arithmetic is unchecked, for inner loops: it panics if the two vectors are of different
/// spaces, such as slices of different lengths. [`check`](Self::check) tells beforehand.
///
/// ```
/// use regretless_geometry::Vector;
///
/// let mut point = vec![3.0, 0.0];
/// point.add_scaled(2.0, &[0.0, 2.0]);
/// assert_eq!(point.length(), 5.0);
/// ```
pub trait Vector: Debug + ToOwned<Owned: Clone + Debug + BorrowMut<Self>> {
    /// The inner product `⟨self, other⟩`.
    fn dot(&self, other: &Self) -> f64;

    /// The norm `√⟨self, self⟩`.
    fn length(&self) -> f64 {
        self.dot(self).max(0.0).sqrt()
    }

    /// `self ← factor·self`.
    fn scale(&mut self, factor: f64);

    /// `self ← self + factor·other`.
    fn add_scaled(&mut self, factor: f64, other: &Self);

    /// `self ← other`, in the storage that `self` has.
    fn assign(&mut self, other: &Self);

    /// Checks that `other` is of the same space as `self`, and safe to compute with.
    ///
    /// # Errors
    ///
    /// If it is of another space, or has a number that is NaN or above `1e100` in size. The error
    /// calls it `name`.
    fn check(&self, name: &'static str, other: &Self) -> Result<()>;

    /// The origin of the space that `self` is in.
    fn origin(&self) -> Self::Owned {
        let mut origin = self.to_owned();
        origin.borrow_mut().scale(0.0);
        origin
    }

    /// `self − other`.
    fn minus(&self, other: &Self) -> Self::Owned {
        let mut difference = self.to_owned();
        difference.borrow_mut().add_scaled(-1.0, other);
        difference
    }
}
