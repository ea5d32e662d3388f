//! The data of one step.

use regretless_geometry::{Result, Vector};
use regretless_numerics::{NonNegative, Positive, check};

use crate::{NoPenalty, Penalty};

/// The objective `⟨linear, z⟩ + weight·ψ(z) + B_h(z, x)/size`, less the regularizer `h` and the
/// point `x`.
///
/// ```
/// use regretless_divergences::{Euclidean, L1Penalty, Minimize, Step};
/// use regretless_geometry::BoxSet;
///
/// let (gradient, penalty) = ([-8.0, 0.5], L1Penalty::new(1.0)?);
/// let step = Step::new(&gradient[..], 0.5)?.with_penalty(&penalty, 1.0)?;
/// let mut point = vec![0.0, 0.0];
/// Euclidean::DENSE.minimize(&BoxSet::cube(2.0)?, &step, &mut point)?;
/// assert_eq!(point, [2.0, 0.0]);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Debug)]
pub struct Step<'a, V: ?Sized = [f64], P = NoPenalty> {
    linear: &'a V,
    size: f64,
    penalty: &'a P,
    weight: f64,
}

impl<'a, V: Vector + ?Sized> Step<'a, V> {
    /// A step of the given size against `linear`, with no penalty.
    ///
    /// # Errors
    ///
    /// If `linear` is not finite, or `size` is not positive, or their product overflows.
    pub fn new(linear: &'a V, size: f64) -> Result<Self> {
        let reach = Positive::new("the step size", size)?.get() * linear.length();
        check::number("the step size times the linear term", "finite", reach, reach.is_finite())?;
        Ok(Self { linear, size, penalty: &NoPenalty, weight: 0.0 })
    }

    /// The same step, with `weight` times `penalty`.
    ///
    /// # Errors
    ///
    /// If `weight` is negative or not finite.
    pub fn with_penalty<P>(self, penalty: &'a P, weight: f64) -> Result<Step<'a, V, P>> {
        let weight = NonNegative::new("the penalty's weight", weight)?.get();
        Ok(Step { linear: self.linear, size: self.size, penalty, weight })
    }
}

impl<'a, V: ?Sized, P> Step<'a, V, P> {
    /// For the engines, which have checked these numbers already. Not public API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn checked_already(linear: &'a V, size: f64, penalty: &'a P, weight: f64) -> Self {
        Self { linear, size, penalty, weight }
    }

    /// The linear term.
    #[inline]
    pub fn linear(&self) -> &'a V {
        self.linear
    }

    /// The step size: the reciprocal of the divergence's weight.
    #[inline]
    pub fn size(&self) -> f64 {
        self.size
    }

    /// The penalty `ψ`.
    #[inline]
    pub fn penalty(&self) -> &'a P {
        self.penalty
    }

    /// The penalty's weight.
    #[inline]
    pub fn penalty_weight(&self) -> f64 {
        self.weight
    }
}

impl<P: Penalty> Step<'_, [f64], P> {
    /// The weighted strengths `(l1, l2)`, if the weighted penalty is an elastic net.
    #[inline(always)]
    pub(super) fn elastic_net(&self) -> Option<(f64, f64)> {
        let weight = self.weight;
        let net = self.penalty.as_elastic_net().map(|net| (weight * net.l1(), weight * net.l2()));
        net.or((weight == 0.0).then_some((0.0, 0.0)))
    }
}
