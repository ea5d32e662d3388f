//! The base of a frozen stack: one weight for each feature and margin.

use regretless_geometry::Row;
use regretless_numerics::{coordinate::clamp, table};
use regretless_untuned::{AutoLearner, Outliers};
use serde::{Deserialize, Serialize};

use super::{Answers, Block, Design, Layer, Reduction, Stack, finite};
use crate::{Error, Result};

/// Fewer weights than this stay in the cache.
const CACHED_WEIGHTS: usize = 1 << 15;

/// No file holds one, since it is no base to go on from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Linear {
    /// The first feature's in each margin, then the next feature's.
    weights: Vec<f64>,
    /// The constant term of each margin that is no feature's weight.
    intercepts: Vec<f64>,
    /// Each margin of a row with no features.
    constants: Vec<f64>,
    #[serde(skip)]
    clips: Clips,
}

/// The features that are cut off to bounds.
#[derive(Clone, Debug)]
struct Clips {
    /// The first are those of a feature that is not cut off.
    bounds: Vec<(f64, f64)>,
    /// Where each feature has its bounds, up to the one after the last that is cut off.
    places: Vec<u32>,
}

impl Default for Clips {
    fn default() -> Self {
        Self { bounds: vec![(f64::MIN, f64::MAX)], places: vec![0] }
    }
}

impl Clips {
    /// `id` must be above those before it.
    fn push(&mut self, id: usize, bounds: (f64, f64)) {
        self.places.resize(id + 2, 0);
        self.places[id] = self.bounds.len() as u32;
        self.bounds.push(bounds);
    }

    /// The value as it is cut off, less what 0 is cut off to. Nothing branches on the feature.
    #[inline(always)]
    fn apply(&self, id: usize, value: f64) -> f64 {
        let bounds = self.bounds[self.places[id.min(self.places.len() - 1)] as usize];
        clamp(value, bounds) - clamp(0.0, bounds)
    }
}

impl Reduction for Linear {
    fn new(_: &Design<'_>, _: &mut Stack) -> Result<Option<Self>> {
        Ok(None)
    }

    fn predict(&self, _: &[Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        let (width, has_classes) =
            (self.constants.len(), block.context.settings.has_many_classes());
        block.each_row(|row, _| {
            if self.weights.len() >= CACHED_WEIGHTS {
                row.upcoming()
                    .iter()
                    .for_each(|&id| table::prefetch(&self.weights, id as usize * width));
            }
            if has_classes {
                answers.push_classes(width, |all| {
                    let start = all.len();
                    all.extend(&self.constants);
                    self.add_terms(row, &mut all[start..]);
                    Ok(())
                })?;
            } else {
                answers.push(finite(self.margin(row))?);
            }
            Ok(())
        })
    }

    fn learn(&mut self, _: &mut [Layer], _: Block<'_>, _: &mut Answers) -> Result<()> {
        Err(Error::setting("a frozen model does not learn"))
    }
}

impl Linear {
    /// `weights` are those of `width` margins. The features that `outliers` has cut off stay so.
    pub(super) fn of_weights(
        weights: Vec<f64>,
        width: usize,
        outliers: Option<Outliers<'_>>,
    ) -> Self {
        let (mut clips, mut constants) = (Clips::default(), vec![0.0; width]);
        for feature in outliers.into_iter().flat_map(Outliers::clipped_features) {
            let (id, Some((least, most))) = (feature.index() as usize, feature.bounds()) else {
                continue;
            };
            clips.push(id, (least, most));
            constants
                .iter_mut()
                .zip(&weights[id * width..])
                .for_each(|(sum, it)| *sum += it * 0f64.clamp(least, most));
        }
        Self { weights, intercepts: vec![0.0; width], constants, clips }
    }

    pub(super) fn of_untuned(learner: &AutoLearner) -> Self {
        Self::of_weights(learner.weights(), 1, Some(learner.outliers()))
    }

    /// From each class's weights and intercept, less their mean over the classes. What all share changes
    /// no probability, so the rows say nothing about it, and a learner leaves it to chance.
    pub(super) fn of_classes(
        classes: impl ExactSizeIterator<Item = (Vec<f64>, f64)>,
        dimension: usize,
        outliers: Option<Outliers<'_>>,
    ) -> Self {
        let width = classes.len();
        let (mut weights, mut intercepts) = (vec![0.0; width * dimension], Vec::new());
        for (class, (own, intercept)) in classes.enumerate() {
            weights
                .iter_mut()
                .skip(class)
                .step_by(width)
                .zip(own)
                .for_each(|(to, weight)| *to = weight);
            intercepts.push(intercept);
        }
        for across in weights.chunks_mut(width.max(1)).chain([&mut intercepts[..]]) {
            let mean: f64 = across.iter().map(|weight| weight / width as f64).sum();
            for weight in across {
                *weight -= mean;
            }
        }
        let mut linear = Self::of_weights(weights, width, outliers);
        linear.constants.iter_mut().zip(&intercepts).for_each(|(sum, intercept)| *sum += intercept);
        Self { intercepts, ..linear }
    }

    /// Adds a constant term to the only margin.
    pub(super) fn add_intercept(&mut self, intercept: f64) {
        self.intercepts[0] += intercept;
        self.constants[0] += intercept;
    }

    pub(crate) fn intercepts(&self) -> &[f64] {
        &self.intercepts
    }

    /// Each margin of a row with no features.
    pub(crate) fn constants(&self) -> &[f64] {
        &self.constants
    }

    /// The weight of each feature in the margin of number `output`.
    pub(crate) fn weights(&self, output: usize) -> Vec<f64> {
        let width = self.constants.len();
        if output < width {
            self.weights.iter().skip(output).step_by(width).copied().collect()
        } else {
            Vec::new()
        }
    }

    /// A feature's weight in each margin. One that has never been learned has none.
    pub(crate) fn weights_of(&self, id: u32) -> &[f64] {
        let width = self.constants.len();
        self.weights.get(id as usize * width..(id as usize + 1) * width).unwrap_or_default()
    }

    /// What a feature of this `value` adds to the margin of number `output`.
    pub(crate) fn term(&self, id: u32, value: f64, output: usize) -> f64 {
        self.weights_of(id).get(output).unwrap_or(&0.0) * self.clips.apply(id as usize, value)
    }

    /// The only margin of a row.
    #[inline]
    pub(super) fn margin(&self, row: Row<'_>) -> f64 {
        let add = |sum, (id, value)| {
            self.weights
                .get(id)
                .map_or(sum, |weight: &f64| sum + self.clips.apply(id, value) * weight)
        };
        table::prefetch_each(&self.weights, row.upcoming());
        let (constant, has_clips) = (self.constants[0], self.clips.bounds.len() > 1);
        if has_clips {
            row.entries().fold(constant, add)
        } else {
            constant + row.dot(&self.weights)
        }
    }

    /// Adds to each of the `margins` what the features of a row do.
    pub(crate) fn add_terms(&self, row: Row<'_>, margins: &mut [f64]) {
        for (id, value) in row.entries() {
            let weights = self.weights.get(id * margins.len()..).unwrap_or_default();
            let value = self.clips.apply(id, value);
            margins.iter_mut().zip(weights).for_each(|(margin, weight)| *margin += value * weight);
        }
    }
}
