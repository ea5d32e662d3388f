//! `p ↦ weight·ℓ(p + offset, label)`.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;
use regretless_numerics::{NonNegative, check};

use super::Loss;
use super::definition::Target;
use crate::losses::check_step;

/// A [`Loss`] at one label: `p ↦ weight·ℓ(p + offset, label)`.
///
/// It is made once a row, so making it checks nothing. The label must pass [`Loss::check_label`],
/// the offset be finite, and the weight be finite and at least 0:
/// [`implicit_slope`](ScalarLoss::implicit_slope) refuses others, and the methods that cannot fail
/// pass a NaN on. At a kink, [`slope`](ScalarLoss::slope) is 0.
///
/// ```
/// use regretless_divergences::ScalarLoss;
/// use regretless_oracles::Loss;
///
/// let loss = Loss::HINGE.at(1.0).weighted(2.0);
/// assert_eq!(loss.value(-0.5), 3.0);
/// assert_eq!(loss.slopes(1.0), (-2.0, 0.0));
///
/// // A long implicit step stops at the kink: −0.5 + 6·0.25 = 1.
/// assert_eq!(loss.implicit_slope(-0.5, 6.0)?, -0.25);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Labelled {
    loss: Loss,
    target: Target,
}

impl Labelled {
    #[inline]
    pub(super) fn new(loss: Loss, label: f64) -> Self {
        Self { loss, target: Target { label, weight: 1.0, offset: 0.0 } }
    }

    /// This loss times `weight`.
    #[inline]
    #[must_use]
    pub fn weighted(mut self, weight: f64) -> Self {
        self.target.weight *= weight;
        self
    }

    /// This loss of `prediction + offset`.
    #[inline]
    #[must_use]
    pub fn shifted(mut self, offset: f64) -> Self {
        self.target.offset += offset;
        self
    }

    /// The loss without its label.
    #[inline]
    pub fn loss(&self) -> Loss {
        self.loss
    }

    /// The label, which is `±1` in classification.
    #[inline]
    pub fn label(&self) -> f64 {
        self.target.label
    }

    /// The product of the weights given so far.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.target.weight
    }

    /// The sum of the offsets given so far.
    #[inline]
    pub fn offset(&self) -> f64 {
        self.target.offset
    }
}

impl ScalarLoss for Labelled {
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        self.loss.0.value(self.target, prediction)
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        self.loss.0.slope(self.target, prediction)
    }

    #[inline]
    fn slopes(&self, prediction: f64) -> (f64, f64) {
        self.loss.0.slopes(self.target, prediction)
    }

    #[inline]
    fn curvature(&self, prediction: f64) -> f64 {
        self.loss.0.curvature(self.target, prediction)
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        self.loss.0.divergence(self.target, to, from)
    }

    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        check_step(prediction + self.offset(), reach)?;
        self.loss.check_label(self.label())?;
        NonNegative::new("the weight", self.weight())?;
        let slope = self.loss.0.implicit_slope(self.target, prediction, reach)?;
        Ok(check::number("the loss's slope", "finite", slope, slope.is_finite())?)
    }
}
