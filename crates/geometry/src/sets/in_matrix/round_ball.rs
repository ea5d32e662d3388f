//! Projection in a matrix metric onto the Euclidean ball.

use regretless_numerics::Scratch;

use crate::matrix::MatrixMetric;
use crate::{Error, Norm, Result, Vector};

const MAX_STEPS: usize = 100;

/// The answer is `(A + μI)⁻¹Ay`, at the `μ` that puts it on the sphere. Newton's method on the
/// reciprocal of its length rises to that `μ` without passing it (Moré and Sorensen).
pub(in crate::sets) fn project_on_round_ball(
    radius: f64,
    metric: &MatrixMetric,
    point: &mut [f64],
) -> Result<()> {
    metric.check(point)?;
    if point.length() <= radius {
        return Ok(());
    } else if radius == 0.0 {
        point.fill(0.0);
        return Ok(());
    }
    let (mut pull, mut guess) = (Scratch::copy_of(point), Scratch::copy_of(point));
    metric.apply(&mut pull)?;
    let (mut multiplier, mut dual_norm) = (0.0, metric.dual_norm(point)?);
    for _ in 0..MAX_STEPS {
        let length = guess.length();
        let next = multiplier + (length / dual_norm).powi(2) * (length - radius) / radius;
        if length - radius <= 4.0 * f64::EPSILON * radius || next <= multiplier {
            point.copy_from_slice(&guess);
            point.scale(radius / length);
            return Ok(());
        }
        multiplier = next;
        let shifted = metric.affine(1.0, multiplier)?;
        guess.copy_from_slice(&pull);
        shifted.solve(&mut guess)?;
        dual_norm = shifted.dual_norm(&guess)?;
        // A multiplier lost in the rounding of the diagonal can gain nothing more.
        if guess.length() >= length && length - radius <= 1e-6 * radius {
            point.copy_from_slice(&guess);
            point.scale(radius / guess.length());
            return Ok(());
        }
    }
    Err(Error::not_converged(
        "the projection onto a ball in a matrix metric",
        guess.length() / radius - 1.0,
    ))
}
