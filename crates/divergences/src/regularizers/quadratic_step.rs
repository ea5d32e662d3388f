//! The step of a scalar or diagonal quadratic, over any set and with any penalty.

use regretless_geometry::internal::{
    LEAST_RELATIVE_WEIGHT, Scratch, check, larger, reduce, split, vectorized,
};
use regretless_geometry::{BoxSet, ConvexSet, Result, Shape};

use super::Step;
use crate::Penalty;
use crate::coordinate::{LEAST_CURVATURE, clamp, descend, descend_penalized, step_size};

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
    let (len, weight) = (point.len(), step.penalty_weight());
    check::length("the linear term", len, step.linear().len())?;
    check::length("the point", set.dimension().unwrap_or(len), len)?;
    let net = step.penalty().as_elastic_net().map(|net| (weight * net.l1(), weight * net.l2()));
    let bounds = match set.shape() {
        Shape::Whole => Some(&BoxSet::UNBOUNDED),
        Shape::Box(bounds) => Some(bounds),
        _ => None,
    };
    match (net.or((weight == 0.0).then_some((0.0, 0.0))), bounds) {
        (Some((l1, l2)), Some(bounds)) => {
            separable(curvatures, bounds, step.linear(), step.size(), l1, l2, point);
            Ok(())
        }
        (net, _) => coupled(curvatures, set, step, net, point),
    }
}

/// Each coordinate alone. The cases are split outside the loop, so that each loop vectorizes.
#[inline(always)]
fn separable(
    curvatures: Option<&[f64]>,
    bounds: &BoxSet,
    linear: &[f64],
    size: f64,
    l1: f64,
    l2: f64,
    point: &mut [f64],
) {
    let free = |anchor, linear, size| descend(anchor, linear, size);
    let penalized = |anchor, linear, size| descend_penalized(anchor, linear, size, l1, l2);
    match (curvatures, l1 == 0.0 && l2 == 0.0) {
        (None, true) => sweep(point, linear, linear, bounds, |_| size, free),
        (None, false) => {
            let size = size / (1.0 + size * l2);
            sweep(point, linear, linear, bounds, |_| size, penalized);
        }
        (Some(curvatures), plain) => {
            let scale = size.recip();
            let size = |curvature: f64| step_size(scale * curvature + l2);
            if plain {
                sweep(point, linear, curvatures, bounds, size, free);
            } else {
                sweep(point, linear, curvatures, bounds, size, penalized);
            }
        }
    }
}

#[inline(always)]
fn sweep(
    point: &mut [f64],
    linear: &[f64],
    curvatures: &[f64],
    bounds: &BoxSet,
    size: impl Fn(f64) -> f64,
    minimizer: impl Fn(f64, f64, f64) -> f64,
) {
    vectorized(
        point.len(),
        #[inline(always)]
        move || {
            let coordinates = point.iter_mut().zip(linear).zip(curvatures);
            if let Some(interval) = bounds.uniform_interval() {
                for ((entry, &linear), &curvature) in coordinates {
                    *entry = clamp(minimizer(*entry, linear, size(curvature)), interval);
                }
            } else {
                for (j, ((entry, &linear), &curvature)) in coordinates.enumerate() {
                    *entry = clamp(minimizer(*entry, linear, size(curvature)), bounds.interval(j));
                }
            }
        },
    );
}

/// A set or a penalty that ties coordinates together.
fn coupled<X: ConvexSet, P: Penalty>(
    curvatures: Option<&[f64]>,
    set: &X,
    step: &Step<'_, [f64], P>,
    net: Option<(f64, f64)>,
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
    let (shift, l1, l2) = match (net, set.shape()) {
        (Some((l1, l2)), Shape::NonNegative) => (l1, 0.0, l2),
        (Some((l1, l2)), shape) if l1 == 0.0 || shape.is_sign_symmetric() => (0.0, l1, l2),
        _ => return by_splitting(&metric(0.0), set, step, point),
    };
    if curvatures.is_none() && shift == 0.0 {
        separable(None, &BoxSet::UNBOUNDED, linear, step.size(), l1, l2, point);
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
