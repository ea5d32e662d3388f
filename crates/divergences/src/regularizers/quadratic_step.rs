//! The step of a scalar or diagonal quadratic, over any set and with any penalty.

use regretless_geometry::{BoxSet, ConvexSet, Result, Shape};
use regretless_numerics::coordinate::{LEAST_CURVATURE, descend, descend_penalized, step_size};
use regretless_numerics::{
    LEAST_RELATIVE_WEIGHT, Scratch, check, larger, reduce, split, vectorized,
};

use super::{CoordinateStep, Step};
use crate::Penalty;

/// Whether [`minimize`] takes a closed form.
#[inline(always)]
pub(super) fn is_exact(set: &impl ConvexSet, penalty: &impl Penalty) -> bool {
    set.is_exact()
        && penalty
            .as_elastic_net()
            .is_some_and(|net| net.l1() == 0.0 || set.shape() != Shape::General)
}

/// Takes the step with `Σ curvatures_j·x_j²/2` as the regularizer; all are 1 if absent.
#[inline(always)]
pub(super) fn minimize<X: ConvexSet, P: Penalty>(
    curvatures: Option<&[f64]>,
    set: &X,
    step: &Step<'_, [f64], P>,
    point: &mut [f64],
) -> Result<()> {
    let len = point.len();
    check::length("the linear term", len, step.linear().len())?;
    check::length("the point", set.dimension().unwrap_or(len), len)?;
    match (CoordinateStep::of(set, step), curvatures) {
        (Some(step), Some(curvatures)) => step.take(curvatures.iter().copied(), step_size, point),
        (Some(step), None) => step.take_uniform(point),
        (None, _) => return coupled(curvatures, set, step, point),
    }
    Ok(())
}

/// A set or a penalty that ties coordinates together.
fn coupled<X: ConvexSet, P: Penalty>(
    curvatures: Option<&[f64]>,
    set: &X,
    step: &Step<'_, [f64], P>,
    point: &mut [f64],
) -> Result<()> {
    let (linear, scale) = (step.linear(), step.size().recip());
    // The floor that the projections put on a metric, applied here so that the two agree.
    let metric = |l2: f64| -> Scratch {
        let Some(curvatures) = curvatures else { return Scratch::filled(linear.len(), scale + l2) };
        let least =
            (LEAST_RELATIVE_WEIGHT * scale * reduce::max_size(curvatures)).max(LEAST_CURVATURE);
        curvatures.iter().map(|curvature| larger(least, scale * curvature + l2)).collect()
    };
    // Where the signs are free, or fixed, the ℓ1 term separates from the constraint.
    let (shift, l1, l2) = match (step.elastic_net(), set.shape()) {
        (Some((l1, l2)), Shape::NonNegative) => (l1, 0.0, l2),
        (Some((l1, l2)), shape) if l1 == 0.0 || shape.is_sign_symmetric() => (0.0, l1, l2),
        _ => return by_splitting(&metric(0.0), set, step, point),
    };
    if curvatures.is_none() && shift == 0.0 {
        CoordinateStep { bounds: &BoxSet::UNBOUNDED, linear, size: step.size(), l1, l2 }
            .take_uniform(point);
        return set.project(point);
    }
    let metric = metric(l2);
    vectorized(
        point.len(),
        #[inline(always)]
        || {
            for ((entry, linear), weight) in point.iter_mut().zip(linear).zip(&*metric) {
                *entry = descend_penalized(*entry, linear + shift, weight.recip(), l1, l2);
            }
        },
    );
    set.project_diagonal(&metric, point)
}

fn by_splitting<X: ConvexSet, P: Penalty>(
    metric: &[f64],
    set: &X,
    step: &Step<'_, [f64], P>,
    point: &mut [f64],
) -> Result<()> {
    let anchor = Scratch::copy_of(point);
    let mut stiffened = Scratch::copy_of(metric);
    // The step without its constraint, drawn towards `guess` with the given stiffness.
    let mut unconstrained = |stiffness: f64, guess: &mut [f64]| {
        for j in 0..guess.len() {
            let slope = step.linear()[j] + metric[j] * (guess[j] - anchor[j]);
            guess[j] = descend(guess[j], slope, (metric[j] + stiffness).recip());
            stiffened[j] = (metric[j] + stiffness) / step.penalty_weight();
        }
        step.penalty().prox(&stiffened, guess)
    };
    unconstrained(0.0, point)?;
    let mut projected = Scratch::copy_of(point);
    set.project(&mut projected)?;
    if projected[..] == *point {
        return Ok(());
    }
    point.copy_from_slice(&projected);
    split(
        "a penalized step over a set",
        reduce::min(metric),
        point,
        |_, guess| set.project(guess),
        unconstrained,
    )?;
    // The penalty's zeros are kept, unless rounding has left them outside the set.
    if set.contains(point) { Ok(()) } else { set.project(point) }
}
