//! Projection in a matrix metric onto a weighted ℓ1 ball, by a primal active-set method.
//!
//! While the support and its signs are fixed, the ball is one half-space. A step solves that problem
//! exactly, and stops where a coordinate would change sign. When none would, the zero coordinate
//! whose slope most exceeds the constraint's multiplier joins the support.

use faer::linalg::solvers::Solve;
use regretless_numerics::Scratch;

use super::active_set::{factor_block, gradient_of_distance, rounding_of_gradient};
use crate::matrix::{MatrixMetric, column};
use crate::projections::or_one;
use crate::{ConvexSet, Error, Result, Vector};

/// A coordinate of the support, with its entry in the half-space's normal.
#[derive(Clone, Copy)]
struct Signed {
    coordinate: usize,
    normal: f64,
}

/// Projects onto `ball`, which is `Σ weights_j·|x_j| ≤ radius`.
pub(in crate::sets) fn project_on_l1_ball(
    ball: &impl ConvexSet,
    (weights, radius): (Option<&[f64]>, f64),
    metric: &MatrixMetric,
    point: &mut [f64],
) -> Result<()> {
    metric.check(point)?;
    if radius == 0.0 || ball.contains(point) {
        return ball.project(point);
    }
    let mut current = Scratch::copy_of(point);
    ball.project(&mut current)?;
    let signed =
        |j: usize, sign: f64| Signed { coordinate: j, normal: or_one(weights, j).copysign(sign) };
    let mut support: Vec<Signed> =
        (0..point.len()).filter(|&j| current[j] != 0.0).map(|j| signed(j, current[j])).collect();
    let (mut multiplier, mut newcomer) = (0.0, None);
    for _ in 0..50 * (point.len() + 1) {
        let used: f64 = support.iter().map(|it| it.normal * current[it.coordinate]).sum();
        let gradient = gradient_of_distance(metric, &current, point)?;
        let moves = newton_step(metric, &support, &gradient, radius - used, &mut multiplier)?;
        let blocker = (support.iter().zip(&*moves).enumerate())
            .filter(|(_, (entry, step))| entry.normal * **step < 0.0)
            .map(|(position, (entry, step))| (position, -current[entry.coordinate] / step))
            .min_by(|left, right| left.1.total_cmp(&right.1))
            .filter(|(_, length)| *length < 1.0);
        let length = blocker.map_or(1.0, |(_, length)| length.max(0.0));
        for (entry, step) in support.iter().zip(&*moves) {
            current[entry.coordinate] += length * step;
        }
        let is_optimal = if let Some((position, _)) = blocker {
            let leaver = support.swap_remove(position).coordinate;
            current[leaver] = 0.0;
            // Only rounding can invite a coordinate that then cannot move.
            newcomer.take() == Some(leaver) && length == 0.0
        } else {
            let gradient = gradient_of_distance(metric, &current, point)?;
            let rounding = rounding_of_gradient(metric, &current, point);
            let fall = |j: usize| gradient[j].abs() - multiplier * or_one(weights, j) - rounding[j];
            newcomer = (0..point.len())
                .filter(|&j| fall(j) > 0.0 && support.iter().all(|it| it.coordinate != j))
                .max_by(|&i, &j| fall(i).total_cmp(&fall(j)));
            support.extend(newcomer.map(|j| signed(j, -gradient[j])));
            newcomer.is_none()
        };
        if is_optimal {
            // Scaling back what rounding put outside keeps the zeros, and each entry's precision.
            let used: f64 = (0..point.len()).map(|j| or_one(weights, j) * current[j].abs()).sum();
            point.copy_from_slice(&current);
            point.scale((radius / used).min(1.0));
            return Ok(());
        }
    }
    Err(Error::not_converged("the projection onto an ℓ1 ball in a matrix metric", f64::INFINITY))
}

/// The move of the support to its minimum, if the norm may rise by `room`. It also corrects the
/// constraint's `multiplier`.
fn newton_step(
    metric: &MatrixMetric,
    support: &[Signed],
    gradient: &[f64],
    room: f64,
    multiplier: &mut f64,
) -> Result<Scratch> {
    let normal: Scratch = support.iter().map(|it| it.normal).collect();
    let mut moves = Scratch::filled(support.len(), 0.0);
    if support.is_empty() {
        *multiplier = 0.0;
        return Ok(moves);
    }
    let factor = factor_block(metric, support.len(), |i| support[i].coordinate)?;
    let mut response = Scratch::copy_of(&normal);
    factor.solve_in_place(column(&mut response));
    // Under a wrong multiplier the move is huge, and cancels. The second pass has the right one.
    for _ in 0..2 {
        for (step, entry) in moves.iter_mut().zip(support) {
            *step = -gradient[entry.coordinate] - *multiplier * entry.normal;
        }
        factor.solve_in_place(column(&mut moves));
        let change = ((normal.dot(&moves) - room) / normal.dot(&response)).max(-*multiplier);
        moves.add_scaled(-change, &response);
        *multiplier += change;
    }
    Ok(moves)
}
