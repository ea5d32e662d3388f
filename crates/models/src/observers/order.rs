//! A seeded sample of a run's rows, to score again once the run is over.
//!
//! In a sorted or drifting file, each row is predicted by a model that has just learned rows like
//! it. The final model fits only the last of them, and so does worse than the run reported.

use std::mem::{replace, take};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_data::{Batch, Example};
use regretless_divergences::ScalarLoss;

use super::Observer;
use crate::Task;
use crate::reductions::{Played, Round};

/// The sample is halved when it has one of these numbers of rows, with the number of features beside it.
const LIMITS: [(usize, usize); 3] = [(4096, 0), (1024, 1 << 17), (0, 1 << 20)];
/// The final loss must be this many times the reported one.
const CLEARLY_WORSE: f64 = 1.1;
const SOMEWHAT_WORSE: f64 = 1.03;
/// The rows are compared in this many stretches.
const STRETCHES: usize = 8;
/// Rows in random order have a Kruskal–Wallis statistic above this once in ten thousand times.
const ORDERED: f64 = 29.9;

/// Each row is in the sample with the same chance, and they keep their order.
#[derive(Clone, Debug)]
pub(crate) struct OrderSample {
    pub(crate) rows: Batch,
    /// Room for the next halving.
    spare: Batch,
    /// The loss that the run reported for each.
    losses: Vec<f64>,
    /// The number of their entries.
    pub(crate) features: usize,
    /// One over that chance.
    stride: u64,
    /// The rows to pass over before the next is taken.
    wait: u64,
    random: Xoshiro256PlusPlus,
}

impl Observer for OrderSample {
    fn observe(&mut self, played: Played<'_>) {
        let (mut next, end) =
            (played.start() + self.wait as usize, played.start() + played.iter().len());
        while let Some(round) = played.since(next.min(end)).iter().next() {
            self.take(&round.example(), round.loss());
            next += 1 + self.wait as usize;
        }
        self.wait = (next - end) as u64;
    }
}

impl OrderSample {
    pub(crate) fn new() -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(0);
        Self {
            rows: Batch::default(),
            spare: Batch::default(),
            losses: Vec::new(),
            features: 0,
            stride: 1,
            wait: 0,
            random,
        }
    }

    fn take(&mut self, example: &Example<'_>, loss: f64) {
        self.push(example, loss);
        if LIMITS
            .iter()
            .any(|&(rows, features)| self.rows.len() >= rows && self.features >= features)
        {
            let (mut rows, losses) =
                (replace(&mut self.rows, take(&mut self.spare)), take(&mut self.losses));
            (self.features, self.stride) = (0, self.stride.saturating_mul(2));
            for (example, loss) in rows.iter().zip(losses) {
                if self.random.random() {
                    self.push(&example, loss);
                }
            }
            rows.clear();
            self.spare = rows;
        }
        self.wait = self.random.random_range(0..=(self.stride - 1).saturating_mul(2));
    }

    fn push(&mut self, example: &Example<'_>, loss: f64) {
        self.rows.push(example);
        self.losses.push(loss);
        self.features += example.indices().len();
    }

    /// Whether the rows may be in an order that matters: their labels go by their places, or the final model
    /// does clearly worse on them than the run reported. `again` are its predictions for the sample's rows.
    pub(crate) fn is_in_doubt(&self, again: Played<'_>) -> bool {
        let label = |round: Round<'_>| {
            if *again.task == Task::ManyClasses {
                round.target.class as f64
            } else {
                round.target.label
            }
        };
        let (labels, losses): (Vec<_>, _) =
            again.iter().map(|round| (label(round), round.loss())).unzip();
        kruskal_wallis(&labels) > ORDERED
            || trimmed_sum(losses) > SOMEWHAT_WORSE * trimmed_sum(self.losses.clone())
    }

    /// How many times the reported loss the final model has, if the order of the rows is to blame.
    /// `again` are its predictions for the sample's rows.
    pub(crate) fn flattery(&self, again: Played<'_>) -> Option<f64> {
        // A number that says in which direction a row is wrong.
        let error = |round: &Round<'_>| match again.task {
            Task::ManyClasses => round.target.class as f64,
            _ => round.labelled().slope(round.answer.margin),
        };
        let (losses, errors): (Vec<_>, _) =
            again.iter().map(|round| (round.loss(), error(&round))).unzip();
        let ratio = trimmed_sum(losses.clone()) / trimmed_sum(self.losses.clone());
        let is_ordered =
            || [losses, errors].iter().any(|figures| kruskal_wallis(figures) > ORDERED);
        (ratio > CLEARLY_WORSE && is_ordered()).then_some(ratio)
    }
}

/// The sum without the two largest terms, which may be first guesses or wild rows.
fn trimmed_sum(mut terms: Vec<f64>) -> f64 {
    terms.sort_unstable_by(f64::total_cmp);
    terms[..terms.len().saturating_sub(2)].iter().sum()
}

/// How far the mean rank of `figures` differs between their stretches. Ties share their mean rank.
fn kruskal_wallis(figures: &[f64]) -> f64 {
    let count = figures.len() as f64;
    let mut sorted = figures.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let centred_rank = |figure: &f64| {
        let ends =
            [sorted.partition_point(|it| it < figure), sorted.partition_point(|it| it <= figure)];
        0.5 * ((ends[0] + ends[1]) as f64 - count)
    };
    let ranks: Vec<f64> = figures.iter().map(centred_rank).collect();
    let stretches = ranks.chunks(figures.len().div_ceil(STRETCHES).max(1));
    let between: f64 = stretches.map(|it| it.iter().sum::<f64>().powi(2) / it.len() as f64).sum();
    (count - 1.0) * between / ranks.iter().map(|rank| rank * rank).sum::<f64>()
}
