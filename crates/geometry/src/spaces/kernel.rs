//! Kernels: inner products of feature maps that are never formed.

use std::fmt::Debug;

use regretless_numerics::{NonNegative, Positive, reduce};
use serde::{Deserialize, Serialize};

use crate::Result;

/// A positive semi-definite kernel `k(x, y)`.
///
/// ```
/// use regretless_geometry::Kernel;
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Laplacian;
///
/// impl Kernel for Laplacian {
///     fn evaluate(&self, x: &[f64], y: &[f64]) -> f64 {
///         (-x.iter().zip(y).map(|(a, b)| (a - b).abs()).sum::<f64>()).exp()
///     }
/// }
/// assert_eq!(Laplacian.evaluate(&[1.0], &[1.0]), 1.0);
/// ```
pub trait Kernel: Clone + Debug + PartialEq {
    /// `k(x, y)`. An [`Expansion`](crate::Expansion) passes finite inputs of one length.
    fn evaluate(&self, x: &[f64], y: &[f64]) -> f64;
}

/// `k(x, y) = exp(−‖x − y‖²/(2·width²))`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GaussianKernel {
    width: Positive,
}

impl GaussianKernel {
    /// The kernel of the given width.
    ///
    /// # Errors
    ///
    /// Unless `width` is positive and finite.
    pub fn new(width: f64) -> Result<Self> {
        Ok(Self { width: Positive::new("the kernel's width", width)? })
    }
}

impl Kernel for GaussianKernel {
    fn evaluate(&self, x: &[f64], y: &[f64]) -> f64 {
        let [squares] = reduce::sums(x, y, |left, right| [(left - right) * (left - right)]);
        (-0.5 * squares / self.width.get() / self.width.get()).exp()
    }
}

/// `k(x, y) = (⟨x, y⟩ + offset)^degree`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolynomialKernel {
    degree: u16,
    offset: NonNegative,
}

impl PolynomialKernel {
    /// The plain inner product.
    pub const LINEAR: Self = Self { degree: 1, offset: NonNegative::ZERO };

    /// The kernel of the given degree and offset.
    ///
    /// # Errors
    ///
    /// If `offset` is negative or not finite.
    pub fn new(degree: u16, offset: f64) -> Result<Self> {
        Ok(Self { degree, offset: NonNegative::new("the kernel's offset", offset)? })
    }
}

impl Kernel for PolynomialKernel {
    fn evaluate(&self, x: &[f64], y: &[f64]) -> f64 {
        (reduce::dot(x, y) + self.offset.get()).powi(self.degree.into())
    }
}
