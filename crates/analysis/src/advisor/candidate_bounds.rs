//! Every valid method for a problem, and the hardest instance found.

use std::iter::once;

use regretless_numerics::reduce;

use super::candidate::{Candidate, Tuning, first_least};
use super::lower::LowerBound;
use super::{Method, Regime};

/// A `λ` with no entry below this is all ones, but for rounding.
const UNIFORM: f64 = 1.0 - 1e-10;

pub(super) struct CandidateBounds {
    pub(super) rounds: u64,
    pub(super) regime: Regime,
    pub(super) is_quadratically_convex: bool,
    /// The best `λ`, whose largest entry is 1.
    pub(super) preconditioner: Vec<f64>,
    /// On a box, AdaGrad's step and `λ`.
    pub(super) adagrad: Option<(f64, Vec<f64>)>,
    pub(super) descent: Candidate,
    /// The other methods that move.
    pub(super) rivals: Vec<Candidate>,
    /// The most that one round at the centre can cost.
    pub(super) staying: f64,
    pub(super) lower: LowerBound,
}

impl CandidateBounds {
    /// The least bound at a constant step.
    pub(super) fn best_fixed(&self) -> Tuning {
        let rounds = self.rounds as f64;
        let stay = Tuning {
            method: Method::Stay,
            is_adaptive: false,
            step: 0.0,
            upper: rounds * self.staying,
        };
        if self.is_one_point() {
            return stay;
        }
        let rivals = self.candidates().map(|rival| rival.fixed(rounds)).chain([stay]);
        first_least(self.favourite().fixed(rounds), rivals, |tuning| tuning.upper)
    }

    /// The least bound without the horizon or the gradients' radius. The choice is made for a long
    /// run, so that it depends on neither.
    pub(super) fn best_adaptive(&self) -> Tuning {
        if self.is_one_point() {
            return self.best_fixed();
        }
        let dimension = self.preconditioner.len();
        let in_the_limit = |candidate: &Candidate| candidate.adaptive(dimension, 1e30).upper;
        let best = first_least(self.favourite(), self.candidates(), in_the_limit);
        let tuning = best.adaptive(dimension, self.rounds as f64);
        if let Some((step, _)) = self.adagrad {
            // By Cauchy and Schwarz, AdaGrad's bound on a box is within that of every fixed λ.
            Tuning { method: Method::AdaGrad, step, ..tuning }
        } else {
            tuning
        }
    }

    fn candidates(&self) -> impl Iterator<Item = Candidate> {
        once(self.descent).chain(self.rivals.iter().copied())
    }

    /// The method that wins a tie: plain descent, unless the theorem names another `λ`. That one is
    /// never worse, though its gain may be below rounding.
    fn favourite(&self) -> Candidate {
        let is_named = self.is_quadratically_convex && reduce::min(&self.preconditioner) < UNIFORM;
        let named = self.candidates().find(|it| is_named && it.method == Method::Preconditioned);
        named.unwrap_or(self.descent)
    }

    fn is_one_point(&self) -> bool {
        self.descent.radius == 0.0
    }
}
