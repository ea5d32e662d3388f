//! The least value of a linear function plus an elastic net over a set, certified from below.

use regretless_divergences::{ElasticNet, Euclidean, Minimize, Step};
use regretless_geometry::{Bounded, Result, Shape, Vector};

/// A lower bound on `min ⟨slope, u⟩ + weight·penalty(u)` over `set`, which is tight to rounding.
///
/// Any tangent of the penalty gives a bound, through the set's support function. The tangent at the
/// minimizer gives the best, so an inexact minimizer costs tightness and never truth.
pub(crate) fn least_value(
    set: &(impl Bounded + ?Sized),
    slope: &[f64],
    penalty: ElasticNet,
    weight: f64,
) -> Result<f64> {
    let (l1, l2) = (weight * penalty.l1(), weight * penalty.l2());
    let mut opposite: Vec<f64> = slope.iter().map(|entry| -entry).collect();
    if l1 == 0.0 && l2 == 0.0 {
        return Ok(-set.support(&opposite)?);
    }
    // A step so long that its starting point does not matter.
    let size = 1e12 * set.diameter(slope.len())?.max(1e-50) / (slope.length() + l1 + l2);
    let mut minimizer = slope.origin();
    Euclidean::DENSE.minimize(
        &set,
        &Step::new(slope, size)?.with_penalty(&penalty, weight)?,
        &mut minimizer,
    )?;
    let one_sided = set.shape() == Shape::NonNegative;
    for (entry, &at) in opposite.iter_mut().zip(&minimizer) {
        let kink = if one_sided {
            l1
        } else if at == 0.0 {
            entry.clamp(-l1, l1)
        } else {
            l1.copysign(at)
        };
        *entry -= kink + l2 * at;
    }
    Ok(-set.support(&opposite)? - 0.5 * l2 * minimizer.dot(&minimizer))
}
