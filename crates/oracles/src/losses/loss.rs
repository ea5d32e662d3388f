//! The supervised losses, by name.

use std::fmt;
use std::str::FromStr;

use regretless_geometry::{Error, Result};
use regretless_numerics::{Positive, check};
use serde::{Deserialize, Serialize};

use super::{Labelled, logistic};

/// Which [`Loss`] it is, as a function of the prediction `p` and the label `y`.
///
/// ```
/// use regretless_oracles::{Loss, LossKind};
///
/// assert_eq!(Loss::huber(1.5)?.kind(), LossKind::Huber(1.5));
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LossKind {
    /// `ln(1 + e^(−yp))`.
    Logistic,
    /// `½(p − y)²`.
    Squared,
    /// `max(0, 1 − yp)`.
    Hinge,
    /// `|p − y|`.
    Absolute,
    /// `½(p − y)²` within `δ` of the label and `δ(|p − y| − δ/2)` beyond, for this `δ`.
    Huber(f64),
    /// `τ(y − p)` below the label and `(1 − τ)(p − y)` above, for this `τ`.
    Quantile(f64),
}

/// A supervised loss, before it has met a label. [`LossKind`] gives the formulas.
///
/// It is printed, parsed and serialized as `logistic`, `squared`, `hinge`, `absolute`, `huber:δ` or
/// `quantile:τ`.
///
/// ```
/// use regretless_divergences::ScalarLoss;
/// use regretless_oracles::Loss;
///
/// let loss: Loss = "Quantile:0.75".parse()?;
/// assert_eq!(loss.to_string(), "quantile:0.75");
/// assert_eq!(loss.at(10.0).value(6.0), 3.0);
/// assert_eq!(loss.at(10.0).value(14.0), 1.0);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Loss(LossKind);

impl Loss {
    /// `ln(1 + e^(−yp))`.
    pub const LOGISTIC: Self = Self(LossKind::Logistic);
    /// `½(p − y)²`.
    pub const SQUARED: Self = Self(LossKind::Squared);
    /// `max(0, 1 − yp)`.
    pub const HINGE: Self = Self(LossKind::Hinge);
    /// `|p − y|`.
    pub const ABSOLUTE: Self = Self(LossKind::Absolute);

    /// The squared loss within `delta` of the label, continued by its tangents.
    ///
    /// # Errors
    ///
    /// Unless `delta` is finite and above 0.
    pub fn huber(delta: f64) -> Result<Self> {
        Ok(Self(LossKind::Huber(Positive::new("the Huber loss's δ", delta)?.get())))
    }

    /// The pinball loss, whose mean is least at the `tau`-quantile of the labels.
    ///
    /// # Errors
    ///
    /// Unless `0 < tau < 1`.
    pub fn quantile(tau: f64) -> Result<Self> {
        check::number("the quantile τ", "above 0 and below 1", tau, tau > 0.0 && tau < 1.0)?;
        Ok(Self(LossKind::Quantile(tau)))
    }

    /// Which loss this is, with its parameter.
    #[inline]
    pub fn kind(self) -> LossKind {
        self.0
    }

    /// Whether the labels are the classes `+1` and `−1`.
    #[inline]
    pub fn is_classification(self) -> bool {
        matches!(self.0, LossKind::Logistic | LossKind::Hinge)
    }

    /// Whether the slope is Lipschitz, so that there is no kink.
    #[inline]
    pub fn is_smooth(self) -> bool {
        matches!(self.0, LossKind::Logistic | LossKind::Squared | LossKind::Huber(_))
    }

    /// What `prediction` means: the probability of `+1` under the logistic loss, else itself.
    #[inline]
    pub fn response(self, prediction: f64) -> f64 {
        if self == Self::LOGISTIC { logistic::doubt(-prediction) } else { prediction }
    }

    /// The loss of predicting for `label`. In classification a label above 0 is the class `+1`, and
    /// any other number is `−1`.
    #[inline]
    pub fn at(self, label: f64) -> Labelled {
        let is_class = self.is_classification() && !label.is_nan();
        let class = if label > 0.0 { 1.0 } else { -1.0 };
        Labelled::new(self, if is_class { class } else { label })
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            LossKind::Logistic => formatter.pad("logistic"),
            LossKind::Squared => formatter.pad("squared"),
            LossKind::Hinge => formatter.pad("hinge"),
            LossKind::Absolute => formatter.pad("absolute"),
            LossKind::Huber(delta) => formatter.pad(&format!("huber:{delta}")),
            LossKind::Quantile(tau) => formatter.pad(&format!("quantile:{tau}")),
        }
    }
}

impl FromStr for Loss {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const UNKNOWN: Error = Error::Incompatible(
            "the loss must be logistic, squared, hinge, absolute, huber:δ (as in huber:1.5) or \
             quantile:τ (as in quantile:0.9)",
        );
        let (name, parameter) = match text.split_once(':') {
            Some((name, number)) => (name, Some(number.trim().parse().map_err(|_| UNKNOWN)?)),
            None => (text, None),
        };
        match (name.trim().to_ascii_lowercase().as_str(), parameter) {
            ("logistic", None) => Ok(Self::LOGISTIC),
            ("squared", None) => Ok(Self::SQUARED),
            ("hinge", None) => Ok(Self::HINGE),
            ("absolute", None) => Ok(Self::ABSOLUTE),
            ("huber", Some(delta)) => Self::huber(delta),
            ("quantile", Some(tau)) => Self::quantile(tau),
            _ => Err(UNKNOWN),
        }
    }
}

impl TryFrom<String> for Loss {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Loss> for String {
    fn from(loss: Loss) -> Self {
        loss.to_string()
    }
}
