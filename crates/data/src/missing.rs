//! What a missing number counts as.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a missing cell of a numeric column counts as. Either way the column's own feature is absent
/// from the row, and [`Example::missing`](crate::Example::missing) lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Missing {
    /// The number 0.
    Zero,
    /// A typical value, which is for the learner to fill in. The row gains the feature
    /// `column=missing`, so that being missing has an effect of its own.
    Mean,
}

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Zero => "zero",
            Self::Mean => "mean",
        })
    }
}
