//! The terms of one round, and the tests of what the bounds assume.

use std::borrow::Borrow;

use regretless_algorithms::{Charge, Engine, Form, Schedule};
use regretless_divergences::{Function, Regularizer};
use regretless_geometry::{Error, Result, Vector};

use super::assumption::Breaches;
use super::{Assumption, Ledger, Point, Terms, divergence};

/// One round's vectors, and its terms as they are filled in.
pub(super) struct Measurement<'a, V: ?Sized> {
    pub(super) round: u64,
    pub(super) comparator: &'a V,
    pub(super) played: &'a V,
    pub(super) next: &'a V,
    pub(super) gradient: &'a V,
    pub(super) terms: Terms,
    pub(super) breaches: Breaches,
    /// The size of the loss's terms, against which rounding is judged.
    pub(super) scale: f64,
}

/// `⟨slope, to − from⟩`, subtracting first so that close points do not cancel.
fn rise<V: Vector + ?Sized>(slope: &V, to: &V, from: &V) -> f64 {
    slope.dot(to.minus(from).borrow())
}

impl<S: Schedule> Ledger<S> {
    /// The terms of Lemma 1.
    pub(super) fn measure_loss(
        &self,
        now: &mut Measurement<'_, Point<S>>,
        loss: &(impl Function<Point<S>> + ?Sized),
        queried: &Point<S>,
    ) -> Result<()> {
        let Measurement { round, comparator, played, next, gradient, .. } = *now;
        let (value, best) = (loss.value(queried)?, loss.value(comparator)?);
        if !(value.is_finite() && best.is_finite()) {
            return Err(Error::Incompatible(
                "the loss must be finite at the point played and at the comparator",
            ));
        }
        let towards = comparator.minus(queried);
        let derivative = loss.derivative(queried, towards.borrow())?;
        now.terms = Terms {
            loss: value,
            regret: value - best,
            forward_regret: rise(gradient, next, comparator),
            step_drift: rise(gradient, played, next),
            delay_drift: rise(gradient, queried, played),
            loss_divergence: loss.divergence(comparator, queried)?,
            gradient_error: gradient.dot(towards.borrow()) - derivative,
            ..now.terms
        };
        now.terms.scale =
            value.abs() + best.abs() + gradient.length() * (comparator.length() + queried.length());
        // Where a loss is all but 0, its rounding is still that of the numbers that cancelled in it.
        now.scale = now.terms.scale + self.run.totals.scale / round as f64;

        let (terms, breaches, scale) = (&now.terms, &mut now.breaches, now.scale);
        breaches.require_at_most(Assumption::Subgradient, round, terms.gradient_error, 0.0, scale);
        breaches.require_at_most(Assumption::Convexity, round, 0.0, terms.loss_divergence, scale);
        if let Some(tau) = self.run.tau {
            breaches.require_at_most(
                Assumption::TauStarConvexity,
                round,
                tau * terms.regret,
                -derivative,
                scale,
            );
        }
        breaches.require(
            Assumption::NoDelay,
            round,
            queried.minus(played).borrow().length() == 0.0,
        );
        Ok(())
    }

    /// The regularizer's terms of Theorem 1.
    pub(super) fn measure_regularizer<X, P>(
        &self,
        now: &mut Measurement<'_, Point<S>>,
        engine: &Engine<S, X, P>,
    ) -> Result<()> {
        let (old, new, played) = (&self.before.schedule, engine.schedule(), &self.before.iterate);
        let centred = engine.form() == Form::Ftrl;
        let centre = if centred { engine.anchor() } else { played };
        let mut increment = |at| -> Result<(f64, f64)> {
            let (before, after) = (divergence(old, at, centre)?, divergence(new, at, centre)?);
            now.breaches.require(
                Assumption::FiniteDivergence,
                now.round,
                (before + after).is_finite(),
            );
            now.breaches.require_at_most(
                Assumption::GrowingRegularizer,
                now.round,
                before,
                after,
                after,
            );
            Ok((after - before, after))
        };
        let (growth, size) = increment(&self.comparator)?;
        now.terms.growth = growth;
        now.terms.growth_at_next = if centred { increment(engine.iterate())?.0 } else { 0.0 };
        now.terms.movement = divergence(self.stability_schedule(engine), engine.iterate(), played)?;
        now.terms.closing_divergence = divergence(new, &self.comparator, engine.iterate())?;
        now.breaches.require_at_most(
            Assumption::StrongConvexity,
            now.round,
            growth,
            now.terms.loss_divergence,
            now.scale + 1e-3 * size,
        );
        Ok(())
    }

