//! Four members for many classes on sparse rows, in which all classes pool one sum for each feature.
//!
//! With `q` the probability of an error after the step, and `r_k` each rival's share of it,
//!
//! ```text
//! w_jk ← w_jk − size_j·z_j·q·(r_k − [k = y])
//! ```
//!
//! | Member | `size_j` | Margin | Suits |
//! | --- | --- | --- | --- |
//! | 0 | `0.5·√(0.3 + n_j)/(0.3 + Σ z_j²)` | 7 | long texts |
//! | 1 | `4·√(3 + n_j)/(3 + Σ z_j²)` | 2 | short ones |
//! | 2 | `3/(1 + Σ q·(1 − q)·z_j²)` | 0 | a few telling features |
//! | 3 | `2/(30 + Σ q·(1 − q)·z_j²)` | 0 | noisy labels |
//!
//! The sums run over the rows that took a step, and `n_j` is the weight of those that have the feature. So the first two
//! members are AdaGrad in units of a feature's usual value, and not of its largest: a word that a few rows repeat many
//! times is not slowed by them.
//!
//! A member takes its margin off the right class's log odds, and so goes on learning from rows that it
//! only just gets right. That makes for fewer errors, and its [`Temperatures`] mend the probabilities.
//! A register holds two classes of all four members.

mod rivals;
pub(crate) mod sums;
pub(crate) mod table;
pub(crate) mod temperatures;

use self::{rivals::Rivals, sums::PRIORS, table::PooledTable, temperatures::Temperatures};
use crate::{
    Buffer,
    features::{Entry, scale::Change},
    labels::{logistic::RoughStep, normalized_loss::PerMember},
    lanes::{Bits, LANES, Lanes, Register, Registers},
};

pub(crate) const MEMBERS: usize = LANES / 2;
/// The member that takes each place in the mixer. It is the one most like the place's usual member.
pub(crate) const MEMBER_AT: [usize; LANES] = [0, 0, 0, 1, 3, 2, 2, 2];
/// A place of each member.
pub(crate) const PLACE_OF: [usize; MEMBERS] = [2, 3, 5, 4];

const MARGINS: Lanes = Lanes::twice([7.0, 2.0, 0.0, 0.0]);
/// Up to about twice as long as an implicit step.
const STEP: RoughStep = RoughStep { least: 4.0, even: 4.0, slope: 2.0 };
/// A row takes no step if `q` is below this in every member. A heavy row's `q` counts as many times as the row.
const NEGLIGIBLE_ERROR: f32 = 0.003;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PooledMembers {
    pub(crate) table: PooledTable,
    pub(crate) temperatures: Temperatures,
    scored: Buffer<Scored>,
}

/// What scoring a row leaves for the step.
#[derive(Clone, Debug, Default)]
struct Scored {
    /// Those of each pair of classes, before the temperatures.
    margins: Vec<Lanes>,
    /// Each feature's `size·z`.
    directions: Vec<Lanes>,
    reaches: Lanes,
    pulls: Vec<Lanes>,
}

impl PooledMembers {
    pub(crate) fn new(table: PooledTable, temperatures: Temperatures) -> Self {
        Self { table, temperatures, scored: Buffer::default() }
    }

    /// Writes each class's margins, by the members' places. `upcoming` are the features of a row that comes soon.
    #[inline(always)]
    pub(crate) fn score<S: Registers>(
        &mut self,
        set: S,
        entries: &[Entry],
        upcoming: &[u32],
        margins: &mut [PerMember],
    ) {
        let Scored { margins: totals, directions, reaches, .. } = &mut self.scored.0;
        totals.clear();
        totals.resize(margins.len().div_ceil(2), Lanes::ZERO);
        directions.resize(entries.len(), Lanes::ZERO);
        let (mut reach, mut upcoming) = (set.splat(0.0), upcoming.iter());
        for (entry, direction) in entries.iter().zip(directions) {
            upcoming.next().into_iter().for_each(|&later| self.table.prefetch(later));
            let ((sums, weights), value) =
                (self.table.feature(entry.index), set.splat(entry.single));
            let along = sums::sizes(set, *sums) * value;
            (*direction, reach) = (along.lanes(), reach + along * value);
            for (total, &pair) in totals.iter_mut().zip(weights) {
                *total = (set.load(*total) + set.load(pair) * value).lanes();
            }
        }
        upcoming.for_each(|&later| self.table.prefetch(later));
        *reaches = reach.lanes();
        for (class, margins) in margins.iter_mut().enumerate() {
            *margins = self.temperatures.apply(totals, class);
        }
    }

    /// Steps on the row that was last scored, whose right class is one of so many `classes`. The
    /// temperatures learn only from a row that `is_new`.
    #[inline(always)]
    pub(crate) fn step<S: Registers>(
        &mut self,
        set: S,
        entries: &[Entry],
        (class, classes): (usize, usize),
        weight: f32,
        is_new: bool,
    ) {
        let Scored { margins, directions, reaches, pulls } = &mut self.scored.0;
        let rivals = Rivals::among(set, margins, class, classes);
        if is_new {
            self.temperatures.learn(
                set,
                rivals.slope_in_scale(set, margins, self.temperatures.inverses, pulls) * weight,
            );
        }
        let (log_odds, concentration) = rivals.shares(set, margins, pulls);
        // The step moves the rivals too, and by more if one of them stands out.
        let reach = set.load(*reaches) * weight * (concentration + 1.0);
        let [error, variance] = STEP.error_probabilities(log_odds - set.load(MARGINS), reach);
        if (error * weight.max(1.0)).is_below(set.splat(NEGLIGIBLE_ERROR)).marks() == u8::MAX {
            return;
        }
        pulls[class / 2].half_mut(class % 2).fill(-1.0);
        for pull in pulls.iter_mut() {
            *pull = (set.load(*pull) * (error * weight)).lanes();
        }
        let [per_square, per_row] = sums::growth(set, variance, weight);
        for (entry, &direction) in entries.iter().zip(&*directions) {
            let ((sums, weights), direction) =
                (self.table.feature_mut(entry.index), set.load(direction));
            *sums =
                (set.load(*sums) + per_square * (entry.single * entry.single) + per_row).lanes();
            for (pair, &pull) in weights.iter_mut().zip(&*pulls) {
                *pair = (set.load(*pair) - set.load(pull) * direction).lanes();
            }
        }
    }

    /// The weight of a feature's `z` for a class, by the members' places.
    #[inline(always)]
    pub(crate) fn weights(&self, class: usize, index: u32) -> PerMember {
        self.temperatures.apply(self.table.feature(index).1, class)
    }

    /// Restates a feature for its new scale.
    #[inline(always)]
    pub(crate) fn rescale(&mut self, index: u32, change: Change) {
        // A sum of `z²` is no measure of evidence, so its members keep their weight of `z` on any rise.
        let change =
            if let Change::Rise { ratio } = change { Change::Record { ratio } } else { change };
        self.table.restate(index, |sums| PRIORS.rescale(sums, change));
    }

    /// Charges the priors once more, after `passes` passes, from the feature `first` on.
    pub(crate) fn renew_priors(&mut self, first: usize, passes: u32) {
        for index in first..self.table.dimension() {
            self.table.restate(index as u32, |sums| PRIORS.renew(sums, passes));
        }
    }
}
