//! What a ledger measures before the first round.

use std::borrow::Borrow;

use regretless_algorithms::{Charge, Engine, Form, Schedule};
use regretless_divergences::{Function, Minimize, Regularizer, Step};
use regretless_geometry::{Error, Result, Vector};

use super::{Iterate, Point, divergence};

/// The terms of `r_0`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    /// `B_{r_0}(u, x_1)` for mirror descent, and `q_0(u)` for FTRL.
    pub(super) at_comparator: f64,
    /// `q_0(x_1)`, for FTRL.
    pub(super) at_start: f64,
    /// `B_{r_0}(u, x_1)`, for either.
    pub(super) divergence: f64,
    /// `⟨h_1, u − x_1⟩`.
    pub(super) hint: f64,
    /// `ψ(x_1)`, if the penalty is charged each round.
    pub(super) penalty: f64,
}

impl Opening {
    pub(super) fn measure<S: Schedule, X, P: Function<Point<S>>>(
        engine: &Engine<S, X, P>,
        comparator: &Iterate<S>,
    ) -> Result<Self> {
        let (schedule, first, penalty) = (engine.schedule(), engine.iterate(), engine.penalty());
        let (u, start): (&Point<S>, &Point<S>) = (comparator.borrow(), first.borrow());
        let centre = if engine.form() == Form::MirrorDescent { first } else { engine.anchor() };
        let once = f64::from(engine.charge() == Charge::Once);
        Ok(Self {
            at_comparator: divergence(schedule, comparator, centre)? + once * penalty.value(u)?,
            at_start: divergence(schedule, first, centre)? + once * penalty.value(start)?,
            divergence: divergence(schedule, comparator, first)?
                + once * penalty.divergence(u, start)?,
            hint: engine.hint().map_or(0.0, |hint| hint.dot(u.minus(start).borrow())),
            penalty: (1.0 - once) * penalty.value(start)?,
        })
    }
}

/// The comparator as the engine's regularizer keeps it. A set of any space shows its members by
/// leaving them where they are, in a step with no gradient.
pub(super) fn iterate_in_set<S: Schedule<Regularizer: Minimize<X, P>>, X, P>(
    engine: &Engine<S, X, P>,
    comparator: &Point<S>,
) -> Result<Iterate<S>> {
    Borrow::<Point<S>>::borrow(engine.iterate()).check("the comparator", comparator)?;
    let (regularizer, origin) = (engine.schedule().regularizer(), comparator.origin());
    let iterate = regularizer.iterate(comparator)?;
    let mut projected = iterate.clone();
    let stay = Step::new(origin.borrow(), 1.0)?.with_penalty(engine.penalty(), 0.0)?;
    regularizer.minimize(engine.set(), &stay, &mut projected)?;
    if comparator.minus(projected.borrow()).borrow().length() > 1e-7 * comparator.length() {
        return Err(Error::Incompatible("the comparator is outside the set"));
    }
    Ok(iterate)
}
