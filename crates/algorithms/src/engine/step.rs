//! One round of either engine.
//!
//! Both end in one [`Minimize`] call. Mirror descent makes it from the current point, with this
//! round's gradient. FTRL makes it from the anchor, with the sum of all of them.

use std::borrow::{Borrow, BorrowMut};
use std::mem::swap;

use regretless_divergences::{Minimize, Regularizer, Step};
use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::NonNegative;
use regretless_numerics::coordinate::step_size;

use super::buffers::{add_into, copy_into};
use super::trial::{Probe, Trial};
use super::{Engine, Feedback, Form, Hints, Point, StateOf};
use crate::{Learner, Schedule};

/// Writes the gradient that an implicit step moves along, having probed where others would lead.
pub(super) type ImplicitSolver<'a, V> = &'a mut dyn FnMut(&mut dyn Probe<V>, &mut V) -> Result<()>;

impl<S: Schedule, X, P> Learner for Engine<S, X, P>
where
    S::Regularizer: Minimize<X, P>,
{
    type Point = Point<S>;

    #[inline]
    fn point(&self) -> &Point<S> {
        self.current()
    }

    #[inline]
    fn update(&mut self, gradient: &Point<S>) -> Result<()> {
        self.update_with(&Feedback::new(gradient))
    }

    fn update_delayed(&mut self, gradient: &Point<S>, delay: u64) -> Result<()> {
        self.update_with(&Feedback::new(gradient).with_delay(delay))
    }

    fn update_with_hint(&mut self, gradient: &Point<S>, hint: &Point<S>) -> Result<()> {
        let hint = (self.state.hints == Hints::Given).then_some(hint);
        self.update_with(&Feedback { hint, ..Feedback::new(gradient) })
    }
}

