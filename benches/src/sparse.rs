//! Passes over sparse rows in memory.

use anyhow::Result;
use regretless_algorithms::{Form, Hints, RowLearner, SparseLearner, Tuned, methods};
use regretless_analysis::Certificate;
use regretless_divergences::ElasticNet;
use regretless_geometry::{BoxSet, L1Ball, L2Ball, LpBall, Row, Simplex, Whole};
use regretless_oracles::Loss;

use crate::stream::Stream;

/// How many rows ahead a pass starts loading state.
const LOOKAHEAD: usize = 4;

/// Makes a learner for a number of features.
pub type Recipe = fn(usize) -> regretless_algorithms::Result<SparseLearner>;

/// AdaGrad as `regretless fit --method adagrad` runs it.
pub const ADAGRAD: Recipe = |_| SparseLearner::new(&methods::adagrad(Whole, 0, 0.1)?);

/// A learner for each way of making a step cost `O(non-zeros)`, with the name that selects it.
pub const LEARNERS: [(&str, Recipe); 11] = [
    ("descent-box", |_| {
        SparseLearner::new(&methods::gradient_descent(BoxSet::cube(1.0)?, 0, 0.5)?)
    }),
    ("descent-l2-ball", |_| {
        SparseLearner::new(&methods::gradient_descent(L2Ball::new(5.0)?, 0, 0.5)?)
    }),
    ("dual-averaging-l1", |_| {
        SparseLearner::new(&methods::dual_averaging(Whole, 0, 0.5)?.with_penalty(light()?)?)
    }),
    ("adagrad", ADAGRAD),
    ("adagrad-lazy-penalty", |_| {
        SparseLearner::new(&methods::adagrad(Whole, 0, 0.1)?.with_penalty(light()?)?)
    }),
    ("adagrad-optimistic", |_| {
        SparseLearner::new(&methods::adagrad(Whole, 0, 0.1)?.with_hints(Hints::LastGradient)?)
    }),
    ("adagrad-ftrl", |_| {
        SparseLearner::new(&methods::adagrad(Whole, 0, 0.1)?.with_form(Form::Ftrl)?)
    }),
    ("ftrl-proximal", |_| {
        SparseLearner::new(&methods::ftrl_proximal(Whole, 0, 0.5, 1.0, ElasticNet::new(0.1, 1.0)?)?)
    }),
    ("p-norm", |dimension| {
        SparseLearner::new(&methods::p_norm(LpBall::new(1.2, 10.0)?, dimension, 1.2, Tuned)?)
    }),
    ("hedge", |dimension| {
        SparseLearner::new(&methods::hedge(Simplex::STANDARD, dimension, Tuned)?)
    }),
    ("exponentiated-gradient", |dimension| {
        SparseLearner::new(&methods::exponentiated_gradient(L1Ball::new(10.0)?, dimension, Tuned)?)
    }),
];

/// A penalty light enough to charge every round.
fn light() -> regretless_algorithms::Result<ElasticNet> {
    ElasticNet::new(1e-8, 1e-8)
}

/// Trains on each row in turn, and returns the predictions.
pub fn pass(
    learner: &mut SparseLearner,
    stream: &Stream,
    mut certificate: Option<&mut Certificate>,
) -> Result<Vec<f64>> {
    let rows = stream.labels.len();
    let mut predictions = Vec::with_capacity(rows);
    for (position, &label) in stream.labels.iter().enumerate() {
        let (upcoming, _) = stream.row((position + LOOKAHEAD).min(rows - 1));
        let (indices, values) = stream.row(position);
        let row = Row::from_distinct(indices, values)?.with_upcoming(upcoming);
        let outcome = learner.learn(row, &Loss::LOGISTIC.at(label))?;
        predictions.push(outcome.prediction());
        if let Some(certificate) = &mut certificate {
            certificate.record_row(row, outcome)?;
        }
    }
    Ok(predictions)
}
