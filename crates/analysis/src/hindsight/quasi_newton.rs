//! The search for a smooth loss: minimize a limited-memory BFGS model over the set.

use std::collections::VecDeque;

use regretless_divergences::{Function, Regularizer};
use regretless_geometry::{Error, Result, Vector};

use super::region::Region;
use super::search::{Probe, Search, memory};

/// The model is minimized until its optimality condition is this much nearer to holding.
const ACCURACY: f64 = 0.01;

/// A step, and the change in slope along it, scaled so that their inner product is 1.
struct Secant {
    step: Vec<f64>,
    turn: Vec<f64>,
}

/// The Hessian `metric/size`, corrected by the BFGS formula for each secant in turn.
pub(super) struct QuasiNewton {
    size: f64,
    secants: VecDeque<Secant>,
}

impl QuasiNewton {
    pub(super) fn new(size: f64) -> Self {
        Self { size, secants: VecDeque::new() }
    }

    /// Goes on from the best point, until `patience` passes have failed to halve the gap.
    pub(super) fn run<E: From<Error>>(
        &mut self,
        search: &mut Search<'_, E>,
        patience: u64,
    ) -> Result<(), E> {
        let (region, mut share) = (search.region, 1.0);
        let mut current = search.resume();
        while search.is_progressing(patience) {
            if search.sharpen(&current) {
                current = search.probe(current.point.clone())?.unwrap_or(current);
                continue;
            }
            let mut point = self.minimizer(region, &current)?;
            if share < 1.0 {
                point.scale(share);
                point.add_scaled(1.0 - share, &current.point);
            }
            let next = search.probe(point)?;
            if let Some(next) = &next {
                self.learn(region, &current, next)?;
            }
            match next {
                Some(next) if descends(region, &current, &next)? => (current, share) = (next, 1.0),
                _ => share *= 0.5,
            }
        }
        Ok(())
    }

    fn learn(&mut self, region: Region<'_>, from: &Probe, to: &Probe) -> Result<()> {
        let (mut step, mut turn) = (to.point.minus(&from.point), to.slope.minus(&from.slope));
        let (curving, steepening) = (step.dot(&turn), region.metric.dual_norm(&turn)?);
        if curving > 1e-10 * region.metric.norm(&step)? * steepening && curving.is_normal() {
            self.size = curving / steepening / steepening;
            step.scale(curving.sqrt().recip());
            turn.scale(curving.sqrt().recip());
            if self.secants.len() == memory(step.len()) {
                self.secants.pop_front();
            }
            self.secants.push_back(Secant { step, turn });
        }
        Ok(())
    }

    /// The Hessian is `metric/size + Σ (turn·turnᵀ − fall·fallᵀ)`. Applies its first terms.
    fn apply(&self, region: Region<'_>, falls: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
        let entries = vector.iter().zip(region.metric.curvatures());
        let mut product: Vec<f64> =
            entries.map(|(entry, weight)| entry * weight / self.size).collect();
        for (Secant { turn, .. }, fall) in self.secants.iter().zip(falls) {
            product.add_scaled(turn.dot(vector), turn);
            product.add_scaled(-fall.dot(vector), fall);
        }
        product
    }

    /// Where the quadratic model about `centre`, with the penalty, is about least.
    fn minimizer(&self, region: Region<'_>, centre: &Probe) -> Result<Vec<f64>> {
        let mut falls = Vec::with_capacity(self.secants.len());
        for Secant { step, .. } in &self.secants {
            let mut fall = self.apply(region, &falls, step);
            let square = fall.dot(step);
            fall.scale(if square > 0.0 { square.sqrt().recip() } else { 0.0 });
            falls.push(fall);
        }
        let slope_at = |point: &[f64]| {
            let mut slope = self.apply(region, &falls, &point.minus(&centre.point));
            slope.add_scaled(1.0, &centre.slope);
            Ok(slope)
        };
        let (work, mut size, mut first) = (centre.point.len() * (falls.len() + 1), self.size, None);
        region.descend(centre.point.clone(), &mut size, work, &slope_at, &mut |_, residual| {
            residual <= ACCURACY * *first.get_or_insert(residual)
        })
    }
}

/// Whether the loss fell. The mean of the two slopes tells even where values would cancel, and
/// follows a smoothed loss, whose values are known only to within their floors.
fn descends(region: Region<'_>, from: &Probe, to: &Probe) -> Result<bool> {
    let step = to.point.minus(&from.point);
    let penalty_rise = region.penalty.value(&to.point)? - region.penalty.value(&from.point)?;
    let estimate = 0.5 * (from.slope.dot(&step) + to.slope.dot(&step));
    let (before, after) = (from.evaluation, to.evaluation);
    let scale = from.slope.length() * from.point.length() + region.penalty.value(&to.point)?;
    let uncertainty = (before.value - before.floor) + 1e-12 * (before.value.abs() + scale);
    let certain_rise = after.floor - before.value + penalty_rise;
    Ok(estimate + penalty_rise <= 1e-15 * scale && certain_rise <= uncertainty)
}
