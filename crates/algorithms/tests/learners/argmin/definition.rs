//! The point that each engine must play, as the argmin that defines it.

use std::array::from_fn;

use regretless_algorithms::{Charge, Form, Hints};

use super::convex::{Convex, divergence, linear, sum};
use super::ellipsoid::{Point, Region, minimize};

/// What a schedule may use of a round.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub(crate) point: Point,
    /// The gradient, less its hint.
    pub(crate) surprise: Point,
    pub(crate) delay: u64,
    /// `(c, a)` for the Hessian `c·aaᵀ`.
    pub(crate) hessian: (f64, Point),
}

/// `r_{0:t}`, from rounds 1 to `t`.
pub(crate) type Law<'a> = &'a dyn Fn(&[Seen]) -> Convex;

pub(super) struct Definition<'a> {
    pub(super) form: Form,
    pub(super) law: Law<'a>,
    pub(super) region: Region,
    pub(super) anchor: Point,
    pub(super) penalty: Convex,
    pub(super) charge: Charge,
    pub(super) hints: Hints,
    /// `h_1, h_2, …`
    pub(super) guesses: Vec<Point>,
    pub(super) seen: Vec<Seen>,
    /// The gradients that FTRL keeps of past losses.
    pub(super) kept: Vec<Point>,
}

impl Definition<'_> {
    /// Records a round whose gradient is `seen.surprise` before the hint is taken from it.
    pub(super) fn observe(&mut self, mut seen: Seen, given: Point) {
        let (t, gradient) = (self.seen.len(), seen.surprise);
        seen.surprise = from_fn(|j| gradient[j] - self.guesses[t][j]);
        self.seen.push(seen);
        let total = |j: usize| -> f64 {
            self.seen.iter().zip(&self.guesses).map(|(seen, hint)| seen.surprise[j] + hint[j]).sum()
        };
        self.guesses.push(match self.hints {
            Hints::LastGradient => gradient,
            Hints::RunningMean => from_fn(|j| total(j) / (t + 1) as f64),
            Hints::Given => given,
            _ => [0.0; 3],
        });
    }

    /// The point after the rounds seen so far, the last of which has the loss (or tangent) `newest`.
    pub(super) fn next_point(&self, newest: Convex) -> Point {
        let t = self.seen.len();
        let about = |s: usize, centre: &Point| divergence((self.law)(&self.seen[..s]), centre);
        let mut terms = vec![(1.0, newest), (1.0, linear(self.guesses[t]))];
        if self.form == Form::MirrorDescent && t > 0 {
            terms.push((-1.0, linear(self.guesses[t - 1])));
            terms.push((1.0, self.penalty.clone()));
            terms.push((1.0, about(t, &self.seen[t - 1].point)));
        } else {
            terms.extend(self.kept.iter().map(|&gradient| (1.0, linear(gradient))));
            let charges = if self.charge == Charge::Once { 1 } else { t };
            terms.push((charges as f64, self.penalty.clone()));
            if self.form == Form::FtrlProximal {
                terms.push((1.0, about(0, &self.anchor)));
                for (s, seen) in self.seen.iter().enumerate() {
                    terms.extend([(1.0, about(s + 1, &seen.point)), (-1.0, about(s, &seen.point))]);
                }
            } else {
                terms.push((1.0, about(t, &self.anchor)));
            }
        }
        minimize(self.region, &*sum(terms))
    }
}
