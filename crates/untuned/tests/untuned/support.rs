//! Seeded streams, and learners run over them.

use rand::{RngExt, SeedableRng};
use rand_distr::{Poisson, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_algorithms::Charge;
use regretless_divergences::{ElasticNet, ScalarLoss};
use regretless_geometry::Row;
use regretless_numerics::on_each_instruction_set;
use regretless_oracles::Loss;
use regretless_untuned::{AutoLearner, Merge, Shard};

pub(crate) const LOSSES: [&str; 6] =
    ["logistic", "hinge", "squared", "absolute", "huber:0.5", "quantile:0.8"];

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Uniform on `[0, 1)`.
    pub(crate) fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub(crate) fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub(crate) fn count(&mut self, mean: f64) -> f64 {
        self.0.sample(Poisson::new(mean).unwrap())
    }

    /// A class from the logistic model with this margin.
    pub(crate) fn class(&mut self, margin: f64) -> f64 {
        if self.uniform() < Loss::LOGISTIC.response(margin) { 1.0 } else { -1.0 }
    }
}

/// A row that starts with the intercept.
#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) indices: Vec<u32>,
    pub(crate) values: Vec<f64>,
    pub(crate) label: f64,
    pub(crate) weight: f64,
}

impl Example {
    pub(crate) fn new(features: &[f64], label: f64) -> Self {
        let (indices, values) =
            ((0..=features.len() as u32).collect(), [&[1.0], features].concat());
        Self { indices, values, label, weight: 1.0 }
    }

    pub(crate) fn row(&self) -> Row<'_> {
        Row::new(&self.indices, &self.values).unwrap()
    }
}

/// The margin that [`stream`] draws labels around.
pub(crate) fn truth(example: &Example) -> f64 {
    0.5 + 3.0 * example.values[1] - example.values[3]
}

/// Six features, uniform on `[−1, 1)`. A regression label has noise 0.1.
pub(crate) fn stream(loss: Loss, rows: usize, seed: u64) -> Vec<Example> {
    let mut random = Random::new(seed);
    let draw = |_| {
        let mut example = Example::new(&[(); 6].map(|()| 2.0 * random.uniform() - 1.0), 0.0);
        let margin = truth(&example);
        example.label = if loss.is_classification() {
            random.class(margin)
        } else {
            margin + 0.1 * random.normal()
        };
        example
    };
    (0..rows).map(draw).collect()
}

pub(crate) fn learner(loss: Loss) -> AutoLearner {
    AutoLearner::new(loss).with_intercept(true)
}

/// The margin of each row, before it is learned.
pub(crate) fn learn(learner: &mut AutoLearner, loss: Loss, examples: &[Example]) -> Vec<f64> {
    let round = |it: &Example| learner.learn(it.row(), &loss.at(it.label).weighted(it.weight));
    examples.iter().map(round).collect::<Result<_, _>>().unwrap()
}

pub(crate) fn trained(loss: Loss, examples: &[Example]) -> AutoLearner {
    let mut learner = learner(loss);
    learn(&mut learner, loss, examples);
    learner
}

pub(crate) fn mean_loss(loss: Loss, examples: &[Example], margins: &[f64]) -> f64 {
    let losses = examples.iter().zip(margins).map(|(it, &margin)| loss.at(it.label).value(margin));
    losses.sum::<f64>() / examples.len() as f64
}

pub(crate) fn held_out_loss(learner: &AutoLearner, loss: Loss, examples: &[Example]) -> f64 {
    let margins: Vec<_> = examples.iter().map(|example| learner.predict(example.row())).collect();
    mean_loss(loss, examples, &margins)
}

#[track_caller]
pub(crate) fn assert_within(share: f64, value: f64, expected: f64) {
    assert!((value - expected).abs() <= share * expected.abs(), "{value} is not near {expected}");
}

pub(crate) const WORDS: u32 = 20_000;

