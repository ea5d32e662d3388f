//! Full-matrix AdaGrad's schedule.

use regretless_divergences::FullMatrix;
use regretless_geometry::{Error, MatrixMetric, Result, Vector};
use regretless_numerics::check;
use regretless_numerics::coordinate::LEAST_CURVATURE;
use serde::{Deserialize, Serialize};

use super::{Round, Schedule};
use crate::limits::{Scale, checked_offset};

/// Added to the eigenvalues of `Σ ggᵀ`, relative to the largest. It is above their rounding, which
/// the square root would otherwise magnify into the steps.
const RIDGE: f64 = 1e-13;

/// The matrix `(offset·I + √Σ ggᵀ)/step`. Each round takes an eigendecomposition, in `O(d³)`. See
/// [`methods::full_matrix_adagrad`](crate::methods::full_matrix_adagrad) for an example.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct MatrixSchedule {
    step: Scale,
    offset: f64,
    outer_products: MatrixMetric,
    root: FullMatrix,
}

impl MatrixSchedule {
    /// The schedule before any gradient.
    ///
    /// # Errors
    ///
    /// Unless `step` is between `1e-100` and `1e100`, `offset` between 0 and `1e100`, and
    /// `dimension` within [`MatrixMetric::MAX_DIMENSION`].
    pub fn new(dimension: usize, step: f64, offset: f64) -> Result<Self> {
        Ok(Self {
            step: Scale::new("the step size", step)?,
            offset: checked_offset("the offset", offset)?,
            outer_products: MatrixMetric::scaled_identity(
                dimension,
                LEAST_CURVATURE * LEAST_CURVATURE,
            )?,
            root: FullMatrix::new(MatrixMetric::scaled_identity(
                dimension,
                offset + LEAST_CURVATURE,
            )?),
        })
    }
}

impl Schedule for MatrixSchedule {
    type Regularizer = FullMatrix;

    fn regularizer(&self) -> &FullMatrix {
        &self.root
    }

    fn weight(&self) -> f64 {
        self.step.get().recip()
    }

    fn scale_step(&mut self, factor: f64) -> Result<()> {
        Scale::new("the step size", self.step.get() * factor).map(|step| self.step = step)
    }

    fn observe(&mut self, round: &Round<'_, FullMatrix>) -> Result<()> {
        if round.gradient().length() > 0.0 {
            self.outer_products.add_outer_product(1.0, round.gradient())?;
            let root =
                |eigenvalue: f64, largest: f64| self.offset + (eigenvalue + RIDGE * largest).sqrt();
            self.root = FullMatrix::new(self.outer_products.map_spectrum(root)?);
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Saved {
    step: Scale,
    offset: f64,
    outer_products: MatrixMetric,
    root: FullMatrix,
}

impl TryFrom<Saved> for MatrixSchedule {
    type Error = Error;

    fn try_from(Saved { step, offset, outer_products, root }: Saved) -> Result<Self> {
        check::length(
            "a row of the saved root",
            outer_products.dimension(),
            root.metric().dimension(),
        )?;
        Ok(Self { step, offset: checked_offset("the offset", offset)?, outer_products, root })
    }
}
