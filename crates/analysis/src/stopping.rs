//! Online-to-batch conversion, with a certified optimality gap.

use regretless_algorithms::Learner;
use regretless_geometry::{Bounded, Error, Result, Vector};
use regretless_numerics::{Positive, check};
use regretless_oracles::Stochastic;

use crate::Certificate;
use crate::deviation::{checked_risk, empirical_bernstein, reach};

/// Turns any online learner into a stochastic optimizer whose answer, the mean of its points, comes
/// with a bound on `f(x̄) − min f` that fails with probability at most `δ`.
///
/// The objective must be convex and the samples independent. The bound is `(C_T + deviation)/T`,
/// where `C_T` is the [`Certificate`].
///
/// ```
/// use regretless_algorithms::{Tuned, methods};
/// use regretless_analysis::StoppingRule;
/// use regretless_geometry::BoxSet;
/// use regretless_oracles::{Noisy, Problem};
///
/// // Gradients are at most 2 in size and the set is 2 wide, so ⟨g, x − y⟩ is at most 4.
/// let set = BoxSet::cube(1.0)?;
/// let mut oracle = Noisy::bounded(Problem::non_smooth(vec![0.3])?, 0.5, 7)?;
/// let mut learner = methods::adagrad(set.clone(), 1, Tuned)?;
/// let solution = StoppingRule::new(4.0, 0.05)?.run_until(0.1, &mut learner, &set, &mut oracle, 1_000_000)?;
/// assert!(solution.gap() <= 0.1 && (solution.point()[0] - 0.3).abs() <= 0.1);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoppingRule {
    range: f64,
    risk: f64,
    is_adaptive: bool,
}

/// The mean of a run's points, with its certified gap.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    point: Vec<f64>,
    gap: f64,
    rounds: u64,
}

impl Solution {
    pub(crate) fn new(point: Vec<f64>, gap: f64, rounds: u64) -> Self {
        Self { point, gap, rounds }
    }

    /// The mean of the points played.
    pub fn point(&self) -> &[f64] {
        &self.point
    }

    /// The bound on `f(point) − min f`.
    pub fn gap(&self) -> f64 {
        self.gap
    }

    /// The number of samples used.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }
}

impl StoppingRule {
    /// The rule for gradients with `|⟨g, x − y⟩| ≤ range` across the set, which may be wrong with
    /// probability `risk`.
    ///
    /// # Errors
    ///
    /// Unless `range` is positive and `risk` is strictly between 0 and 1.
    pub fn new(range: f64, risk: f64) -> Result<Self> {
        let risk = checked_risk(risk)?;
        Ok(Self { range: Positive::new("the range", range)?.get(), risk, is_adaptive: false })
    }

