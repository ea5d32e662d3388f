//! The kinds of loss that need steps of their own.

use regretless_geometry::{Error, Result};
use regretless_oracles::{Loss, LossKind};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    Logistic,
    Hinge,
    /// A count whose mean is the exponential of the margin.
    Count,
    /// A function of the margin less the label, in the label's units.
    Residual,
}

impl Family {
    /// A loss that is not listed has none, since any of these steps could be wrong for it.
    #[inline(always)]
    pub(crate) fn of(loss: Loss) -> Option<Self> {
        use LossKind::{Absolute, Hinge, Huber, Logistic, Poisson, Quantile, Squared};
        match loss.kind() {
            Logistic => Some(Self::Logistic),
            Hinge => Some(Self::Hinge),
            Poisson => Some(Self::Count),
            Squared | Absolute | Huber(_) | Quantile(_) => Some(Self::Residual),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn require(loss: Loss) -> Result<Self> {
        Self::of(loss).ok_or(Error::Incompatible("the untuned learner has no step for this loss"))
    }

    #[inline(always)]
    pub(crate) fn has(self, loss: Loss) -> bool {
        Self::of(loss) == Some(self)
    }
}
