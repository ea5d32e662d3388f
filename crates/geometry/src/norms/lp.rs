//! Weighted ℓp norms.

use regretless_numerics::{Exponent, Scratch, Weights, check, reduce};
use serde::{Deserialize, Serialize};

use super::Norm;
use crate::Result;

/// `‖w ⊙ x‖_p = (Σ |w_j x_j|^p)^(1/p)`, for `1 ≤ p ≤ ∞`. Its dual is `‖g / w‖_q`, where
/// `1/p + 1/q = 1`.
///
/// ```
/// use regretless_geometry::{LpNorm, Norm};
///
/// let norm = LpNorm::L2.with_weights(vec![3.0, 2.0])?;
/// assert_eq!(norm.norm(&[1.0, 2.0])?, 5.0);
/// assert_eq!(norm.dual_norm(&[9.0, 8.0])?, 5.0);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LpNorm {
    p: Exponent,
    weights: Option<Weights>,
}

impl LpNorm {
    /// The sum of sizes.
    pub const L1: Self = Self { p: Exponent::ONE, weights: None };
    /// The Euclidean norm.
    pub const L2: Self = Self { p: Exponent::TWO, weights: None };
    /// The largest size.
    pub const MAX: Self = Self { p: Exponent::INFINITY, weights: None };

    /// The unweighted norm, for vectors of any length. `p` may be [`f64::INFINITY`].
    ///
    /// # Errors
    ///
    /// If `p` is below 1 or NaN.
    pub fn new(p: f64) -> Result<Self> {
        Ok(Self { p: Exponent::new(p)?, weights: None })
    }

    /// The same exponent with weights `w`, which fix the dimension.
    ///
    /// # Errors
    ///
    /// Unless every weight is between `1e-307` and `1e307`.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self> {
        Ok(Self { weights: Some(weights.try_into()?), ..self })
    }

    /// The exponent.
    pub fn p(&self) -> f64 {
        self.p.get()
    }

    /// The weights, unless all are 1.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The dual norm.
    #[must_use]
    pub fn dual(&self) -> Self {
        Self { p: self.p.conjugate(), weights: self.weights.as_ref().map(Weights::reciprocals) }
    }

    pub(crate) fn dimension(&self) -> Option<usize> {
        self.weights().map(<[f64]>::len)
    }

    fn weighted(
        &self,
        vector: &[f64],
        p: Exponent,
        weigh: impl Fn(f64, f64) -> f64,
    ) -> Result<f64> {
        check::vector("the vector", self.dimension(), vector)?;
        let Some(weights) = self.weights() else { return Ok(reduce::lp_norm(vector, p.get())) };
        let weighted: Scratch =
            vector.iter().zip(weights).map(|(&entry, &weight)| weigh(entry, weight)).collect();
        Ok(reduce::lp_norm(&weighted, p.get()))
    }
}

impl Norm for LpNorm {
    fn norm(&self, point: &[f64]) -> Result<f64> {
        self.weighted(point, self.p, |entry, weight| entry * weight)
    }

    fn dual_norm(&self, direction: &[f64]) -> Result<f64> {
        self.weighted(direction, self.p.conjugate(), |entry, weight| entry / weight)
    }

    fn maximize_linear(&self, direction: &[f64], maximizer: &mut [f64]) -> Result<()> {
        check::vector("the direction", self.dimension(), direction)?;
        check::length("the output", direction.len(), maximizer.len())?;
        let unweigh = |vector: &mut [f64]| {
            for (entry, weight) in vector.iter_mut().zip(self.weights().unwrap_or_default()) {
                *entry /= weight;
            }
        };
        // Only the direction matters, so start from a size that no weight can overflow.
        maximizer.copy_from_slice(direction);
        if normalize(maximizer, f64::INFINITY) {
            unweigh(maximizer);
            normalize(maximizer, f64::INFINITY);
            // Hölder's inequality is tight at |x_j| ∝ |g_j|^(q−1). At q = ∞ that keeps the ties.
            let power = (self.p() - 1.0).recip();
            for entry in maximizer.iter_mut().filter(|entry| **entry != 0.0) {
                *entry = entry.abs().powf(power).copysign(*entry);
            }
            normalize(maximizer, self.p());
            unweigh(maximizer);
        }
        Ok(())
    }
}

/// Scales `vector` to unit ℓp norm, and tells whether it could.
fn normalize(vector: &mut [f64], p: f64) -> bool {
    let norm = reduce::lp_norm(vector, p);
    for entry in vector.iter_mut().filter(|_| norm > 0.0) {
        *entry /= norm;
    }
    norm > 0.0
}
