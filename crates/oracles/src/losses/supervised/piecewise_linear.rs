//! `max(left·r, right·r)` of the residual `r`, where `left ≤ 0 ≤ right`: the form of every loss
//! with a kink.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;
use regretless_numerics::{larger, smaller};

use super::definition::Target;

pub(super) struct PiecewiseLinear {
    pub(super) target: Target,
    pub(super) left: f64,
    pub(super) right: f64,
}

impl ScalarLoss for PiecewiseLinear {
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        let residual = self.target.residual(prediction);
        self.target.weight * larger(self.left * residual, self.right * residual).abs()
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        let slope = match self.target.residual(prediction) {
            residual if residual < 0.0 => self.left,
            residual if residual > 0.0 => self.right,
            zero_or_nan => zero_or_nan,
        };
        self.target.weight * slope
    }

    #[inline]
    fn slopes(&self, prediction: f64) -> (f64, f64) {
        if self.target.residual(prediction) == 0.0 {
            (self.target.weight * self.left, self.target.weight * self.right)
        } else {
            (self.slope(prediction), self.slope(prediction))
        }
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        let (end, start) = (self.target.residual(to), self.target.residual(from));
        if start == 0.0 {
            return 0.0;
        }
        self.target.weight * (self.right - self.left) * larger(0.0, -start.signum() * end)
    }

    /// A step that would pass the kink stops there.
    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        let (weight, residual) = (self.target.weight, self.target.residual(prediction));
        if residual == 0.0 {
            return Ok(0.0);
        }
        Ok(smaller(weight * self.right, larger(weight * self.left, residual / reach.abs())))
    }
}
