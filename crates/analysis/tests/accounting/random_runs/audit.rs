//! What must be true at the end of any run.

use regretless_algorithms::Form;
use regretless_analysis::{Assumption, Bound, Terms, Theorem, Violation};

use super::plan::{Losses, Plan};
use crate::support::Outcome;

const TOLERANCE: f64 = 1e-9;

/// A ledger's figures, beside the regret as the test itself summed it.
#[derive(Default)]
pub(super) struct Account {
    pub(super) totals: Terms,
    pub(super) reported_regret: f64,
    pub(super) forward_bound: f64,
    pub(super) slack: f64,
    pub(super) bounds: Vec<Bound>,
    pub(super) refusal: Option<Violation>,
    pub(super) penalty_paid: f64,
    loss_regret: f64,
    penalty_regret: f64,
    /// The summed sizes of the terms of Lemma 1, to which errors are relative.
    size: f64,
}

/// The relative errors of the two equalities, and the names of the checks that applied.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) lemma: f64,
    pub(super) tightness: f64,
    pub(super) checks: Vec<String>,
}

impl Findings {
    fn note(&mut self, applies: bool, check: impl Into<String>) {
        self.checks.extend(applies.then(|| check.into()));
    }
}

impl Account {
    pub(super) fn add(&mut self, terms: &Terms, regret: f64) {
        self.loss_regret += regret;
        self.size += regret.abs() + terms.forward_regret().abs() + terms.step_drift().abs();
    }

    pub(super) fn add_penalty(&mut self, paid: f64, of_comparator: f64) {
        self.penalty_paid += paid;
        self.penalty_regret += paid - of_comparator;
    }

    fn regret(&self) -> f64 {
        self.loss_regret + self.penalty_regret
    }

    /// Requires `low ≤ high`, and returns the relative excess. Points and gradients are of order 1,
    /// so a run whose terms all but vanish still has their rounding.
    fn at_most(&self, claim: &str, low: f64, high: f64) -> Outcome<f64> {
        let excess = (low - high) / self.size.max(low.abs()).max(1e-3);
        if excess <= TOLERANCE {
            Ok(excess)
        } else {
            Err(format!("{claim}: {low} > {high}").into())
        }
    }

    fn equal(&self, claim: &str, left: f64, right: f64) -> Outcome<f64> {
        self.at_most(claim, left.max(right), left.min(right))?;
        Ok(self.at_most(claim, left, right)?.abs())
    }

    pub(super) fn audit(&self, plan: &Plan, is_tight: bool) -> Outcome<Findings> {
        self.try_audit(plan, is_tight).map_err(|error| format!("{error} in {plan:?}").into())
    }

    fn try_audit(&self, plan: &Plan, is_tight: bool) -> Outcome<Findings> {
        let (terms, mut findings) = (&self.totals, Findings::default());
        self.equal("the reported regret", self.reported_regret, self.regret())?;
        let split = terms.forward_regret() + terms.step_drift() + terms.delay_drift()
            - terms.loss_divergence()
            + terms.gradient_error();
        findings.lemma = self.equal("Lemma 1", self.loss_regret, split)?;

        let with_slack = terms.forward_regret() + self.slack;
        self.at_most("Theorem 1", with_slack, self.forward_bound)?;
        if is_tight {
            findings.tightness = self.equal("tightness", with_slack, self.forward_bound)?;
        }
        findings.note(is_tight, "tightness");

        let engine = if plan.form == Form::MirrorDescent { "mirror descent" } else { "FTRL" };
        for bound in &self.bounds {
            let row = bound.theorem();
            self.at_most(&row.to_string(), self.regret(), bound.value())?;
            findings.note(true, row.to_string());
            let is_basic = matches!(row, Theorem::Ftrl | Theorem::MirrorDescent);
            findings.note(is_basic && self.penalty_paid > 0.0, format!("composite {engine}"));
            findings.note(is_basic && terms.delay_drift() != 0.0, format!("delayed {engine}"));
            let is_implicit = row == Theorem::Implicit && plan.implicit == 1.0;
            findings.note(is_implicit || row == Theorem::Smooth, format!("{row} in {engine}"));
            let broke = |assumption| self.refusal.is_some_and(|why| why.assumption() == assumption);
            let (is_tau, signs_free) =
                (row == Theorem::TauStarConvex, row == Theorem::OptimisticFtrl);
            findings.note(is_tau && broke(Assumption::Convexity), "τ without convexity");
            findings.note(
                signs_free && broke(Assumption::GrowingRegularizer),
                "a shrinking regularizer",
            );
        }

        // A ledger must not escape by refusing: only these plans break what the usual row needs.
        let may_refuse = |refusal: &Violation| match refusal.assumption() {
            Assumption::Convexity => {
                matches!(plan.losses, Losses::Tau { .. } | Losses::SmoothNoisy)
            }
            Assumption::GrowingRegularizer => plan.longest_delay > 0,
            _ => false,
        };
        self.refusal
            .filter(|refusal| !may_refuse(refusal))
            .map_or(Ok(findings), |why| Err(why.into()))
    }

    pub(super) fn audit_certificate(
        &self,
        plan: &Plan,
        value: f64,
        findings: &mut Findings,
    ) -> Outcome {
        if !plan.is_noisy() && self.refusal.is_none() {
            self.at_most("the certificate", self.regret(), value + self.totals.delay_drift())?;
            findings.note(true, "certificate");
        }
        Ok(())
    }

    /// At the hardest comparator the linearized regret is `C_T`, which each linearized row covers.
    pub(super) fn audit_hardest(
        &self,
        plan: &Plan,
        value: f64,
        findings: &mut Findings,
    ) -> Outcome {
        use Theorem::{Ftrl, MirrorDescent, OptimisticFtrl, OptimisticMirrorDescent};
        let terms = &self.totals;
        self.equal("C_T", terms.forward_regret() + terms.step_drift(), value)?;
        let noise = if plan.is_noisy() { terms.gradient_error() } else { 0.0 };
        let covered = value + self.penalty_regret + terms.delay_drift() + noise;
        let linearized = [Ftrl, MirrorDescent, OptimisticFtrl, OptimisticMirrorDescent];
        let bounds: Vec<_> =
            self.bounds.iter().filter(|bound| linearized.contains(&bound.theorem())).collect();
        for bound in &bounds {
            self.at_most(&format!("C_T against {}", bound.theorem()), covered, bound.value())?;
        }
        findings.note(!bounds.is_empty(), "hardest comparator");
        Ok(())
    }
}
