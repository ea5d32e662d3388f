//! Putting an engine together.

use std::borrow::Borrow;

use regretless_divergences::{Minimize, NoPenalty, Regularizer};
use regretless_geometry::{Error, Result, Vector};

use super::state::{State, StateOf};
use super::{Charge, Engine, Form, Hints, Point};
use crate::Schedule;

impl<S: Schedule, X> Engine<S, X> {
    /// An engine whose regularizers are centred on `start`. It first plays the point of `set` that
    /// is nearest to `start` in their divergence.
    ///
    /// # Errors
    ///
    /// If `start` is invalid, or its dimension disagrees with the schedule's or the set's.
    pub fn new(form: Form, schedule: S, set: X, start: &Point<S>) -> Result<Self>
    where
        S::Regularizer: Minimize<X>,
    {
        start.check("the starting point", start)?;
        let anchor = schedule.regularizer().iterate(start)?;
        let (penalty, charge, hints, iterate) =
            (NoPenalty, Charge::EachRound, Hints::None, anchor.clone());
        Self::start(State {
            form,
            schedule,
            set,
            penalty,
            charge,
            hints,
            rounds: 0,
            anchor,
            iterate,
            sum: None,
            hint: None,
        })
    }

    /// The same method with `penalty` added to the loss of every round.
    ///
    /// # Errors
    ///
    /// If the engine has taken a step, or the penalty is of another dimension.
    pub fn with_penalty<P>(self, penalty: P) -> Result<Engine<S, X, P>>
    where
        S::Regularizer: Minimize<X, P>,
    {
        self.with_charged_penalty(penalty, Charge::EachRound)
    }

    /// The same method with `penalty` charged as `charge` says.
    ///
    /// # Errors
    ///
    /// As [`Self::with_penalty`], or if mirror descent is to charge it once.
    pub fn with_charged_penalty<P>(self, penalty: P, charge: Charge) -> Result<Engine<S, X, P>>
    where
        S::Regularizer: Minimize<X, P>,
    {
        let State { form, schedule, set, hints, rounds, anchor, iterate, sum, hint, .. } =
            self.state;
        Engine::start(State {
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
        })
    }
}

impl<S: Schedule, X, P> Engine<S, X, P>
where
    S::Regularizer: Minimize<X, P>,
{
    /// The same regularizers in another form.
    ///
    /// # Errors
    ///
    /// If the engine has taken a step, or mirror descent would have a penalty that is charged once
    /// or a first hint.
    pub fn with_form(self, form: Form) -> Result<Self> {
        Self::start(State { form, ..self.state })
    }

    /// The same method from another starting point.
    ///
    /// # Errors
    ///
    /// If the engine has taken a step, or as [`Engine::new`].
    pub fn with_start(self, start: &Point<S>) -> Result<Self> {
        start.check("the starting point", start)?;
        let anchor = self.state.schedule.regularizer().iterate(start)?;
        let hint = self.state.hint.as_ref().map(Borrow::borrow);
        hint.map_or(Ok(()), |hint| start.check("the hint", hint))?;
        Self::start(State { iterate: anchor.clone(), anchor, ..self.state })
    }

    /// The optimistic version of the method, which steps as if each hint were the next gradient.
    ///
    /// # Errors
    ///
    /// If the engine has taken a step.
    pub fn with_hints(self, hints: Hints) -> Result<Self> {
        let hint = (hints != Hints::None).then(|| self.current().origin());
        Self::start(State { hints, hint, ..self.state })
    }

    /// The same optimistic FTRL, with a guess at the very first gradient in place of 0.
    ///
    /// # Errors
    ///
    /// If the engine has taken a step, takes no hints or is mirror descent, or `hint` is invalid.
    pub fn with_first_hint(self, hint: &Point<S>) -> Result<Self> {
        self.current().check("the hint", hint)?;
        if self.state.hints == Hints::None {
            return Err(Error::Incompatible("a first hint needs `with_hints` first"));
        }
        Self::start(State { hint: Some(hint.to_owned()), ..self.state })
    }

    /// Checks the settings, and finds the first point.
    fn start(mut state: StateOf<S, X, P>) -> Result<Self> {
        if state.rounds > 0 {
            return Err(Error::Incompatible(
                "an engine's settings cannot change after its first step",
            ));
        }
        let origin = state.point().origin();
        let hint: &Point<S> = state.hint.as_ref().unwrap_or(&origin).borrow();
        let is_idle = state.charge == Charge::EachRound && hint.length() == 0.0;
        if state.form == Form::MirrorDescent && !is_idle {
            return Err(Error::Incompatible(
                "only FTRL can charge a penalty once, or take a first hint",
            ));
        }
        state.check_parts()?;
        state.iterate = if is_idle {
            state.nearest(&state.anchor)?
        } else {
            let mut first = state.anchor.clone();
            state.minimize(hint, state.form.penalty_weight(state.charge, 0), &mut first)?;
            first
        };
        state.check_bounded()?;
        state.sum = (state.form != Form::MirrorDescent).then_some(origin);
        Ok(Self::from_state(state))
    }
}
