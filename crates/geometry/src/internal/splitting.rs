//! Minimizing `F + G` when each can be minimized alone: the alternating direction method of
//! multipliers, for the pairings that have no closed form.

use super::{Scratch, reduce};
use crate::{Error, Result, Vector};

const MAX_STEPS: usize = 200_000;
const TOLERANCE: f64 = 2e-14;
/// How far the stiffness may move from the caller's estimate, either way.
const STIFFNESS_RANGE: f64 = 1e12;

/// Replaces `point`, a first guess, with `argmin F + G`.
///
/// `first(ρ, v)` replaces `v` with `argmin F + ρ‖· − v‖²/2`, and `second` does so for `G`. The
/// result is an output of `second`, so it has that part's zeros and bounds exactly. `stiffness` is
/// an estimate of a good `ρ`: the curvature of the problem. On failure `point` is unchanged.
pub fn split(
    solver: &'static str,
    stiffness: f64,
    point: &mut [f64],
    mut first: impl FnMut(f64, &mut [f64]) -> Result<()>,
    mut second: impl FnMut(f64, &mut [f64]) -> Result<()>,
) -> Result<()> {
    let mut current = Scratch::copy_of(point);
    let mut previous = Scratch::copy_of(point);
    let mut proposal = Scratch::copy_of(point);
    let mut multiplier = Scratch::filled(point.len(), 0.0);
    let (mut rho, mut next_review, mut residual) = (stiffness, 8, f64::INFINITY);
    for step in 1..=MAX_STEPS {
        proposal.copy_from_slice(&current);
        proposal.add_scaled(-1.0, &multiplier);
        first(rho, &mut proposal)?;
        std::mem::swap(&mut current, &mut previous);
        multiplier.add_scaled(1.0, &proposal);
        current.copy_from_slice(&multiplier);
        second(rho, &mut current)?;
        multiplier.add_scaled(-1.0, &current);

        let (disagreement, movement) =
            (distance(&proposal, &current), distance(&previous, &current));
        let (size, force) = (reduce::max_size(&current), reduce::max_size(&multiplier));
        residual = disagreement.max(movement);
        if residual <= TOLERANCE * (size + force) {
            if step > MAX_STEPS / 2 {
                tracing::warn!(solver, step, "an iterative solver came near its limit");
            }
            point.copy_from_slice(&current);
            return Ok(());
        }
        // Balance the two relative residuals, ever more rarely so that the iteration can settle.
        if step == next_review {
            next_review += 8 + step / 8;
            let imbalance = (disagreement * force / (movement * size)).sqrt();
            if !(0.5..=2.0).contains(&imbalance) && !imbalance.is_nan() {
                let balanced = (rho * imbalance.clamp(0.25, 4.0))
                    .clamp(stiffness / STIFFNESS_RANGE, stiffness * STIFFNESS_RANGE);
                multiplier.scale(rho / balanced);
                rho = balanced;
            }
        }
    }
    Err(Error::not_converged(solver, residual))
}

fn distance(first: &[f64], second: &[f64]) -> f64 {
    reduce::fold(first, second, 0.0, super::larger, |left, right| [(left - right).abs()])[0]
}
