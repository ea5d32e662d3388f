//! The engine: its state, how it is put together, and what it shows.

mod bundle;
mod feedback;
mod form;
mod hints;
mod implicit;
mod rows;
mod saved;
mod step;

use std::borrow::{Borrow, BorrowMut};

pub use feedback::Feedback;
pub use form::{Charge, Form};
pub use hints::Hints;
use regretless_divergences::{Minimize, NoPenalty, Regularizer};
use regretless_geometry::{Error, Expansion, Kernel, Result, Vector, Whole};
use serde::{Deserialize, Serialize};

use crate::{Growing, Schedule};

pub(crate) type Point<S> = <<S as Schedule>::Regularizer as Regularizer>::Point;
pub(crate) type Iterate<S> = <<S as Schedule>::Regularizer as Regularizer>::Iterate;
pub(crate) type Owned<S> = <Point<S> as ToOwned>::Owned;

/// Ada-MD or Ada-FTRL, as its [`Form`] says, with the regularizers of the schedule `S`, on the set
/// `X`, with the penalty `P`.
///
/// The [`methods`](crate::methods) make the usual ones. To make another:
///
/// ```
/// use regretless_algorithms::{Engine, Form, Learner, Rate, ScalarSchedule};
/// use regretless_divergences::Euclidean;
/// use regretless_geometry::Whole;
///
/// let schedule = ScalarSchedule::new(Euclidean::DENSE, Rate::constant(0.5)?);
/// let mut learner = Engine::new(Form::Ftrl, schedule, Whole, &[5.0])?;
/// learner.update(&[2.0])?;
/// assert_eq!(learner.point(), [4.0]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// A pairing that has no meaning does not compile:
///
/// ```compile_fail,E0277
/// # use regretless_algorithms::{Engine, Form, Rate, ScalarSchedule};
/// # use regretless_divergences::Entropy;
/// # use regretless_geometry::BoxSet;
/// let schedule = ScalarSchedule::new(Entropy::default(), Rate::constant(0.5)?);
/// Engine::new(Form::Ftrl, schedule, BoxSet::cube(1.0)?, &[0.5, 0.5])?;
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone)]
pub struct Engine<S: Schedule, X = Whole, P = NoPenalty> {
    state: State<S, X, P, Iterate<S>, Owned<S>>,
    buffers: Buffers<S>,
}

/// All that decides the engine's future, and so all that is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct State<S, X, P, I, V> {
    form: Form,
    schedule: S,
    set: X,
    penalty: P,
    charge: Charge,
    hints: Hints,
    rounds: u64,
    /// The point about which centred regularizers grow.
    anchor: I,
    iterate: I,
    /// FTRL's linear term: the gradients, the hint, and the pull of the proximal regularizers.
    sum: Option<V>,
    hint: Option<V>,
}

/// Storage that a step reuses. Each is made when first needed.
#[derive(Clone)]
struct Buffers<S: Schedule> {
    linear: Option<Owned<S>>,
    surprise: Option<Owned<S>>,
    next_hint: Option<Owned<S>>,
    /// The gradient that the last step moved along, if it was implicit.
    implicit_gradient: Option<Owned<S>>,
    backup: Option<(S, Iterate<S>)>,
}

impl<S: Schedule> Default for Buffers<S> {
    fn default() -> Self {
        Self {
            linear: None,
            surprise: None,
            next_hint: None,
            implicit_gradient: None,
            backup: None,
        }
    }
}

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
        Self::start(State {
            anchor: self.state.schedule.regularizer().iterate(start)?,
            ..self.state
        })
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
    fn start(mut state: State<S, X, P, Iterate<S>, Owned<S>>) -> Result<Self> {
        if state.rounds > 0 {
            return Err(Error::Incompatible(
                "an engine's settings cannot change after its first step",
            ));
        }
        let origin = || Borrow::<Point<S>>::borrow(&state.anchor).origin();
        let linear = state.hint.clone().unwrap_or_else(origin);
        if state.form == Form::MirrorDescent
            && (state.charge == Charge::Once || linear.borrow().length() > 0.0)
        {
            return Err(Error::Incompatible(
                "only FTRL can charge a penalty once, or take a first hint",
            ));
        }
        let mut first = state.anchor.clone();
        state.solve(linear.borrow(), 0, &mut first)?;
        step::require_moderate::<S>(&first)?;
        state.iterate = first;
        state.sum = (state.form != Form::MirrorDescent).then_some(linear);
        Ok(Self { state, buffers: Buffers::default() })
    }
}

