//! The running totals of a ledger.

use regretless_algorithms::Form;

use super::assumption::Breaches;
use super::{Opening, Terms, Variation};

/// All that the bounds are computed from.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub(super) form: Form,
    pub(super) optimistic: bool,
    pub(super) noisy: bool,
    pub(super) smooth: bool,
    pub(super) tau: Option<f64>,
    pub(super) variation: Option<Variation>,
    /// What the comparator's moves added to its divergence from the point, and their length.
    pub(super) jumps: f64,
    pub(super) path_length: f64,
    pub(super) rounds: u64,
    pub(super) opening: Opening,
    pub(super) totals: Terms,
    /// The totals without the latest round, as some bounds stop one round short.
    pub(super) earlier: Terms,
    pub(super) latest: Terms,
    /// The first round's own terms.
    pub(super) first: Terms,
    pub(super) breaches: Breaches,
}

impl Run {
    pub(super) fn new(form: Form, optimistic: bool, opening: Opening) -> Self {
        let none = Terms::default();
        Self {
            form,
            optimistic,
            noisy: false,
            smooth: false,
            tau: None,
            variation: None,
            jumps: 0.0,
            path_length: 0.0,
            rounds: 0,
            opening,
            totals: none,
            earlier: none,
            latest: Terms { closing: opening.hint, closing_divergence: opening.divergence, ..none },
            first: none,
            breaches: Breaches::default(),
        }
    }

    pub(super) fn regret(&self) -> f64 {
        self.totals.regret + self.totals.penalty_regret
    }

    /// The right side of Theorem 1, for rounds with these `totals`.
    pub(super) fn forward_bound(&self, totals: &Terms) -> f64 {
        let opening = &self.opening;
        (opening.at_comparator - opening.at_start + opening.hint)
            + (totals.growth - totals.growth_at_next - totals.movement + totals.extra)
            + self.jumps
    }

    /// Adds a round, after which `breaches` are all that have been broken.
    pub(super) fn push(&mut self, terms: Terms, breaches: Breaches) {
        (self.earlier, self.totals, self.latest) = (self.totals, self.totals.plus(&terms), terms);
        if self.rounds == 0 {
            self.first = terms;
        }
        (self.rounds, self.breaches) = (self.rounds + 1, breaches);
    }
}
