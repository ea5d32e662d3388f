//! A method's regret bound, and the step that minimizes it.

use std::f64::consts::SQRT_2;

use super::Method;

/// A method whose regret at a constant step `η` is at most `radius²/(2η) + η·n·slope²/2`.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) method: Method,
    /// `√(2·sup B(u, x₁))`, for the divergence `B` of the method's regularizer.
    pub(super) radius: f64,
    /// The largest gradient, in the dual of the norm for which `B` is 1-strongly convex.
    pub(super) slope: f64,
}

/// A method with its step, and the regret bound that they give.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub(super) method: Method,
    pub(super) is_adaptive: bool,
    pub(super) step: f64,
    pub(super) upper: f64,
}

impl Candidate {
    /// The best constant step.
    pub(super) fn fixed(self, rounds: f64) -> Tuning {
        let total = self.slope * rounds.sqrt();
        let (step, upper) = (self.radius / total, self.radius * total);
        Tuning { method: self.method, is_adaptive: false, step, upper }
    }

    /// The method's twin that steps by `step/√Σ‖g‖²`.
    pub(super) fn adaptive(self, dimension: usize, rounds: f64) -> Tuning {
        let (radius, total) = (self.radius, self.slope * rounds.sqrt());
        let descent = |method| (method, SQRT_2 * radius, descent_bound(2.0 * radius, total));
        let (method, step, upper) = match self.method {
            Method::GradientDescent => descent(Method::AdaGradNorm),
            Method::Preconditioned => descent(Method::Preconditioned),
            Method::Hedge => {
                let log = (dimension as f64).ln();
                let range = radius * self.slope * (2.0 / log).sqrt();
                (Method::AdaHedge, log, ada_hedge_bound(dimension, range * rounds.sqrt(), range))
            }
            mirror => (mirror, radius / SQRT_2, leader_bound(radius, total, self.slope)),
        };
        Tuning { method, is_adaptive: true, step, upper }
    }
}

/// The regret of mirror descent with the step `diameter/(√2·total)`, where `total` is `√Σ‖g‖²` so
/// far.
pub(super) fn descent_bound(diameter: f64, total: f64) -> f64 {
    SQRT_2 * diameter * total
}

/// The regret of FTRL with the step `radius/(√2·total)`, where `largest` is `max ‖g‖`.
///
/// FTRL measures a gradient by the step from before it came. Clip each to the largest before it.
/// What is cut off sums to `largest`, and costs at most the diameter `2·radius` for each unit. The
/// lateness of the step costs the rest less than `radius·largest/2`.
pub(super) fn leader_bound(radius: f64, total: f64, largest: f64) -> f64 {
    radius * (SQRT_2 * total + 2.5 * largest)
}

/// AdaHedge's regret, given the root of the sum of the losses' squared ranges, and the largest.
pub(super) fn ada_hedge_bound(dimension: usize, total: f64, largest: f64) -> f64 {
    let log = (dimension as f64).ln();
    total * log.sqrt() + largest * (4.0 / 3.0 * log + 2.0)
}

/// The first of `items` whose `bound` is least, to within rounding.
pub(super) fn first_least<T>(
    first: T,
    others: impl IntoIterator<Item = T>,
    bound: impl Fn(&T) -> f64,
) -> T {
    let is_better = |next: &T, best: &T| bound(next) < bound(best) * (1.0 - 1e-12);
    others.into_iter().fold(first, |best, next| if is_better(&next, &best) { next } else { best })
}
