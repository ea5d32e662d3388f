//! Projection onto a weighted ℓp ball, `1 < p < ∞`, in a diagonal metric.
//!
//! With `u = w ⊙ |x| / radius`, optimality reads `u_j + μ·c_j·u_j^(p−1) = v_j`, where `v` is the
//! given point in the same units, `c = w²/metric`, and `μ` makes `‖u‖_p = 1`. All of it is solved in
//! logarithms, where no scale overflows and each coordinate's equation is convex, so that Newton's
//! method converges from any start.

use regretless_numerics::{Scratch, exp, larger, ln, reduce, smaller, vectorized};

use crate::{Error, Result, Vector};

const SOLVER: &str = "the projection onto an ℓp ball";
const MAX_STEPS: usize = 200;
/// Coordinates iterate together in blocks that stay in the first cache.
const BLOCK: usize = 256;
/// Stands for `ln 0`, and keeps differences finite.
const LOG_OF_ZERO: f64 = -1e5;

struct Problem {
    p: f64,
    /// `ln v`.
    targets: Scratch,
    /// `ln c`.
    offsets: Scratch,
    /// `ln u`, at the latest multiplier.
    logs: Scratch,
    /// `−d ln u / d ln μ`, at the latest multiplier.
    rates: Scratch,
}

/// Projects a point outside `{‖w ⊙ x‖_p ≤ radius}`, with `radius > 0`, onto it.
pub(crate) fn project(
    point: &mut [f64],
    p: f64,
    radius: f64,
    weights: Option<&[f64]>,
    metric: Option<&[f64]>,
) -> Result<()> {
    let mut problem = Problem::new(point, p, radius, weights, metric);
    let log_norm = problem.solve()?;
    vectorized(
        point.len(),
        #[inline(always)]
        || {
            for (entry, log) in point.iter_mut().zip(&*problem.logs) {
                let size = radius * exp(log - log_norm);
                *entry = if *entry == 0.0 { 0.0 } else { size.copysign(*entry) };
            }
        },
    );
    for (entry, weight) in point.iter_mut().zip(weights.unwrap_or_default()) {
        *entry /= weight;
    }
    Ok(())
}

/// `ln(|x_j| / unit)`, through the quotient wherever that is representable, for accuracy.
fn logarithms(values: &[f64], unit: f64) -> Scratch {
    let mut logs = Scratch::copy_of(values);
    let log_unit = unit.ln();
    vectorized(
        logs.len(),
        #[inline(always)]
        || {
            for log in logs.iter_mut() {
                let quotient = log.abs() / unit;
                let representable = (quotient >= f64::MIN_POSITIVE) & (quotient <= f64::MAX);
                let (argument, shift) =
                    if representable { (quotient, 0.0) } else { (log.abs(), log_unit) };
                *log = larger(LOG_OF_ZERO, ln(argument) - shift);
            }
        },
    );
    logs
}

impl Problem {
    fn new(
        point: &[f64],
        p: f64,
        radius: f64,
        weights: Option<&[f64]>,
        metric: Option<&[f64]>,
    ) -> Self {
        let mut targets = logarithms(point, radius);
        let mut offsets = Scratch::filled(point.len(), 0.0);
        if let Some(weights) = weights {
            let logs = logarithms(weights, 1.0);
            targets.add_scaled(1.0, &logs);
            offsets.add_scaled(2.0, &logs);
        }
        if let Some(metric) = metric {
            offsets.add_scaled(-1.0, &logarithms(metric, 1.0));
        }
        let (logs, rates) = (Scratch::copy_of(&targets), Scratch::filled(point.len(), 0.0));
        Self { p, targets, offsets, logs, rates }
    }

