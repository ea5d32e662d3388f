//! A linear model.

use regretless_data::{Encoder, Schema};

use crate::imputer::Imputer;
use crate::learner::Plan;
use crate::state::{State, constant};
use crate::{Input, Method, Result, RunRecord, Settings};

/// A linear model with its settings, its features' names and all of its learner's state.
///
/// It takes rows [one at a time](Self::learn_one), or from an input through
/// [`Training`](crate::Training). See the [front page](crate) for an example.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) state: State,
    pub(crate) encoder: Encoder,
}

impl Model {
    /// A model that has seen no row, and has no columns yet.
    ///
    /// # Errors
    ///
    /// If the settings contradict each other, or their method needs a dimension that they lack.
    pub fn new(settings: Settings) -> Result<Self> {
        Self::planned(settings, None)
    }

    /// A new model, which may read `input` to settle what the settings leave open.
    pub(crate) fn planned(settings: Settings, input: Option<&Input>) -> Result<Self> {
        settings.check()?;
        let settings = settings.completed();
        let schema = Schema::new(settings.layout());
        let plan = Plan::new(&settings, input, &schema)?;
        Ok(Self { state: State::new(settings, plan)?, encoder: Encoder::new(schema) })
    }

    /// The settings, with the method's defaults written out.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The method that runs. It is the one chosen, if the settings left that to [`Method::Auto`]
    /// and have a set or a variation.
    pub fn method(&self) -> Method {
        self.state.learner.plan.method
    }

    /// The step that has done best on the rows, if that was left open and it is not the theory's.
    pub fn chosen_step(&self) -> Option<f64> {
        self.state.learner.plan.step
    }

    /// The number of rows learned from, over all runs and passes.
    pub fn rows(&self) -> u64 {
        self.state.rows
    }

    /// The format, the columns and the features that the model has met.
    pub fn schema(&self) -> &Schema {
        self.encoder.schema()
    }

    /// The constant term, which is 0 if the model has none.
    pub fn intercept(&self) -> f64 {
        let core = &self.state.learner.core;
        let as_feature = constant().ok().filter(|_| self.schema().layout().intercept());
        // A prediction would also count the clipped features that the row lacks.
        let is_clipped = core.as_auto().is_some() && core.clipped_features().next().is_some();
        let weight =
            as_feature.map(|row| if is_clipped { core.weights()[0] } else { core.predict(row) });
        weight.or(self.state.free_intercept()).unwrap_or(0.0)
    }

    /// Each feature's name and weight, in order of first appearance and leaving out zeros. Under
    /// softmax there are none, but see [`Self::class_weights`].
    pub fn weights(&self) -> impl Iterator<Item = (String, f64)> + use<'_> {
        self.named(self.state.learner.core.weights())
    }

    pub(crate) fn named(&self, weights: Vec<f64>) -> impl Iterator<Item = (String, f64)> + use<'_> {
        let weights = (0..).zip(weights).filter(|&(_, weight)| weight != 0.0);
        weights.filter_map(|(id, weight)| Some((self.schema().name(id)?, weight)))
    }

    /// The name of each numeric column that has a value for when it is missing, and that value.
    pub fn means(&self) -> impl Iterator<Item = (String, f64)> + use<'_> {
        let means = self.state.imputer.iter().flat_map(Imputer::means);
        means.filter_map(|(id, mean)| Some((self.schema().name(id)?, mean)))
    }

    /// The name of each feature whose value is cut off before it is weighed, and its bounds.
    pub fn clips(&self) -> impl Iterator<Item = (String, (f64, f64))> + use<'_> {
        let features = self.state.learner.core.clipped_features();
        features.filter_map(|it| Some((self.schema().name(it.index())?, it.bounds()?)))
    }

    /// A bound on the total regret of all rows so far against any fixed weights in the set. It
    /// leaves out any penalty. There is none without a set, with a free intercept, or after a
    /// [merge](Self::pooled_certificate).
    ///
    /// # Errors
    ///
    /// If the sums in a saved model have overflowed.
    pub fn certificate(&self) -> Result<Option<f64>> {
        self.state.certificate_value()
    }

    /// The last 512 runs that were [recorded](crate::Training::with_history), from the oldest on.
    pub fn history(&self) -> &[RunRecord] {
        self.state.history.runs()
    }
}
