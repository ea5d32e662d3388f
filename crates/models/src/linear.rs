//! A learner's weights, frozen, for rows that are already encoded.

use regretless_data::Example;
use regretless_divergences::ScalarLoss;
use regretless_geometry::Row;
use regretless_numerics::{coordinate::clamp, table};

use crate::example::{finite, loss_of};
use crate::imputer::{Imputer, fill};
use crate::softmax::{self, Classes};
use crate::state::State;
use crate::{Objective, Result, Score};

/// Fewer weights than this stay in the cache.
const CACHED_WEIGHTS: usize = 1 << 15;

#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub(crate) objective: Objective,
    /// Under softmax.
    pub(crate) classes: Option<Classes>,
    imputer: Option<Imputer>,
    /// The first feature's in each margin, then the next feature's.
    weights: Vec<f64>,
    /// Each margin of a row with no features.
    constants: Vec<f64>,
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

impl Linear {
    pub(crate) fn of(state: &State) -> Self {
        let (core, mut clips) = (&state.learner.core, Clips::default());
        let (weights, mut constants) = match core.as_softmax() {
            None => (core.weights(), vec![state.free_intercept().unwrap_or(0.0)]),
            Some(classifier) => {
                let width = classifier.classes.names.len();
                let mut all = vec![0.0; width * classifier.learner.dimension()];
                for (class, weights) in classifier.learner.weights().take(width).enumerate() {
                    all.iter_mut()
                        .skip(class)
                        .step_by(width)
                        .zip(weights)
                        .for_each(|(to, it)| *to = it);
                }
                (all, vec![0.0; width])
            }
        };
        for feature in core.clipped_features() {
            let (id, Some((least, most))) = (feature.index() as usize, feature.bounds()) else {
                continue;
            };
            clips.push(id, (least, most));
            let own = &weights[id * constants.len()..];
            constants
                .iter_mut()
                .zip(own)
                .for_each(|(sum, it)| *sum += it * 0f64.clamp(least, most));
        }
        let classes = core.as_softmax().map(|classifier| classifier.classes.clone());
        let (objective, imputer) = (state.settings.objective(), state.imputer.clone());
        Self { objective, classes, imputer, weights, constants, clips }
    }

    pub(crate) fn class_names(&self) -> &[String] {
        self.classes.as_ref().map_or(&[], |classes| &classes.names)
    }

    /// Starts loading the weights of features that come soon.
    #[inline]
    pub(crate) fn prefetch(&self, upcoming: &[u32]) {
        if self.weights.len() >= CACHED_WEIGHTS {
            for &id in upcoming {
                table::prefetch(&self.weights, id as usize * self.width());
            }
        }
    }

    /// The number of margins of a row.
    pub(crate) fn width(&self) -> usize {
        self.constants.len()
    }

    /// The margin of a row without its offset, in a model that has only one.
    #[inline]
    pub(crate) fn margin(&self, example: &Example<'_>) -> Result<f64> {
        let filled = fill(example, self.imputer.as_ref());
        let (row, constant) = (filled.row()?, self.constants[0]);
        let add = |sum, (id, value)| {
            self.weights
                .get(id)
                .map_or(sum, |weight: &f64| sum + self.clips.apply(id, value) * weight)
        };
        let has_clips = self.clips.bounds.len() > 1;
        finite(if has_clips {
            row.entries().fold(constant, add)
        } else {
            constant + row.dot(&self.weights)
        })
    }

    /// Appends each margin of a row, without its offset.
    #[inline]
    pub(crate) fn push_margins(&self, example: &Example<'_>, all: &mut Vec<f64>) -> Result<()> {
        if self.classes.is_none() {
            return self.margin(example).map(|margin| all.push(margin));
        }
        let start = all.len();
        all.extend(&self.constants);
        self.add_features(fill(example, self.imputer.as_ref()).row()?, &mut all[start..]);
        all[start..].iter().try_for_each(|&margin| finite(margin).map(drop))
    }

    fn add_features(&self, row: Row<'_>, margins: &mut [f64]) {
        for (id, value) in row.entries() {
            let weights = self.weights.get(id * margins.len()..).unwrap_or_default();
            let value = self.clips.apply(id, value);
            margins.iter_mut().zip(weights).for_each(|(margin, weight)| *margin += value * weight);
        }
    }

    /// Counts a row with these `margins` in `score`, and gives its loss, if it has a label.
    #[inline]
    pub(crate) fn record(
        &self,
        example: &Example<'_>,
        margins: &[f64],
        score: &mut Score,
    ) -> Result<Option<f64>> {
        Ok(match &self.classes {
            None => {
                loss_of(example, self.objective.scalar()?)?.map(|it| score.record(margins[0], &it))
            }
            Some(classes) => example.class().map(|name| {
                let predicted = softmax::likeliest(margins);
                score.record_class(margins, classes.number(name), predicted, example.weight())
            }),
        })
    }

    /// A number that says in which direction a row with these `margins` is wrong.
    pub(crate) fn error(&self, example: &Example<'_>, margins: &[f64]) -> Result<Option<f64>> {
        Ok(match &self.classes {
            None => loss_of(example, self.objective.scalar()?)?.map(|loss| loss.slope(margins[0])),
            Some(classes) => example.class().map(|name| classes.number(name) as f64),
        })
    }
}
