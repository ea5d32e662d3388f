//! `ℓ(⟨features, x⟩, label)`.

use regretless_divergences::{Function, LinearLoss};
use regretless_geometry::Result;

use super::{Labelled, function_through};

/// The loss of a linear model on one labelled row.
#[derive(Clone, Debug)]
pub struct Example {
    pub(crate) loss: Labelled,
    pub(crate) features: Vec<f64>,
}

impl Example {
    /// The storage of `spent`, emptied for another row's features.
    pub(crate) fn storage(spent: Option<Self>) -> Vec<f64> {
        let mut features = spent.map(|spent| spent.features).unwrap_or_default();
        features.clear();
        features
    }
}

function_through!([] Example, |self| LinearLoss::new(self.loss, &self.features[..]));
