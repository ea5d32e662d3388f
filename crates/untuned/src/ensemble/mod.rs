//! The members, their mixer and the statistics that they share.
//!
//! An ensemble has one output, or one for each class of a softmax. Each output has its own groups
//! of members. A member is the same lane of the same group in every output, and has one share.

mod ahead;
mod delay;
mod origins;
mod packing;
mod pooling;
mod quick_round;
mod resting_round;
mod retirement;
mod scalar_step;
mod score;
mod softmax_step;
mod stretch;
mod weights;

use regretless_algorithms::{Charge, PolynomialWeights};
use regretless_divergences::ElasticNet;
use regretless_geometry::{Result, Row};

use self::retirement::RecentLosses;
pub(crate) use self::{ahead::AHEAD, stretch::Stretch};
use crate::{
    Buffer,
    cautious::CautiousMembers,
    features::{Entry, FeatureStatistics, NormalizedRow, levels::Levels, scale::Scale},
    labels::{LabelStatistics, normalized_loss::PerMember, runs::Runs, target::Target},
    lanes::{Lanes, vectorized, with_registers},
    members::{
        Group,
        coupling::{Coupling, MAX_WIDTH},
        penalty::Penalty,
        slots::SlotTable,
    },
    pooled::PooledMembers,
    quick::{dense::DenseRow, sweeps::Scored},
    settings::Settings,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ensemble {
    pub(crate) settings: Settings,
    pub(crate) features: FeatureStatistics,
    pub(crate) labels: LabelStatistics,
    pub(crate) coupling: Coupling,
    /// Those of the first output, then those of the next.
    pub(crate) groups: Vec<Group>,
    /// The slots of each of `groups`.
    pub(crate) slots: SlotTable,
    /// If there are any, they stand in for the groups, which then have no slots.
    pub(crate) pooled: Option<Box<PooledMembers>>,
    /// If there are any, they stand in for the only group's slots, and for the scales.
    pub(crate) cautious: Option<CautiousMembers>,
    pub(crate) mixer: PolynomialWeights,
    /// In quick rounds, what the mixer has yet to hear: each member's `Σ ℓ′(p)·(m − p)`.
    pub(crate) unmixed: PerMember,
    pub(crate) recent_losses: RecentLosses,
    pub(crate) runs: Runs,
    pub(crate) levels: Levels,
    /// For each of the first outputs, weights of `x` that all members add their own to.
    pub(crate) start: Vec<Vec<f64>>,
    /// Whether the rows have been learned before. Their losses then favour members that overfit.
    pub(crate) repeats: Buffer<bool>,
    /// The most that may work on a matrix.
    pub(crate) threads: Buffer<usize>,
    round: Buffer<Round>,
}

/// What scoring a row leaves for the step.
#[derive(Clone, Debug, Default)]
struct Round {
    row: NormalizedRow,
    coupled: Vec<Entry>,
    pace: Pace,
    /// In a quick round: the row if it is dense, and its scores.
    dense: DenseRow,
    scored: Scored,
    /// Whether the prediction took the row's far values as they stand.
    is_believed: bool,
    /// Those of each group.
    margins: Vec<PerMember>,
    /// What stands in for those with the mixer, if the row was served before its label came.
    served: Vec<PerMember>,
    /// The members' mean margin in each output.
    mixed: Vec<f64>,
    /// Each output's whole margin.
    predicted: Vec<f64>,
    /// The margin of the starting weights. Under softmax, the members' own margins include it.
    offset: f64,
    /// Under softmax, that of each class that has any.
    offsets: Vec<f64>,
    /// Under softmax, each group's log odds of its class.
    log_odds: Vec<Lanes>,
    /// Under softmax, each member's margins along the gradient of the mixture's loss.
    linearized: Vec<f64>,
}

/// The way in which a row was scored, and so must be learned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Pace {
    #[default]
    Exact,
    Quick,
    /// A quick round with no entries, but a dense row.
    Dense,
    /// A quick round in which all members but one rest.
    Alone,
}

impl Ensemble {
    pub(crate) fn new(settings: Settings) -> Self {
        let new_group = |drift| Group::new(settings.loss, drift);
        let mut ensemble = Self {
            settings,
            features: FeatureStatistics::default(),
            labels: LabelStatistics::new(settings.loss),
            coupling: Coupling::new(MAX_WIDTH),
            groups: settings.drifts().map(new_group).collect(),
            slots: SlotTable::new(settings.groups(), settings.intercept),
            pooled: None,
            cautious: None,
            mixer: PolynomialWeights::new(settings.members()).expect("there is a first group"),
            unmixed: PerMember::default(),
            recent_losses: RecentLosses::new(settings.groups()),
            runs: Runs::default(),
            levels: Levels::default(),
            start: Vec::new(),
            repeats: Buffer(false),
            threads: Buffer(1),
            round: Buffer(Round {
                margins: vec![PerMember::default()],
                mixed: vec![0.0],
                predicted: vec![0.0],
                ..Round::default()
            }),
        };
        if settings.intercept {
            ensemble.features.scales.push(Scale::new(1.0, 0));
            ensemble.couple(0);
        }
        ensemble
    }

