//! The matrix `B` of the method `θ ← θ − Bg`.

use regretless_geometry::{Error, Result};
use regretless_numerics::{Positive, check};

use crate::round::check_count;

/// What a [`EuclideanTrap`](crate::EuclideanTrap) needs to know of the positive definite matrix `B`
/// in `θ ← θ − Bg`. It takes `O(d)` memory, whatever the matrix.
///
/// ```
/// use regretless_oracles::Preconditioner;
///
/// let rows = [[2.0, 0.0], [0.0, 2.0]];
/// assert_eq!(Preconditioner::full(2, |i, j| rows[i][j])?, Preconditioner::scalar(2, 2.0)?);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Preconditioner {
    pub(super) diagonal: Vec<f64>,
    /// Signs `s` with `sᵀBs ≥ tr B`.
    pub(super) signs: Vec<f64>,
    /// `1ᵀB1`.
    pub(super) total: f64,
}

impl Preconditioner {
    /// `B = step·I`: gradient descent.
    ///
    /// # Errors
    ///
    /// As [`Self::diagonal`].
    pub fn scalar(dimension: usize, step: f64) -> Result<Self> {
        Self::diagonal(vec![Positive::new("the step", step)?.get(); dimension])
    }

    /// A step for each coordinate.
    ///
    /// # Errors
    ///
    /// If there is no step, or one is not from `1e-100` to `1e100`.
    pub fn diagonal(steps: Vec<f64>) -> Result<Self> {
        let dimension = check_count("the dimension", steps.len())?;
        check_scales("the preconditioner's diagonal", &steps)?;
        Ok(Self { signs: vec![1.0; dimension], total: steps.iter().sum(), diagonal: steps })
    }

    /// The matrix with `B_ij = entry(i, j)`. Each entry is read once, and only the symmetric part
    /// matters. Positive definiteness is not checked in full.
    ///
    /// # Errors
    ///
    /// As [`Self::diagonal`], if an entry is NaN or above `1e100` in size, or if `1ᵀB1 ≤ 0`.
    pub fn full(dimension: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Result<Self> {
        let mut matrix = Self::diagonal((0..dimension).map(|j| entry(j, j)).collect())?;
        let mut checked = |i, j| {
            let value = entry(i, j);
            let holds = value.abs() <= check::SIZE_LIMIT;
            check::number("an entry of the preconditioner", check::MODERATE, value, holds)
        };
        for j in 0..dimension {
            let mut coupling = 0.0;
            for i in 0..j {
                let pair = checked(i, j)? + checked(j, i)?;
                coupling += matrix.signs[i] * pair;
                matrix.total += pair;
            }
            // With this sign, the terms that join j to earlier coordinates do not lower sᵀBs.
            matrix.signs[j] = if coupling < 0.0 { -1.0 } else { 1.0 };
        }
        if matrix.total > 0.0 { Ok(matrix) } else { Err(Error::NotPositiveDefinite) }
    }
}

/// Requires entries that, like their reciprocals, are positive and within the size limit.
pub(super) fn check_scales(name: &'static str, scales: &[f64]) -> Result<()> {
    let holds = |scale: f64| (1e-100..=check::SIZE_LIMIT).contains(&scale);
    Ok(check::entries(name, "from 1e-100 to 1e100", scales, holds)?)
}
