//! The members' shares: polynomial weights, with a rate for each member.
//!
//! With `p` the mixture's margin and `m_k` a member's, the round's regret is `r_k = ℓ′(p)·(p − m_k)`.
//! The mixer keeps `V_k = Σ r_k²` and `R_k ← max(R_k + r_k, −√V_k)`, and shares in proportion to
//! `max(R_k, 0)/V_k`. The floor lets a member that was poor for long take over soon after a change.
//! No constant in this has a unit, so it serves every loss.

use std::array::from_fn;

use regretless_numerics::coordinate::clamp;
use regretless_numerics::larger;
use serde::{Deserialize, Serialize};

use super::{MEMBERS, within};

/// Squares of regrets up to this size can be summed over any run.
const MAX_REGRET: f64 = 1e140;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Mixer {
    /// Only this many members, counting from the first, are still in play.
    members: usize,
    regrets: [f64; MEMBERS],
    squares: [f64; MEMBERS],
    shares: [f64; MEMBERS],
}

impl Mixer {
    pub(super) fn new() -> Self {
        let (zeros, shares) = ([0.0; MEMBERS], [1.0 / MEMBERS as f64; MEMBERS]);
        Self { members: MEMBERS, regrets: zeros, squares: zeros, shares }
    }

    pub(super) fn members(&self) -> usize {
        self.members
    }

    pub(super) fn shares(&self) -> &[f64; MEMBERS] {
        &self.shares
    }

    #[inline(always)]
    pub(super) fn mix(&self, margins: &[f64; MEMBERS]) -> f64 {
        margins.iter().zip(&self.shares).map(|(margin, share)| margin * share).sum()
    }

    /// Learns from a round in which the loss had `slope` at the margin `mixed`.
    #[inline(always)]
    pub(super) fn update(&mut self, margins: &[f64; MEMBERS], mixed: f64, slope: f64) {
        for (member, margin) in margins.iter().enumerate() {
            let regret = clamp(slope * (mixed - margin), (-MAX_REGRET, MAX_REGRET));
            self.squares[member] += regret * regret;
            self.regrets[member] =
                larger(-self.squares[member].sqrt(), self.regrets[member] + regret);
        }
        self.shares = self.due_shares();
    }

    pub(super) fn keep_first(&mut self, members: usize) {
        self.members = members;
        self.shares = self.due_shares();
    }

    /// While the mixture is behind no member, all share alike.
    #[inline(always)]
    fn due_shares(&self) -> [f64; MEMBERS] {
        let in_play: [f64; MEMBERS] = from_fn(|member| f64::from(member < self.members));
        let claims: [f64; MEMBERS] = from_fn(|member| {
            let square = larger(f64::MIN_POSITIVE, self.squares[member]);
            in_play[member] * larger(0.0, self.regrets[member]) / square
        });
        let total: f64 = claims.iter().sum();
        let (claims, total) =
            if total > 0.0 { (claims, total) } else { (in_play, self.members as f64) };
        from_fn(|member| claims[member] / total)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.squares.iter().all(|&square| within(square, 0.0, 1e300))
            && self.regrets.iter().all(|regret| regret.abs() <= 1e160)
            && self.shares == self.due_shares()
    }
}

#[cfg(test)]
mod tests {
    use super::{MEMBERS, Mixer, from_fn};

    /// The guarantee in `docs/untuned-default.md`, under the absolute loss. The best member changes
    /// midway, and the errors grow a thousandfold.
    #[test]
    fn the_mixture_keeps_its_bound_against_every_member() {
        let mut mixer = Mixer::new();
        let (mut regrets, mut squares, mut potential) = ([0.0; MEMBERS], [0.0; MEMBERS], 0.0);
        for round in 0..4000_u32 {
            let (time, best) = (f64::from(round), if round < 2000 { 1.0 } else { 6.0 });
            let margins: [f64; MEMBERS] = from_fn(|member| {
                let member = member as f64;
                (1.0 + time / 4.0) * (0.1 + (member - best).abs()) * (time * member + 1.0).sin()
            });
            let blend = mixer.mix(&margins);
            for (member, margin) in margins.iter().enumerate() {
                let square = (blend - margin).powi(2);
                potential += if round == 0 { 1.0 } else { square / squares[member] };
                squares[member] += square;
                regrets[member] += blend.abs() - margin.abs();
                assert!(regrets[member] <= (squares[member] * potential).sqrt());
            }
            mixer.update(&margins, blend, blend.signum());
        }
        assert!(mixer.shares()[6] > 0.8, "{:?}", mixer.shares());
    }
}
