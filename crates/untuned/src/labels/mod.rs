//! What is known of the labels and row weights, and each row's loss restated in those terms.

pub(crate) mod family;
pub(crate) mod fence;
pub(crate) mod logistic;
pub(crate) mod normalized_loss;
pub(crate) mod runs;
pub(crate) mod target;

use std::f64::consts::FRAC_PI_3;

use regretless_divergences::ScalarLoss;
use regretless_numerics::larger;
use regretless_oracles::{Labelled, Loss, LossKind};

use self::family::{Family, power_of_amounts};
use self::fence::{Fence, Suspect};
use self::normalized_loss::{LARGEST_LOG, NormalizedLoss, slope_span};
use self::target::Target;
use crate::{features::scale::LEAST_SCALE, median::median};

/// Under a log link, so many labels above 0 tell the size of amounts.
pub(crate) const LEAST_EVENTS: usize = 12;

/// A label is a suspect at about four times the largest accepted distance from the base.
pub(crate) const LABEL_TOLERANCE: f64 = 4.0 * FRAC_PI_3;
/// A weight is a suspect at about thirty times the largest accepted.
pub(crate) const WEIGHT_TOLERANCE: f64 = 30.0 * FRAC_PI_3;
/// An error of this many spreads is clearly not noise. A suspect label is cut off there.
pub(crate) const CLEAR_ERROR: f64 = 3.0;
/// Row `t` counts in a spread in proportion to `t³`, so the large errors of the start soon fade.
const RECENCY: f64 = 4.0;
/// No amount is taken to have a smaller variance, over its squared mean.
const LEAST_RELATIVE_VARIANCE: f64 = 1e-4;
/// Large amounts are rare if their mean is below this share of the largest.
const RARE: f64 = 1.0 / 32.0;
/// Under the Tweedie loss, runs of zeros mislead sooner.
const RARE_AMONG_ZEROS: f64 = 1.0 / 4.0;
/// Their dispersion is then a mean over enough rows to hold so many of them.
const REMEMBERED: f64 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LabelStatistics {
    /// The part of the intercept that all members share: a typical label, or a count's logarithm.
    pub(crate) base: f64,
    /// The mixture's recent mean error in regression, and 1 in classification. For counts it is the
    /// dispersion, their variance over their mean, and at least 1.
    pub(crate) spread: f64,
    pub(crate) rows: u64,
    pub(crate) total_weight: f64,
    pub(crate) label_fence: Fence,
    pub(crate) weight_fence: Fence,
}

impl LabelStatistics {
    pub(crate) fn new(loss: Loss) -> Self {
        Self {
            base: 0.0,
            spread: first_spread(loss),
            rows: 0,
            total_weight: 0.0,
            label_fence: Fence::open(),
            weight_fence: Fence::open(),
        }
    }

    /// The mean weight of a row, or 1 before the first.
    pub(crate) fn mean_weight(&self) -> f64 {
        if self.total_weight > 0.0 { self.total_weight / self.rows as f64 } else { 1.0 }
    }

    /// Counts a row that takes no step.
    pub(crate) fn count(&mut self, weight: f64) {
        self.rows += 1;
        self.total_weight += weight;
    }

    /// The loss of weight 1, as a function of the members' margin. In regression its label is less
    /// the base and the offset.
    #[inline(always)]
    pub(crate) fn restate(&self, loss: Loss, target: &Target) -> Labelled {
        if Family::Residual.has(loss) {
            loss.at(target.label - target.offset - self.base)
        } else {
            loss.at(target.label).shifted(target.offset + self.base)
        }
    }

    /// What a row's weight is divided by, beyond the mean weight. Counts that scatter more than
    /// Poisson's law allows are weaker evidence.
    #[inline(always)]
    pub(crate) fn dispersion(&self, loss: Loss) -> f64 {
        if Family::Count.has(loss) { self.spread } else { 1.0 }
    }

    /// Counts a row of positive `weight`. Gives that, bounded, and its part in the total.
    #[inline(always)]
    pub(crate) fn weigh(&mut self, weight: f64) -> (f64, f64) {
        self.rows = self.rows.saturating_add(1);
        let candidate = Suspect { size: weight, withheld: 0.0, row: self.rows };
        let is_usual = self.weight_fence.admit(candidate, WEIGHT_TOLERANCE).is_some();
        let weight = if is_usual { weight } else { self.weight_fence.largest };
        self.total_weight += weight;
        (weight, weight / self.total_weight)
    }

