//! Whether a far value is an error, or a heavy tail along which the model still holds.
//!
//! The label decides. If the value as it stands explains the label clearly better than the value
//! cut off, the row is learned as it stands. If it does clearly worse, the row is learned cut off,
//! and with less weight. Each feature counts these votes, and predictions follow the majority.

use regretless_divergences::ScalarLoss;
use regretless_oracles::Labelled;

use crate::features::{Entry, FENCE, FeatureStatistics};
use crate::labels::family::Family;
use crate::labels::{CLEAR_ERROR, Trust};

/// No value is learned as it stands beyond this many scales, as its square must stay moderate.
pub(crate) const FARTHEST: f64 = 1e6;

/// A far value, with what cutting it off took from the mixture's margin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FarValue {
    pub(crate) entry: Entry,
    pub(crate) shift: f64,
}

pub(crate) enum Verdict {
    /// Learn the row as it stands.
    Linear,
    /// Learn it cut off, with this factor on its weight.
    Clipped(f64),
}

impl FarValue {
    /// `weight` is the mixture's weight of the feature's `z`.
    pub(crate) fn new(entry: Entry, weight: f64) -> Self {
        Self { entry, shift: weight * (entry.value - FENCE.copysign(entry.value)) }
    }
}

/// Whether labels have shown that these features' effects go on beyond the fence. A row's far values
/// are believed all or none, as their effects may cancel.
pub(crate) fn are_believed(far: &[Entry], features: &FeatureStatistics) -> bool {
    let votes = far.iter().filter_map(|entry| Some(features.far.get(&entry.index)?.votes));
    votes.fold(0, i64::saturating_add) < 0 && far.iter().all(|it| it.value.abs() <= FARTHEST)
}

impl Verdict {
    /// Judges a row whose margin is `mixed` when cut off, and counts its votes.
    pub(crate) fn reach(
        far: &[FarValue],
        is_believed: bool,
        loss: &Labelled,
        mixed: f64,
        spread: f64,
        features: &mut FeatureStatistics,
    ) -> Self {
        let shift: f64 = far.iter().map(|value| value.shift).sum();
        // The losses of classes and counts grow as a distance does, at the least.
        let is_residual = Family::Residual.has(loss.loss());
        let miss = |margin: f64| {
            if is_residual {
                (margin - loss.label()).abs()
            } else {
                loss.value(margin).min(f64::MAX)
            }
        };
        let (harm, clear) = (miss(mixed + shift) - miss(mixed), CLEAR_ERROR * spread);
        let vote = i64::from(harm > clear) - i64::from(harm < -clear);
        let is_linear = match vote {
            0 => is_believed,
            _ => vote < 0 && far.iter().all(|value| value.entry.value.abs() <= FARTHEST),
        };
        for value in far {
            let record = features.far.entry(value.entry.index).or_default();
            if value.shift * shift.signum() * far.len() as f64 >= 0.5 * shift.abs() {
                record.votes = record.votes.saturating_add(vote);
            }
            if !is_linear {
                record.clipped = record.clipped.saturating_add(1);
                record.farthest = record.farthest.max(value.entry.value.abs());
            }
        }
        if is_linear {
            Self::Linear
        } else {
            Self::Clipped(
                (if is_residual { clear } else { CLEAR_ERROR } / shift.abs()).clamp(1e-9, 1.0),
            )
        }
    }

    pub(crate) fn trust(&self) -> Trust {
        match *self {
            Self::Linear => Trust { weight: 1.0, label_is_explained: true },
            Self::Clipped(weight) => Trust { weight, label_is_explained: false },
        }
    }
}
