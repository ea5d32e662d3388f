//! The pinball loss: `τ(y − p)` below the label and `(1 − τ)(p − y)` above.

use std::convert::identity;

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;
use regretless_numerics::check;

use super::definition::{Constructor, Definition, LabelRule, Target};
use super::piecewise_linear::PiecewiseLinear;
use super::{Loss, LossKind};

pub(super) const DEFINITION: Definition = Definition {
    name: "quantile",
    constructor: Constructor::Parameter { new: Loss::quantile, symbol: 'τ', example: 0.9 },
    labels: LabelRule::Real,
    is_smooth: false,
    response: identity,
};

impl Loss {
    /// The pinball loss, whose mean is least at the `tau`-quantile of the labels.
    ///
    /// # Errors
    ///
    /// Unless `0 < tau < 1`.
    pub fn quantile(tau: f64) -> Result<Self> {
        check::number("the quantile τ", "above 0 and below 1", tau, tau > 0.0 && tau < 1.0)?;
        Ok(Self(LossKind::Quantile(tau)))
    }
}

#[inline]
pub(super) fn at(target: Target, tau: f64) -> impl ScalarLoss {
    PiecewiseLinear { target, left: -tau, right: 1.0 - tau }
}