    /// As [`Self::new`], with a deviation that follows the gradients that were seen. Use it when most
    /// are far below the range.
    ///
    /// With `V = Σ max_u ⟨g_t, x_t − u⟩²/range²` and `ψ(λ) = −ln(1 − λ) − λ`, the deviation of both
    /// kinds of run is the least, over `λ = 2⁻ᵏ`, of `range·(ln(k·(k + 1)/δ) + ψ(λ)·V)/λ`. That is an
    /// empirical Bernstein bound, and holds for all `T` at once.
    ///
    /// ```
    /// use regretless_algorithms::{Tuned, methods};
    /// use regretless_analysis::StoppingRule;
    /// use regretless_geometry::BoxSet;
    /// use regretless_oracles::{Noisy, Problem};
    ///
    /// let set = BoxSet::cube(1.0)?;
    /// let mut oracle = Noisy::bounded(Problem::quadratic(vec![0.3], 1.0)?, 0.1, 7)?;
    /// let mut learner = methods::adagrad(set.clone(), 1, Tuned)?;
    /// let rule = StoppingRule::adaptive(4.0, 0.05)?;
    /// assert!(rule.run_until(0.01, &mut learner, &set, &mut oracle, 1_000_000)?.rounds() < 20_000);
    /// # Ok::<(), regretless_analysis::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn adaptive(range: f64, risk: f64) -> Result<Self> {
        Ok(Self { is_adaptive: true, ..Self::new(range, risk)? })
    }

    /// Runs for a number of rounds fixed beforehand. The deviation is `range·√(2T·ln(1/δ))`.
    ///
    /// # Errors
    ///
    /// If `rounds` is 0, a gradient exceeds the range or is delayed, or the learner or oracle fails.
    pub fn run_for(
        &self,
        rounds: u64,
        learner: &mut impl Learner<Point = [f64]>,
        set: &impl Bounded,
        oracle: &mut impl Stochastic,
    ) -> Result<Solution> {
        let deviation = |count: f64| (-2.0 * count * self.risk.ln()).sqrt();
        self.run(learner, set, oracle, rounds, f64::NEG_INFINITY, deviation)
    }

    /// Runs until the gap is at most `target`. The deviation is
    /// `range·√((T + ρ)·ln((T + ρ)/(ρδ²)))` with `ρ = (range/target)²`, which holds for all `T` at
    /// once, so looking after every round is sound.
    ///
    /// # Errors
    ///
    /// As [`Self::run_for`], or if `max_rounds` pass first.
    pub fn run_until(
        &self,
        target: f64,
        learner: &mut impl Learner<Point = [f64]>,
        set: &impl Bounded,
        oracle: &mut impl Stochastic,
        max_rounds: u64,
    ) -> Result<Solution> {
        let prior =
            (self.range / Positive::new("the target gap", target)?.get()).powi(2).clamp(1.0, 1e100);
        let deviation = |count: f64| {
            ((count + prior) * ((count / prior).ln_1p() - 2.0 * self.risk.ln())).sqrt()
        };
        let solution = self.run(learner, set, oracle, max_rounds, target, deviation)?;
        if solution.gap <= target {
            Ok(solution)
        } else {
            Err(Error::not_converged("the stochastic run", solution.gap))
        }
    }

    fn run(
        &self,
        learner: &mut impl Learner<Point = [f64]>,
        set: &impl Bounded,
        oracle: &mut impl Stochastic,
        max_rounds: u64,
        target: f64,
        deviation: impl Fn(f64) -> f64,
    ) -> Result<Solution> {
        check::number("the number of rounds", "at least 1", max_rounds as f64, max_rounds > 0)?;
        let mut solution =
            Solution { point: learner.point().origin(), gap: f64::INFINITY, rounds: 0 };
        let (mut certificate, mut opposite) =
            (Certificate::new(solution.point.len()), solution.point.clone());
        let mut root = 0.0_f64;
        while solution.rounds < max_rounds && solution.gap > target {
            let sample = oracle.query(learner.point())?;
            if sample.delay() > 0 || !set.contains(learner.point()) {
                return Err(Error::Incompatible(
                    "the stopping rule needs fresh gradients at points of the set",
                ));
            }
            certificate.record(learner.point(), sample.gradient())?;
            opposite.assign(sample.gradient());
            opposite.scale(-1.0);
            let width = set.support(sample.gradient())? + set.support(&opposite)?;
            check::number(
                "a gradient's range across the set",
                "within the stated range",
                width,
                width <= self.range * (1.0 + 1e-12),
            )?;

            solution.rounds += 1;
            let count = solution.rounds as f64;
            solution.point.scale(1.0 - count.recip());
            solution.point.add_scaled(count.recip(), learner.point());
            let margin = if self.is_adaptive {
                root = root.hypot(reach(set, sample.gradient(), learner.point())?);
                empirical_bernstein(root, self.range, self.risk)
            } else {
                self.range * deviation(count)
            };
            solution.gap = (certificate.value(set)? + margin) / count;
            learner.update(sample.gradient())?;
        }
        Ok(solution)
    }
}
