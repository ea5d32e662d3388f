//! One round of either engine.
//!
//! Both end in one [`Minimize`] call. Mirror descent makes it from the current point, with this
//! round's gradient. FTRL makes it from the anchor, with the sum of all of them.

use std::borrow::{Borrow, BorrowMut};

use regretless_divergences::coordinate::step_size;
use regretless_divergences::{Minimize, Regularizer, Step};
use regretless_geometry::internal::NonNegative;
use regretless_geometry::{Error, Result, Vector};

use super::{Engine, Feedback, Form, Hints, Iterate, Owned, Point, State};
use crate::{Learner, Round, Schedule};

pub(super) type StateOf<S, X, P> = State<S, X, P, Iterate<S>, Owned<S>>;

/// Finds the gradient that an implicit step moves along, given the rest of the linear term.
pub(super) type ImplicitSolver<'a, S, X, P> =
    &'a mut dyn FnMut(&StateOf<S, X, P>, &Point<S>) -> Result<Owned<S>>;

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
        if state.form != Form::MirrorDescent || state.hint.is_some() || !state.is_exact() {
            return self.step_or_restore(feedback, None);
        }
        // Plain mirror descent has nothing to add to the gradient, and nothing that can fail.
        state.observe(feedback, feedback.gradient)?;
        let step = Step::checked_already(
            feedback.gradient,
            step_size(state.schedule.weight()),
            &state.penalty,
            1.0,
        );
        state.schedule.regularizer().minimize(&state.set, &step, &mut state.iterate)?;
        state.rounds += 1;
        self.buffers.implicit_gradient = None;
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
        implicit: Option<ImplicitSolver<'_, S, X, P>>,
    ) -> Result<()> {
        // The caller's hint can push along a coordinate that has no curvature yet.
        if self.state.is_exact() && implicit.is_none() && self.state.hints != Hints::Given {
            self.step(feedback, None)?;
        } else {
            let state = &self.state;
            let mut backup = self
                .buffers
                .backup
                .take()
                .unwrap_or_else(|| (state.schedule.clone(), state.iterate.clone()));
            backup.0.clone_from(&state.schedule);
            backup.1.clone_from(&state.iterate);
            if let Err(error) = self
                .step(feedback, implicit)
                .and_then(|()| require_moderate::<S>(&self.state.iterate))
            {
                tracing::debug!(round = self.state.rounds + 1, %error, "a step was refused");
                (self.state.schedule, self.state.iterate) = backup;
                return Err(error);
            }
            self.buffers.backup = Some(backup);
        }
        if self.state.sum.is_some() {
            std::mem::swap(&mut self.state.sum, &mut self.buffers.linear);
        }
        std::mem::swap(&mut self.state.hint, &mut self.buffers.next_hint);
        self.state.rounds += 1;
        Ok(())
    }

    /// Moves the schedule and the point. The new sum and hint are left in the buffers.
    fn step(
        &mut self,
        feedback: &Feedback<'_, Point<S>>,
        implicit: Option<ImplicitSolver<'_, S, X, P>>,
    ) -> Result<()> {
        let (state, buffers, gradient) = (&mut self.state, &mut self.buffers, feedback.gradient);
        let round = state.rounds + 1;

        let linear =
            copy_into(&mut buffers.linear, state.sum.as_ref().map_or(gradient, Borrow::borrow));
        if state.sum.is_none() {
            linear.scale(0.0);
        }
        let mut surprise = gradient;
        if let Some(hint) = &state.hint {
            let hint: &Point<S> = hint.borrow();
            let next_hint = copy_into(&mut buffers.next_hint, hint);
            state.hints.advance(next_hint, round, gradient, feedback.hint);
            linear.add_scaled(-1.0, hint);
            linear.add_scaled(1.0, next_hint);
            let error = copy_into(&mut buffers.surprise, gradient);
            error.add_scaled(-1.0, hint);
            surprise = error;
        }

        // An increment centred on x_t is one centred on the anchor, less a linear term.
        state.add_proximal_pull(1.0, linear);
        state.observe(feedback, surprise)?;
        NonNegative::new("the schedule's weight", state.schedule.weight())?;
        state.add_proximal_pull(-1.0, linear);

        let implicit_gradient = implicit.map(|solve| solve(state, linear)).transpose()?;
        linear.add_scaled(1.0, implicit_gradient.as_ref().map_or(gradient, Borrow::borrow));
        if state.form != Form::MirrorDescent {
            state.iterate.clone_from(&state.anchor);
        }
        let step = Step::checked_already(
            &*linear,
            step_size(state.schedule.weight()),
            &state.penalty,
            state.penalty_weight(round),
        );
        state.schedule.regularizer().minimize(&state.set, &step, &mut state.iterate)?;
        buffers.implicit_gradient = implicit_gradient;
        Ok(())
    }
}

impl<S: Schedule, X, P> StateOf<S, X, P>
where
    S::Regularizer: Minimize<X, P>,
{
    /// Writes the point that would end round `round` if `linear` were the whole linear term.
    pub(super) fn solve(
        &self,
        linear: &Point<S>,
        round: u64,
        result: &mut Iterate<S>,
    ) -> Result<()> {
        let from_here = self.form == Form::MirrorDescent && round > 0;
        result.clone_from(if from_here { &self.iterate } else { &self.anchor });
        // With no linear term or penalty, the weight does not matter; 1 is the safest.
        let idle = round == 0 && self.penalty_weight(0) == 0.0 && linear.length() == 0.0;
        let size = if idle { 1.0 } else { step_size(self.schedule.weight()) };
        let step = Step::checked_already(linear, size, &self.penalty, self.penalty_weight(round));
        self.schedule.regularizer().minimize(&self.set, &step, result)
    }

    #[inline(always)]
    fn is_exact(&self) -> bool {
        self.schedule.is_exact() && self.schedule.regularizer().is_exact(&self.set, &self.penalty)
    }

    fn penalty_weight(&self, round: u64) -> f64 {
        self.form.penalty_weight(self.charge, round)
    }

    #[inline(always)]
    fn observe(&mut self, feedback: &Feedback<'_, Point<S>>, surprise: &Point<S>) -> Result<()> {
        self.schedule.observe(&Round::new(self.rounds + 1, &self.iterate, surprise, feedback))
    }

    fn add_proximal_pull(&self, sign: f64, linear: &mut Point<S>) {
        if self.form == Form::FtrlProximal {
            let factor = sign * self.schedule.weight();
            self.schedule.regularizer().add_gradient_change(
                factor,
                &self.iterate,
                &self.anchor,
                linear,
            );
        }
    }
}

/// Copies `source` into `buffer`, which is allocated only the first time.
fn copy_into<'a, V: Vector + ?Sized>(buffer: &'a mut Option<V::Owned>, source: &V) -> &'a mut V {
    let copy: &mut V = buffer.get_or_insert_with(|| source.to_owned()).borrow_mut();
    copy.assign(source);
    copy
}

/// A point past the size limit has met a direction with no curvature and no constraint.
pub(super) fn require_moderate<S: Schedule>(iterate: &Iterate<S>) -> Result<()> {
    let point: &Point<S> = iterate.borrow();
    point.check("the point", point).map_err(|_| Error::Unbounded)
}
