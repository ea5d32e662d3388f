//! The absolute loss, `|p − y|`.

use std::convert::identity;

use regretless_divergences::ScalarLoss;

use super::definition::{Constructor, Definition, LabelRule, Target};
use super::piecewise_linear::PiecewiseLinear;
use super::{Loss, LossKind};

pub(super) const DEFINITION: Definition = Definition {
    name: "absolute",
    constructor: Constructor::Constant(Loss::ABSOLUTE),
    labels: LabelRule::Real,
    is_smooth: false,
    response: identity,
};

impl Loss {
    /// `|p − y|`.
    pub const ABSOLUTE: Self = Self(LossKind::Absolute);
}

#[inline]
pub(super) fn at(target: Target) -> impl ScalarLoss {
    PiecewiseLinear { target, left: -1.0, right: 1.0 }
}
