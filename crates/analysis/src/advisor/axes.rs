//! Balls and boxes in one form, and the norms that measure them.

use regretless_geometry::{BoxSet, LpBall};
use regretless_numerics::{check, reduce};

use crate::{Error, Result};

pub(super) const UNBOUNDED: Error = Error::Incompatible("advice needs a bounded set");

/// `{θ : ‖(θ − centre)/reach‖_p ≤ 1}`. A coordinate of reach 0 is pinned.
pub(super) struct Axes {
    pub(super) p: f64,
    pub(super) reach: Vec<f64>,
    /// The radius in the coordinates `w ⊙ θ`, where the set has no weights.
    pub(super) radius: f64,
}

impl Axes {
    pub(super) fn of_ball(ball: &LpBall, dimension: usize) -> Result<Self> {
        let radius = ball.radius();
        let reach = match ball.norm().weights() {
            Some(weights) => weights.iter().map(|weight| radius / weight).collect(),
            None => vec![radius; dimension],
        };
        check_size("the set's sizes along the axes", &reach, radius == 0.0)?;
        Ok(Self { p: ball.norm().p(), reach, radius })
    }

    pub(super) fn of_box(sides: &BoxSet, dimension: usize) -> Result<Self> {
        let intervals = (0..dimension).map(|j| sides.interval(j));
        let reach: Vec<f64> = intervals.map(|(lower, upper)| upper / 2.0 - lower / 2.0).collect();
        let radius = reduce::max_size(&reach);
        if radius.is_infinite() {
            return Err(UNBOUNDED);
        }
        check_size("the set's sizes along the axes", &reach, true)?;
        Ok(Self { p: f64::INFINITY, reach, radius })
    }

    /// The weight `w_j`. A pinned coordinate may have any.
    pub(super) fn weight(&self, j: usize) -> f64 {
        if self.reach[j] > 0.0 { self.radius / self.reach[j] } else { 1.0 }
    }
}

/// Requires sizes whose products and quotients, in pairs or threes, are finite.
pub(super) fn check_size(name: &'static str, sizes: &[f64], may_be_zero: bool) -> Result<()> {
    Ok(check::entries(name, "between 1e-100 and 1e100", sizes, |size| {
        (1e-100..=check::SIZE_LIMIT).contains(&size) | (may_be_zero & (size == 0.0))
    })?)
}

/// The `p*` with `1/p + 1/p* = 1`.
pub(super) fn conjugate(p: f64) -> f64 {
    if p.is_infinite() { 1.0 } else { p / (p - 1.0) }
}

/// `sup ‖factors ⊙ x‖_to` over `‖x‖_from ≤ 1`, by Hölder's inequality.
pub(super) fn embedding(factors: &[f64], from: f64, to: f64) -> f64 {
    reduce::lp_norm(factors, holder_exponent(from, to))
}

/// The `k` with `1/k = 1/to − 1/from`, or infinity if that is not positive.
pub(super) fn holder_exponent(from: f64, to: f64) -> f64 {
    let gap = to.recip() - from.recip();
    if gap > 0.0 { gap.recip() } else { f64::INFINITY }
}

/// `(value/largest)^power` for each value, which cannot overflow.
pub(super) fn relative_powers(values: &[f64], power: f64) -> Vec<f64> {
    let largest = reduce::max_size(values).max(f64::MIN_POSITIVE);
    values.iter().map(|value| (value / largest).powf(power)).collect()
}

/// `1 + 1/ln 2d`: for a smaller `p`, the ℓp norm is within a factor `e` of the ℓ1 norm.
pub(super) fn l1_like_exponent(dimension: usize) -> f64 {
    1.0 + (2.0 * dimension as f64).ln().recip()
}

/// The largest dimension that the advisor takes.
pub const MAX_DIMENSION: usize = 100_000_000;

/// About the most bytes that advice on a ball, a box or the simplex holds at once.
pub fn memory_needed(dimension: usize) -> usize {
    dimension.saturating_mul(17 * size_of::<f64>())
}

pub(super) fn check_dimension(dimension: usize) -> Result<()> {
    let holds = (1..=MAX_DIMENSION).contains(&dimension);
    check::number("the dimension", "from 1 to 1e8", dimension as f64, holds)?;
    Ok(())
}
