//! Recording a round, whole or not at all.

use std::borrow::Borrow;

use regretless_algorithms::{Engine, Schedule};
use regretless_divergences::Function;
use regretless_geometry::{Error, Result, Vector};

use super::measure::Measurement;
use super::{Ledger, Point, Snapshot, Terms};

impl<S: Schedule> Ledger<S> {
    /// Records the round that `engine` has just ended, given its loss and the gradient at the point
    /// that was played. Returns the round's terms.
    ///
    /// # Errors
    ///
    /// If the engine has not taken exactly one step since the last call, or the loss cannot be
    /// evaluated. Nothing is recorded then.
    pub fn record<X, P: Function<Point<S>>>(
        &mut self,
        engine: &Engine<S, X, P>,
        loss: &(impl Function<Point<S>> + ?Sized),
        gradient: &Point<S>,
    ) -> Result<Terms> {
        self.record_at(engine, loss, gradient, None)
    }

    /// `queried` is where the gradient was taken, if that may be an older point.
    pub(super) fn record_at<X, P: Function<Point<S>>>(
        &mut self,
        engine: &Engine<S, X, P>,
        loss: &(impl Function<Point<S>> + ?Sized),
        gradient: &Point<S>,
        queried: Option<&Point<S>>,
    ) -> Result<Terms> {
        if engine.rounds() != self.run.rounds + 1 {
            return Err(Error::Incompatible(
                "a ledger must record each round once, just after its update",
            ));
        }
        let (played, next): (&Point<S>, &Point<S>) =
            (self.before.iterate.borrow(), engine.iterate().borrow());
        let queried = queried.unwrap_or(played);
        played.check("the gradient", gradient)?;
        played.check("the engine's point", next)?;
        played.check("the queried point", queried)?;
        let (comparator, breaches) = (self.comparator.borrow(), self.run.breaches.clone());
        let mut now = Measurement {
            round: engine.rounds(),
            comparator,
            played,
            next,
            gradient,
            terms: Terms::default(),
            breaches,
            scale: 0.0,
        };

        self.measure_loss(&mut now, loss, queried)?;
        self.measure_regularizer(&mut now, engine)?;
        self.measure_penalty(&mut now, engine)?;
        self.measure_stability(&mut now, engine, loss)?;
        if let Some(smoothness) = &self.smoothness {
            smoothness.measure(&mut now, self.stability_schedule(engine), loss)?;
        }
        if let Some((variation, hint)) = self.run.variation.zip(self.before.hint.as_ref()) {
            let last = (self.last_played.as_ref().map_or(played, Borrow::borrow), hint.borrow());
            let engine = (engine.schedule().weight(), self.run.totals.hint_error);
            variation.measure(&mut now, loss, last, engine)?;
        }
        self.test_regularizer(&mut now);

        let Measurement { terms, breaches, .. } = now;
        self.run.push(terms, breaches);
        self.last_played = Some(std::mem::replace(&mut self.before, Snapshot::of(engine)).iterate);
        Ok(terms)
    }
}
