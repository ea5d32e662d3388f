//! The algorithms behind the sets' projections. Unless it says otherwise, each takes a checked
//! point, and a metric from [`normalized_metric`].

pub(crate) mod ellipsoid;
pub(crate) mod power;
pub(crate) mod water_fill;

use regretless_numerics::{LEAST_RELATIVE_WEIGHT, Scratch, check, larger, reduce};

use crate::Result;

/// Checks a diagonal metric, and scales it so that its weights are positive and at most 1.
pub(crate) fn normalized_metric(metric: &[f64], len: usize) -> Result<Scratch> {
    check::length("the metric", len, metric.len())?;
    check::non_negative("the metric", metric)?;
    let largest = reduce::max_size(metric);
    if largest == 0.0 {
        return Ok(Scratch::filled(len, 1.0));
    }
    Ok(metric.iter().map(|weight| larger(LEAST_RELATIVE_WEIGHT, weight / largest)).collect())
}

/// Entry `j` of optional weights, which are all 1 when absent.
#[inline(always)]
pub(crate) fn or_one(weights: Option<&[f64]>, j: usize) -> f64 {
    weights.map_or(1.0, |weights| weights[j])
}
