//! How good a sequence of predictions was.

use regretless_divergences::ScalarLoss;
use regretless_oracles::{Labelled, Loss};

/// A margin's bin is its sign, its exponent and this many leading bits of its fraction.
const FRACTION_BITS: u32 = 9;
/// Sizes from `2⁻⁴⁰` to `2²⁴` have bins of their own.
const LEAST_SIZE: f64 = 1.0 / (1u64 << 40) as f64;
const BINS_PER_SIGN: usize = 64 << FRACTION_BITS;

/// The loss, accuracy and AUC of predictions, each weighted by row, in constant memory.
#[derive(Clone, Debug)]
pub struct Score {
    rows: u64,
    weight: f64,
    total_loss: f64,
    /// The weight of each class, negative first, in each bin of the margin. Regression has none.
    histogram: Vec<[f64; 2]>,
}

impl Score {
    pub(crate) fn new(loss: Loss) -> Self {
        let bins = if loss.is_classification() { 2 * BINS_PER_SIGN } else { 0 };
        Self { rows: 0, weight: 0.0, total_loss: 0.0, histogram: vec![[0.0; 2]; bins] }
    }

    #[inline]
    pub(crate) fn record(&mut self, prediction: f64, loss: &Labelled) {
        self.rows += 1;
        self.weight += loss.weight();
        self.total_loss += loss.value(prediction);
        if let Some(bin) = self.histogram.get_mut(bin_of(prediction + loss.offset())) {
            bin[usize::from(loss.label() > 0.0)] += loss.weight();
        }
    }

    /// The number of rows that had a label.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The weighted sum of the losses.
    pub fn total_loss(&self) -> f64 {
        self.total_loss
    }

    /// The weighted mean loss, if any row counted.
    pub fn loss(&self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.total_loss / self.weight)
    }

    /// In classification, the share of rows whose class was right. A margin of 0 predicts negative.
    pub fn accuracy(&self) -> Option<f64> {
        let (negative, positive) = self.histogram.split_at_checked(BINS_PER_SIGN)?;
        let right: f64 = negative.iter().zip(positive).map(|(low, high)| low[0] + high[1]).sum();
        (self.weight > 0.0).then(|| (right / self.weight).min(1.0))
    }

    /// The chance that a positive row has a higher margin than a negative one, if both occurred.
    /// Margins within about 0.2% of each other count as a tie, which is half right.
    pub fn auc(&self) -> Option<f64> {
        let (mut negatives, mut positives, mut ordered) = (0.0, 0.0, 0.0);
        for &[negative, positive] in &self.histogram {
            ordered += positive * (negatives + negative / 2.0);
            negatives += negative;
            positives += positive;
        }
        (negatives * positives > 0.0).then(|| ordered / (negatives * positives))
    }
}

/// Floats of one sign are ordered as their bits are.
#[inline]
fn bin_of(margin: f64) -> usize {
    let above_least = margin.abs().to_bits().saturating_sub(LEAST_SIZE.to_bits());
    let size = ((above_least >> (52 - FRACTION_BITS)) as usize).min(BINS_PER_SIGN - 1);
    if margin > 0.0 { BINS_PER_SIGN + size } else { BINS_PER_SIGN - 1 - size }
}
