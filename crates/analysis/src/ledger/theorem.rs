//! The rows of the bound table, and what each assumes.

use std::fmt;

use regretless_algorithms::Form;

use super::Assumption;

/// A row of the bound table. `‖·‖_(t)` is a norm for which `r_{0:t}` (mirror descent) or
/// `p_{1:t} + q_{0:t−1}` (FTRL) is 1-strongly convex.
///
/// With a penalty `ψ` charged each round, a row gains `ψ(x_1)` and bounds the regret of `f_t + ψ`:
/// that is the table's composite row. With delays, a row gains their drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theorem {
    /// `q_{0:T−1}(u) + p_{1:T}(u) + Σ‖g_t‖²_(t),*/2`.
    Ftrl,
    /// `B_{r_0}(u, x_1) + Σ B_{r_t}(u, x_t) + Σ‖g_t‖²_(t),*/2`.
    MirrorDescent,
    /// `Σ_{t<T} (q_t(u) − q_t(x_{t+1})) + p_{1:T}(u) + Σ‖g_t − h_t‖²_(t),*/2`. The paper prints it
    /// without `p_{1:T}(u)`, which is false. Increments may be negative, with or without hints.
    OptimisticFtrl,
    /// The row of mirror descent, with `g_t − h_t` for `g_t`.
    OptimisticMirrorDescent,
    /// The engine's row, with `f_t(x_t) − f_t(x_{t+1}) − B(x_{t+1}, x_t)` as each round's charge.
    Implicit,
    /// `B_{r_0}(u, x_1) + Σ‖g_t‖²_(t),*/2`, for mirror descent whose increments the losses cover,
    /// such as strongly convex descent and the Newton step. The first term goes when the first
    /// loss covers it too.
    StronglyConvex,
    /// `q_0(u) + Σ‖g_t‖²_(t),*/2`, for proximal FTRL whose `p_t` are the losses' own divergences, as
    /// in follow-the-leader and recursive least squares.
    FollowTheLeader,
    /// The engine's row up to round `T − 1` with the noise for `g_t`, plus `f(x_1) − f(u)`. See
    /// [`Ledger::with_smoothness`](super::Ledger::with_smoothness).
    Smooth,
    /// The engine's row divided by `τ`. See [`Ledger::with_tau`](super::Ledger::with_tau).
    TauStarConvex,
    /// The row of mirror descent, plus `B_{r_{0:t}}(u_{t+1}, x_{t+1}) − B_{r_{0:t}}(u_t, x_{t+1})` for
    /// each move of the comparator. For Euclidean steps of `c/√Σ‖g‖²`, a set of diameter `D` and a
    /// path of length `P`, it is at most `((D² + 2DP)/(2c) + c)·√Σ‖g‖²` (Zinkevich, 2003). See
    /// [`Ledger::move_comparator`](super::Ledger::move_comparator).
    Dynamic,
    /// `√2·D·(L·D + √Σ‖∇f_t(x_{t−1}) − ∇f_{t−1}(x_{t−1})‖²)`, with `f_0 = 0`. See
    /// [`Ledger::with_variation`](super::Ledger::with_variation).
    Variation,
}

impl Theorem {
    /// What the losses and the steps must meet. Noisy gradients need not be subgradients. Every
    /// row but [`Self::Dynamic`] also needs a fixed comparator.
    pub fn assumptions(self) -> &'static [Assumption] {
        use Assumption::{
            Convexity, ExplicitSteps, FiniteDivergence, GrowingRegularizer, LipschitzGradient,
            MatchingEngine, NoDelay, NoHints, NoRoundPenalty, Smoothness, SpareCurvature,
            StrongConvexity, Subgradient, TauStarConvexity,
        };
        match self {
            Self::Ftrl => &[
                Subgradient,
                FiniteDivergence,
                Convexity,
                ExplicitSteps,
                NoHints,
                GrowingRegularizer,
            ],
            Self::MirrorDescent => {
                &[Subgradient, FiniteDivergence, Convexity, ExplicitSteps, NoHints]
            }
            Self::OptimisticFtrl | Self::OptimisticMirrorDescent => {
                &[Subgradient, FiniteDivergence, Convexity, ExplicitSteps]
            }
            Self::Implicit => &[Subgradient, FiniteDivergence, Convexity],
            Self::StronglyConvex | Self::FollowTheLeader => {
                &[Subgradient, FiniteDivergence, StrongConvexity, ExplicitSteps]
            }
            Self::Smooth => &[
                FiniteDivergence,
                Convexity,
                Smoothness,
                SpareCurvature,
                ExplicitSteps,
                NoHints,
                NoDelay,
                NoRoundPenalty,
            ],
            Self::TauStarConvex => {
                &[Subgradient, FiniteDivergence, TauStarConvexity, ExplicitSteps, NoRoundPenalty]
            }
            Self::Dynamic => &[Subgradient, FiniteDivergence, Convexity, NoHints],
            Self::Variation => {
                &[Subgradient, Convexity, LipschitzGradient, MatchingEngine, ExplicitSteps, NoDelay]
            }
        }
    }

    pub(super) fn suits(self, form: Form) -> bool {
        match self {
            Self::Ftrl | Self::OptimisticFtrl => form != Form::MirrorDescent,
            Self::MirrorDescent
            | Self::OptimisticMirrorDescent
            | Self::StronglyConvex
            | Self::Dynamic => form == Form::MirrorDescent,
            Self::FollowTheLeader | Self::Variation => form == Form::FtrlProximal,
            Self::Implicit | Self::Smooth | Self::TauStarConvex => true,
        }
    }
}

impl fmt::Display for Theorem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ftrl => "FTRL",
            Self::MirrorDescent => "mirror descent",
            Self::OptimisticFtrl => "optimistic FTRL",
            Self::OptimisticMirrorDescent => "optimistic mirror descent",
            Self::Implicit => "implicit steps",
            Self::StronglyConvex => "strongly convex losses",
            Self::FollowTheLeader => "follow-the-leader",
            Self::Smooth => "smooth stochastic",
            Self::TauStarConvex => "τ-star-convex losses",
            Self::Dynamic => "dynamic regret",
            Self::Variation => "gradual variation",
        })
    }
}
