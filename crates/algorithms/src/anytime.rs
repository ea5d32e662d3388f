//! Anytime online-to-batch conversion.

use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::Scratch;
use serde::{Deserialize, Serialize};

use crate::Learner;
use crate::saved::{check_rounds, check_vector};

/// Plays the running mean of a learner's points, so that the last point played is itself the answer
/// (Cutkosky, 2019).
///
/// With weights `α_t`, it plays `x̄_t = Σ α_s·x_s/α_{1:t}`. The learner is fed `α_t·g_t`, where `g_t`
/// is the gradient at `x̄_t`, with the hint `α_{t+1}·g_t` if it takes hints. For a convex `f`, on
/// every run,
///
/// ```text
/// α_{1:T}·(f(x̄_T) − f(u)) ≤ Σ α_t·⟨g_t, x_t − u⟩ + Σ α_t·⟨∇f(x̄_t) − g_t, x_t − u⟩
/// ```
///
/// The first sum is the learner's regret. The second is 0 for exact gradients, and has mean 0 for
/// unbiased ones. [`methods::accelerated`](crate::methods::accelerated) is this wrapper on a preset.
///
/// ```
/// use regretless_algorithms::{Anytime, Learner, Tuned, methods};
/// use regretless_geometry::BoxSet;
///
/// let mut learner = Anytime::uniform(methods::adagrad(BoxSet::cube(1.0)?, 1, Tuned)?);
/// for _ in 0..1000 {
///     learner.update(&[(learner.point()[0] - 0.3).signum()])?;
/// }
/// assert!((learner.point()[0] - 0.3).abs() < 0.01);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved<L>", bound(deserialize = "L: Learner<Point = [f64]> + Deserialize<'de>"))]
pub struct Anytime<L> {
    learner: L,
    weights: Weights,
    rounds: u64,
    average: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Weights {
    Uniform,
    Linear,
}

impl Weights {
    /// `α_t` and `α_{1:t}`.
    fn at(self, round: u64) -> (f64, f64) {
        let round = round as f64;
        match self {
            Self::Uniform => (1.0, round),
            Self::Linear => (round, 0.5 * round * (round + 1.0)),
        }
    }
}

impl<L: Learner<Point = [f64]>> Anytime<L> {
    /// Averages with `α_t = 1`.
    pub fn uniform(learner: L) -> Self {
        Self { average: learner.point().to_vec(), learner, weights: Weights::Uniform, rounds: 0 }
    }

    /// Averages with `α_t = t`. The gradients that the learner sees then grow, so its steps should
    /// adapt to them.
    pub fn linear(learner: L) -> Self {
        Self { weights: Weights::Linear, ..Self::uniform(learner) }
    }

    /// The learner inside.
    pub fn learner(&self) -> &L {
        &self.learner
    }

    /// `α_t`, for the round being played.
    pub fn weight(&self) -> f64 {
        self.weights.at(self.rounds + 1).0
    }

    /// `α_{1:T}`, for the rounds that have ended.
    pub fn total_weight(&self) -> f64 {
        self.weights.at(self.rounds).1
    }
}

impl<L: Learner<Point = [f64]>> Learner for Anytime<L> {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        &self.average
    }

    fn update(&mut self, gradient: &[f64]) -> Result<()> {
        self.average.check("the gradient", gradient)?;
        let (next, total) = self.weights.at(self.rounds + 2);
        let times = |weight: f64| -> Scratch { gradient.iter().map(|it| weight * it).collect() };
        self.learner.update_with_hint(&times(self.weight()), &times(next))?;
        self.rounds += 1;
        for (mean, entry) in self.average.iter_mut().zip(self.learner.point()) {
            *mean += next / total * (entry - *mean);
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Saved<L> {
    learner: L,
    weights: Weights,
    rounds: u64,
    average: Vec<f64>,
}

impl<L: Learner<Point = [f64]>> TryFrom<Saved<L>> for Anytime<L> {
    type Error = Error;

    fn try_from(Saved { learner, weights, rounds, average }: Saved<L>) -> Result<Self> {
        check_rounds(rounds)?;
        check_vector(learner.point(), &average)?;
        Ok(Self { learner, weights, rounds, average })
    }
}