    pub(super) fn measure_penalty<X, P: Function<Point<S>>>(
        &self,
        now: &mut Measurement<'_, Point<S>>,
        engine: &Engine<S, X, P>,
    ) -> Result<()> {
        let (penalty, terms) = (engine.penalty(), &mut now.terms);
        let each_round = engine.charge() == Charge::EachRound;
        if each_round {
            let (at_comparator, at_played) =
                (penalty.value(now.comparator)?, penalty.value(now.played)?);
            terms.penalty_regret = at_played - at_comparator;
            terms.extra = at_comparator - penalty.value(now.next)?;
            now.breaches.require(
                Assumption::NoRoundPenalty,
                now.round,
                at_comparator == 0.0 && at_played == 0.0,
            );
        }
        let remaining = penalty.divergence(now.comparator, now.next)?;
        if self.run.form == Form::MirrorDescent {
            terms.penalty_slack = remaining;
        } else {
            // FTRL's past penalties are a part of its regularizer.
            let (before, after) =
                if each_round { ((now.round - 1) as f64, now.round as f64) } else { (1.0, 1.0) };
            terms.movement += before * penalty.divergence(now.next, now.played)?;
            terms.closing_divergence += after * remaining;
        }
        Ok(())
    }

    /// The linear terms that hints and implicit steps add, and the bound's charge for the round.
    pub(super) fn measure_stability<X, P>(
        &self,
        now: &mut Measurement<'_, Point<S>>,
        engine: &Engine<S, X, P>,
        loss: &(impl Function<Point<S>> + ?Sized),
    ) -> Result<()> {
        let Measurement { round, comparator, played, next, gradient, .. } = *now;
        let (terms, hint) =
            (&mut now.terms, self.before.hint.as_ref().map(Borrow::<Point<S>>::borrow));
        let ahead =
            |slope: Option<&Point<S>>| slope.map_or(0.0, |slope| rise(slope, comparator, next));
        terms.extra += ahead(engine.hint()) - ahead(hint);
        let hinted_drift = hint.map_or(0.0, |hint| rise(hint, played, next));

        let actual_charge = if let Some(slope) = engine.implicit_gradient() {
            terms.extra += ahead(Some(slope)) + terms.forward_regret;
            now.breaches.require(Assumption::ExplicitSteps, round, false);
            now.breaches.require_at_most(
                Assumption::Convexity,
                round,
                0.0,
                loss.divergence(comparator, next)?,
                now.scale,
            );
            // An inner solver's slope is a subgradient only up to its residual.
            let at_next = loss.value(next)?;
            let inexactness = (at_next + ahead(Some(slope)) - (terms.loss - terms.regret)).max(0.0);
            // This charge does not go through the gradient, so it takes back what the bound adds for it.
            let noise = if self.run.noisy { terms.gradient_error } else { 0.0 };
            terms.loss - at_next + inexactness - terms.delay_drift - noise
        } else {
            let schedule = self.stability_schedule(engine);
            let surprise = hint.map_or_else(|| gradient.to_owned(), |hint| gradient.minus(hint));
            let norm = schedule.regularizer().dual_norm(surprise.borrow())?;
            terms.stability =
                if norm == 0.0 { 0.0 } else { 0.5 * norm * (norm / schedule.weight()) };
            if terms.stability.is_finite()
                && !has_no_curvature(terms.stability, terms.step_drift, now.scale)
            {
                return Ok(());
            }
            terms.step_drift
        };
        terms.stability = actual_charge - hinted_drift - terms.movement;
        let centred_growth =
            if self.run.form == Form::Ftrl { terms.growth - terms.growth_at_next } else { 0.0 };
        terms.closing = centred_growth + ahead(engine.hint());
        Ok(())
    }

    /// Notes the first round in which the regularizer breaks an inequality that the bounds rest on.
    /// A user's own may round badly, so this decides only what is named once a bound has failed.
    pub(super) fn test_regularizer(&self, now: &mut Measurement<'_, Point<S>>) {
        let Measurement { round, played, next, terms, .. } = *now;
        let (totals, breaches) = (self.run.totals.plus(&terms), &mut now.breaches);
        let scale = 1e4 * (totals.scale + totals.movement + terms.closing_divergence);
        let allowed = self.run.forward_bound(&totals) - terms.closing_divergence;
        breaches.require_at_most(
            Assumption::MinimizingSteps,
            round,
            totals.forward_regret,
            allowed,
            scale,
        );

        let hint = self.before.hint.as_ref().map(Borrow::<Point<S>>::borrow);
        let drift = terms.step_drift - hint.map_or(0.0, |hint| rise(hint, played, next));
        if breaches.first_of(&[Assumption::ExplicitSteps]).is_none() {
            let charge = terms.stability + terms.movement;
            breaches.require_at_most(Assumption::DualNorm, round, drift, charge, scale);
        }
    }

    /// The regularizer of the norm `‖·‖_(t)`. Centred FTRL's lacks the round's own increment.
    pub(super) fn stability_schedule<'a, X, P>(&'a self, engine: &'a Engine<S, X, P>) -> &'a S {
        if self.run.form == Form::Ftrl { &self.before.schedule } else { engine.schedule() }
    }
}

/// Whether a charge is finite only because a matrix stands for zero curvature by a tiny one.
fn has_no_curvature(charge: f64, drift: f64, scale: f64) -> bool {
    charge > 1e50 * (drift.abs() + scale)
}
