//! Any dense engine as a learner over sparse rows.

use regretless_divergences::{Minimize, Regularizer, ScalarLoss};
use regretless_geometry::{Error, Result, Row};
use regretless_numerics::Scratch;

use super::Engine;
use crate::{Outcome, RowLearner, Schedule};

/// A step costs at least `O(d)`. [`SparseLearner`](crate::SparseLearner) is quicker where it applies.
impl<S: Schedule, X, P> RowLearner for Engine<S, X, P>
where
    S::Regularizer: Regularizer<Point = [f64]> + Minimize<X, P>,
{
    fn predict(&self, row: Row<'_>) -> f64 {
        row.dot(self.current())
    }

    fn learn(&mut self, row: Row<'_>, loss: &dyn ScalarLoss) -> Result<Outcome> {
        self.learn_densely(row, loss, false)
    }

    fn learn_implicit(&mut self, row: Row<'_>, loss: &dyn ScalarLoss) -> Result<Outcome> {
        self.learn_densely(row, loss, true)
    }

    fn weights(&self) -> Vec<f64> {
        self.current().to_vec()
    }
}

impl<S: Schedule, X, P> Engine<S, X, P>
where
    S::Regularizer: Regularizer<Point = [f64]> + Minimize<X, P>,
{
    fn learn_densely(
        &mut self,
        row: Row<'_>,
        loss: &dyn ScalarLoss,
        implicit: bool,
    ) -> Result<Outcome> {
        let dimension = self.current().len();
        if row.dimension() > dimension {
            return Err(Error::length_mismatch("the row", dimension, row.dimension()));
        }
        let outcome = Outcome::new(self.predict(row), loss)?;
        let mut features = Scratch::filled(dimension, 0.0);
        for (index, value) in row.entries() {
            features[index] = value;
        }
        self.step_on_prediction(loss, &features, outcome.prediction(), implicit, None)?;
        Ok(outcome)
    }
}
