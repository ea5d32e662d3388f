//! How good a sequence of predictions was.

mod baseline;
mod blocks;
mod confusion;
mod ranking;

use regretless_divergences::ScalarLoss;
use regretless_oracles::{Labelled, Loss};

use self::baseline::{Baseline, times_logarithm};
use self::blocks::Blocks;
pub use self::confusion::ClassScore;
use self::confusion::Confusion;
use self::ranking::Ranking;
use crate::{Objective, softmax};

/// Figures for a sequence of predictions, each weighted by row, in bounded memory.
///
/// ```
/// use regretless_models::{Input, Settings, fit};
///
/// let run = fit(Settings::new(), Input::bytes("rows.svm", "1 1:1\n-1 2:1\n".repeat(100)))?;
/// let score = run.score();
/// assert!((score.baseline_loss().unwrap() - 2f64.ln()).abs() < 1e-12);
/// assert!(score.recent_loss() < score.loss() && score.loss() < score.baseline_loss());
/// # Ok::<(), regretless_models::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Score {
    loss: Loss,
    rows: u64,
    weight: f64,
    total_loss: f64,
    blocks: Blocks,
    task: Task,
}

#[derive(Clone, Debug)]
enum Task {
    Classification(Ranking),
    Softmax(Confusion),
    Regression { baseline: Baseline, squared_error: f64 },
}

impl Score {
    pub(crate) fn new(objective: Objective) -> Self {
        let (loss, task) = match objective {
            Objective::Softmax => (Loss::LOGISTIC, Task::Softmax(Confusion::default())),
            Objective::Scalar(loss) if loss.is_classification() => {
                (loss, Task::Classification(Ranking::new()))
            }
            Objective::Scalar(loss) => {
                (loss, Task::Regression { baseline: Baseline::new(loss), squared_error: 0.0 })
            }
        };
        Self { loss, rows: 0, weight: 0.0, total_loss: 0.0, blocks: Blocks::new(), task }
    }

    /// Counts a row, and returns its loss.
    #[inline]
    pub(crate) fn record(&mut self, prediction: f64, loss: &Labelled) -> f64 {
        let (label, weight, value) = (loss.label(), loss.weight(), loss.value(prediction));
        self.count(value, weight);
        let margin = prediction + loss.offset();
        match &mut self.task {
            Task::Classification(ranking) => ranking.record(margin, label > 0.0, weight),
            Task::Regression { baseline, squared_error } if weight > 0.0 => {
                baseline.record(label, weight);
                *squared_error += weight * (self.loss.response(margin) - label).powi(2);
            }
            Task::Regression { .. } | Task::Softmax(_) => {}
        }
        value
    }

    /// Counts a row of many classes, and returns its loss.
    pub(crate) fn record_class(
        &mut self,
        margins: &[f64],
        class: usize,
        predicted: Option<usize>,
        weight: f64,
    ) -> f64 {
        let value = weight * softmax::loss(margins, class);
        self.count(value, weight);
        if let Task::Softmax(confusion) = &mut self.task {
            confusion.record(class, predicted, weight);
        }
        value
    }

    #[inline]
    fn count(&mut self, loss: f64, weight: f64) {
        self.rows += 1;
        self.weight += weight;
        self.total_loss += loss;
        self.blocks.record(loss, weight);
    }

    /// The number of rows that had a label.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The weighted sum of the losses.
    pub fn total_loss(&self) -> f64 {
        self.total_loss
    }

    /// The weighted mean loss, if any row counted.
    pub fn loss(&self) -> Option<f64> {
        self.mean(self.total_loss)
    }

    /// The mean loss of about the last tenth of the rows. In training it tells more of the final
    /// model than [`Self::loss`] does, which includes the first guesses.
    pub fn recent_loss(&self) -> Option<f64> {
        self.loss_of_last(self.rows.div_ceil(10))
    }

    /// The mean loss of the constant prediction that is best in hindsight.
    pub fn baseline_loss(&self) -> Option<f64> {
        self.mean(match &self.task {
            Task::Regression { baseline, .. } => baseline.total_loss(),
            Task::Softmax(confusion) => self.weight * confusion.entropy(self.weight),
            Task::Classification(ranking) => {
                let [negative, positive] = ranking.classes();
                let (total, fewer) = (negative + positive, negative.min(positive));
                let entropy =
                    -times_logarithm(fewer / total) - times_logarithm(1.0 - fewer / total);
                if self.loss == Loss::HINGE { 2.0 * fewer } else { total * entropy.abs() }
            }
        })
    }

    /// In regression, one less the squared error over that of the labels' mean, if they vary.
    pub fn r2(&self) -> Option<f64> {
        let Task::Regression { baseline, squared_error } = &self.task else { return None };
        (baseline.scatter > 0.0).then(|| 1.0 - squared_error / baseline.scatter)
    }

    /// In classification, the share of rows whose class was right. A margin of 0 predicts negative.
    pub fn accuracy(&self) -> Option<f64> {
        let right = match &self.task {
            Task::Softmax(confusion) => confusion.right(),
            _ => self.ranking()?.right(),
        };
        Some(self.mean(right)?.min(1.0))
    }

    /// Under softmax, the figures of one of the model's [classes](crate::Model::classes), by its
    /// position. The position after the last stands for all labels that the model has never met.
    pub fn class(&self, position: usize) -> ClassScore {
        let Task::Softmax(confusion) = &self.task else { return ClassScore::default() };
        confusion.0.get(position).copied().unwrap_or_default()
    }

    /// The chance that a positive row has a higher margin than a negative one, if both occurred.
    /// Margins within about 0.2% of each other count as a tie, which is half right.
    pub fn auc(&self) -> Option<f64> {
        self.ranking()?.auc()
    }

    /// The precision among the rows ranked at least as high as a positive row, on average over
    /// those, if both classes occurred. Ties are as in [`Self::auc`].
    pub fn average_precision(&self) -> Option<f64> {
        self.ranking()?.average_precision()
    }

    pub(crate) fn loss_of_last(&self, rows: u64) -> Option<f64> {
        self.blocks.mean_of_last(rows)
    }

    fn ranking(&self) -> Option<&Ranking> {
        if let Task::Classification(ranking) = &self.task { Some(ranking) } else { None }
    }

    fn mean(&self, total: f64) -> Option<f64> {
        (self.weight > 0.0).then(|| total / self.weight)
    }
}
