//! Projection onto an axis-aligned ellipsoid in a diagonal metric.
//!
//! With `u = w ⊙ x / radius`, the answer is `u_j = v_j/(1 + μ·c_j)`, where `v` is the given point
//! in the same units, `c = w²/metric`, and `μ` makes `‖u‖₂ = 1`. As `1/‖u‖₂` is concave in `μ`,
//! Newton's method rises to the root without passing it.

use regretless_numerics::{Scratch, larger, reduce};

use super::{or_one, power};
use crate::Result;

const MAX_STEPS: usize = 100;

/// Projects a point outside `{‖w ⊙ x‖₂ ≤ radius}`, with `radius > 0`, onto it.
pub(crate) fn project(
    point: &mut [f64],
    radius: f64,
    weights: Option<&[f64]>,
    metric: Option<&[f64]>,
) -> Result<()> {
    let sizes: Scratch = point
        .iter()
        .enumerate()
        .map(|(j, entry)| or_one(weights, j) * entry.abs() / radius)
        .collect();
    let rates: Scratch =
        (0..point.len()).map(|j| or_one(weights, j).powi(2) / or_one(metric, j)).collect();
    // Start where no coordinate is above 1, so that no square overflows.
    let [mut multiplier] =
        reduce::fold(&sizes, &rates, 0.0, larger, |size, rate| [(size - 1.0) / rate]);
    for _ in 0..MAX_STEPS {
        let [squares, slope] = reduce::sums(&sizes, &rates, |size, rate| {
            let shrink = (1.0 + multiplier * rate).recip();
            let square = (size * shrink) * (size * shrink);
            [square, square * rate * shrink]
        });
        let length = squares.sqrt();
        let next = multiplier + (length - 1.0) * squares / slope;
        if !(next.is_finite()
            && reduce::all(&rates, |rate| rate.is_normal() & (next * rate).is_finite()))
        {
            break;
        }
        if length - 1.0 <= 4.0 * f64::EPSILON || next <= multiplier {
            for (entry, rate) in point.iter_mut().zip(&*rates) {
                *entry /= (1.0 + multiplier * rate) * length.max(1.0);
            }
            return Ok(());
        }
        multiplier = next;
    }
    // The scales are beyond plain arithmetic; logarithms reach any.
    power::project(point, 2.0, radius, weights, metric)
}
