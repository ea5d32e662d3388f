//! The choice between the two engines.

use serde::{Deserialize, Serialize};

/// How an [`Engine`](crate::Engine) uses the sum `r_{0:t}` of its schedule's regularizers.
///
/// Below, `g_{1:t}` is the sum of the gradients, `ψ` the penalty, and each minimum is over the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// Ada-MD: `x_{t+1} = argmin ⟨g_t, x⟩ + ψ(x) + B_{r_{0:t}}(x, x_t)`.
    MirrorDescent,
    /// Ada-FTRL with each increment centred on the start `x_0`, so that `q_t = B_{r_t}(·, x_0)`:
    /// `x_{t+1} = argmin ⟨g_{1:t}, x⟩ + q_{0:t}(x) + t·ψ(x)`.
    Ftrl,
    /// Ada-FTRL with each increment centred on its round's point, so that `p_t = B_{r_t}(·, x_t)`:
    /// `x_{t+1} = argmin ⟨g_{1:t}, x⟩ + p_{1:t}(x) + q_0(x) + t·ψ(x)`.
    FtrlProximal,
}

/// How often a penalty is charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Charge {
    /// As a part of every round's loss.
    EachRound,
    /// Once for the whole run, as a part of FTRL's `q_0`.
    Once,
}

impl Form {
    /// The penalty's weight in the step that ends round `round`; round 0 finds the first point.
    #[inline(always)]
    pub(crate) fn penalty_weight(self, charge: Charge, round: u64) -> f64 {
        match (self, charge) {
            (_, Charge::Once) => 1.0,
            (Self::MirrorDescent, _) => f64::from(round > 0),
            _ => round as f64,
        }
    }
}
