//! Whether a matrix still earns its cost.
//!
//! A filter matters most early on, and costs `O(width)` for each non-zero. So each time the rows
//! have doubled, a wide one that has not clearly beaten the other members since the last time is
//! retired. Later the best one goes on in [batches](crate::members::batched), and the other ends.

use super::Ensemble;
use crate::{
    labels::normalized_loss::PerMember,
    lanes::LANES,
    members::{Group, MATRIX_MEMBERS, coupling::Coupling, full_matrix::FullMatrixNewton},
};

/// A filter that covers all features, and at most this many, costs little and is never retired.
const CHEAP_WIDTH: usize = 32;
/// Reviews start once rows times the squared width reach this, since a short run proves little.
const TRIAL_WORK: u64 = 1 << 26;
/// They start by this row in any case.
const LONGEST_TRIAL: u64 = 8192;
/// A matrix that leaves features out matters less, and slows the rest of the row more.
const LONGEST_PARTIAL_TRIAL: u64 = 1024;
/// A matrix must have at most this share of the best other member's loss.
const CLEAR_LEAD: f64 = 0.997;
/// Batches begin once rows times the squared width reach this, or at the end of the longest trial.
const FILTER_WORK: u64 = 1 << 23;
const FEWEST_FILTERED_ROWS: u64 = 256;
/// Classes whose mean loss is below this nearly separate. Their curvature falls too fast for early batches.
const SEPARABLE: f64 = 0.15;

/// Each member's loss since the last review.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RecentLosses(pub(crate) Vec<PerMember>);

impl RecentLosses {
    pub(super) fn new(groups: usize) -> Self {
        Self(vec![[0.0; LANES]; groups])
    }

    /// Adds each member's loss on a row.
    pub(super) fn add(&mut self, losses: impl Iterator<Item = f64>) {
        for (total, loss) in self.0.as_flattened_mut().iter_mut().zip(losses) {
            *total = (*total + loss).min(1e300);
        }
    }

    fn of_matrix(&self, (group, at): (usize, usize)) -> f64 {
        self.0[group][MATRIX_MEMBERS[at]]
    }
}

impl Ensemble {
    /// Whether the next review may need the losses of this row.
    #[inline(always)]
    pub(super) fn needs_recent_losses(&self) -> bool {
        self.may_retire() || self.may_batch(self.labels.rows.next_power_of_two())
    }

    #[inline(always)]
    fn may_retire(&self) -> bool {
        let width = self.coupling.features().len();
        width > CHEAP_WIDTH || (width > 0 && !self.coupling.covers_all())
    }

    #[inline(always)]
    fn may_batch(&self, rows: u64) -> bool {
        let is_long =
            rows >= LONGEST_TRIAL || rows >= FEWEST_FILTERED_ROWS && self.work(rows) >= FILTER_WORK;
        is_long && self.work(1) > 0 && self.settings.allow_quick_rounds()
    }

    #[inline(always)]
    fn work(&self, rows: u64) -> u64 {
        rows.saturating_mul((self.coupling.features().len() as u64).pow(2))
    }

    /// Holds the review of the filters, if it is due.
    pub(super) fn review(&mut self) {
        let rows = self.labels.rows;
        if !rows.is_multiple_of(LONGEST_TRIAL) && !rows.is_power_of_two() {
            return;
        }
        let covers_all = self.coupling.covers_all();
        let longest = if covers_all { LONGEST_TRIAL } else { LONGEST_PARTIAL_TRIAL };
        let is_tried = rows >= longest || self.work(rows) >= TRIAL_WORK;
        let least_loss = self.recent_losses.0[0].into_iter().fold(f64::MAX, f64::min);
        let separates =
            self.settings.loss.is_classification() && least_loss < SEPARABLE * (rows / 2) as f64;
        // Where the rows drift, no step should wait for a batch.
        let batches = self.may_batch(rows)
            && (is_tried || covers_all)
            && !(separates && rows < LONGEST_TRIAL)
            && !self.runs.are_long()
            && !self.groups[0].matrices.iter().flatten().any(FullMatrixNewton::has_close_columns);
        if rows.is_power_of_two() && is_tried && self.may_retire() && !(covers_all && batches) {
            self.retire_filters();
        }
        if batches {
            self.start_batches();
        }
        if rows.is_power_of_two() || batches {
            self.recent_losses.0.fill([0.0; LANES]);
            self.runs.counts = [0; 3];
        }
    }

    /// The worst go first, so that each is judged beside the members that stay.
    fn retire_filters(&mut self) {
        let Self { recent_losses, groups, slots, coupling, .. } = self;
        let (loss, per_output) =
            (|&matrix: &(usize, usize)| recent_losses.of_matrix(matrix), recent_losses.0.len());
        let all = (0..per_output).flat_map(|group| [(group, 0), (group, 1)]);
        let (mut matrices, retired): (Vec<_>, Vec<_>) =
            all.partition(|&(group, at)| groups[group].matrices[at].is_some());
        matrices.sort_by(|left, right| loss(right).total_cmp(&loss(left)));
        let diagonal =
            recent_losses.0.iter().flat_map(|losses| &losses[..MATRIX_MEMBERS[0]]).copied();
        let best_diagonal = diagonal.chain(retired.iter().map(loss)).fold(f64::MAX, f64::min);
        let best_matrix = matrices.pop();
        let pays = |matrix| loss(matrix) < CLEAR_LEAD * best_diagonal;
        // Under drift the best rate of forgetting changes, so a second matrix may be needed again.
        let others = matrices.iter().filter(|it| !(per_output > 1 && pays(it)));
        for &(group, at) in others.chain(best_matrix.iter().filter(|it| !pays(it))) {
            for of_margin in (group..groups.len()).step_by(per_output) {
                groups[of_margin].retire_matrix(slots.of_mut(of_margin), at, coupling);
            }
        }
        if groups.iter().all(Group::has_no_filter) {
            *coupling = Coupling::default();
        }
    }

    /// The firmer prior goes on unless it is clearly behind, so that shards of one table choose alike.
    fn start_batches(&mut self) {
        let Self { recent_losses, groups, slots, coupling, labels, .. } = self;
        let loss = |at: usize| {
            groups[0].matrices[at].as_ref().map_or(f64::MAX, |_| recent_losses.of_matrix((0, at)))
        };
        let kept = usize::from(loss(1) < CLEAR_LEAD * loss(0));
        groups[0].retire_matrix(slots.of_mut(0), 1 - kept, coupling);
        groups[0].batch_matrix(slots.of_mut(0), kept, coupling, labels.rows);
    }

    /// Ends the batches of a matrix that leaves features out, if the mixer has no use for it.
    /// With none left, the members may be packed.
    #[cold]
    pub(super) fn review_quick_rounds(&mut self) {
        let (shares, covers_all) = (self.mixer.shares(), self.coupling.covers_all());
        self.groups[0].batched.take_if(|it| !covers_all && shares[it.member] == 0.0);
        if self.groups[0].batched.is_none() {
            self.coupling = Coupling::default();
            self.pack();
        }
    }
}
