//! The hinge loss, `max(0, 1 − yp)`.

use std::convert::identity;

use regretless_divergences::ScalarLoss;

use super::definition::{Constructor, Definition, LabelRule, Target};
use super::piecewise_linear::PiecewiseLinear;
use super::{Loss, LossKind};

pub(super) const DEFINITION: Definition = Definition {
    name: "hinge",
    constructor: Constructor::Constant(Loss::HINGE),
    labels: LabelRule::Classes,
    is_smooth: false,
    response: identity,
};

impl Loss {
    /// `max(0, 1 − yp)`.
    pub const HINGE: Self = Self(LossKind::Hinge);
}

#[inline]
pub(super) fn at(target: Target) -> impl ScalarLoss {
    let (left, right) = if target.label > 0.0 { (-1.0, 0.0) } else { (0.0, 1.0) };
    PiecewiseLinear { target, left, right }
}
