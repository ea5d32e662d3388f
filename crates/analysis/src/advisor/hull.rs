//! Any set that is symmetric under sign changes, through its squares.

use regretless_geometry::Bounded;
use regretless_numerics::reduce;

use super::axes::{UNBOUNDED, conjugate, relative_powers};
use super::candidate::Candidate;
use super::candidate_bounds::CandidateBounds;
use super::gradients::GradientBall;
use super::hardest_point::Saddle;
use super::lower::LowerBound;
use super::{Method, Regime};
use crate::{Error, Result};

/// How far the two sides of the duality may differ, relatively.
const MAX_GAP: f64 = 1e-7;
/// The bound for staying takes a linear program for each axis, so it is tried only up to this many.
const MAX_PROBED_AXES: usize = 1024;

pub(super) fn candidate_bounds(
    set: &dyn Bounded,
    squares: &dyn Bounded,
    is_quadratically_convex: bool,
    gradients: &GradientBall,
    rounds: u64,
) -> Result<CandidateBounds> {
    let (q, dimension) = (gradients.q, gradients.scales.len());
    if squares.diameter(dimension)?.is_infinite() {
        return Err(UNBOUNDED);
    }
    let diagonal = |method, metric: &[f64]| -> Result<Candidate> {
        let slope = gradients.largest(2.0, |j| metric[j].sqrt().recip());
        Ok(Candidate { method, radius: squares.support(metric)?.max(0.0).sqrt(), slope })
    };
    let descent = diagonal(Method::GradientDescent, &vec![1.0; dimension])?;
    let Saddle { stakes, preconditioner } = Saddle::find(squares, descent.radius, gradients)?;
    let best = diagonal(Method::Preconditioned, &preconditioner)?;

    // Every point of the hull bounds the best rate from below, and every λ from above.
    let dual = conjugate(q.max(2.0));
    let (floor, rate) = (reduce::lp_norm(&stakes, dual), best.radius * best.slope);
    if (rate - floor).abs() > MAX_GAP * floor || rate.is_nan() {
        return Err(Error::not_converged("the search for a preconditioner", rate / floor - 1.0));
    }

    let gradient = gradients.on_surface(relative_powers(&stakes, conjugate(q) - 1.0));
    let pairing = set.support(&gradient)?;
    let mut lower = LowerBound::on_one_line(pairing, gradient, rounds);
    let mut staying = rate;
    if q < 2.0 {
        let split = LowerBound::on_rectangle(gradients, &relative_powers(&stakes, 2.0), rounds);
        let bound = set.support(&split.direction)?;
        lower = lower.or(split.worth(bound));
        if pairing * (rounds as f64).sqrt() < rate && dimension <= MAX_PROBED_AXES {
            // The norm of exponent q* lies between the ℓ2 norm and the max norm.
            let blend = 2.0 / conjugate(q);
            staying = rate.powf(blend) * largest_stake(squares, gradients)?.powf(1.0 - blend);
        }
    }
    Ok(CandidateBounds {
        rounds,
        regime: if is_quadratically_convex {
            Regime::quadratically_convex(q)
        } else {
            Regime::Unproved
        },
        is_quadratically_convex,
        preconditioner,
        adagrad: None,
        descent,
        rivals: vec![best],
        staying,
        lower,
    })
}

/// `sup ‖scales ⊙ θ‖_∞` over the hull.
fn largest_stake(squares: &dyn Bounded, gradients: &GradientBall) -> Result<f64> {
    let (mut axis, mut largest) = (vec![0.0; gradients.scales.len()], 0.0);
    for (j, scale) in gradients.scales.iter().enumerate() {
        axis[j] = 1.0;
        largest = f64::max(largest, scale * squares.support(&axis)?.sqrt());
        axis[j] = 0.0;
    }
    Ok(largest)
}