impl<S: Schedule, X, P> Engine<S, X, P>
where
    S::Regularizer: Minimize<X, P>,
{
    /// Ends the round with more than a gradient. See [`Feedback`] for an example.
    ///
    /// # Errors
    ///
    /// As [`Learner::update`], or if there is a hint and the engine does not take [`Hints::Given`].
    #[inline(always)]
    pub fn update_with(&mut self, feedback: &Feedback<'_, Point<S>>) -> Result<()> {
        self.check(feedback)?;
        let state = &mut self.state;
        if state.form == Form::FtrlProximal || state.hint.is_some() || !state.is_exact() {
            return self.step_or_restore(feedback, None);
        }
        // A plain step has nothing to add to the gradient, and nothing that can fail.
        if !descend_in_one_sweep(state, feedback.gradient) {
            state.observe(feedback, feedback.gradient)?;
            step_plainly(state, feedback.gradient)?;
        }
        state.rounds += 1;
        self.was_implicit = false;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn check(&self, feedback: &Feedback<'_, Point<S>>) -> Result<()> {
        self.current().check("the gradient", feedback.gradient)?;
        if let Some(hint) = feedback.hint {
            if self.state.hints != Hints::Given {
                return Err(Error::Incompatible("a hint needs an engine made with `Hints::Given`"));
            }
            self.current().check("the hint", hint)?;
        }
        if let Some((curvature, features)) = feedback.curvature {
            NonNegative::new("the loss's curvature", curvature)?;
            self.current().check("the features", features)?;
        }
        Ok(())
    }

    /// Takes the step, keeping a copy of the state if anything in it can fail.
    #[inline(never)]
    pub(super) fn step_or_restore(
        &mut self,
        feedback: &Feedback<'_, Point<S>>,
        implicit: Option<ImplicitSolver<'_, Point<S>>>,
    ) -> Result<()> {
        let is_implicit = implicit.is_some();
        // The caller's hint can push along a coordinate that has no curvature yet.
        if self.state.is_exact() && !is_implicit && self.state.hints != Hints::Given {
            self.step(feedback, None)?;
        } else {
            let (schedule, iterate) = (&self.state.schedule, &self.state.iterate);
            let mut backup =
                self.buffers.backup.take().unwrap_or_else(|| (schedule.clone(), iterate.clone()));
            backup.0.clone_from(schedule);
            backup.1.clone_from(iterate);
            if let Err(error) =
                self.step(feedback, implicit).and_then(|()| self.state.check_bounded())
            {
                tracing::debug!(round = self.state.rounds + 1, %error, "a step was refused");
                (self.state.schedule, self.state.iterate) = backup;
                return Err(error);
            }
            self.buffers.backup = Some(backup);
        }
        if self.state.sum.is_some() {
            swap(&mut self.state.sum, &mut self.buffers.next_sum);
        }
        if self.state.hint.is_some() {
            swap(&mut self.state.hint, &mut self.buffers.next_hint);
        }
        if is_implicit {
            swap(&mut self.implicit_gradient, &mut self.buffers.next_implicit_gradient);
        }
        self.was_implicit = is_implicit;
        self.state.rounds += 1;
        Ok(())
    }

    /// Moves the schedule and the point. The rest of the new state is left in the buffers.
    fn step(
        &mut self,
        feedback: &Feedback<'_, Point<S>>,
        implicit: Option<ImplicitSolver<'_, Point<S>>>,
    ) -> Result<()> {
        let (state, buffers, gradient) = (&mut self.state, &mut self.buffers, feedback.gradient);
        let (round, is_descent) = (state.rounds + 1, state.form == Form::MirrorDescent);

        // Mirror descent has no sum to carry, and only takes back its last hint.
        let sum =
            copy_into(&mut buffers.next_sum, state.sum.as_ref().map_or(gradient, Borrow::borrow));
        if is_descent {
            sum.scale(0.0);
        }
        let (mut surprise, mut next_hint) = (gradient, None);
        if let Some(hint) = state.hint.as_ref().map(Borrow::<Point<S>>::borrow) {
            if is_descent {
                sum.add_scaled(-1.0, hint);
            }
            surprise = add_into(&mut buffers.surprise, gradient, Some((-1.0, hint)));
            let next = copy_into(&mut buffers.next_hint, hint);
            state.hints.advance(next, round, gradient, feedback.hint);
            next_hint = Some((1.0, &*next));
        }

        add_proximal_pull(state, 1.0, sum);
        state.observe(feedback, surprise)?;
        state.check_weight()?;
        add_proximal_pull(state, -1.0, sum);

        if let Some(solve) = implicit {
            let rest = add_into(&mut buffers.linear, sum, next_hint);
            let trial = buffers.trial.get_or_insert_with(|| Trial::new(state));
            let found = copy_into(&mut buffers.next_implicit_gradient, gradient);
            solve(&mut trial.probe(state, rest), found)?;
            sum.add_scaled(1.0, found);
        } else {
            sum.add_scaled(1.0, gradient);
        }
        if !is_descent {
            state.iterate.clone_from(&state.anchor);
        }
        let step = Step::checked_already(
            add_into(&mut buffers.linear, sum, next_hint),
            step_size(state.schedule.weight()),
            &state.penalty,
            state.form.penalty_weight(state.charge, round),
        );
        state.schedule.regularizer().minimize(&state.set, &step, &mut state.iterate)
    }
}

/// The step along `gradient`, once the schedule has seen it.
#[inline(always)]
fn step_plainly<S: Schedule, X, P>(state: &mut StateOf<S, X, P>, gradient: &Point<S>) -> Result<()>
where
    S::Regularizer: Minimize<X, P>,
{
    let (regularizer, size) = (state.schedule.regularizer(), step_size(state.schedule.weight()));
    if let Some(sum) = state.sum.as_mut().map(BorrowMut::<Point<S>>::borrow_mut) {
        sum.add_scaled(1.0, gradient);
        let weight = state.form.penalty_weight(state.charge, state.rounds + 1);
        let step = Step::checked_already(&*sum, size, &state.penalty, weight);
        regularizer.minimize_from(&state.anchor, &state.set, &step, &mut state.iterate)
    } else {
        let step = Step::checked_already(gradient, size, &state.penalty, 1.0);
        regularizer.minimize(&state.set, &step, &mut state.iterate)
    }
}

/// Mirror descent's whole round, if the schedule can move along with the point. Past the cache, that
/// saves a quarter of the time.
#[inline(always)]
fn descend_in_one_sweep<S: Schedule, X, P>(
    state: &mut StateOf<S, X, P>,
    gradient: &Point<S>,
) -> bool
where
    S::Regularizer: Minimize<X, P>,
{
    let size = step_size(state.schedule.weight());
    let step = Step::checked_already(gradient, size, &state.penalty, 1.0);
    state.form == Form::MirrorDescent
        && S::Regularizer::separate(&state.set, &step)
            .is_some_and(|step| state.schedule.observe_and_take(gradient, step, &mut state.iterate))
}

/// A proximal increment is one centred on the anchor, less a linear term. Adding this pull before
/// the schedule moves, and taking it away afterwards, leaves that term.
fn add_proximal_pull<S: Schedule, X, P>(state: &StateOf<S, X, P>, sign: f64, sum: &mut Point<S>) {
    if state.form == Form::FtrlProximal {
        let (regularizer, factor) = (state.schedule.regularizer(), sign * state.schedule.weight());
        regularizer.add_gradient_change(factor, &state.iterate, &state.anchor, sum);
    }
}
