//! Playing a plan, with a ledger and a certificate watching.

use regretless_algorithms::{Charge, Engine, Feedback, Form, Hints, Learner, Schedule};
use regretless_analysis::{Certificate, Ledger};
use regretless_divergences::{
    ElasticNet, Function, L1Penalty, LinearLoss, Minimize, Regularizer, ScalarLoss, Shifted,
};
use regretless_geometry::{Bounded, Result, Vector};
use regretless_oracles::{Linear, Loss, Problem, Quadratic, Sample, Stochastic};

use super::THEOREMS;
use super::audit::{Account, Findings};
use super::plan::{Losses, MODULUS, Plan, TAU};
use crate::support::{Dice, Outcome};

pub(super) struct Setup<S: Schedule, X, P> {
    pub(super) engine: Engine<S, X, P>,
    pub(super) penalty: ElasticNet,
    /// Whether no constraint can be active.
    pub(super) is_free: bool,
    /// Tells a ledger that the objective is smooth and the gradients are noisy.
    pub(super) prepare: fn(Ledger<S>) -> Result<Ledger<S>>,
    pub(super) plan: Plan,
    pub(super) dice: Dice,
}

impl<S, X, P> Setup<S, X, P>
where
    S: Schedule<Regularizer: Regularizer<Point = [f64]> + Minimize<X, P>>,
    X: Bounded + Clone,
    P: Function + Clone,
{
    /// Plays against a random comparator, and then again against the certificate's own.
    pub(super) fn audit(mut self) -> Outcome<Findings> {
        let (plan, set) = (&self.plan, self.engine.set().clone());
        self.engine = self.engine.with_hints(plan.hints)?;
        if plan.hints == Hints::Given && plan.form != Form::MirrorDescent {
            self.engine = self.engine.with_first_hint(&self.dice.vector(plan.dimension, 1.0))?;
        }
        let comparator = self.dice.point_of(&set, plan.dimension);
        let problem = match plan.losses {
            Losses::Tau { .. } => Problem::tau_star_convex(comparator.clone(), TAU)?,
            _ if self.dice.chance(0.3) => Problem::star_convex(comparator.clone())?,
            _ => Problem::quadratic(self.dice.vector(plan.dimension, 2.0), 10.0)?,
        };

        let (account, certificate) = self.play(problem.objective(), &comparator)?;
        let mut findings = account.audit(plan, self.is_free && self.penalty.l1() == 0.0)?;
        if set.diameter(plan.dimension)? < 1e3 {
            let each_round = plan.charge == Charge::EachRound;
            let penalty = if each_round { self.penalty } else { ElasticNet::ZERO };
            let value = certificate.value_with_penalty(&set, penalty, account.penalty_paid)?;
            account.audit_certificate(plan, value, &mut findings)?;
            let (again, _) =
                self.play(problem.objective(), &certificate.hardest_comparator(&set)?)?;
            again.audit(plan, false)?;
            again.audit_hardest(plan, certificate.value(&set)?, &mut findings)?;
        }
        Ok(findings)
    }

    fn play(
        &self,
        objective: &dyn Function,
        comparator: &[f64],
    ) -> Outcome<(Account, Certificate)> {
        let (plan, mut engine, mut dice) = (&self.plan, self.engine.clone(), self.dice.clone());
        let ledger = Ledger::new(&engine, comparator)?.with_tau(TAU)?;
        let mut ledger = if plan.is_noisy() { (self.prepare)(ledger)? } else { ledger };
        let (mut account, mut certificate) = (Account::default(), Certificate::new(plan.dimension));
        let mut history = Vec::new();
        for _ in 0..plan.rounds {
            let played = engine.point().to_vec();
            history.insert(0, played.clone());
            let delay = dice.below(history.len().min(plan.longest_delay + 1));
            let queried = &history[delay];

            let mut features = dice.vector(plan.dimension, 1.0);
            features[dice.below(plan.dimension)] *= f64::from(dice.chance(0.7));
            let (huber, quantile) = (Loss::huber(0.5)?, Loss::quantile(0.2)?);
            let kinds =
                [Loss::SQUARED, Loss::LOGISTIC, Loss::HINGE, Loss::ABSOLUTE, huber, quantile];
            let prediction = LinearLoss::new(dice.pick(&kinds).at(dice.sign()), &features[..]);
            let centre =
                if dice.chance(0.2) { queried.clone() } else { dice.vector(plan.dimension, 2.0) };
            let loss: Box<dyn Function> = match plan.losses {
                Losses::Linear => Box::new(Linear::new(features.clone())?),
                Losses::Prediction => Box::new(prediction.clone()),
                Losses::StronglyConvex => Box::new(Quadratic::isotropic(MODULUS, centre)?),
                Losses::Kinked => Box::new(Shifted::<_>::new(L1Penalty::new(0.5)?, centre)),
                Losses::SmoothNoisy | Losses::Tau { .. } => Box::new(objective),
            };
            let mut gradient = played.origin();
            loss.subgradient(queried, &mut gradient)?;
            gradient.add_scaled(f64::from(plan.is_noisy()), &dice.vector(plan.dimension, 0.5));

            let hint = dice.vector(plan.dimension, 1.0);
            if !dice.chance(plan.implicit) {
                let curvature = prediction.loss().curvature(prediction.predict(queried)?);
                let feedback = Feedback::new(&gradient[..])
                    .with_delay(delay as u64)
                    .with_curvature(curvature, &features);
                let given = plan.hints == Hints::Given;
                engine.update_with(&if given { feedback.with_hint(&hint) } else { feedback })?;
            } else if plan.losses == Losses::Prediction {
                engine.update_implicit(&prediction)?;
            } else {
                engine.update_implicit_convex(&*loss, 1e-3)?;
            }

            let terms = ledger.record_sample(&engine, &Sample::new(queried, &*loss, &gradient))?;
            certificate.record(&played, &gradient)?;
            account.add(&terms, loss.value(queried)? - loss.value(comparator)?);
            if plan.charge == Charge::EachRound {
                account.add_penalty(self.penalty.value(&played)?, self.penalty.value(comparator)?);
            }
        }
        account.totals = *ledger.totals();
        account.reported_regret = ledger.regret();
        (account.forward_bound, account.slack) = (ledger.forward_bound(), ledger.slack());
        account.bounds = THEOREMS.iter().filter_map(|&row| ledger.bound_by(row).ok()).collect();
        account.refusal = ledger.bound().err();
        Ok((account, certificate))
    }
}
