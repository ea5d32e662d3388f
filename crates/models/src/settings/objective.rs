//! What a model minimizes.

use std::fmt;
use std::str::FromStr;

use regretless_oracles::Loss;

use crate::{Error, Result};

/// A loss of one margin, or the softmax loss of many. It prints and parses as the loss's name.
///
/// ```
/// use regretless_models::Objective;
/// use regretless_oracles::Loss;
///
/// assert_eq!("softmax".parse::<Objective>()?, Objective::Softmax);
/// assert_eq!("hinge".parse::<Objective>()?, Loss::HINGE.into());
/// # Ok::<(), regretless_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Objective {
    /// The model has one margin.
    Scalar(Loss),
    /// `ln Σ_k exp(m_k) − m_y`, with a margin `m_k` for each class. A label is any text.
    Softmax,
}

impl From<Loss> for Objective {
    fn from(loss: Loss) -> Self {
        Self::Scalar(loss)
    }
}

impl Objective {
    /// The loss of the only margin.
    #[inline]
    pub(crate) fn scalar(self) -> Result<Loss> {
        match self {
            Self::Scalar(loss) => Ok(loss),
            Self::Softmax => {
                Err(Error::setting("a model of ⟦loss softmax⟧ predicts classes, not one number"))
            }
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(loss) => loss.fmt(formatter),
            Self::Softmax => formatter.pad("softmax"),
        }
    }
}

impl FromStr for Objective {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("softmax") {
            return Ok(Self::Softmax);
        }
        let refusal = |error| {
            Error::setting(format!("{error}; for many classes, it is softmax")).caused_by(error)
        };
        text.parse().map(Self::Scalar).map_err(refusal)
    }
}
