//! Minimizing one convex function, with a bound on the gap.

use regretless_algorithms::{Learner, methods};
use regretless_geometry::{Bounded, Error, Result, Vector};
use regretless_numerics::{Positive, check};
use regretless_oracles::Oracle;

use crate::deviation::{checked_risk, empirical_bernstein, reach};
use crate::{Certificate, Solution};

/// Fewer gradients than this say too little of their noise to stop on.
const LEAST_NOISY_ROUNDS: u64 = 100;

/// Minimizes a convex function over `set`, with `rounds` gradients from `oracle`, and bounds the gap.
///
/// It needs no step, no smoothness and no level of noise. The gap falls as `1/T²` if the function is
/// smooth and the gradients exact, and otherwise as `1/√T`. [`Minimizer`] says what the bound
/// assumes, and has more settings.
///
/// ```
/// use regretless_analysis::minimize;
/// use regretless_geometry::L2Ball;
/// use regretless_oracles::{Problem, Stochastic};
///
/// let mut oracle = Problem::quadratic(vec![0.5, -0.25, 0.1], 1e4)?; // whose least value is 0
/// let solution = minimize(&mut oracle, &L2Ball::new(1.0)?, 2000)?;
/// assert!(oracle.objective().value(solution.point())? <= solution.gap() && solution.gap() < 1e-3);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
///
/// # Errors
///
/// As [`Minimizer::run`].
pub fn minimize(
    oracle: &mut (impl Oracle + ?Sized),
    set: &(impl Bounded + ?Sized),
    rounds: u64,
) -> Result<Solution> {
    Minimizer::new(rounds).run(oracle, set)
}

/// The settings of [`minimize`], which runs [`methods::accelerated`].
///
/// Each gradient must be an unbiased estimate of a subgradient of one convex function. The bound on
/// the gap is `(C_T + margin)/α_{1:T}`, where `C_T` is the [`Certificate`] of the weighted gradients.
///
/// With exact gradients it always holds, even without the margin. With noise, the margin is an
/// empirical Bernstein bound on the changes from one gradient to the next, at a risk of 5%. It takes
/// the largest change seen for the largest possible, so it cannot allow for samples too rare to have
/// been drawn. If you can bound the gradients, [`StoppingRule`](crate::StoppingRule) has no such gap.
///
/// ```
/// use regretless_analysis::Minimizer;
/// use regretless_geometry::BoxSet;
/// use regretless_oracles::Problem;
///
/// let mut oracle = Problem::quadratic(vec![0.5, -0.25], 100.0)?;
/// let minimizer = Minimizer::new(1_000_000).with_exact_gradients().with_target(1e-6)?;
/// let solution = minimizer.run(&mut oracle, &BoxSet::cube(1.0)?)?;
/// assert!(solution.gap() <= 1e-6 && solution.rounds() < 10_000);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Minimizer {
    max_rounds: u64,
    target: Option<f64>,
    /// Exact gradients have none.
    risk: Option<f64>,
}

impl Minimizer {
    /// A run of `max_rounds` gradients.
    pub fn new(max_rounds: u64) -> Self {
        Self { max_rounds, target: None, risk: Some(0.05) }
    }

    /// Stops as soon as the gap is at most `target`, though after 100 rounds at least unless the
    /// gradients are exact.
    ///
    /// # Errors
    ///
    /// Unless `target` is positive and finite.
    pub fn with_target(self, target: f64) -> Result<Self> {
        Ok(Self { target: Some(Positive::new("the target gap", target)?.get()), ..self })
    }

    /// Sets the probability with which noise may break the bound.
    ///
    /// # Errors
    ///
    /// Unless `risk` is strictly between 0 and 1.
    pub fn with_risk(self, risk: f64) -> Result<Self> {
        Ok(Self { risk: Some(checked_risk(risk)?), ..self })
    }

    /// Promises that the gradients have no noise, which drops the margin.
    #[must_use]
    pub fn with_exact_gradients(self) -> Self {
        Self { risk: None, ..self }
    }

    /// Minimizes the function behind `oracle` over `set`.
    ///
    /// # Errors
    ///
    /// If there are no rounds, the set is unbounded or of another dimension, the oracle fails or
    /// delays a gradient, or the rounds run out before the target is met.
    pub fn run(
        &self,
        oracle: &mut (impl Oracle + ?Sized),
        set: &(impl Bounded + ?Sized),
    ) -> Result<Solution> {
        check::number("the number of rounds", "at least 1", 0.0, self.max_rounds > 0)?;
        let dimension = oracle.dimension();
        let mut learner = methods::accelerated(set, dimension)?;
        let mut certificate = Certificate::new(dimension);
        let [mut point, mut last, mut weighted] = [(); 3].map(|()| vec![0.0; dimension]);
        let (mut root, mut range, mut gap) = (0.0_f64, 0.0_f64, f64::INFINITY);
        for round in 1..=self.max_rounds {
            point.assign(learner.point());
            let sample = oracle.query(&point)?;
            if sample.delay() > 0 {
                return Err(Error::Incompatible("minimizing needs gradients that are not delayed"));
            }
            let (gradient, iterate) = (sample.gradient(), learner.learner().point());
            point.check("the gradient", gradient)?;
            weighted.assign(gradient);
            weighted.scale(learner.weight());
            certificate.record(iterate, &weighted)?;
            if self.risk.is_some() {
                weighted.add_scaled(-learner.weight(), &last);
                let change = reach(set, &weighted, iterate)?;
                (root, range) = (root.hypot(change), range.max(change));
                last.assign(gradient);
            }
            learner.update(gradient)?;

            let may_stop =
                self.target.is_some() && (self.risk.is_none() || round >= LEAST_NOISY_ROUNDS);
            if may_stop || round == self.max_rounds {
                let margin = self.risk.map_or(0.0, |risk| empirical_bernstein(root, range, risk));
                gap = (certificate.value(set)? + margin).max(0.0) / learner.total_weight();
                if self.target.is_none_or(|target| gap <= target) {
                    return Ok(Solution::new(point, gap, round));
                }
            }
        }
        Err(Error::not_converged("the minimization", gap))
    }
}
