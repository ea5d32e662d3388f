//! Positive definite matrices, kept beside their Cholesky factors.

use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Mat, MatMut, Par, Side};
use regretless_numerics::{NonNegative, Positive, Scratch, check};
use serde::{Deserialize, Serialize};

use crate::{Error, Norm, Result, Vector};

/// A symmetric positive definite matrix `A`, as a metric and as the [`Norm`] `√(xᵀAx)`, whose dual
/// is `√(gᵀA⁻¹g)`. Solves and rank-one updates cost `O(d²)`.
///
/// ```
/// use regretless_geometry::{ConvexSet, MatrixMetric, Norm, Simplex};
///
/// let metric = MatrixMetric::from_rows(&[[4.0, 1.0], [1.0, 2.0]])?;
/// assert_eq!(metric.norm(&[1.0, 0.0])?, 2.0);
///
/// let mut point = [0.0, 0.0];
/// Simplex::STANDARD.project_matrix(&metric, &mut point)?;
/// assert!((point[0] - 0.25).abs() < 1e-15);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct MatrixMetric {
    pub(crate) matrix: Mat<f64>,
    /// The lower triangular `L` with `A = LLᵀ`.
    factor: Mat<f64>,
}

impl MatrixMetric {
    /// The largest dimension. At this size the matrix and its factor take 4 GiB.
    pub const MAX_DIMENSION: usize = 1 << 14;

    /// The matrix with the given rows.
    ///
    /// # Errors
    ///
    /// Unless it is square, finite, symmetric to rounding and positive definite.
    pub fn from_rows(rows: &[impl AsRef<[f64]>]) -> Result<Self> {
        Self::from_matrix(square(rows)?)
    }

    /// `scale·I`.
    ///
    /// # Errors
    ///
    /// Unless `scale` is positive and finite, and `dimension` at most [`Self::MAX_DIMENSION`].
    pub fn scaled_identity(dimension: usize, scale: f64) -> Result<Self> {
        Positive::new("the scale of the identity", scale)?;
        check::number(
            "the dimension of a full matrix",
            "at most 16384",
            dimension as f64,
            dimension <= Self::MAX_DIMENSION,
        )?;
        let diagonal =
            |value| Mat::from_fn(dimension, dimension, |i, j| if i == j { value } else { 0.0 });
        Ok(Self { matrix: diagonal(scale), factor: diagonal(scale.sqrt()) })
    }

    pub(super) fn from_matrix(matrix: Mat<f64>) -> Result<Self> {
        check::length("a row of the matrix", matrix.nrows(), matrix.ncols())?;
        for j in 0..matrix.ncols() {
            check::finite("a column of the matrix", matrix.col_as_slice(j))?;
            let allowed =
                |i: usize| 1e-10 * matrix[(i, i)].abs().sqrt() * matrix[(j, j)].abs().sqrt();
            if (0..j).any(|i| (matrix[(i, j)] - matrix[(j, i)]).abs() > allowed(i)) {
                return Err(Error::Incompatible("the matrix is not symmetric"));
            }
        }
        let factor =
            matrix.llt(Side::Lower).map_err(|_| Error::NotPositiveDefinite)?.L().to_owned();
        Ok(Self { matrix, factor })
    }

    /// The number of rows.
    pub fn dimension(&self) -> usize {
        self.matrix.nrows()
    }

