//! The runs that have trained a model.

use serde::{Deserialize, Serialize};

/// The runs that are remembered: a year of daily ones, and more.
const KEPT_RUNS: usize = 512;
/// The changed columns that are remembered of each.
const KEPT_NAMES: usize = 8;

/// One run in a model's [history](crate::Model::history). It holds no time and no file's name, so
/// that equal runs give equal models.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunRecord {
    pub(crate) run: u64,
    pub(crate) rows: u64,
    pub(crate) loss: Option<f64>,
    pub(crate) baseline_loss: Option<f64>,
    pub(crate) coverage: Option<f64>,
    pub(crate) validation_loss: Option<f64>,
    pub(crate) changed: Vec<String>,
}

impl RunRecord {
    /// Its place among all the model's recorded runs, counted from 1.
    pub fn number(&self) -> u64 {
        self.run
    }

    /// The rows of its first pass.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Their mean loss, before each was learned.
    pub fn loss(&self) -> Option<f64> {
        self.loss
    }

    /// That of the best constant.
    pub fn baseline_loss(&self) -> Option<f64> {
        self.baseline_loss
    }

    /// The share that the band covered, if there is one.
    pub fn coverage(&self) -> Option<f64> {
        self.coverage
    }

    /// The loss on the rows that were held out or given for validation, if any were.
    pub fn validation_loss(&self) -> Option<f64> {
        self.validation_loss
    }

    /// The first few columns, the label's among them, that were [far from the model's](crate::Change).
    pub fn changed(&self) -> &[String] {
        &self.changed
    }
}

/// The latest runs, from the oldest on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History(Vec<RunRecord>);

impl History {
    pub(crate) fn runs(&self) -> &[RunRecord] {
        &self.0
    }

    /// Adds a run, and gives it the next number.
    pub(crate) fn push(&mut self, mut record: RunRecord) {
        record.run = self.0.last().map_or(1, |last| last.run.saturating_add(1));
        record.changed.truncate(KEPT_NAMES);
        self.0.push(record);
        self.0.drain(..self.0.len().saturating_sub(KEPT_RUNS));
    }

    /// Adds the runs of a model that is merged into this one, but for a past that the two share.
    #[allow(dead_code, reason = "merging is its only caller")]
    pub(crate) fn join(&mut self, other: &Self) {
        let shared = self.0.iter().zip(&other.0).take_while(|(own, other)| own == other).count();
        other.0[shared..].iter().for_each(|record| self.push(record.clone()));
    }
}
