//! The inner solver of an implicit step on a general convex loss.
//!
//! Tangents of the loss, mixed with weights that sum to 1, are a linear model below it. The step
//! that the mixed slope would take ends at some `z`, and the loss's height above the model at `z` is
//! a duality gap. Each iteration adds the tangent at `z` and shifts weight to close that gap, with
//! exact line searches: towards the new tangent, which is quick for a smooth loss, and then
//! between pairs of tangents, which is quick at a kink.

use std::borrow::{Borrow, BorrowMut};

use regretless_divergences::Function;
use regretless_geometry::internal::increasing_root;
use regretless_geometry::{Error, Result, Vector};

const SOLVER: &str = "the implicit step";
const MAX_ITERATIONS: usize = 2000;
const PAIRWISE_SHIFTS: usize = 4;

/// `x ↦ intercept + ⟨slope, x⟩`.
struct Affine<V: Vector + ?Sized> {
    slope: V::Owned,
    intercept: f64,
}

impl<V: Vector + ?Sized> Affine<V> {
    fn tangent(loss: &(impl Function<V> + ?Sized), point: &V) -> Result<Self> {
        let mut slope = point.origin();
        loss.subgradient(point, slope.borrow_mut())?;
        Ok(Self { intercept: loss.value(point)? - point.dot(slope.borrow()), slope })
    }

    fn at(&self, point: &V) -> f64 {
        self.intercept + point.dot(self.slope.borrow())
    }

    /// `self + factor·other`.
    fn plus(&self, factor: f64, other: &Self) -> Self {
        let mut slope = self.slope.clone();
        BorrowMut::<V>::borrow_mut(&mut slope).add_scaled(factor, other.slope.borrow());
        Self { slope, intercept: self.intercept + factor * other.intercept }
    }

    /// Moves up to `limit` along `change`, as far as that raises the dual objective.
    fn shift(
        &mut self,
        change: &Self,
        limit: f64,
        step: &mut impl FnMut(&V) -> Result<V::Owned>,
    ) -> Result<f64> {
        let length = increasing_root(0.0, limit, |length| {
            Ok(-change.at(step(self.plus(length, change).slope.borrow())?.borrow()))
        })?;
        *self = self.plus(length, change);
        Ok(length)
    }
}

/// The gradient to step along, and the gap that remains. `step` maps a gradient to the point that
/// a step along it would reach.
pub(super) fn solve<V: Vector + ?Sized>(
    loss: &(impl Function<V> + ?Sized),
    start: &V,
    tolerance: f64,
    mut step: impl FnMut(&V) -> Result<V::Owned>,
) -> Result<(V::Owned, f64)> {
    let mut model = Affine::tangent(loss, start)?;
    let mut tangents = vec![(1.0, Affine::tangent(loss, start)?)];
    let mut gap = f64::INFINITY;
    for iteration in 0..MAX_ITERATIONS {
        let point = step(model.slope.borrow())?;
        let newest = Affine::tangent(loss, point.borrow())?;
        gap = newest.at(point.borrow()) - model.at(point.borrow());
        if gap < -tolerance.max(1e-9 * newest.intercept.abs()) {
            return Err(Error::Incompatible("an implicit step needs a convex loss"));
        } else if gap <= tolerance {
            if iteration > MAX_ITERATIONS / 2 {
                tracing::warn!(
                    solver = SOLVER,
                    iteration,
                    "an iterative solver came near its limit"
                );
            }
            return Ok((model.slope, gap.max(0.0)));
        }
        let share = model.shift(&newest.plus(-1.0, &model), 1.0, &mut step)?;
        for (weight, _) in &mut tangents {
            *weight *= 1.0 - share;
        }
        tangents.push((share, newest));
        for _ in 0..PAIRWISE_SHIFTS {
            tangents.retain(|(weight, _)| *weight > 0.0);
            let point = step(model.slope.borrow())?;
            let heights: Vec<f64> =
                tangents.iter().map(|(_, tangent)| tangent.at(point.borrow())).collect();
            let lowest = (0..heights.len())
                .fold(0, |best, i| if heights[i] < heights[best] { i } else { best });
            let highest = (0..heights.len())
                .fold(0, |best, i| if heights[i] > heights[best] { i } else { best });
            let change = tangents[highest].1.plus(-1.0, &tangents[lowest].1);
            let moved = model.shift(&change, tangents[lowest].0, &mut step)?;
            tangents[lowest].0 -= moved;
            tangents[highest].0 += moved;
        }
    }
    Err(Error::not_converged(SOLVER, gap))
}