    /// Each row in turn.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        (0..self.dimension()).map(|j| self.matrix.col_as_slice(j))
    }

    /// `vector ← A·vector`.
    ///
    /// # Errors
    ///
    /// If `vector` has the wrong length, or an entry that is not finite.
    pub fn apply(&self, vector: &mut [f64]) -> Result<()> {
        self.check(vector)?;
        let product: Scratch = self.rows().map(|row| row.dot(vector)).collect();
        vector.copy_from_slice(&product);
        Ok(())
    }

    /// `vector ← A⁻¹·vector`.
    ///
    /// # Errors
    ///
    /// As [`Self::apply`].
    pub fn solve(&self, vector: &mut [f64]) -> Result<()> {
        self.check(vector)?;
        solve_lower_triangular_in_place(self.factor.as_ref(), column(vector), Par::Seq);
        solve_upper_triangular_in_place(self.factor.transpose(), column(vector), Par::Seq);
        Ok(())
    }

    /// `A ← A + weight·vvᵀ`. Rotations update the factor, so it stays accurate however long the run.
    ///
    /// # Errors
    ///
    /// As [`Self::apply`], or if `weight` is negative or the sum would overflow.
    pub fn add_outer_product(&mut self, weight: f64, vector: &[f64]) -> Result<()> {
        self.check(vector)?;
        let root = NonNegative::new("the weight of an outer product", weight)?.get().sqrt();
        let mut rest: Scratch = vector.iter().map(|entry| root * entry).collect();
        check::entries("a rank-one update", "of size at most 1e140", &rest, |entry| {
            entry.abs() <= 1e140
        })?;
        for (j, &entry) in rest.iter().enumerate().filter(|(_, entry)| **entry != 0.0) {
            self.matrix.col_as_slice_mut(j).add_scaled(entry, &rest);
        }
        for j in 0..rest.len() {
            let factor = &mut self.factor.col_as_slice_mut(j)[j..];
            let length = factor[0].hypot(rest[j]);
            let (cosine, sine) = (factor[0] / length, rest[j] / length);
            for (kept, moved) in factor.iter_mut().zip(&mut rest[j..]) {
                (*kept, *moved) = (cosine * *kept + sine * *moved, cosine * *moved - sine * *kept);
            }
        }
        Ok(())
    }

    /// `scale·A + shift·I`, in `O(d³)`.
    ///
    /// # Errors
    ///
    /// Unless the result is finite and positive definite.
    pub fn affine(&self, scale: f64, shift: f64) -> Result<Self> {
        let entry = |i, j| scale * self.matrix[(i, j)] + if i == j { shift } else { 0.0 };
        Self::from_matrix(Mat::from_fn(self.dimension(), self.dimension(), entry))
    }

    /// The matrix with the same eigenvectors, and `map(λ, largest λ)` for each eigenvalue `λ`, in
    /// `O(d³)`. An eigenvalue below rounding may arrive as 0.
    ///
    /// # Errors
    ///
    /// Unless the result is finite and positive definite.
    pub fn map_spectrum(&self, map: impl Fn(f64, f64) -> f64) -> Result<Self> {
        let eigen = (self.matrix.self_adjoint_eigen(Side::Lower))
            .map_err(|_| Error::not_converged("an eigendecomposition", f64::INFINITY))?;
        let (basis, values) = (eigen.U(), eigen.S().column_vector());
        let largest = values.iter().copied().fold(0.0, f64::max);
        let roots: Scratch =
            values.iter().map(|value| map(value.max(0.0), largest).sqrt()).collect();
        let half = Mat::from_fn(basis.nrows(), basis.ncols(), |i, j| basis[(i, j)] * roots[j]);
        Self::from_matrix(&half * half.transpose())
    }

    /// The least pivot of the factorization.
    pub(super) fn least_pivot(&self) -> f64 {
        let roots = self.factor.diagonal().column_vector().iter();
        roots.fold(f64::MAX, |least, root| least.min(root * root))
    }

    /// Whether `A = LLᵀ` along one irregular direction, to well beyond the drift of a long run.
    fn matches_its_factor(&self) -> bool {
        let len = self.dimension();
        let roots: Scratch = (0..len).map(|j| self.matrix[(j, j)].sqrt()).collect();
        let probe: Scratch = (0..len).map(|j| (j as f64).cos() / roots[j]).collect();
        let mut product = Scratch::filled(len, 0.0);
        for column in (0..len).map(|j| self.factor.col_as_slice(j)) {
            product.add_scaled(column.dot(&probe), column);
        }
        let agrees = |(j, row): (usize, &[f64])| {
            (row.dot(&probe) - product[j]).abs() <= 1e-6 * roots[j] * len as f64
        };
        self.rows().enumerate().all(agrees)
    }

    pub(crate) fn check(&self, vector: &[f64]) -> Result<()> {
        Ok(check::vector("the vector", Some(self.dimension()), vector)?)
    }
}

