//! `argmin ½(x − y)ᵀA(x − y) + l1·‖x‖₁` between bounds, with or without a fixed sum, by the primal
//! active-set method.
//!
//! Each coordinate is pinned at a knot (a bound, or 0 under an ℓ1 penalty) or free between two. A
//! step solves for the free ones exactly and stops at the first knot in the way. When none is in
//! the way, the pinned coordinate that most wants to move is freed.

use faer::linalg::solvers::{Llt, Solve};
use faer::{Mat, Side};
use regretless_numerics::{Scratch, check, reduce};

use crate::matrix::{MatrixMetric, column};
use crate::{BoxSet, ConvexSet, Error, Result, Vector};

impl MatrixMetric {
    /// Replaces `y` with `argmin ½(x − y)ᵀA(x − y) + l1·‖x‖₁` over a box.
    ///
    /// ```
    /// use regretless_geometry::{BoxSet, MatrixMetric};
    ///
    /// let metric = MatrixMetric::from_rows(&[[4.0, 0.0], [0.0, 1.0]])?;
    /// let mut point = [1.0, 1.0];
    /// metric.prox_l1(&BoxSet::UNBOUNDED, 2.0, &mut point)?;
    /// assert_eq!(point, [0.5, 0.0]);
    /// # Ok::<(), regretless_geometry::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `l1` is negative or NaN, `point` is invalid, or the method does not converge.
    pub fn prox_l1(&self, bounds: &BoxSet, l1: f64, point: &mut [f64]) -> Result<()> {
        check::number("the ℓ1 strength", "at least 0", l1, l1 >= 0.0)?;
        Problem { metric: self, bounds, l1, fixed_sum: false }.solve(bounds, point)
    }
}

/// Projects onto `set`, which is a simplex whose coordinates are at most `cap`.
pub(crate) fn project_with_fixed_sum(
    set: &impl ConvexSet,
    cap: f64,
    metric: &MatrixMetric,
    point: &mut [f64],
) -> Result<()> {
    Problem { metric, bounds: &BoxSet::uniform(0.0, cap)?, l1: 0.0, fixed_sum: true }
        .solve(set, point)
}

struct Problem<'a> {
    metric: &'a MatrixMetric,
    bounds: &'a BoxSet,
    l1: f64,
    fixed_sum: bool,
}

/// A free coordinate: the knots on either side, and the slope of the penalty between them.
#[derive(Clone, Copy)]
struct Free {
    coordinate: usize,
    low: f64,
    high: f64,
    slope: f64,
}

