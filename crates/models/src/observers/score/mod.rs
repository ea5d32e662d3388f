//! How good a sequence of predictions was.

mod aside;
mod baseline;
mod blocks;
mod confusion;
mod coverage;
mod pairs;
mod ranking;
mod two_classes;

use regretless_oracles::{Loss, LossKind};

pub(crate) use self::aside::RunningScore;
use self::baseline::{Baseline, times_logarithm};
use self::blocks::Blocks;
pub use self::confusion::ClassScore;
use self::confusion::Confusion;
use self::coverage::Coverage;
use self::pairs::Pairs;
pub use self::two_classes::CalibrationBin;
use self::two_classes::TwoClasses;
use super::Observer;
use crate::reductions::{Played, Round};
use crate::{Settings, Task};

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
    /// Whether the model has yet to see an amount above 0, and the loss of the rows up to that one.
    awaits_unit: bool,
    unitless_loss: f64,
    blocks: Blocks,
    figures: Figures,
    coverage: Option<Coverage>,
}

#[derive(Clone, Debug)]
enum Figures {
    TwoClasses(TwoClasses),
    ManyClasses(Confusion),
    Number { baseline: Baseline, squared_error: f64, pairs: Pairs },
}

impl Observer for Score {
    fn observe(&mut self, played: Played<'_>) {
        if let Figures::TwoClasses(classes) = &self.figures {
            played.iter().for_each(|round| {
                classes.ranking.prefetch(round.answer.margin + round.target.offset)
            });
        }
        played.each_with_loss(|round, loss| self.record(round, loss));
    }
}

impl Score {
    pub(crate) fn new(settings: &Settings) -> Self {
        let loss = settings.loss();
        let figures = match settings.task() {
            Task::ManyClasses => Figures::ManyClasses(Confusion::default()),
            Task::TwoClasses(_) => Figures::TwoClasses(TwoClasses::new()),
            Task::Number(_) | Task::Quantiles(_) => Figures::Number {
                baseline: Baseline::new(loss),
                squared_error: 0.0,
                pairs: Pairs::default(),
            },
        };
        let coverage = settings.has_quantiles().then(|| Coverage::new(settings.quantiles()));
        Self {
            loss,
            rows: 0,
            weight: 0.0,
            total_loss: 0.0,
            awaits_unit: false,
            unitless_loss: 0.0,
            blocks: Blocks::new(),
            figures,
            coverage,
        }
    }

    /// That of a new model. Under the Tweedie and the gamma loss, its guess at the first amount has no unit, and
    /// could outweigh all other rows. So its means start after that row.
    pub(crate) fn of_new_model(settings: &Settings) -> Self {
        let awaits_unit = matches!(settings.loss().kind(), LossKind::Tweedie(_) | LossKind::Gamma);
        Self { awaits_unit, ..Self::new(settings) }
    }

    /// Calls a row of two classes positive, from now on, if its margin is above `least`.
    pub(crate) fn set_threshold(&mut self, least: f64) {
        if let Figures::TwoClasses(classes) = &mut self.figures {
            classes.threshold = Some((least, [[0.0; 2]; 2]));
        }
    }

    /// Counts a row that has a label, with its `loss`.
    #[inline(always)]
    pub(crate) fn record(&mut self, round: &Round<'_>, loss: f64) {
        let (target, factor) = (round.target, round.answer.factor);
        self.rows += 1;
        if self.awaits_unit {
            self.awaits_unit = target.label == 0.0 || target.weight == 0.0;
            self.unitless_loss += loss;
            return;
        }
        self.weight += target.weight * factor;
        self.total_loss += loss;
        self.blocks.record(loss, target.weight * factor);
        match &mut self.figures {
            Figures::TwoClasses(classes) => {
                classes.record(
                    round.answer.margin + target.offset,
                    target.label > 0.0,
                    target.weight,
                    factor,
                );
            }
            Figures::ManyClasses(confusion) => {
                confusion.record(
                    target.class,
                    round.answer.likeliest.map(|it| it as usize),
                    target.weight,
                    factor,
                );
            }
            Figures::Number { baseline, squared_error, pairs } => {
                self.coverage
                    .iter_mut()
                    .for_each(|it| it.record(round.response(), round.details(), target));
                if target.weight > 0.0 {
                    baseline.record(target.label, target.weight);
                    pairs.record(round.response(), target.label);
                    *squared_error += target.weight * (round.response() - target.label).powi(2);
                }
            }
        }
    }

    /// The number of rows that had a label.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The sum of their weights in the loss.
    pub(crate) fn weight(&self) -> f64 {
        self.weight
    }

    /// The weighted sum of the losses.
    pub fn total_loss(&self) -> f64 {
        self.total_loss + self.unitless_loss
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
        self.mean(match &self.figures {
            Figures::Number { baseline, .. } => {
                match self.coverage.as_ref().map(|it| &it.losses[..]) {
                    None | Some([]) => baseline.total_loss(),
                    Some(all) => {
                        all.iter().map(|&it| baseline.total_loss_under(it)).sum::<f64>()
                            / all.len() as f64
                    }
                }
            }
            Figures::ManyClasses(confusion) => self.weight * confusion.entropy(self.weight),
            Figures::TwoClasses(classes) => {
                let [negative, positive] = classes.weighted;
                let (total, fewer) = (negative + positive, negative.min(positive));
                let entropy =
                    -times_logarithm(fewer / total) - times_logarithm(1.0 - fewer / total);
                if self.loss == Loss::HINGE { 2.0 * fewer } else { total * entropy.abs() }
            }
        })
    }

