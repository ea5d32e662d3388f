//! The best preconditioner for a quadratically convex set, found through its dual.
//!
//! Minimizing `S(λ)·G(λ)` is not smooth where the set has corners. Its dual is: maximize
//! `Σ (scale_j²·x_j)^t` over the squares `x`, with `t = q*/2`. That is concave with a diagonal
//! Hessian, so a step of Newton's method is one projection in a diagonal metric. The gradient at the
//! maximum is the best `λ`.

use regretless_geometry::Bounded;
use regretless_numerics::{LEAST_RELATIVE_WEIGHT, reduce};

use super::axes::{conjugate, relative_powers};
use super::gradients::GradientBall;
use crate::Result;

const MAX_STEPS: usize = 300;
/// A square may fall by this factor in one step, which keeps it positive.
const MAX_FALL: f64 = 8.0;
/// The least square, relative to the largest. It keeps the Hessian within a metric's range.
const LEAST_SQUARE: f64 = 1e-60;
/// The relative change at which a square has settled.
const TOLERANCE: f64 = 1e-9;

/// A point `θ` of the set and a preconditioner, each meant to be the best answer to the other.
pub(super) struct Saddle {
    /// `scales ⊙ |θ|`.
    pub(super) stakes: Vec<f64>,
    /// Its largest entry is 1.
    pub(super) preconditioner: Vec<f64>,
}

impl Saddle {
    /// The saddle for the set of `squares`, whose points are no longer than `radius`. The caller
    /// judges it by the duality gap.
    pub(super) fn find(
        squares: &dyn Bounded,
        radius: f64,
        gradients: &GradientBall,
    ) -> Result<Self> {
        let (scales, power) = (&gradients.scales, conjugate(gradients.q.max(2.0)) / 2.0);
        let mut slopes = relative_powers(scales, 2.0 * power);
        let mut point = vec![0.0; scales.len()];
        if power == 1.0 || radius == 0.0 {
            // The dual is linear. By symmetry its minimizer serves as well as its maximizer.
            squares.minimize_linear(&slopes, &mut point)?;
        } else {
            slopes = newton(squares, radius * radius, &slopes, power, &mut point)?;
        }
        let steepest = reduce::max_size(&slopes);
        let relative = |slope: &f64| (slope / steepest).max(LEAST_RELATIVE_WEIGHT);
        Ok(Self {
            stakes: point.iter().zip(scales).map(|(x, scale)| scale * x.abs().sqrt()).collect(),
            preconditioner: slopes.iter().map(relative).collect(),
        })
    }
}

/// Maximizes `Σ gains_j·x_j^power` over `squares` from `x_j = start`. Leaves a point of the set in
/// `point`, and returns the gradient up to a factor.
fn newton(
    squares: &dyn Bounded,
    start: f64,
    gains: &[f64],
    power: f64,
    point: &mut [f64],
) -> Result<Vec<f64>> {
    let mut current = vec![start; gains.len()];
    let (mut slopes, mut hessian) = (gains.to_vec(), gains.to_vec());
    for _ in 0..MAX_STEPS {
        for (target, square) in point.iter_mut().zip(&current) {
            *target = square * (1.0 + (1.0 - power).recip());
        }
        squares.project_diagonal(&hessian, point)?;
        let largest = reduce::max_size(&current);
        let mut is_settled = true;
        for (j, square) in current.iter_mut().enumerate() {
            let next = point[j].max(*square / MAX_FALL).max(LEAST_SQUARE * largest);
            is_settled &= (next - *square).abs() <= TOLERANCE * *square;
            *square = next;
            slopes[j] = gains[j] * (next / largest).powf(power - 1.0);
            hessian[j] = slopes[j] / (next / largest);
        }
        if is_settled {
            break;
        }
    }
    Ok(slopes)
}