impl Problem<'_> {
    fn solve(&self, set: &impl ConvexSet, point: &mut [f64]) -> Result<()> {
        self.metric.check(point)?;
        let mut current = Scratch::copy_of(point);
        set.project(&mut current)?;
        if self.l1 == 0.0 && current[..] == *point {
            return Ok(());
        }
        let inside = |&j: &usize| {
            let (up, down) = (self.segment(j, current[j], 1.0), self.segment(j, current[j], -1.0));
            up.zip(down).filter(|(up, down)| up.low == down.low).map(|(up, _)| up)
        };
        let mut free: Vec<Free> = (0..point.len()).filter_map(|j| inside(&j)).collect();
        if self.fixed_sum && free.is_empty() {
            // The sum's multiplier is defined only while some coordinate is free.
            free.extend((0..point.len()).find_map(|j| self.segment(j, current[j], -1.0)));
        }
        for _ in 0..50 * (point.len() + 1) {
            let moves =
                self.newton_step(&free, &gradient_of_distance(self.metric, &current, point)?)?;
            let room = |(entry, &step): (&Free, &f64)| {
                let knot = if step > 0.0 { entry.high } else { entry.low };
                (
                    if step == 0.0 {
                        f64::INFINITY
                    } else {
                        (knot - current[entry.coordinate]) / step
                    },
                    knot,
                )
            };
            let blocker = (free.iter().zip(&*moves).map(room).enumerate())
                .min_by(|left, right| left.1.0.total_cmp(&right.1.0))
                .filter(|(_, (length, _))| *length < 1.0);
            let length = blocker.map_or(1.0, |(_, (length, _))| length);
            for (entry, step) in free.iter().zip(&*moves) {
                current[entry.coordinate] =
                    (current[entry.coordinate] + length * step).clamp(entry.low, entry.high);
            }
            if let Some((position, (_, knot))) = blocker {
                current[free.swap_remove(position).coordinate] = knot;
            } else if let Some(entry) = self.most_eager(&free, &current, point)? {
                free.push(entry);
            } else {
                point.copy_from_slice(&current);
                return Ok(());
            }
        }
        Err(Error::not_converged("the active-set method", f64::INFINITY))
    }

    /// The stretch that coordinate `j` enters on leaving `value` in `direction`, if it can.
    fn segment(&self, j: usize, value: f64, direction: f64) -> Option<Free> {
        let (mut low, mut high) = self.bounds.interval(j);
        let positive = value > 0.0 || (value == 0.0 && direction > 0.0);
        if self.l1 > 0.0 {
            if positive { low = low.max(0.0) } else { high = high.min(0.0) }
        }
        let can_move = if direction > 0.0 { value < high } else { value > low };
        can_move.then_some(Free {
            coordinate: j,
            low,
            high,
            slope: if positive { self.l1 } else { -self.l1 },
        })
    }

    /// The move of the free coordinates to their minimum, ignoring the knots.
    fn newton_step(&self, free: &[Free], gradient: &[f64]) -> Result<Scratch> {
        let mut moves: Scratch =
            free.iter().map(|entry| -gradient[entry.coordinate] - entry.slope).collect();
        if free.len() <= usize::from(self.fixed_sum) {
            moves.fill(0.0);
            return Ok(moves);
        }
        let factor = factor_block(self.metric, free.len(), |i| free[i].coordinate)?;
        let total = |vector: &[f64]| reduce::sum(vector, |entry| entry);
        if self.fixed_sum {
            // A constant changes nothing on the plane, and would only cancel later.
            let mean = total(&moves) / free.len() as f64;
            moves.iter_mut().for_each(|entry| *entry -= mean);
        }
        factor.solve_in_place(column(&mut moves));
        if self.fixed_sum {
            let mut response = Scratch::filled(free.len(), 1.0);
            factor.solve_in_place(column(&mut response));
            let excess = total(&moves) / total(&response);
            moves.add_scaled(-excess, &response);
        }
        Ok(moves)
    }

    /// The pinned coordinate along which the objective falls fastest, beyond rounding.
    fn most_eager(&self, free: &[Free], current: &[f64], target: &[f64]) -> Result<Option<Free>> {
        let gradient = gradient_of_distance(self.metric, current, target)?;
        let mut pinned = vec![true; current.len()];
        for entry in free {
            pinned[entry.coordinate] = false;
        }
        let level = match free.first() {
            Some(entry) if self.fixed_sum => gradient[entry.coordinate],
            _ => 0.0,
        };
        let mut best =
            (reduce::max_size(&rounding_of_gradient(self.metric, current, target)), None);
        for j in (0..current.len()).filter(|&j| pinned[j]) {
            for direction in [1.0, -1.0] {
                let Some(entry) = self.segment(j, current[j], direction) else { continue };
                let fall = -direction * (gradient[j] - level + entry.slope);
                if fall > best.0 {
                    best = (fall, Some(entry));
                }
            }
        }
        Ok(best.1)
    }
}

/// `A·(current − target)`.
pub(super) fn gradient_of_distance(
    metric: &MatrixMetric,
    current: &[f64],
    target: &[f64],
) -> Result<Scratch> {
    let mut gradient = Scratch::copy_of(current);
    gradient.add_scaled(-1.0, target);
    metric.apply(&mut gradient)?;
    Ok(gradient)
}

/// How far rounding can move each entry of that gradient.
pub(super) fn rounding_of_gradient(
    metric: &MatrixMetric,
    current: &[f64],
    target: &[f64],
) -> Scratch {
    let sizes: Scratch = current.iter().zip(target).map(|(x, y)| x.abs() + y.abs()).collect();
    let rounding =
        |row: &[f64]| 8.0 * f64::EPSILON * reduce::sums(row, &sizes, |a, size| [a.abs() * size])[0];
    metric.rows().map(rounding).collect()
}

/// Factors the rows and columns `coordinate(0..count)` of `A`.
pub(super) fn factor_block(
    metric: &MatrixMetric,
    count: usize,
    coordinate: impl Fn(usize) -> usize,
) -> Result<Llt<f64>> {
    let block = Mat::from_fn(count, count, |i, j| metric.matrix[(coordinate(i), coordinate(j))]);
    block.llt(Side::Lower).map_err(|_| Error::NotPositiveDefinite)
}
