//! Trying gradients in the step that is about to be taken, without taking it.

use std::borrow::{Borrow, BorrowMut};

use regretless_divergences::Minimize;
use regretless_geometry::{Result, Vector};

use super::{Iterate, Owned, Point, StateOf};
use crate::Schedule;

/// All that an implicit solver knows of the regularizer, the set, the penalty and the hints.
pub(super) trait Probe<V: ?Sized> {
    /// The point that was played.
    fn start(&self) -> &V;

    /// Where the step would end if its gradient were `factor·direction`.
    fn end(&mut self, factor: f64, direction: &V) -> Result<&V>;
}

/// The storage of a probe.
pub(super) struct Trial<S: Schedule> {
    linear: Owned<S>,
    result: Iterate<S>,
}

impl<S: Schedule> Trial<S> {
    pub(super) fn new<X, P>(state: &StateOf<S, X, P>) -> Self {
        Self { linear: state.point().origin(), result: state.iterate.clone() }
    }

    /// Probes the step whose linear term is `rest` plus the gradient.
    pub(super) fn probe<'a, X, P>(
        &'a mut self,
        state: &'a StateOf<S, X, P>,
        rest: &'a Point<S>,
    ) -> Probing<'a, S, X, P> {
        Probing { trial: self, state, rest }
    }
}

pub(super) struct Probing<'a, S: Schedule, X, P> {
    trial: &'a mut Trial<S>,
    state: &'a StateOf<S, X, P>,
    rest: &'a Point<S>,
}

impl<S: Schedule<Regularizer: Minimize<X, P>>, X, P> Probe<Point<S>> for Probing<'_, S, X, P> {
    fn start(&self) -> &Point<S> {
        self.state.point()
    }

    fn end(&mut self, factor: f64, direction: &Point<S>) -> Result<&Point<S>> {
        let linear: &mut Point<S> = self.trial.linear.borrow_mut();
        linear.assign(self.rest);
        linear.add_scaled(factor, direction);
        self.state.solve(linear, &mut self.trial.result)?;
        Ok(self.trial.result.borrow())
    }
}
