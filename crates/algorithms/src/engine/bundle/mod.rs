//! The inner solver of an implicit step on a general convex loss.
//!
//! Tangents of the loss, mixed with weights that sum to 1, are a linear model below it. The step
//! along the mixed slope would end at some `z`, and the loss's height above the model at `z` is a
//! duality gap. Each iteration adds two tangents and mixes them all afresh. The one at `z` ensures
//! convergence. The other is at a centre that moves only part of the way to `z`, which acts as
//! momentum does: iterations grow with the root of the condition number.

mod affine;
mod mix;

use std::borrow::{Borrow, BorrowMut};

use regretless_divergences::Function;
use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::{check, increasing_root};

use self::affine::Affine;
use self::mix::Mix;
use super::trial::Probe;

const SOLVER: &str = "the implicit step";
const MAX_ITERATIONS: usize = 2000;

/// Turns `gradient` from the loss's at the start into the one to step along. Returns the gap.
pub(super) fn solve<V: Vector + ?Sized>(
    loss: &dyn Function<V>,
    tolerance: f64,
    probe: &mut dyn Probe<V>,
    gradient: &mut V,
) -> Result<f64> {
    let first = Affine::tangent(loss, probe.start())?
        .ok_or(Error::Incompatible("an implicit step needs a loss of size at most 1e100"))?;
    let mut mix = Mix::new(first);
    let mut centre = Centre::<V> { point: probe.start().to_owned(), gradient: gradient.origin() };
    let mut gap = f64::INFINITY;
    for iteration in 0..MAX_ITERATIONS {
        let model = mix.model();
        let end = probe.end(1.0, model.slope())?;
        if let Some(newest) = Affine::tangent(loss, end)? {
            gap = newest.at(end) - model.at(end);
            if gap < -tolerance.max(1e-9 * newest.size_at(end)) {
                return Err(Error::Incompatible("an implicit step needs a convex loss"));
            } else if gap <= tolerance {
                if iteration > MAX_ITERATIONS / 2 {
                    tracing::debug!(
                        solver = SOLVER,
                        iteration,
                        "an iterative solver came near its limit"
                    );
                }
                gradient.assign(model.slope());
                return Ok(gap.max(0.0));
            }
            mix.offer(newest);
        }
        centre.approach(loss, end, model.slope())?;
        if let Some(tangent) = Affine::tangent(loss, centre.point.borrow())? {
            mix.offer(tangent);
        }
        mix.improve(probe, tolerance)?;
    }
    Err(Error::not_converged(SOLVER, gap))
}

/// A good point so far, with an estimate of the gradient whose step would end there.
struct Centre<V: Vector + ?Sized> {
    point: V::Owned,
    gradient: V::Owned,
}

impl<V: Vector + ?Sized> Centre<V> {
    /// Moves towards `end`, where a step along `gradient` ends, until the loss's own slope along
    /// the way meets the estimate. Under a quadratic regularizer and no constraint, that minimizes
    /// the step's objective.
    fn approach(&mut self, loss: &dyn Function<V>, end: &V, gradient: &V) -> Result<()> {
        let (way, change) =
            (end.minus(self.point.borrow()), gradient.minus(self.gradient.borrow()));
        let (way, change): (&V, &V) = (way.borrow(), change.borrow());
        let (estimate, rate) = (way.dot(self.gradient.borrow()), way.dot(change));
        let share = line_search(1.0, 1e-3, |share| {
            let mut point = self.point.clone();
            BorrowMut::<V>::borrow_mut(&mut point).add_scaled(share, way);
            let slope =
                Affine::tangent(loss, point.borrow())?.map(|tangent| way.dot(tangent.slope()));
            Ok(slope.map_or(check::SIZE_LIMIT, |slope| slope - estimate - share * rate))
        })?;
        BorrowMut::<V>::borrow_mut(&mut self.point).add_scaled(share, way);
        BorrowMut::<V>::borrow_mut(&mut self.gradient).add_scaled(share, change);
        Ok(())
    }
}

/// Where `slope` crosses 0 in `[0, limit]`, or comes within `accuracy` times its first value of it.
fn line_search(
    limit: f64,
    accuracy: f64,
    mut slope: impl FnMut(f64) -> Result<f64>,
) -> Result<f64> {
    let mut first = None;
    increasing_root(0.0, limit, |length| {
        let value = slope(length)?;
        Ok(if value.abs() < accuracy * first.get_or_insert(value).abs() { 0.0 } else { value })
    })
}
