//! A set with its penalty and metric, and descent over it on a function that is cheap to evaluate.

use regretless_divergences::{Diagonal, ElasticNet, Minimize, Regularizer, Step};
use regretless_geometry::{Bounded, Result, Vector};

/// The multiplications that a model may spend on choosing one point, roughly.
const WORK_PER_PASS: usize = 1 << 23;

#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    pub(super) set: &'a dyn Bounded,
    pub(super) metric: &'a Diagonal,
    pub(super) penalty: ElasticNet,
}

/// A point of a descent, and the function's slope there.
pub(super) struct Place {
    pub(super) point: Vec<f64>,
    pub(super) slope: Vec<f64>,
}

impl Region<'_> {
    /// `argmin ⟨slope, x⟩ + penalty(x) + ‖x − from‖²/(2·size)` over the set.
    pub(super) fn step(&self, from: &[f64], slope: &[f64], size: f64) -> Result<Vec<f64>> {
        let mut point = from.to_vec();
        let step = Step::new(slope, size)?.with_penalty(&self.penalty, 1.0)?;
        self.metric.minimize(&self.set, &step, &mut point)?;
        Ok(point)
    }

    /// The size at which a step along `slope` is about as long as the set is wide.
    pub(super) fn crossing_size(&self, slope: &[f64]) -> Result<f64> {
        let (curvatures, count) = (self.metric.curvatures(), slope.len() as f64);
        let width =
            self.set.diameter(slope.len())? * (curvatures.iter().sum::<f64>() / count).sqrt();
        let size = width / self.metric.dual_norm(slope)?;
        Ok(if size.is_normal() { size } else { 1.0 })
    }

    /// Minimizes a smooth convex function plus the penalty, by accelerated proximal gradient steps
    /// whose `size` adapts both ways and whose momentum restarts when it points uphill.
    ///
    /// A slope costs `work` multiplications. `is_solved` sees each new place, and the length of the
    /// step to it over that step's size.
    pub(super) fn descend(
        &self,
        start: Vec<f64>,
        size: &mut f64,
        work: usize,
        slope_at: &dyn Fn(&[f64]) -> Result<Vec<f64>>,
        is_solved: &mut dyn FnMut(&Place, f64) -> bool,
    ) -> Result<Vec<f64>> {
        let place = |point: Vec<f64>| slope_at(&point).map(|slope| Place { point, slope });
        let (mut ahead, mut current, mut momentum) = (place(start.clone())?, start, 0.0);
        for _ in 0..(WORK_PER_PASS / work.max(1)).clamp(20, 500) {
            let next = place(self.step(&ahead.point, &ahead.slope, *size)?)?;
            let change = next.point.minus(&ahead.point);
            let length = self.metric.norm(&change)?;
            let is_rounding = change.length() <= 1e-15 * next.point.length();
            // Slopes show the curvature without the cancellation that values would suffer.
            let curvature = next.slope.minus(&ahead.slope).dot(&change) / (length * length);
            if !is_rounding && curvature * *size > 1.0 {
                *size = 0.7 / curvature;
                continue;
            }
            if is_rounding || is_solved(&next, length / *size) {
                return Ok(next.point);
            }
            *size *= 1.02;

            let travel = next.point.minus(&current);
            let terms = change.iter().zip(&travel).zip(self.metric.curvatures());
            let along: f64 = terms.map(|((change, travel), weight)| change * travel * weight).sum();
            momentum = if along < 0.0 { 0.0 } else { momentum + 1.0 };
            current.assign(&next.point);
            let mut beyond = next.point;
            beyond.add_scaled(momentum / (momentum + 3.0), &travel);
            ahead = place(beyond)?;
        }
        Ok(current)
    }
}
