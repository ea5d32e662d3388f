//! Regret against a comparator that moves.

use std::borrow::Borrow;

use regretless_algorithms::{Engine, Form, Schedule};
use regretless_divergences::Minimize;
use regretless_geometry::{Error, Result, Vector};

use super::{Assumption, Ledger, Point, divergence, opening};

impl<S: Schedule> Ledger<S> {
    /// Takes `comparator` for the rounds to come, so that [`Self::regret`] is the dynamic regret and
    /// [`Self::bound`] is [`Theorem::Dynamic`](super::Theorem::Dynamic). Call it between rounds.
    ///
    /// ```
    /// use regretless_algorithms::{Learner, Tuned, methods};
    /// use regretless_analysis::Ledger;
    /// use regretless_geometry::BoxSet;
    /// use regretless_oracles::Problem;
    ///
    /// let mut learner = methods::adagrad_norm(BoxSet::cube(1.0)?, 1, Tuned)?;
    /// let mut ledger = Ledger::new(&learner, &[0.5])?;
    /// for best in [0.5, -0.5, 0.25] {
    ///     ledger.move_comparator(&learner, &[best])?;
    ///     ledger.run(&mut learner, &mut Problem::non_smooth(vec![best])?, 100)?;
    /// }
    /// assert!(ledger.path_length() == 1.75 && ledger.regret() <= ledger.bound()?.value());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless the engine is mirror descent without hints, its last round has been recorded, and the
    /// comparator is a point of its set.
    pub fn move_comparator<X, P>(
        &mut self,
        engine: &Engine<S, X, P>,
        comparator: &Point<S>,
    ) -> Result<()>
    where
        S::Regularizer: Minimize<X, P>,
    {
        if self.run.form != Form::MirrorDescent || self.run.optimistic {
            return Err(Error::Incompatible(
                "a moving comparator needs mirror descent, with no hints",
            ));
        } else if engine.rounds() != self.run.rounds {
            return Err(Error::Incompatible("a comparator moves only between recorded rounds"));
        }
        let next = opening::iterate_in_set(engine, comparator)?;
        let (schedule, played, run) = (&self.before.schedule, &self.before.iterate, &mut self.run);
        let remaining = divergence(schedule, &next, played)?;
        let jump = remaining - divergence(schedule, &self.comparator, played)?;
        let distance = comparator.minus(self.comparator.borrow()).borrow().length();
        run.breaches.require(Assumption::FiniteDivergence, run.rounds + 1, jump.is_finite());
        run.breaches.require(Assumption::FixedComparator, run.rounds + 1, distance == 0.0);
        run.jumps += jump;
        run.path_length += distance;
        run.latest.closing_divergence = remaining;
        self.comparator = next;
        Ok(())
    }

    /// The Euclidean length of the comparator's path so far.
    pub fn path_length(&self) -> f64 {
        self.run.path_length
    }
}
