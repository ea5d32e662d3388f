//! A learner's weights, frozen, for rows that are already encoded.

use regretless_data::Example;
use regretless_divergences::ScalarLoss;
use regretless_geometry::Row;

use crate::example::{finite, loss_of};
use crate::imputer::{Imputer, fill};
use crate::softmax::{self, Classes};
use crate::state::State;
use crate::{Objective, Result, Score};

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
#[derive(Clone, Debug, Default)]
struct Clips {
    /// In ascending order of feature.
    bounds: Vec<(usize, (f64, f64))>,
    /// A bit for each feature up to the last of those, which says whether it is among them.
    marks: Vec<u64>,
}

impl Clips {
    /// The value as it is cut off, less what 0 is cut off to.
    #[inline]
    fn apply(&self, id: usize, value: f64) -> f64 {
        if self.marks.get(id / 64).is_none_or(|marks| marks >> (id % 64) & 1 == 0) {
            return value;
        }
        let (_, (least, most)) = self.bounds[self.bounds.partition_point(|it| it.0 < id)];
        value.clamp(least, most) - 0f64.clamp(least, most)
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
            clips.bounds.push((id, (least, most)));
            clips.marks.resize(id / 64 + 1, 0);
            clips.marks[id / 64] |= 1 << (id % 64);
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

    /// The number of margins of a row.
    pub(crate) fn width(&self) -> usize {
        self.constants.len()
    }

    /// The margin of a row without its offset, in a model that has only one.
    #[inline]
    pub(crate) fn margin(&self, example: &Example<'_>) -> Result<f64> {
        let filled = fill(example, self.imputer.as_ref());
        let (row, mut margin) = (filled.row()?, [self.constants[0]]);
        if self.clips.bounds.is_empty() {
            margin[0] += row.dot(&self.weights);
        } else {
            self.add_features(row, &mut margin);
        }
        finite(margin[0])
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

    #[inline(always)]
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
