//! `p ↦ weight·ℓ(p + offset, label)`.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;
use regretless_numerics::{NonNegative, check, larger, smaller};

use super::{Loss, LossKind, check_step, logistic};

/// A [`Loss`] at one label: `p ↦ weight·ℓ(p + offset, label)`.
///
/// It is made once a row, so making it checks nothing. The label and the offset must be finite, and
/// the weight finite and at least 0: [`implicit_slope`](ScalarLoss::implicit_slope) refuses others,
/// and the methods that cannot fail pass a NaN on. At a kink, [`slope`](ScalarLoss::slope) is 0.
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
    label: f64,
    weight: f64,
    offset: f64,
}

/// The forms that the losses take. All but the first are functions of the residual `r = p − y`.
enum Shape {
    Logistic,
    /// `r²/2`.
    Parabola,
    /// `r²/2`, with its slope cut off at this size.
    Clipped(f64),
    /// `max(left·r, right·r)`, where `left ≤ 0 ≤ right`.
    Kinked(f64, f64),
}

/// Unlike `f64::clamp`, this cannot panic.
#[inline]
fn clamp(value: f64, lower: f64, upper: f64) -> f64 {
    smaller(upper, larger(lower, value))
}

impl Labelled {
    #[inline]
    pub(super) fn new(loss: Loss, label: f64) -> Self {
        Self { loss, label, weight: 1.0, offset: 0.0 }
    }

    /// This loss times `weight`.
    #[inline]
    #[must_use]
    pub fn weighted(self, weight: f64) -> Self {
        Self { weight: self.weight * weight, ..self }
    }

    /// This loss of `prediction + offset`.
    #[inline]
    #[must_use]
    pub fn shifted(self, offset: f64) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    /// The loss without its label.
    #[inline]
    pub fn loss(&self) -> Loss {
        self.loss
    }

    /// The label, which is `±1` in classification.
    #[inline]
    pub fn label(&self) -> f64 {
        self.label
    }

    /// The product of the weights given so far.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The sum of the offsets given so far.
    #[inline]
    pub fn offset(&self) -> f64 {
        self.offset
    }

    #[inline]
    fn shape(&self) -> Shape {
        match self.loss.kind() {
            LossKind::Logistic => Shape::Logistic,
            LossKind::Squared => Shape::Parabola,
            LossKind::Huber(delta) => Shape::Clipped(delta),
            LossKind::Hinge if self.label > 0.0 => Shape::Kinked(-1.0, 0.0),
            LossKind::Hinge => Shape::Kinked(0.0, 1.0),
            LossKind::Absolute => Shape::Kinked(-1.0, 1.0),
            LossKind::Quantile(tau) => Shape::Kinked(-tau, 1.0 - tau),
        }
    }

    #[inline]
    fn margin(&self, prediction: f64) -> f64 {
        self.label * (prediction + self.offset)
    }

    #[inline]
    fn residual(&self, prediction: f64) -> f64 {
        (prediction + self.offset) - self.label
    }
}

// The weight is always the first factor, so that a small one keeps a product from overflowing.
impl ScalarLoss for Labelled {
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        let (weight, residual) = (self.weight, self.residual(prediction));
        match self.shape() {
            Shape::Logistic => weight * logistic::value(self.margin(prediction)),
            Shape::Parabola => weight * 0.5 * residual * residual,
            Shape::Clipped(delta) => {
                let slope = clamp(residual, -delta, delta);
                weight * slope * (residual - 0.5 * slope)
            }
            Shape::Kinked(left, right) => weight * larger(left * residual, right * residual).abs(),
        }
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        let residual = self.residual(prediction);
        let slope = match self.shape() {
            Shape::Logistic => -self.label * logistic::doubt(self.margin(prediction)),
            Shape::Clipped(delta) => clamp(residual, -delta, delta),
            Shape::Kinked(left, _) if residual < 0.0 => left,
            Shape::Kinked(_, right) if residual > 0.0 => right,
            Shape::Parabola | Shape::Kinked(..) => residual,
        };
        self.weight * slope
    }

    #[inline]
    fn slopes(&self, prediction: f64) -> (f64, f64) {
        match self.shape() {
            Shape::Kinked(left, right) if self.residual(prediction) == 0.0 => {
                (self.weight * left, self.weight * right)
            }
            _ => (self.slope(prediction), self.slope(prediction)),
        }
    }

    #[inline]
    fn curvature(&self, prediction: f64) -> f64 {
        match self.shape() {
            Shape::Logistic => self.weight * logistic::curvature(self.margin(prediction)),
            Shape::Parabola => self.weight,
            Shape::Clipped(delta) if self.residual(prediction).abs() <= delta => self.weight,
            Shape::Clipped(_) | Shape::Kinked(..) => 0.0,
        }
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        let (weight, change) = (self.weight, to - from);
        let (end, start) = (self.residual(to), self.residual(from));
        match self.shape() {
            Shape::Logistic => {
                weight * logistic::divergence(self.margin(from), self.label * change)
            }
            Shape::Clipped(delta) if end.abs() > delta || start.abs() > delta => {
                let slope = clamp(end, -delta, delta);
                let turn = slope - clamp(start, -delta, delta);
                weight * turn * (0.5 * turn + (end - slope))
            }
            Shape::Parabola | Shape::Clipped(_) => weight * 0.5 * change * change,
            Shape::Kinked(..) if start == 0.0 => 0.0,
            Shape::Kinked(left, right) => {
                weight * (right - left) * larger(0.0, -start.signum() * end)
            }
        }
    }

    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        check_step(prediction + self.offset, reach)?;
        check::number("the label", "finite", self.label, self.label.is_finite())?;
        let weight = NonNegative::new("the weight", self.weight)?.get();
        let residual = self.residual(prediction);
        let slope = match self.shape() {
            Shape::Logistic if weight * reach > logistic::LARGEST_REACH => {
                self.implicit_slope_along(&mut |slope| Ok(prediction - reach * slope))?
            }
            Shape::Logistic => {
                let doubt = logistic::implicit_doubt(self.margin(prediction), weight * reach);
                -weight * self.label * doubt
            }
            Shape::Parabola => residual / (weight.recip() + reach),
            Shape::Clipped(delta) => {
                clamp(residual / (weight.recip() + reach), -weight * delta, weight * delta)
            }
            Shape::Kinked(..) if residual == 0.0 => 0.0,
            Shape::Kinked(left, right) => {
                clamp(residual / reach.abs(), weight * left, weight * right)
            }
        };
        Ok(check::number("the loss's slope", "finite", slope, slope.is_finite())?)
    }
}
