//! How often labels fell within a band, or below each of several quantiles.

use regretless_divergences::ScalarLoss;
use regretless_oracles::{Labelled, Loss};

#[derive(Clone, Debug)]
pub(super) struct Coverage {
    /// The loss of each quantile of a list. A band has none.
    pub(super) losses: Vec<Loss>,
    /// For each quantile, the weight of the rows whose label was at most it.
    pub(super) below: Vec<f64>,
    pub(super) covered: f64,
    pub(super) total_width: f64,
    /// Whether the last label was above its prediction, and for how many rows that did not change.
    was_above: Option<bool>,
    pub(super) repeats: u64,
    pub(super) above: u64,
}

impl Coverage {
    pub(super) fn new(levels: &[f64]) -> Self {
        let losses: Vec<_> = levels.iter().filter_map(|&it| Loss::quantile(it).ok()).collect();
        let below = vec![0.0; losses.len()];
        Self {
            losses,
            below,
            covered: 0.0,
            total_width: 0.0,
            was_above: None,
            repeats: 0,
            above: 0,
        }
    }

    /// Counts a row. Returns its mean pinball loss, if there is a list.
    pub(super) fn record(&mut self, centre: f64, quantiles: &[f64], row: &Labelled) -> Option<f64> {
        let (label, weight) = (row.label(), row.weight());
        let (&lower, &upper) = quantiles.first().zip(quantiles.last())?;
        self.covered += if (lower..=upper).contains(&label) { weight } else { 0.0 };
        self.total_width += weight * (upper - lower);
        let is_above = label > centre;
        self.above += u64::from(is_above);
        self.repeats += u64::from(self.was_above.replace(is_above) == Some(is_above));
        let mut total = 0.0;
        for ((loss, below), &quantile) in self.losses.iter().zip(&mut self.below).zip(quantiles) {
            *below += if label <= quantile { weight } else { 0.0 };
            total += loss.at(label).weighted(weight).value(quantile);
        }
        (!self.losses.is_empty()).then(|| total / self.losses.len() as f64)
    }
}