    #[inline]
    pub(crate) fn outputs(&self) -> usize {
        self.groups.len() / self.settings.groups()
    }

    #[inline(always)]
    pub(crate) fn make_room(&mut self, dimension: usize) -> Result<()> {
        if dimension > self.dimension() { self.grow(dimension) } else { Ok(()) }
    }

    /// The features' statistics grow last, so that every feature they have has its weights.
    fn grow(&mut self, dimension: usize) -> Result<()> {
        if let Some(cautious) = &mut self.cautious {
            return cautious.make_room(dimension);
        }
        match &mut self.pooled {
            Some(pooled) => pooled.table.make_room(dimension)?,
            None => self.slots.make_room(dimension)?,
        }
        self.features.make_room(if self.slots.is_packed() { 0 } else { dimension })
    }

    /// One more than the largest feature that there is room for.
    #[inline(always)]
    pub(crate) fn dimension(&self) -> usize {
        match &self.cautious {
            Some(cautious) => cautious.records.len(),
            None if self.slots.is_packed() => self.slots.all().len(),
            None => self.features.dimension(),
        }
    }

    /// The scale of a feature that there is room for.
    #[inline(always)]
    pub(crate) fn scale(&self, index: usize) -> Scale {
        match &self.cautious {
            Some(cautious) => cautious.feature(index).1,
            None if self.slots.is_packed() => self.slots.all()[index].scale(),
            None => self.features.scales[index],
        }
    }

    /// Adds outputs whose weights are all 0, until there are `count`.
    pub(crate) fn make_outputs(&mut self, count: usize) -> Result<()> {
        let (Settings { loss, intercept, .. }, width) =
            (self.settings, self.coupling.features().len());
        while self.outputs() < count {
            match &mut self.pooled {
                Some(pooled) => pooled.table.make_classes(count)?,
                None => self.slots.make_groups(count * self.settings.groups(), intercept)?,
            }
            let first = self.groups[..self.settings.groups()].iter();
            let added: Vec<_> = first.map(|group| group.new_alike(loss, width)).collect();
            self.groups.extend(added);
        }
        Ok(())
    }

    pub(crate) fn make_room_for_start(&mut self) -> Result<()> {
        self.make_room(self.start.iter().map(Vec::len).max().unwrap_or(0))?;
        self.make_outputs(self.start.len())
    }

    /// What the starting weights add to an output's margin.
    #[inline(always)]
    pub(crate) fn first_margin(&self, output: usize, row: Row<'_>) -> f64 {
        self.start.get(output).map_or(0.0, |weights| row.dot(weights))
    }

    /// Adds a feature to the matrices, if they have room.
    #[inline]
    pub(crate) fn couple(&mut self, index: u32) {
        if self.coupling.join(index) {
            self.groups.iter_mut().for_each(Group::couple_feature);
        }
    }

    /// Each output's margin on the row that was last scored.
    #[inline]
    pub(crate) fn predicted(&self) -> &[f64] {
        &self.round.0.predicted
    }

    /// A whole round.
    #[inline]
    pub(crate) fn play(&mut self, row: Row<'_>, target: &Target) -> Result<()> {
        if !self.is_quick() {
            return self.score(row).and_then(|()| self.step(target));
        }
        with_registers!(|set| {
            self.score_quickly(set, row)?;
            self.step_quickly(set, target)
        })
    }

    /// Whether the next round is a [quick](crate::quick) one.
    #[inline(always)]
    pub(crate) fn is_quick(&self) -> bool {
        self.settings.allow_quick_rounds() && self.groups[0].has_no_filter()
    }

    /// Steps on the row that was last scored, towards a target of positive weight.
    pub(crate) fn step(&mut self, target: &Target) -> Result<()> {
        if self.settings.softmax {
            vectorized(
                #[inline(always)]
                || self.softmax_step(target),
            )
        } else if self.round.0.pace != Pace::Exact {
            with_registers!(|set| self.step_quickly(set, target))
        } else {
            vectorized(
                #[inline(always)]
                || self.scalar_step(target),
            )
        }
    }

    /// Whether the members learn labels as distances from a typical one.
    pub(crate) fn has_base(&self) -> bool {
        self.settings.intercept && !self.settings.loss.is_classification()
    }
}

#[inline(always)]
pub(crate) fn penalty<'a>(
    settings: &Settings,
    labels: &LabelStatistics,
    features: &'a FeatureStatistics,
) -> Option<Penalty<'a>> {
    let Settings { loss, intercept, penalty, charge, .. } = *settings;
    (penalty != ElasticNet::ZERO).then(|| {
        let times = if charge == Charge::Once { 1.0 } else { labels.rows as f64 };
        let factor = times / (labels.mean_weight() * labels.dispersion(loss)).max(1e-100);
        let (l1, l2) = (factor * penalty.l1(), factor * penalty.l2());
        Penalty { loss, l1, l2, scales: &features.scales, intercept }
    })
}
