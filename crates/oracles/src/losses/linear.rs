//! `⟨g, x⟩`.

use regretless_divergences::Function;
use regretless_geometry::{Result, Vector};
use regretless_numerics::check;

/// `x ↦ ⟨gradient, x⟩`.
///
/// ```
/// use regretless_divergences::Function;
/// use regretless_oracles::Linear;
///
/// assert_eq!(Linear::new(vec![1.0, -2.0])?.value(&[3.0, 1.0])?, 1.0);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    gradient: Vec<f64>,
}

impl Linear {
    /// The linear function with this gradient.
    ///
    /// # Errors
    ///
    /// If an entry is NaN or above `1e100` in size.
    pub fn new(gradient: Vec<f64>) -> Result<Self> {
        check::moderate("the gradient", &gradient)?;
        Ok(Self { gradient })
    }

    /// The gradient.
    pub fn gradient(&self) -> &[f64] {
        &self.gradient
    }

    /// The function whose gradient `write` makes out of zeros, in the storage of `spent`.
    pub(crate) fn written(
        spent: Option<Self>,
        dimension: usize,
        write: impl FnOnce(&mut [f64]),
    ) -> Result<Self> {
        let mut gradient = spent.map(|spent| spent.gradient).unwrap_or_default();
        gradient.clear();
        gradient.resize(dimension, 0.0);
        write(&mut gradient);
        Self::new(gradient)
    }
}

impl Function for Linear {
    fn value(&self, point: &[f64]) -> Result<f64> {
        self.gradient.check("the point", point)?;
        Ok(self.gradient.dot(point))
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        self.gradient.check("the point", point)?;
        check::length("the subgradient", point.len(), subgradient.len())?;
        subgradient.assign(&self.gradient);
        Ok(())
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        self.gradient.check("the point", point)?;
        self.gradient.check("the direction", direction)?;
        Ok(self.gradient.dot(direction))
    }

    fn divergence(&self, to: &[f64], from: &[f64]) -> Result<f64> {
        self.gradient.check("the point", to)?;
        self.gradient.check("the point", from)?;
        Ok(0.0)
    }
}
