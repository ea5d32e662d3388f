//! The engine, and what it shows of itself.

mod buffers;
mod bundle;
mod form;
mod hints;
mod implicit;
mod merge;
mod rescale;
mod resize;
mod rows;
mod saved;
mod settings;
mod state;
mod step;
mod trial;

use std::borrow::Borrow;

pub use form::{Charge, Form};
pub use hints::Hints;
pub use merge::Mergeable;
use regretless_divergences::NoPenalty;
use regretless_geometry::{Vector, Whole};

use self::buffers::Buffers;
use self::state::StateOf;
use crate::schedules::{Iterate, Point};
use crate::{Feedback, Schedule};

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
/// A pairing that has no meaning does not compile. Here the compiler says that "the regularizer
/// `Entropy` cannot take a step over `BoxSet`", and lists the sets that it takes:
///
/// ```compile_fail,E0277
/// # use regretless_algorithms::{Engine, Form, Rate, ScalarSchedule};
/// # use regretless_divergences::Entropy;
/// # use regretless_geometry::BoxSet;
/// let schedule = ScalarSchedule::new(Entropy::default(), Rate::constant(0.5)?);
/// Engine::new(Form::Ftrl, schedule, BoxSet::cube(1.0)?, &[0.5, 0.5])?;
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
pub struct Engine<S: Schedule, X = Whole, P = NoPenalty> {
    state: StateOf<S, X, P>,
    /// The gradient that the latest implicit step moved along, and whether no step has come since.
    implicit_gradient: Option<Owned<S>>,
    was_implicit: bool,
    buffers: Buffers<S>,
}

impl<S: Schedule, X, P> Engine<S, X, P> {
    fn from_state(state: StateOf<S, X, P>) -> Self {
        Self { state, implicit_gradient: None, was_implicit: false, buffers: Buffers::default() }
    }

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
        self.implicit_gradient.as_ref().filter(|_| self.was_implicit).map(Borrow::borrow)
    }

    #[inline(always)]
    pub(crate) fn current(&self) -> &Point<S> {
        self.state.point()
    }
}

impl<S: Schedule, X: Clone, P: Clone> Clone for Engine<S, X, P> {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            implicit_gradient: self.implicit_gradient.clone(),
            was_implicit: self.was_implicit,
            buffers: Buffers::default(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.current().check("the point", source.current()).is_err() {
            // The buffers may be of another space.
            self.buffers = Buffers::default();
        }
        self.state.copy_from(&source.state);
        self.implicit_gradient.clone_from(&source.implicit_gradient);
        self.was_implicit = source.was_implicit;
    }
}

impl<S: Schedule + std::fmt::Debug, X: std::fmt::Debug, P: std::fmt::Debug> std::fmt::Debug
    for Engine<S, X, P>
{
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Engine").field(&self.state).finish()
    }
}