    /// Counts a row of positive `weight`, for which the mixture had the margin `mixed`, and bounds
    /// its influence. `trust` discounts it further. A label that far features explain is not wild.
    #[inline(always)]
    pub(crate) fn normalize(
        &mut self,
        mut loss: Labelled,
        weight: f64,
        mixed: f64,
        trust: Trust,
    ) -> NormalizedLoss {
        let (weight, part) = self.weigh(weight);
        let discounted = trust.weight * part;
        if loss.loss().is_classification() {
            return NormalizedLoss {
                loss: loss.weighted(discounted * self.rows as f64),
                averaging_weight: 0.0,
            };
        }
        let averaging_weight = RECENCY * discounted / (1.0 + (RECENCY - 1.0) * discounted);
        let mut relative_weight = discounted * self.rows as f64 / self.dispersion(loss.loss());
        if Family::Residual.has(loss.loss()) {
            let reach = CLEAR_ERROR * self.spread;
            loss = loss.loss().at(self.bounded_label(&loss, weight, (mixed, reach), trust));
            let error = (mixed - loss.label()).abs();
            self.spread =
                larger(LEAST_SCALE, self.spread + averaging_weight * (error - self.spread));
        } else if let Some(power) = power_of_amounts(loss.loss()) {
            let mean = (mixed + loss.offset()).clamp(-LARGEST_LOG, LARGEST_LOG).exp();
            let reach = CLEAR_ERROR * (self.spread * mean.powf(power)).sqrt();
            let amount =
                self.bounded_label(&loss, weight, (mean, reach), trust).max(loss.label().min(mean));
            loss = loss.loss().at(amount).shifted(loss.offset());
            self.spread = larger(
                LEAST_RELATIVE_VARIANCE * mean.powf(2.0 - power),
                self.next_dispersion(&loss, mean, power, averaging_weight),
            );
            // The dispersion has the labels' unit, so the first row must not meet its starting value.
            relative_weight =
                if self.rows == 1 { discounted / self.spread } else { relative_weight };
        } else if Family::Count.has(loss.loss()) {
            let mean = (mixed + loss.offset()).clamp(-LARGEST_LOG, LARGEST_LOG).exp();
            let reach = CLEAR_ERROR * (self.spread * (mean + 1.0)).sqrt();
            let count = larger(0.0, self.bounded_label(&loss, weight, (mean, reach), trust));
            loss = loss.loss().at(count).shifted(loss.offset());
            self.spread = larger(1.0, self.next_dispersion(&loss, mean, 1.0, averaging_weight));
        }
        NormalizedLoss { loss: loss.weighted(relative_weight), averaging_weight }
    }

    /// The dispersion after a label that had this `mean`, where the variance grows as a `power` of the mean.
    #[inline(always)]
    fn next_dispersion(
        &self,
        loss: &Labelled,
        mean: f64,
        power: f64,
        averaging_weight: f64,
    ) -> f64 {
        let (label, usual) = (loss.label(), loss.offset().clamp(-LARGEST_LOG, LARGEST_LOG).exp());
        let (size, weight) = match self.rarity(loss.loss(), usual) {
            Some(share) => (usual, averaging_weight.min(share / REMEMBERED)),
            // A mean that is far too low should not count twice.
            None => (0.5 * (mean + label), averaging_weight),
        };
        let variance =
            if power == 1.0 { larger(mean, size) } else { larger(mean, size).powf(power) };
        self.spread + weight * ((label - mean).powi(2) / variance - self.spread)
    }

    /// The `usual` amount as a share of the largest, if large ones are rare.
    #[inline(always)]
    fn rarity(&self, loss: Loss, usual: f64) -> Option<f64> {
        let rare =
            if matches!(loss.kind(), LossKind::Tweedie(_)) { RARE_AMONG_ZEROS } else { RARE };
        Some(usual / self.label_fence.largest)
            .filter(|&it| it < rare && self.label_fence.largest < Fence::open().largest)
    }

