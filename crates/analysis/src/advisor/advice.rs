//! The advisor's answer.

use regretless_numerics::check;
use regretless_oracles::Oracle;
use serde::{Deserialize, Serialize};

use super::candidate::Tuning;
use super::candidate_bounds::CandidateBounds;
use super::learner_spec::LearnerSpec;
use super::lower::Instance;
use super::{Advisable, AdvisedLearner, Family, Method, Regime};
use crate::{Error, Result};

/// A method for a problem on the set `X`, with its settings, its guarantee and the reason for it.
///
/// Every bound is on the total regret over the rounds. See the [module](super) for an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved<X>", bound(deserialize = "X: Advisable + Deserialize<'de>"))]
pub struct Advice<X> {
    set: X,
    #[serde(rename = "recipe")]
    spec: LearnerSpec,
    findings: Findings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Findings {
    regime: Regime,
    is_quadratically_convex: bool,
    is_optimal: bool,
    upper: f64,
    lower: f64,
    gradient_descent: f64,
    cost_of_adapting: f64,
    reason: String,
    instance: Instance,
}

#[derive(Deserialize)]
struct Saved<X> {
    set: X,
    #[serde(rename = "recipe")]
    spec: LearnerSpec,
    findings: Findings,
}

impl<X: Advisable> TryFrom<Saved<X>> for Advice<X> {
    type Error = Error;

    fn try_from(Saved { set, spec, findings }: Saved<X>) -> Result<Self> {
        let Findings { upper, lower, gradient_descent, cost_of_adapting, .. } = findings;
        check::non_negative("the bounds", &[upper, lower, gradient_descent, cost_of_adapting])?;
        spec.build(&set)?;
        Ok(Self { set, spec, findings })
    }
}

/// `top/bottom`, where `0/0` is 1.
fn ratio(top: f64, bottom: f64) -> f64 {
    if top == bottom { 1.0 } else { top / bottom }
}

/// What the theory says, and then what was chosen. `gap` is the ratio of the two bounds.
fn reason(regime: Regime, is_optimal: bool, tuning: Tuning, cost: f64, gap: f64) -> String {
    let caveat = if is_optimal { "" } else { "; optimality is not established here" };
    let name = tuning.method.in_words();
    let choice = if tuning.is_adaptive {
        format!(
            "Without the horizon or the gradients' size, {name} pays {cost:.2} times the best bound, or"
        )
    } else {
        format!("At this size {name} has the least bound,")
    };
    format!("{}{caveat}. {choice} {gap:.2} times the lower bound.", regime.finding())
}

impl<X: Advisable> Advice<X> {
    pub(super) fn new(set: X, bounds: CandidateBounds, tuning: Tuning) -> Result<Self> {
        let Tuning { method, is_adaptive, step, upper } = tuning;
        let (regime, fixed) = (bounds.regime, bounds.best_fixed().upper);
        // Where the bounds meet, as in a single round, rounding must not cross them.
        let lower = bounds.lower.regret;
        let lower = if lower <= fixed * (1.0 + 1e-7) { lower.min(fixed) } else { lower };
        // Nor, after a tie, may it put descent ahead of the advice.
        let descent = bounds.descent.fixed(bounds.rounds as f64).upper;
        let descent = if descent >= fixed * (1.0 - 1e-11) { descent.max(fixed) } else { descent };
        let is_optimal = regime.is_optimal_at(ratio(fixed, lower));
        let cost_of_adapting = ratio(upper, fixed);

        let reason = reason(regime, is_optimal, tuning, cost_of_adapting, ratio(upper, lower));

        let findings = Findings {
            regime,
            is_quadratically_convex: bounds.is_quadratically_convex,
            is_optimal,
            upper,
            lower,
            gradient_descent: if fixed == 0.0 { 0.0 } else { descent },
            cost_of_adapting,
            reason,
            instance: bounds.lower.instance,
        };
        let dimension = bounds.preconditioner.len();
        let preconditioner = match (method, bounds.adagrad) {
            (Method::GradientDescent | Method::AdaGradNorm, _) => vec![1.0; dimension],
            (Method::AdaGrad, Some((_, weights))) => weights,
            _ if method.family() == Family::Mirror => Vec::new(),
            _ => bounds.preconditioner,
        };
        let spec = LearnerSpec { method, is_adaptive, dimension, step, preconditioner };
        Saved { set, spec, findings }.try_into()
    }

    /// A fresh learner that runs the method from the centre of the set.
    #[expect(
        clippy::missing_panics_doc,
        reason = "advice exists only once its learner has been built"
    )]
    pub fn learner(&self) -> AdvisedLearner<X> {
        self.spec.build(&self.set).expect("the same learner was built when the advice was made")
    }
}

impl<X> Advice<X> {
    /// The theorem that covers the problem.
    pub fn regime(&self) -> Regime {
        self.findings.regime
    }

    /// The method, which for [`Method::PNorm`] holds the mirror map's exponent.
    pub fn method(&self) -> Method {
        self.spec.method
    }

    /// The method's family.
    pub fn family(&self) -> Family {
        self.method().family()
    }

    /// Whether the set, seen from its centre, is known to be quadratically convex.
    pub fn is_quadratically_convex(&self) -> bool {
        self.findings.is_quadratically_convex
    }

    /// The constant step. In adaptive advice it is the numerator: of `step/√Σ‖g‖²` in the method's
    /// own dual norm, or of AdaHedge's rule.
    pub fn step(&self) -> f64 {
        self.spec.step
    }

    /// The preconditioner `λ` of a method in the diagonal family. Coordinate `j` moves by
    /// `step·g_j/λ_j`.
    pub fn preconditioner(&self) -> Option<&[f64]> {
        (self.family() == Family::Diagonal).then_some(&self.spec.preconditioner)
    }

    /// The learner's regret is at most this, on every sequence of losses that keeps the promise.
    pub fn upper(&self) -> f64 {
        self.findings.upper
    }

    /// Every method's mean regret against [`Self::adversary`] is at least this.
    pub fn lower(&self) -> f64 {
        self.findings.lower
    }

    /// What [`Self::upper`] would be for plain gradient descent at its best constant step.
    pub fn gradient_descent(&self) -> f64 {
        self.findings.gradient_descent
    }

    /// [`Self::upper`] over that of [`advise`](super::advise), which knows the horizon and the
    /// gradients' size.
    pub fn cost_of_adapting(&self) -> f64 {
        self.findings.cost_of_adapting
    }

    /// Whether a theorem puts the method within a constant factor of the best possible.
    pub fn is_optimal(&self) -> bool {
        self.findings.is_optimal
    }

    /// Why this method, in two sentences.
    pub fn reason(&self) -> &str {
        &self.findings.reason
    }

    /// The linear losses with random signs that force [`Self::lower`]. Play it for the advice's
    /// number of rounds.
    ///
    /// # Errors
    ///
    /// If the advice was read from a damaged record.
    pub fn adversary(&self, seed: u64) -> Result<Box<dyn Oracle + Send>> {
        self.findings.instance.oracle(seed)
    }
}