    /// Finds `ln μ` by Newton's method inside a bracket, and returns what is left of `ln ‖u‖_p`.
    fn solve(&mut self) -> Result<f64> {
        let (mut low, mut high) = (f64::NEG_INFINITY, self.largest_multiplier());
        let (mut multiplier, mut change, mut log_norm) = (high, 0.0, f64::INFINITY);
        for _ in 0..MAX_STEPS {
            self.shrink(multiplier, change)?;
            let slope;
            (log_norm, slope) = self.log_norm();
            if log_norm > 0.0 {
                low = multiplier
            } else {
                high = multiplier
            }
            let resolution = 4.0 * f64::EPSILON * (1.0 + multiplier.abs());
            if log_norm.abs() <= resolution || high - low <= resolution {
                return Ok(log_norm);
            }
            let newton =
                (multiplier + log_norm / slope).max(multiplier - 16.0 - 4.0 * change.abs());
            let next = if low < newton && newton < high { newton } else { low.midpoint(high) };
            if !next.is_finite() {
                return Ok(log_norm);
            }
            (change, multiplier) = (next - multiplier, next);
        }
        Err(Error::not_converged(SOLVER, log_norm))
    }

    /// The `ln μ` that would solve the problem without its linear term, which is too large.
    fn largest_multiplier(&self) -> f64 {
        let q = self.p / (self.p - 1.0);
        let [top] =
            reduce::fold(&self.targets, &self.offsets, f64::MIN, larger, |target, offset| {
                [target - offset]
            });
        let [sum] = reduce::sums(
            &self.targets,
            &self.offsets,
            #[inline(always)]
            |target, offset| [exp(q * (target - offset - top))],
        );
        top + sum.ln() / q
    }

    /// `ln ‖u‖_p`, and how fast it falls with `ln μ`.
    fn log_norm(&self) -> (f64, f64) {
        let top = reduce::max(&self.logs, |log| log);
        let [sum, slope] = reduce::sums(
            &self.logs,
            &self.rates,
            #[inline(always)]
            |log, rate| {
                let power = exp(self.p * (log - top));
                [power, power * rate]
            },
        );
        (top + sum.ln() / self.p, slope / sum)
    }

    /// Solves each coordinate's equation at `ln μ = multiplier`, which just moved by `change`.
    fn shrink(&mut self, multiplier: f64, change: f64) -> Result<()> {
        let p = self.p;
        let inputs = self.targets.chunks(BLOCK).zip(self.offsets.chunks(BLOCK));
        let outputs = self.logs.chunks_mut(BLOCK).zip(self.rates.chunks_mut(BLOCK));
        for ((targets, offsets), (logs, rates)) in inputs.zip(outputs) {
            let converged = vectorized(
                logs.len(),
                #[inline(always)]
                || {
                    let len = logs.len();
                    let (targets, offsets, rates) =
                        (&targets[..len], &offsets[..len], &mut rates[..len]);
                    for j in 0..len {
                        // Follow the tangent, but stay where neither term alone passes the target.
                        let ceiling =
                            smaller(targets[j], (targets[j] - multiplier - offsets[j]) / (p - 1.0));
                        logs[j] = smaller(ceiling, logs[j] - change * rates[j]);
                    }
                    for _ in 0..MAX_STEPS {
                        let mut converged = true;
                        for j in 0..len {
                            let settled;
                            (logs[j], rates[j], settled) =
                                newton_step(p, logs[j], multiplier + offsets[j], targets[j]);
                            converged &= settled;
                        }
                        if converged {
                            return true;
                        }
                    }
                    false
                },
            );
            if !converged {
                return Err(Error::not_converged(SOLVER, f64::INFINITY));
            }
        }
        Ok(())
    }
}

/// One step on `ln(u + e^offset·u^(p−1)) = target`: the new `ln u`, its rate, and whether the next
/// step would be below rounding.
#[inline(always)]
fn newton_step(p: f64, log: f64, offset: f64, target: f64) -> (f64, f64, bool) {
    let power = offset + (p - 1.0) * log;
    let ratio = exp(-(power - log).abs());
    let (linear_share, power_share) = if power > log { (ratio, 1.0) } else { (1.0, ratio) };
    let residual = (larger(log, power) - target) + ln(1.0 + ratio);
    let inverse_slope = (linear_share + (p - 1.0) * power_share).recip();
    let step = residual * (1.0 + ratio) * inverse_slope;
    let rounding = 4.0 * f64::EPSILON * (1.0 + target.abs() + offset.abs());
    let settled = (p * step.abs() <= 1e-8) | (residual.abs() <= rounding);
    (log - step, power_share * inverse_slope, settled)
}
