//! The terms of the bound for losses that change slowly.

use std::borrow::{Borrow, BorrowMut};
use std::f64::consts::SQRT_2;

use regretless_algorithms::{Engine, Form, Hints, ScalarSchedule, Schedule};
use regretless_divergences::Function;
use regretless_geometry::{Bounded, Error, Result, Vector};
use regretless_numerics::NonNegative;

use super::measure::Measurement;
use super::{Assumption, Ledger};

/// `L` and `D`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variation {
    smoothness: f64,
    diameter: f64,
}

impl Ledger<ScalarSchedule> {
    /// Also keeps the terms of [`Theorem::Variation`](super::Theorem::Variation), which becomes the
    /// default row. It costs one more gradient a round.
    ///
    /// ```
    /// use regretless_algorithms::methods;
    /// use regretless_analysis::Ledger;
    /// use regretless_geometry::L2Ball;
    /// use regretless_oracles::Problem;
    ///
    /// let mut learner = methods::gradual_variation(L2Ball::new(1.0)?, 2, 1.0)?;
    /// let mut ledger = Ledger::new(&learner, &[0.5, 0.0])?.with_variation(&learner, 1.0)?;
    /// ledger.run(&mut learner, &mut Problem::quadratic(vec![0.5, 0.0], 10.0)?, 1000)?;
    /// assert!(ledger.bound()?.value() < 7.1); // however long the run
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless `engine` is `methods::gradual_variation` with this `smoothness`, and no round has been
    /// recorded.
    pub fn with_variation<X: Bounded>(
        mut self,
        engine: &Engine<ScalarSchedule, X>,
        smoothness: f64,
    ) -> Result<Self> {
        self.require_new()?;
        let smoothness = NonNegative::new("the smoothness", smoothness)?.get();
        let variation =
            Variation { smoothness, diameter: engine.set().diameter(engine.anchor().len())? };
        let is_preset = engine.form() == Form::FtrlProximal
            && engine.hints() == Hints::LastGradient
            && engine.hint().is_some_and(|hint| hint.length() == 0.0)
            && engine.set().contains(engine.anchor())
            && variation.suits(engine.schedule().weight(), 0.0);
        if !is_preset {
            return Err(Error::Incompatible(
                "the variation bound needs `methods::gradual_variation`, with the same smoothness",
            ));
        }
        self.run.variation = Some(variation);
        Ok(self)
    }
}

impl Variation {
    /// `√2·D·(L·D + √total)`.
    pub(super) fn bound(self, total: f64) -> f64 {
        SQRT_2 * self.diameter * (self.smoothness * self.diameter + total.sqrt())
    }

    /// Whether `weight` is the preset's, when the hints' squared errors add up to `errors`.
    fn suits(self, weight: f64, errors: f64) -> bool {
        let expected = SQRT_2 * (self.smoothness + errors.sqrt() / self.diameter);
        self.diameter == 0.0 || (weight - expected).abs() <= 1e-9 * expected
    }

    /// `last` is the point and the gradient of the round before, and `weight` the engine's now.
    pub(super) fn measure<V: Vector + ?Sized>(
        self,
        now: &mut Measurement<'_, V>,
        loss: &(impl Function<V> + ?Sized),
        (last_point, last_gradient): (&V, &V),
        (weight, earlier_errors): (f64, f64),
    ) -> Result<()> {
        let distance = |to: &V, from: &V| to.minus(from).borrow().length();
        let mut back = last_point.origin();
        loss.subgradient(last_point, back.borrow_mut())?;
        now.terms.variation = distance(back.borrow(), last_gradient).powi(2);
        now.terms.hint_error = distance(now.gradient, last_gradient).powi(2);

        let is_preset = self.suits(weight, earlier_errors + now.terms.hint_error);
        now.breaches.require(Assumption::MatchingEngine, now.round, is_preset);
        now.breaches.require_at_most(
            Assumption::LipschitzGradient,
            now.round,
            distance(now.gradient, back.borrow()),
            self.smoothness * distance(now.played, last_point),
            now.gradient.length() + self.smoothness * (self.diameter + now.played.length()),
        );
        Ok(())
    }
}