impl<S: Schedule, X, P> Engine<S, X, P> {
    /// Which engine this is.
    pub fn form(&self) -> Form {
        self.state.form
    }

    /// The schedule, which holds the sum of the regularizers so far.
    pub fn schedule(&self) -> &S {
        &self.state.schedule
    }

    /// The set.
    pub fn set(&self) -> &X {
        &self.state.set
    }

    /// The penalty.
    pub fn penalty(&self) -> &P {
        &self.state.penalty
    }

    /// How often the penalty is charged.
    pub fn charge(&self) -> Charge {
        self.state.charge
    }

    /// Where hints come from.
    pub fn hints(&self) -> Hints {
        self.state.hints
    }

    /// The guess at this round's gradient, if the engine is optimistic.
    pub fn hint(&self) -> Option<&Point<S>> {
        self.state.hint.as_ref().map(Borrow::borrow)
    }

    /// The number of steps taken.
    pub fn rounds(&self) -> u64 {
        self.state.rounds
    }

    /// The starting point that was given, on which centred regularizers are centred.
    pub fn anchor(&self) -> &Iterate<S> {
        &self.state.anchor
    }

    /// The current point, as the regularizer keeps it.
    pub fn iterate(&self) -> &Iterate<S> {
        &self.state.iterate
    }

    /// If the step just taken was implicit, the subgradient at the new point that it moved along.
    pub fn implicit_gradient(&self) -> Option<&Point<S>> {
        self.buffers.implicit_gradient.as_ref().map(Borrow::borrow)
    }

    #[inline(always)]
    pub(crate) fn current(&self) -> &Point<S> {
        self.state.iterate.borrow()
    }
}

impl<S: Growing, X, P> Engine<S, X, P> {
    /// Adds coordinates, up to `dimension`, as if they had been there with zero gradients. That
    /// suits a set of any dimension that contains the origin, such as a ball.
    pub fn grow(&mut self, dimension: usize) {
        let state = &mut self.state;
        if dimension > state.iterate.len() {
            state.schedule.grow(dimension);
            let optional = state.sum.iter_mut().chain(&mut state.hint);
            for vector in optional.chain([&mut state.anchor, &mut state.iterate]) {
                vector.resize(dimension, 0.0);
            }
            self.buffers = Buffers::default();
        }
    }
}

impl<S, X, P, K: Kernel> Engine<S, X, P>
where
    S: Schedule<Regularizer: Regularizer<Point = Expansion<K>, Iterate = Expansion<K>>>,
{
    /// Drops all but the largest terms of the point, and forgets their centres everywhere else.
    /// Returns how far that moved the point.
    pub(crate) fn truncate(&mut self, max_terms: usize) -> f64 {
        let state = &mut self.state;
        let dropped = state.iterate.truncate(max_terms);
        for vector in state.sum.iter_mut().chain(&mut state.hint) {
            BorrowMut::<Expansion<K>>::borrow_mut(vector).remove_centres_of(&dropped);
        }
        dropped.length()
    }
}

impl<S: Schedule + std::fmt::Debug, X: std::fmt::Debug, P: std::fmt::Debug> std::fmt::Debug
    for Engine<S, X, P>
{
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Engine").field(&self.state).finish()
    }
}