    /// In regression, one less the squared error over that of the labels' mean, if they vary.
    pub fn r2(&self) -> Option<f64> {
        let Figures::Number { baseline, squared_error, .. } = &self.figures else { return None };
        (baseline.scatter > 0.0).then(|| 1.0 - squared_error / baseline.scatter)
    }

    /// In regression, the prediction and the label of up to 2,048 rows, spread evenly over all.
    pub fn predicted_and_observed(&self) -> &[(f64, f64)] {
        if let Figures::Number { pairs, .. } = &self.figures { &pairs.kept } else { &[] }
    }

    /// In classification, the share of rows whose class was right. A margin of 0, or one at the
    /// [threshold](crate::Predictions::with_threshold), predicts negative.
    pub fn accuracy(&self) -> Option<f64> {
        if let Figures::ManyClasses(confusion) = &self.figures {
            let (right, all) = confusion.right();
            return share(right, all - right);
        }
        let [[rejected, missed], [mistaken, found]] = self.two_classes()?.decisions();
        share(rejected + found, missed + mistaken)
    }

    /// The accuracy of always predicting the commonest class.
    pub fn baseline_accuracy(&self) -> Option<f64> {
        let weights = match &self.figures {
            Figures::ManyClasses(confusion) => confusion.0.iter().map(ClassScore::weight).collect(),
            _ => Vec::from(self.two_classes()?.ranking.classes()),
        };
        let most = weights.iter().copied().fold(0.0, f64::max);
        share(most, weights.iter().sum::<f64>() - most)
    }

    /// With two classes, the share that were positive among the rows that were called so, if any.
    pub fn precision(&self) -> Option<f64> {
        let [_, [mistaken, found]] = self.two_classes()?.decisions();
        share(found, mistaken)
    }

    /// With two classes, the share that were called positive among the rows that were so, if any.
    pub fn recall(&self) -> Option<f64> {
        let [[_, missed], [_, found]] = self.two_classes()?.decisions();
        share(found, missed)
    }

    /// Under the logistic loss, the rows in tenths, from the least probable on. Ties, as in
    /// [`Self::auc`], stay together. Bins of equal weight show a rare class, as those of equal width do not.
    pub fn calibration(&self) -> Vec<CalibrationBin> {
        let classes = self.two_classes().filter(|_| self.loss == Loss::LOGISTIC);
        classes.map(|it| it.calibration(|margin| self.loss.response(margin))).unwrap_or_default()
    }

    /// With two classes, pairs of recall and precision as the threshold falls: about 200 at most.
    pub fn precision_against_recall(&self) -> Vec<(f64, f64)> {
        self.two_classes().map(TwoClasses::precision_against_recall).unwrap_or_default()
    }

    /// The share of the labels that were within the band, or within the outermost quantiles.
    pub fn coverage(&self) -> Option<f64> {
        Some(self.mean(self.coverage.as_ref()?.covered)?.min(1.0))
    }

    /// The mean width of that band.
    pub fn width(&self) -> Option<f64> {
        self.mean(self.coverage.as_ref()?.total_width)
    }

    /// For each of several quantiles, the share of the labels that were at most it.
    pub fn shares_below(&self) -> Vec<f64> {
        self.coverage.iter().flat_map(|it| &it.below).filter_map(|&it| self.mean(it)).collect()
    }

    /// With a band or quantiles, the correlation between the signs of consecutive errors.
    pub(crate) fn persistence(&self) -> Option<f64> {
        let (coverage, rows) = (self.coverage.as_ref()?, self.rows as f64);
        let above = coverage.above as f64 / rows;
        let changes_by_chance = 2.0 * above * (1.0 - above) * rows;
        let changes = rows - 1.0 - coverage.repeats as f64;
        (changes_by_chance > 0.0).then(|| 1.0 - changes / changes_by_chance)
    }

    /// Under softmax, the figures of one of the model's [classes](crate::Model::classes), by its
    /// position. The position after the last stands for all labels that the model has never met.
    pub fn class(&self, position: usize) -> ClassScore {
        let Figures::ManyClasses(confusion) = &self.figures else { return ClassScore::default() };
        confusion.0.get(position).copied().unwrap_or_default()
    }

    /// The chance that a positive row has a higher margin than a negative one, if both occurred.
    /// Margins within about 0.2% of each other count as a tie, which is half right.
    pub fn auc(&self) -> Option<f64> {
        self.two_classes()?.ranking.auc()
    }

    /// The precision among the rows ranked at least as high as a positive row, on average over
    /// those, if both classes occurred. Ties are as in [`Self::auc`].
    pub fn average_precision(&self) -> Option<f64> {
        self.two_classes()?.ranking.average_precision()
    }

    pub(crate) fn loss_of_last(&self, rows: u64) -> Option<f64> {
        self.blocks.mean_of_last(rows)
    }

    fn two_classes(&self) -> Option<&TwoClasses> {
        if let Figures::TwoClasses(classes) = &self.figures { Some(classes) } else { None }
    }

    fn mean(&self, total: f64) -> Option<f64> {
        (self.weight > 0.0).then(|| total / self.weight)
    }
}

/// `part` as a share of itself and the `rest`, unless both are 0.
fn share(part: f64, rest: f64) -> Option<f64> {
    (part + rest > 0.0).then(|| (part / (part + rest)).min(1.0))
}
