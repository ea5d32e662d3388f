//! Schedules that add an outer product each round.

use regretless_divergences::FullMatrix;
use regretless_geometry::{Error, MatrixMetric, Result};
use serde::{Deserialize, Serialize};

use super::{Round, Schedule};
use crate::limits::{Scale, checked_scale};

/// The matrix `ridge·I` plus one outer product a round, at a cost of `O(d²)`. See
/// [`methods::online_newton`](crate::methods::online_newton) for an example.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewtonSchedule {
    /// The weight of each `ggᵀ`. Without one, the increment is the loss's own Hessian.
    gain: Option<Scale>,
    matrix: FullMatrix,
}

impl NewtonSchedule {
    /// `ridge·I + gain·Σ ggᵀ`.
    ///
    /// # Errors
    ///
    /// Unless `ridge` and `gain` are between `1e-100` and `1e100`, and `dimension` is within
    /// [`MatrixMetric::MAX_DIMENSION`].
    pub fn from_gradients(dimension: usize, ridge: f64, gain: f64) -> Result<Self> {
        Ok(Self {
            gain: Some(Scale::new("the gain", gain)?),
            ..Self::from_curvatures(dimension, ridge)?
        })
    }

    /// `ridge·I + Σ ∇²f_t`, for losses of a linear prediction.
    ///
    /// # Errors
    ///
    /// As [`Self::from_gradients`].
    pub fn from_curvatures(dimension: usize, ridge: f64) -> Result<Self> {
        let matrix = MatrixMetric::scaled_identity(dimension, checked_scale("the ridge", ridge)?)?;
        Ok(Self { gain: None, matrix: FullMatrix::new(matrix) })
    }
}

impl Schedule for NewtonSchedule {
    type Regularizer = FullMatrix;

    fn regularizer(&self) -> &FullMatrix {
        &self.matrix
    }

    fn observe(&mut self, round: &Round<'_, FullMatrix>) -> Result<()> {
        let (weight, vector) =
            (self.gain.map(|gain| (gain.get(), round.gradient())).or(round.curvature())).ok_or(
                Error::Incompatible("this method needs the loss's curvature: use `update_linear`"),
            )?;
        self.matrix.metric_mut().add_outer_product(weight, vector)
    }

    fn scale_step(&mut self, factor: f64) -> Result<()> {
        let gain = self.gain.ok_or(Error::Incompatible("the losses' own curvature has no step"))?;
        let gain = Scale::new("the gain", gain.get() / factor)?;
        let matrix = self.matrix.metric().affine(factor.recip(), 0.0)?;
        *self = Self { gain: Some(gain), matrix: FullMatrix::new(matrix) };
        Ok(())
    }

    fn is_exact(&self) -> bool {
        true
    }
}
