//! What a learner can tell of the values that it did not believe.

use crate::features::FeatureStatistics;
use crate::labels::fence::Fence;

/// A feature that had values far beyond its usual ones, which were cut off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClippedFeature {
    index: u32,
    count: u64,
    farthest: f64,
    bounds: Option<(f64, f64)>,
}

impl ClippedFeature {
    pub(crate) fn all(features: &FeatureStatistics) -> impl Iterator<Item = Self> {
        features.far.iter().filter(|(_, far)| far.clipped > 0).map(|(&index, far)| Self {
            index,
            count: far.clipped,
            farthest: far.farthest,
            bounds: features.clip(index),
        })
    }

    /// The feature.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// How many of its values were cut off in training.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The farthest of them from the feature's origin, as a multiple of its usual large values.
    pub fn farthest(&self) -> f64 {
        self.farthest
    }

    /// The interval that predictions cut the feature off to. There is one only if labels have shown
    /// that its effect does not go on beyond it.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        self.bounds
    }
}

/// The rows whose label, or whose weight, was far beyond all others', and was bounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WildRows {
    count: u64,
    worst: u64,
    excess: f64,
}

impl WildRows {
    pub(crate) fn of(fence: &Fence) -> Option<Self> {
        let worst = fence.suspects.iter().find(|suspect| suspect.size > 0.0)?;
        Some(Self { count: fence.count, worst: worst.row, excess: worst.size / fence.largest })
    }

    /// How many there were.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The wildest, counted from 1 among the rows of positive weight that have been learned.
    pub fn worst(&self) -> u64 {
        self.worst
    }

    /// Its size as a multiple of the largest that was believed. A label's size is its distance from
    /// a typical label.
    pub fn excess(&self) -> f64 {
        self.excess
    }
}
