//! Saving an engine, and checking one that is read back.

use std::borrow::Borrow;

use regretless_divergences::{Minimize, Regularizer};
use regretless_geometry::{Error, Result, Vector};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::step::StateOf;
use super::{Buffers, Charge, Engine, Form, Hints, Iterate, Owned, Point};
use crate::Schedule;

impl<S: Schedule + Serialize, X: Serialize, P: Serialize> Serialize for Engine<S, X, P>
where
    Iterate<S>: Serialize,
    Owned<S>: Serialize,
{
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        self.state.serialize(serializer)
    }
}

impl<'de, S, X, P> Deserialize<'de> for Engine<S, X, P>
where
    S: Schedule<Regularizer: Minimize<X, P>> + Deserialize<'de>,
    X: Deserialize<'de>,
    P: Deserialize<'de>,
    Iterate<S>: Deserialize<'de>,
    Owned<S>: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = StateOf::<S, X, P>::deserialize(deserializer)?;
        validate(&state).map_err(D::Error::custom)?;
        Ok(Self { state, buffers: Buffers::default() })
    }
}

fn validate<S: Schedule<Regularizer: Minimize<X, P>>, X, P>(
    state: &StateOf<S, X, P>,
) -> Result<()> {
    let descent = state.form == Form::MirrorDescent;
    if state.sum.is_some() == descent
        || state.hint.is_some() == (state.hints == Hints::None)
        || (descent && state.charge == Charge::Once)
        || state.rounds >= u64::MAX / 2
    {
        return Err(Error::Incompatible("the saved engine's settings contradict each other"));
    }
    let point: &Point<S> = state.iterate.borrow();
    point.check("the saved point", point)?;
    point.check("the saved anchor", state.anchor.borrow())?;
    for vector in state.sum.iter().chain(&state.hint) {
        point.check("a saved sum", vector.borrow())?;
    }
    state.schedule.regularizer().norm(point)?;
    // Finding the first point again tests the set and the penalty against the regularizer.
    state.solve(point.origin().borrow(), 0, &mut state.anchor.clone())
}