/// Up to 30 words that follow Zipf's law, each with a value near 1. Its label is 0.
pub(crate) fn document(random: &mut Random) -> Example {
    let length = 1 + (30.0 * random.uniform()) as usize;
    let mut indices: Vec<_> = (0..length)
        .map(|_| (f64::from(WORDS / 10).powf(random.uniform()) * 10.0) as u32)
        .chain([0])
        .collect();
    indices.sort_unstable();
    indices.dedup();
    let values = indices
        .iter()
        .map(|&index| if index == 0 { 1.0 } else { 0.9 + 0.1 * random.uniform() })
        .collect();
    Example { indices, values, label: 0.0, weight: 1.0 }
}

/// A penalty too slight to matter keeps it to exact rounds.
pub(crate) fn exact_learner(loss: Loss) -> AutoLearner {
    learner(loss).with_penalty(ElasticNet::new(0.0, 1e-12).unwrap(), Charge::Once)
}

/// The mean loss of the `quick` learner as it learns the `examples`, over that of the `exact` one.
pub(crate) fn relative_loss(
    [quick, exact]: [&mut AutoLearner; 2],
    loss: Loss,
    examples: &[Example],
) -> f64 {
    let [quick, exact] =
        [quick, exact].map(|it| mean_loss(loss, examples, &learn(it, loss, examples)));
    quick / exact
}

/// Each learner's loss on `new` rows, after eight passes over the `examples`: the default, and one of exact rounds.
pub(crate) fn after_passes(
    loss: Loss,
    examples: &[Example],
    new: &[Example],
) -> [(AutoLearner, f64); 2] {
    [learner(loss), exact_learner(loss)].map(|mut learner| {
        for pass in 0..8 {
            learner.set_repeats(pass);
            learn(&mut learner, loss, examples);
        }
        let held_out = held_out_loss(&learner, loss, new);
        (learner, held_out)
    })
}

/// Requires blocks of any length to give the bits of single rows, on every instruction set, from this `start` on.
/// Gives the learner.
pub(crate) fn assert_blocks_equal_single_rows(
    start: &AutoLearner,
    loss: Loss,
    examples: &[Example],
) -> AutoLearner {
    let labelled =
        |it: &Example| loss.at(it.label).weighted(it.weight).shifted(0.1 * it.weight.min(2.0));
    let (rows, mut single): (Vec<_>, _) =
        (examples.iter().map(|it| (it.row(), labelled(it))).collect(), start.clone());
    let answer = |(row, loss): &(_, _)| {
        (single.learn(*row, loss).unwrap(), single.outliers().doubtful_last_row())
    };
    let expected: Vec<_> = rows.iter().map(answer).collect();
    for length in [3, 8, 1013] {
        on_each_instruction_set(|| {
            let (mut learner, mut answers) = (start.clone(), Vec::new());
            for block in rows.chunks(length) {
                learner
                    .learn_each(block.iter().copied(), |margin, doubt| {
                        answers.push((margin, doubt))
                    })
                    .unwrap();
            }
            assert!(learner == single && answers == expected, "{loss}, {length}");
        });
    }
    single
}

/// The same weights with no penalty, since penalized shards merge by another rule.
fn unpenalized(learner: &AutoLearner) -> AutoLearner {
    let mut saved = serde_json::to_value(learner).unwrap();
    saved["state"]["settings"]["l2"] = 0.0.into();
    serde_json::from_value(saved).unwrap()
}

/// The merge of two shards that have each gone on from `start`, on half of the `examples`.
pub(crate) fn merged_halves(start: AutoLearner, loss: Loss, examples: &[Example]) -> AutoLearner {
    let mut shards = [start.clone(), start];
    for (shard, rows) in shards.iter_mut().zip(examples.chunks(examples.len() / 2)) {
        learn(shard, loss, rows);
    }
    Merge::new(shards.each_ref().map(unpenalized).iter().map(Shard::new)).finish().unwrap()
}
