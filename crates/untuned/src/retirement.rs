//! Whether a wide matrix still earns its cost.
//!
//! A matrix matters most early on, and costs `O(width)` for each non-zero. So each time the rows
//! have doubled, one that has not clearly beaten the other members since the last time is retired.

use crate::labels::normalized_loss::PerMember;
use crate::lanes::LANES;
use crate::members::coupling::Coupling;
use crate::members::slots::SlotTable;
use crate::members::{Group, MATRIX_MEMBERS};

/// A matrix that covers all features, and at most this many, costs little and is always kept.
const CHEAP_WIDTH: usize = 32;
/// Reviews start once rows times the squared width reach this, since a short run proves little.
const TRIAL_WORK: u64 = 1 << 26;
/// They start by this row in any case.
const LONGEST_TRIAL: u64 = 8192;
/// A matrix that leaves features out matters less, and slows the rest of the row more.
const LONGEST_PARTIAL_TRIAL: u64 = 1024;
/// A matrix must have at most this share of the best other member's loss.
const CLEAR_LEAD: f64 = 0.997;

/// Each member's loss since the last review.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RecentLosses(pub(crate) Vec<PerMember>);

impl RecentLosses {
    pub(crate) fn new(groups: usize) -> Self {
        Self(vec![[0.0; LANES]; groups])
    }

    #[inline(always)]
    pub(crate) fn are_needed(coupling: &Coupling) -> bool {
        let width = coupling.features().len();
        width > CHEAP_WIDTH || (width > 0 && width == coupling.capacity)
    }

    /// Adds each member's loss on the `rows`-th row, and holds the review if it is due.
    pub(crate) fn record(
        &mut self,
        rows: u64,
        losses: impl Iterator<Item = f64>,
        groups: &mut [Group],
        slots: &mut SlotTable,
        coupling: &mut Coupling,
    ) {
        for (total, loss) in self.0.as_flattened_mut().iter_mut().zip(losses) {
            *total = (*total + loss).min(1e300);
        }
        if rows.is_power_of_two() {
            let width = coupling.features().len() as u64;
            let covers_all = coupling.features().len() < coupling.capacity;
            let longest = if covers_all { LONGEST_TRIAL } else { LONGEST_PARTIAL_TRIAL };
            if rows >= longest || rows * width * width >= TRIAL_WORK {
                self.review(groups, slots, coupling);
            }
            self.0.fill([0.0; LANES]);
        }
    }

    /// The worst matrices go first, so that each is judged beside the members that stay.
    fn review(&self, groups: &mut [Group], slots: &mut SlotTable, coupling: &mut Coupling) {
        let loss = |&(group, at): &(usize, usize)| self.0[group][MATRIX_MEMBERS[at]];
        let all = (0..self.0.len()).flat_map(|group| [(group, 0), (group, 1)]);
        let (mut matrices, retired): (Vec<_>, Vec<_>) =
            all.partition(|&(group, at)| groups[group].matrices[at].is_some());
        matrices.sort_by(|left, right| loss(right).total_cmp(&loss(left)));
        let diagonal = self.0.iter().flat_map(|losses| &losses[..MATRIX_MEMBERS[0]]).copied();
        let best_diagonal = diagonal.chain(retired.iter().map(loss)).fold(f64::MAX, f64::min);
        let best_matrix = matrices.pop();
        let pays = |matrix| loss(matrix) < CLEAR_LEAD * best_diagonal;
        // Under drift the best rate of forgetting changes, so a second matrix may be needed again.
        let keeps_others = self.0.len() > 1;
        let others = matrices.iter().filter(|it| !(keeps_others && pays(it)));
        for &(group, at) in others.chain(best_matrix.iter().filter(|it| !pays(it))) {
            for of_margin in (group..groups.len()).step_by(self.0.len()) {
                groups[of_margin].retire_matrix(slots.of_mut(of_margin), at, coupling);
            }
        }
        if groups.iter().all(|group| group.matrices.iter().all(Option::is_none)) {
            *coupling = Coupling::default();
        }
    }
}
