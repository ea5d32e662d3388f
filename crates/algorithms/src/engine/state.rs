//! All that decides an engine's future, and so all that is saved.

use std::borrow::Borrow;

use regretless_divergences::{Minimize, Step};
use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::NonNegative;
use regretless_numerics::coordinate::step_size;
use serde::{Deserialize, Serialize};

use super::{Charge, Feedback, Form, Hints, Iterate, Owned, Point};
use crate::{Round, Schedule};

pub(super) type StateOf<S, X, P> = State<S, X, P, Iterate<S>, Owned<S>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct State<S, X, P, I, V> {
    pub(super) form: Form,
    pub(super) schedule: S,
    pub(super) set: X,
    pub(super) penalty: P,
    pub(super) charge: Charge,
    pub(super) hints: Hints,
    pub(super) rounds: u64,
    /// The point about which centred regularizers grow.
    pub(super) anchor: I,
    pub(super) iterate: I,
    /// FTRL's gradients, and the pull of its proximal regularizers. The hint is kept out, since
    /// adding a large one and taking it back would round the rest away.
    pub(super) sum: Option<V>,
    pub(super) hint: Option<V>,
}

impl<S: Schedule, X, P> StateOf<S, X, P> {
    #[inline(always)]
    pub(super) fn point(&self) -> &Point<S> {
        self.iterate.borrow()
    }

    /// Becomes `source`, in the storage that it has.
    pub(super) fn copy_from(&mut self, source: &Self)
    where
        X: Clone,
        P: Clone,
    {
        let Self {
            form,
            schedule,
            set,
            penalty,
            charge,
            hints,
            rounds,
            anchor,
            iterate,
            sum,
            hint,
        } = source;
        (self.form, self.charge, self.hints, self.rounds) = (*form, *charge, *hints, *rounds);
        self.schedule.clone_from(schedule);
        self.set.clone_from(set);
        self.penalty.clone_from(penalty);
        self.anchor.clone_from(anchor);
        self.iterate.clone_from(iterate);
        self.sum.clone_from(sum);
        self.hint.clone_from(hint);
    }

    pub(super) fn check_weight(&self) -> Result<()> {
        NonNegative::new("the schedule's weight", self.schedule.weight())?;
        Ok(())
    }

    /// A point past the size limit has met a direction with no curvature and no constraint.
    pub(super) fn check_bounded(&self) -> Result<()> {
        self.point().check("the point", self.point()).map_err(|_| Error::Unbounded)
    }

    #[inline(always)]
    pub(super) fn observe(
        &mut self,
        feedback: &Feedback<'_, Point<S>>,
        surprise: &Point<S>,
    ) -> Result<()> {
        self.schedule.observe(&Round::new(self.rounds + 1, &self.iterate, surprise, feedback))
    }
}

impl<S: Schedule, X, P> StateOf<S, X, P>
where
    S::Regularizer: Minimize<X, P>,
{
    /// Writes the point that would end this round if `linear` were its whole linear term.
    pub(super) fn solve(&self, linear: &Point<S>, result: &mut Iterate<S>) -> Result<()> {
        result.clone_from(if self.form == Form::MirrorDescent {
            &self.iterate
        } else {
            &self.anchor
        });
        self.minimize(linear, self.form.penalty_weight(self.charge, self.rounds + 1), result)
    }

    /// Takes a step from `iterate`, under the regularizers so far.
    pub(super) fn minimize(
        &self,
        linear: &Point<S>,
        penalty_weight: f64,
        iterate: &mut Iterate<S>,
    ) -> Result<()> {
        let size = step_size(self.schedule.weight());
        let step = Step::checked_already(linear, size, &self.penalty, penalty_weight);
        self.schedule.regularizer().minimize(&self.set, &step, iterate)
    }

    /// The point of the set that is nearest to `iterate` in the regularizer's divergence.
    pub(super) fn nearest(&self, iterate: &Iterate<S>) -> Result<Iterate<S>> {
        let (origin, mut nearest) = (self.point().origin(), iterate.clone());
        // The schedule's weight does not matter here, and 1 is the safest.
        let step = Step::checked_already(origin.borrow(), 1.0, &self.penalty, 0.0);
        self.schedule.regularizer().minimize(&self.set, &step, &mut nearest)?;
        Ok(nearest)
    }

    /// Tries a penalized step, to find parts that do not suit each other before any round does.
    pub(super) fn check_parts(&self) -> Result<()> {
        self.check_weight()?;
        self.minimize(self.point().origin().borrow(), 1.0, &mut self.anchor.clone())
            .or_else(excuse_solver)
    }

    /// Whether nothing in an explicit step can fail once it has begun.
    #[inline(always)]
    pub(super) fn is_exact(&self) -> bool {
        self.schedule.is_exact() && self.schedule.regularizer().is_exact(&self.set, &self.penalty)
    }
}

/// Passes over a solver that gave up on an ill-conditioned problem, which shows no fault of the state.
pub(super) fn excuse_solver(error: Error) -> Result<()> {
    match error {
        Error::NotConverged { .. } | Error::NotPositiveDefinite => Ok(()),
        _ => Err(error),
    }
}
