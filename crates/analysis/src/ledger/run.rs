//! The running totals of a ledger.

use regretless_algorithms::Form;

use super::assumption::Breaches;
use super::{Opening, Terms};

/// All that the bounds are computed from.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub(super) form: Form,
    pub(super) optimistic: bool,
    pub(super) noisy: bool,
    pub(super) smooth: bool,
    pub(super) tau: Option<f64>,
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
            rounds: 0,
            opening,
            totals: none,
            earlier: none,
            latest: Terms { closing: opening.hint, closing_divergence: opening.divergence, ..none },
            first: none,
            breaches: Breaches::default(),
        }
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
