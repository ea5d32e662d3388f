//! Implementations written as a user would, with nothing but the public API.

use regretless_divergences::{Function, Minimize, Regularizer, Result, ScalarLoss, Step};
use regretless_geometry::{BoxSet, ConvexSet, LpNorm, Norm, Vector, Whole};

/// `h(x) = Σ (cosh x_j − 1)`, whose curvature is at least 1.
#[derive(Clone, Copy)]
pub(crate) struct Cosh;

impl Function for Cosh {
    fn value(&self, point: &[f64]) -> Result<f64> {
        Ok(self.iterate(point)?.iter().map(|entry| entry.cosh() - 1.0).sum())
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        subgradient.fill(0.0);
        self.add_gradient_change(1.0, &self.iterate(point)?, &point.origin(), subgradient);
        Ok(())
    }
}

impl Regularizer for Cosh {
    type Point = [f64];
    type Iterate = Vec<f64>;

    fn iterate(&self, point: &[f64]) -> Result<Vec<f64>> {
        Whole.project(&mut point.to_vec()).map(|()| point.to_vec())
    }

    fn distance(&self, to: &Vec<f64>, from: &Vec<f64>) -> Result<f64> {
        from.check("the point", to)?;
        let tail = |gap: f64| {
            if gap.abs() < 1e-4 {
                gap * gap * (0.5 + gap / 6.0 + gap * gap / 24.0)
            } else {
                gap.exp_m1() - gap
            }
        };
        let term = |(&gap, from): (&f64, &f64)| {
            (from.exp() * tail(gap)).midpoint((-from).exp() * tail(-gap))
        };
        Ok(to.minus(from).iter().zip(from).map(term).sum())
    }

    fn norm(&self, vector: &[f64]) -> Result<f64> {
        LpNorm::L2.norm(vector)
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        self.norm(gradient)
    }

    fn add_gradient_change(&self, factor: f64, to: &Vec<f64>, from: &Vec<f64>, sum: &mut [f64]) {
        for (j, total) in sum.iter_mut().enumerate() {
            *total += factor * (to[j].sinh() - from[j].sinh());
        }
    }
}

impl Minimize<BoxSet> for Cosh {
    fn minimize(&self, set: &BoxSet, step: &Step<'_>, point: &mut Vec<f64>) -> Result<()> {
        point.check("the linear term", step.linear())?;
        for (entry, slope) in point.iter_mut().zip(step.linear()) {
            *entry = (entry.sinh() - step.size() * slope).asinh();
        }
        set.project(point)
    }
}

/// `|prediction|`, which has a kink.
pub(crate) struct Absolute;

impl ScalarLoss for Absolute {
    fn value(&self, prediction: f64) -> f64 {
        prediction.abs()
    }

    fn slope(&self, prediction: f64) -> f64 {
        prediction.signum()
    }

    fn slopes(&self, prediction: f64) -> (f64, f64) {
        if prediction == 0.0 { (-1.0, 1.0) } else { (prediction.signum(), prediction.signum()) }
    }
}