    /// If large amounts are rare among these `targets`, starts at their dispersion. The zeros before the first
    /// would otherwise seem sure.
    pub(crate) fn expect_rare_amounts(&mut self, loss: Loss, targets: &[Target]) {
        if Family::Count.has(loss) && self.rarity(loss, self.base.exp()).is_some() {
            let scatter = |target: &Target| {
                let usual = (self.base + target.offset).clamp(-LARGEST_LOG, LARGEST_LOG).exp();
                (target.label.min(self.label_fence.largest) - usual).powi(2)
                    / usual.powf(power_of_amounts(loss).unwrap_or(1.0))
            };
            self.spread = (targets.iter().map(scatter).sum::<f64>() / targets.len() as f64)
                .clamp(LEAST_SCALE, 1e200);
        }
    }

    /// The label, or if it is wild, the nearest value within `reach` of the `expected` one.
    #[inline(always)]
    fn bounded_label(
        &mut self,
        loss: &Labelled,
        weight: f64,
        (expected, reach): (f64, f64),
        trust: Trust,
    ) -> f64 {
        let label = loss.label();
        if trust.label_is_explained {
            self.label_fence.accept(label.abs(), LABEL_TOLERANCE);
            return label;
        }
        let clipped = expected + (label - expected).clamp(-reach, reach);
        let withheld = weight * (label - clipped);
        let candidate = Suspect { size: label.abs(), withheld, row: self.rows };
        match self.label_fence.admit(candidate, LABEL_TOLERANCE) {
            // What cleared suspects were denied is learned now, so that the mean stays the mean.
            Some(owed)
                if owed != 0.0 && (loss.loss() == Loss::SQUARED || loss.loss().has_log_link()) =>
            {
                label + owed / weight.max(self.mean_weight())
            }
            Some(_) => label,
            None => clipped,
        }
    }

    /// The loss's slope at `mixed`, in units that keep old, large errors from outweighing new ones.
    #[inline(always)]
    pub(crate) fn relative_slope(&self, loss: &Labelled, mixed: f64) -> f64 {
        (loss.slope(mixed) / self.unit_of_loss(loss.loss())).clamp(-1e100, 1e100)
    }

    /// About the loss of a usual error.
    #[inline(always)]
    pub(crate) fn unit_of_loss(&self, loss: Loss) -> f64 {
        if Family::Residual.has(loss) {
            slope_span(loss, self.spread) * self.spread
        } else if power_of_amounts(loss).is_some() {
            self.spread
        } else {
            1.0
        }
    }
}

/// The base that suits these targets, which are at least one: their median, or for counts the
/// logarithm of a mean that the two largest cannot spoil.
pub(crate) fn base_of(loss: Loss, targets: &[Target]) -> f64 {
    if Family::Count.has(loss) {
        let rate = |it: &Target| it.label * (-it.offset).clamp(-LARGEST_LOG, LARGEST_LOG).exp();
        let mut rates: Vec<_> = targets.iter().map(rate).collect();
        rates.sort_unstable_by(f64::total_cmp);
        // Among a few amounts, none can be told to be wild.
        let are_few = power_of_amounts(loss).is_some()
            && rates.iter().filter(|&&it| it > 0.0).count() < LEAST_EVENTS;
        let kept = if are_few { &rates } else { &rates[..rates.len().saturating_sub(2).max(1)] };
        let total: f64 = kept.iter().sum();
        (if total > 0.0 { total } else { 0.5 } / kept.len() as f64).ln()
    } else {
        median(&mut targets.iter().map(|it| it.label - it.offset).collect::<Vec<_>>())
    }
}

/// What a row's features say about how far to believe it.
#[derive(Clone, Copy)]
pub(crate) struct Trust {
    /// A factor of the row's weight, at most 1.
    pub(crate) weight: f64,
    pub(crate) label_is_explained: bool,
}

impl Trust {
    pub(crate) const USUAL: Self = Self { weight: 1.0, label_is_explained: false };
}

pub(crate) fn first_spread(loss: Loss) -> f64 {
    if Family::Residual.has(loss) { LEAST_SCALE } else { 1.0 }
}
