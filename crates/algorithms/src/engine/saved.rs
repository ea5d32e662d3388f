//! Saving an engine, and checking one that is read back.

use std::borrow::Borrow;

use regretless_divergences::Minimize;
use regretless_geometry::{Result, Vector};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::state::excuse_solver;
use super::{Charge, Engine, Form, Hints, Iterate, Owned, Point, StateOf};
use crate::Schedule;
use crate::saved::{check_rounds, check_vector, require};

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
        Ok(Self::from_state(state))
    }
}

fn validate<S: Schedule<Regularizer: Minimize<X, P>>, X, P>(
    state: &StateOf<S, X, P>,
) -> Result<()> {
    let is_descent = state.form == Form::MirrorDescent;
    let agree = state.sum.is_none() == is_descent
        && state.hint.is_none() == (state.hints == Hints::None)
        && !(is_descent && state.charge == Charge::Once);
    require(agree, "the saved engine's settings contradict each other")?;
    check_rounds(state.rounds)?;
    let point = state.point();
    check_vector(point, point)?;
    point.check("the saved start", state.anchor.borrow())?;
    state
        .sum
        .iter()
        .chain(&state.hint)
        .try_for_each(|vector| check_vector(point, vector.borrow()))?;
    state.check_parts()?;
    state.nearest(&state.iterate).map_or_else(excuse_solver, |nearest| {
        let offset = point.minus(nearest.borrow());
        let is_inside = Borrow::<Point<S>>::borrow(&offset).length() <= 1e-6 * point.length();
        require(is_inside, "the saved point is outside the saved set")
    })
}
