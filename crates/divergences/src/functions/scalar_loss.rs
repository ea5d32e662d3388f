//! Losses of one number, and of a linear prediction.

use regretless_geometry::{Result, Vector};
use regretless_numerics::{check, increasing_root};

use super::{Function, OUTSIDE_DOMAIN, in_domain};

/// A convex loss `ℓ(p)` of a prediction. The label, if there is one, is part of the value.
///
/// ```
/// use regretless_divergences::ScalarLoss;
///
/// /// The Poisson loss of a count, with the logarithm of the rate as the prediction.
/// struct Poisson(f64);
///
/// impl ScalarLoss for Poisson {
///     fn value(&self, prediction: f64) -> f64 {
///         prediction.exp() - self.0 * prediction
///     }
///
///     fn slope(&self, prediction: f64) -> f64 {
///         prediction.exp() - self.0
///     }
/// }
///
/// // However long an implicit step is, it does not pass the minimum at ln 3.
/// let slope = Poisson(3.0).implicit_slope(0.0, 100.0)?;
/// assert!((1.0..3f64.ln()).contains(&(-100.0 * slope)));
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
pub trait ScalarLoss {
    /// `ℓ(prediction)`, which is `+∞` outside the domain.
    fn value(&self, prediction: f64) -> f64;

    /// A subgradient at `prediction`.
    fn slope(&self, prediction: f64) -> f64;

    /// The derivatives from the left and from the right. Override it if the loss has kinks.
    fn slopes(&self, prediction: f64) -> (f64, f64) {
        let slope = self.slope(prediction);
        (slope, slope)
    }

    /// `ℓ″(prediction)`, for the methods that use it. The default is 0.
    fn curvature(&self, _prediction: f64) -> f64 {
        0.0
    }

    /// `ℓ(to) − ℓ(from) − ℓ′(from; to − from)`. Override it where a closed form cancels less.
    fn divergence(&self, to: f64, from: f64) -> f64 {
        self.value(to) - self.value(from) - one_sided(self.slopes(from), to - from)
    }

    /// The slope `s` of an implicit step: a subgradient at `prediction − reach·s`, where `reach ≥ 0`
    /// is how far a unit slope moves the prediction. Override it where there is a closed form.
    ///
    /// # Errors
    ///
    /// If the loss gives a NaN.
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        self.implicit_slope_along(&mut |slope| Ok(prediction - reach * slope))
    }

    /// The `s` that is a subgradient at `predict(s)`, where `predict` does not increase.
    ///
    /// # Errors
    ///
    /// If `predict` fails, or the loss gives a NaN.
    fn implicit_slope_along(&self, predict: &mut dyn FnMut(f64) -> Result<f64>) -> Result<f64> {
        let explicit = self.slope(predict(0.0)?);
        check::number("the loss's slope", "finite", explicit, explicit.is_finite())?;
        increasing_root(explicit.min(0.0), explicit.max(0.0), |slope| {
            Ok(slope - self.slope(predict(slope)?))
        })
    }
}

fn one_sided((left, right): (f64, f64), change: f64) -> f64 {
    if change > 0.0 {
        right * change
    } else if change < 0.0 {
        left * change
    } else {
        0.0
    }
}

/// `x ↦ ℓ(⟨features, x⟩)`: the loss of a linear prediction, in any space.
///
/// ```
/// use regretless_divergences::{Function, LinearLoss, ScalarLoss};
/// # struct HalfSquare;
/// # impl ScalarLoss for HalfSquare {
/// #     fn value(&self, p: f64) -> f64 { p * p / 2.0 }
/// #     fn slope(&self, p: f64) -> f64 { p }
/// # }
///
/// let loss = LinearLoss::new(HalfSquare, &[1.0, 2.0][..]);
/// assert_eq!(loss.value(&[2.0, 1.0])?, 8.0);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Debug)]
pub struct LinearLoss<'a, L, V: ?Sized = [f64]> {
    loss: L,
    features: &'a V,
}

impl<'a, L: ScalarLoss, V: Vector + ?Sized> LinearLoss<'a, L, V> {
    /// `loss` of the prediction made from `features`.
    pub fn new(loss: L, features: &'a V) -> Self {
        Self { loss, features }
    }

    /// The loss of the prediction.
    pub fn loss(&self) -> &L {
        &self.loss
    }

    /// The features.
    pub fn features(&self) -> &'a V {
        self.features
    }

    /// `⟨features, point⟩`.
    ///
    /// # Errors
    ///
    /// If the two are of different spaces, or not finite.
    pub fn predict(&self, point: &V) -> Result<f64> {
        point.check("the features", self.features)?;
        let prediction = self.features.dot(point);
        Ok(check::number("the prediction", "finite", prediction, prediction.is_finite())?)
    }

    fn predict_in_domain(&self, point: &V) -> Result<f64> {
        let prediction = self.predict(point)?;
        in_domain(self.loss.value(prediction)).map(|_| prediction)
    }
}

impl<L: Clone, V: ?Sized> Clone for LinearLoss<'_, L, V> {
    fn clone(&self) -> Self {
        Self { loss: self.loss.clone(), features: self.features }
    }
}

impl<L: ScalarLoss, V: Vector + ?Sized> Function<V> for LinearLoss<'_, L, V> {
    fn value(&self, point: &V) -> Result<f64> {
        let value = self.loss.value(self.predict(point)?);
        Ok(check::number("the loss", "finite or +∞", value, value > f64::NEG_INFINITY)?)
    }

    fn subgradient(&self, point: &V, subgradient: &mut V) -> Result<()> {
        let slope = self.loss.slope(self.predict_in_domain(point)?);
        if !slope.is_finite() {
            return Err(OUTSIDE_DOMAIN);
        }
        subgradient.check("the features", self.features)?;
        subgradient.assign(self.features);
        subgradient.scale(slope);
        Ok(())
    }

    fn derivative(&self, point: &V, direction: &V) -> Result<f64> {
        Ok(one_sided(self.loss.slopes(self.predict_in_domain(point)?), self.predict(direction)?))
    }

    fn divergence(&self, to: &V, from: &V) -> Result<f64> {
        Ok(self.loss.divergence(self.predict(to)?, self.predict_in_domain(from)?))
    }
}