pub(crate) fn column(vector: &mut [f64]) -> MatMut<'_, f64> {
    MatMut::from_column_major_slice_mut(vector, vector.len(), 1)
}

fn square(rows: &[impl AsRef<[f64]>]) -> Result<Mat<f64>> {
    for row in rows {
        check::vector("a row of the matrix", Some(rows.len()), row.as_ref())?;
    }
    Ok(Mat::from_fn(rows.len(), rows.len(), |i, j| rows[j].as_ref()[i]))
}

impl Norm for MatrixMetric {
    fn norm(&self, point: &[f64]) -> Result<f64> {
        self.check(point)?;
        let entry = |j: usize| self.factor.col_as_slice(j)[j..].dot(&point[j..]);
        Ok((0..point.len()).map(entry).collect::<Scratch>().length())
    }

    fn dual_norm(&self, direction: &[f64]) -> Result<f64> {
        self.check(direction)?;
        let mut whitened = Scratch::copy_of(direction);
        solve_lower_triangular_in_place(self.factor.as_ref(), column(&mut whitened), Par::Seq);
        Ok(whitened.length())
    }

    fn maximize_linear(&self, direction: &[f64], maximizer: &mut [f64]) -> Result<()> {
        check::length("the output", direction.len(), maximizer.len())?;
        let dual_norm = self.dual_norm(direction)?;
        for (entry, slope) in maximizer.iter_mut().zip(direction) {
            *entry = if dual_norm > 0.0 { slope / dual_norm } else { 0.0 };
        }
        self.solve(maximizer)
    }
}

/// Takes the matrix without a copy.
#[cfg(feature = "faer-0_24")]
impl TryFrom<Mat<f64>> for MatrixMetric {
    type Error = Error;

    fn try_from(matrix: Mat<f64>) -> Result<Self> {
        Self::from_matrix(matrix)
    }
}

/// Gives the matrix back without a copy.
#[cfg(feature = "faer-0_24")]
impl From<MatrixMetric> for Mat<f64> {
    fn from(metric: MatrixMetric) -> Self {
        metric.matrix
    }
}

/// Lends the matrix.
#[cfg(feature = "faer-0_24")]
impl<'a> From<&'a MatrixMetric> for faer::MatRef<'a, f64> {
    fn from(metric: &'a MatrixMetric) -> Self {
        metric.matrix.as_ref()
    }
}

/// The factor is saved too, as factoring afresh would round differently.
#[derive(Serialize, Deserialize)]
struct Saved {
    matrix: Vec<Vec<f64>>,
    factor: Vec<Vec<f64>>,
}

impl From<MatrixMetric> for Saved {
    fn from(metric: MatrixMetric) -> Self {
        let columns = |matrix: &Mat<f64>| {
            (0..matrix.ncols()).map(|j| matrix.col_as_slice(j).to_vec()).collect()
        };
        Self { matrix: columns(&metric.matrix), factor: columns(&metric.factor) }
    }
}

impl TryFrom<Saved> for MatrixMetric {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        check::length("the saved factor", saved.matrix.len(), saved.factor.len())?;
        let (matrix, factor) = (square(&saved.matrix)?, square(&saved.factor)?);
        if factor.diagonal().column_vector().iter().any(|&pivot| pivot <= 0.0) {
            return Err(Error::NotPositiveDefinite);
        }
        Some(Self { matrix, factor })
            .filter(Self::matches_its_factor)
            .ok_or(Error::Incompatible("the saved factor is not that of the saved matrix"))
    }
}
