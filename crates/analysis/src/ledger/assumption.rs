//! What the bounds assume, and the record of where a run broke it.

use std::fmt;

/// Something that a bound needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Assumption {
    /// The gradient is a subgradient of the loss, as far as the comparator can tell.
    Subgradient,
    /// `B_f(u, x_t) ≥ 0`: the loss is convex, or star-convex about the comparator.
    Convexity,
    /// `τ·(f(x_t) − f(u)) ≤ −f′(x_t; u − x_t)`.
    TauStarConvexity,
    /// `B_f(u, x_t) ≥ B_{r_t}(u, x_t)`: the loss curves at least as much as the increment.
    StrongConvexity,
    /// `B_f(x_{t+1}, x_t) ≤ L·‖x_{t+1} − x_t‖²/2`.
    Smoothness,
    /// The regularizer has the curvature `L`, and more wherever there is noise.
    SpareCurvature,
    /// FTRL's increments `p_t` and `q_t` are not negative.
    GrowingRegularizer,
    /// The comparator is at a finite divergence.
    FiniteDivergence,
    /// No step is implicit.
    ExplicitSteps,
    /// No gradient is delayed.
    NoDelay,
    /// No hint is used.
    NoHints,
    /// No penalty is charged each round.
    NoRoundPenalty,
    /// The engine has the form that the bound is for.
    MatchingEngine,
    /// The ledger was given the constant that the bound needs, `τ` or `L`.
    KnownConstant,
    /// The comparator has not moved.
    FixedComparator,
    /// `‖∇f_t(x_t) − ∇f_t(x_{t−1})‖ ≤ L·‖x_t − x_{t−1}‖`.
    LipschitzGradient,
    /// The regularizer's `dual_norm` is dual to a norm for which it is 1-strongly convex. This is
    /// named only when a bound has fallen below the regret.
    DualNorm,
    /// Each step minimizes its objective, as `Minimize` promises, under the divergence that the
    /// regularizer reports. This too is named only when a bound has fallen below the regret.
    MinimizingSteps,
}

impl fmt::Display for Assumption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Subgradient => "each gradient is a subgradient of its loss",
            Self::Convexity => "each loss is convex towards the comparator",
            Self::TauStarConvexity => "each loss is τ-star-convex about the comparator",
            Self::StrongConvexity => "each loss curves at least as much as the regularizer grows",
            Self::Smoothness => "the objective is as smooth as stated",
            Self::SpareCurvature => "the regularizer's curvature exceeds the smoothness",
            Self::GrowingRegularizer => "the regularizer never shrinks",
            Self::FiniteDivergence => "the comparator is at a finite divergence",
            Self::ExplicitSteps => "no step is implicit",
            Self::NoDelay => "no gradient is delayed",
            Self::NoHints => "no hint is used",
            Self::NoRoundPenalty => "no penalty is charged each round",
            Self::MatchingEngine => "the engine is of the bound's form",
            Self::KnownConstant => "the ledger was given the bound's constant",
            Self::FixedComparator => "the comparator does not move",
            Self::LipschitzGradient => "each loss is as smooth as stated",
            Self::DualNorm => {
                "the regularizer is 1-strongly convex for the dual of its `dual_norm`"
            }
            Self::MinimizingSteps => "the regularizer's `minimize` finds the minimum of each step",
        })
    }
}

/// Why a bound does not apply to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    pub(super) assumption: Assumption,
    pub(super) round: Option<u64>,
}

impl Violation {
    /// The assumption that failed.
    pub fn assumption(&self) -> Assumption {
        self.assumption
    }

    /// The first round that broke it, counting from 1, unless the settings alone do.
    pub fn round(&self) -> Option<u64> {
        self.round
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the bound needs that {}", self.assumption)?;
        self.round.map_or(Ok(()), |round| write!(formatter, ", which failed in round {round}"))
    }
}

impl std::error::Error for Violation {}

/// The first failure of each assumption, in order of time.
#[derive(Clone, Debug, Default)]
pub(super) struct Breaches(Vec<Violation>);

impl Breaches {
    pub(super) fn require(&mut self, assumption: Assumption, round: u64, holds: bool) {
        if !holds && self.first_of(&[assumption]).is_none() {
            self.0.push(Violation { assumption, round: Some(round) });
        }
    }

    /// Requires `low ≤ high`, but for rounding in terms as large as `scale`.
    pub(super) fn require_at_most(
        &mut self,
        assumption: Assumption,
        round: u64,
        low: f64,
        high: f64,
        scale: f64,
    ) {
        self.require(assumption, round, low <= high + 1e-11 * scale);
    }

    pub(super) fn first_of(&self, assumptions: &[Assumption]) -> Option<Violation> {
        self.0.iter().copied().find(|violation| assumptions.contains(&violation.assumption))
    }
}
