//! A random engine of each family of regularizers.

use regretless_algorithms::{
    AdaHedgeSchedule, DiagonalSchedule, Engine, Form, Hints, ScalarSchedule, Schedule,
};
#[cfg(feature = "matrix")]
use regretless_algorithms::{MatrixSchedule, NewtonSchedule};
use regretless_analysis::{Ledger, QuadraticRegularizer};
use regretless_divergences::{
    Diagonal, ElasticNet, Entropy, Euclidean, L1Penalty, Minimize, Regularizer, SignedEntropy,
    SquaredNorm,
};
use regretless_geometry::{
    Bounded, BoxSet, CappedSimplex, L1Ball, L2Ball, LpBall, Result, Simplex, Vector,
};

use super::audit::Findings;
use super::plan::{Losses, Plan, SMOOTHNESS};
use super::play::Setup;
use crate::support::{Dice, Outcome};

#[derive(Clone, Copy, Debug)]
pub(super) enum Family {
    Scalar,
    Diagonal,
    #[cfg(feature = "matrix")]
    Matrix,
    #[cfg(feature = "matrix")]
    Newton,
    PNorm,
    Entropy,
    SignedEntropy,
}

impl Family {
    pub(super) const ALL: &[Self] = &[
        Self::Scalar,
        Self::Diagonal,
        #[cfg(feature = "matrix")]
        Self::Matrix,
        #[cfg(feature = "matrix")]
        Self::Newton,
        Self::PNorm,
        Self::Entropy,
        Self::SignedEntropy,
    ];

    pub(super) fn run(self, seed: u64) -> Outcome<Findings> {
        let mut dice = Dice::new(seed);
        let plan = Plan::draw(&mut dice)?;
        let (dimension, rate) = (plan.dimension, plan.rate(&mut dice)?);
        let (step, radius) = (dice.between(0.1, 2.0), dice.between(0.5, 3.0));
        let offset = step * plan.least_curvature() + dice.pick(&[0.0, 0.5]);
        match self {
            Self::Scalar => quadratic(ScalarSchedule::new(Euclidean::DENSE, rate), plan, dice),
            Self::Diagonal if dice.chance(0.25) => {
                let fixed = Diagonal::new(dice.weights(dimension))?;
                quadratic(ScalarSchedule::new(fixed, rate), plan, dice)
            }
            Self::Diagonal => {
                quadratic(DiagonalSchedule::new(dimension, step, offset)?, plan, dice)
            }
            #[cfg(feature = "matrix")]
            Self::Matrix => quadratic(MatrixSchedule::new(dimension, step, offset)?, plan, dice),
            #[cfg(feature = "matrix")]
            Self::Newton => {
                let ridge = step + plan.least_curvature();
                let schedule = if plan.losses == Losses::Prediction && plan.implicit == 0.0 {
                    NewtonSchedule::from_curvatures(dimension, ridge)?
                } else {
                    NewtonSchedule::from_gradients(dimension, ridge, dice.pick(&[0.01, 1.0]))?
                };
                quadratic(schedule, plan, dice)
            }
            Self::PNorm => {
                let exponent = dice.between(1.1, 2.0);
                let schedule = ScalarSchedule::new(SquaredNorm::new(exponent)?, rate);
                // A ball so large that no point comes near its edge stands for the whole space.
                let is_free = dice.chance(0.4);
                let ball = LpBall::new(dice.pick(&[1.0, exponent, 2.0]), radius)?;
                let ball = if is_free { LpBall::new(2.0, 1e30)? } else { ball };
                let start = dice.point_of(&ball, dimension);
                mirror(schedule, ball, &start, is_free, plan, dice)
            }
            Self::Entropy => {
                let simplex = Simplex::new(radius)?;
                let mut start = dice.weights(dimension);
                let total: f64 = start.iter().sum();
                start.scale(radius / total);
                let schedule = ScalarSchedule::new(Entropy::new(simplex), rate);
                if dice.chance(0.25) {
                    let capped = CappedSimplex::new(radius, 1.5 * radius / dimension as f64)?;
                    mirror(schedule, capped, &start, false, plan, dice)
                } else if plan.form == Form::Ftrl && plan.hints == Hints::None && dice.chance(0.5) {
                    mirror(AdaHedgeSchedule::new(simplex), simplex, &start, false, plan, dice)
                } else {
                    mirror(schedule, simplex, &start, true, plan, dice)
                }
            }
            Self::SignedEntropy => {
                let ball = L1Ball::new(radius)?;
                let start = dice.vector(dimension, 0.5 * radius / dimension as f64);
                let schedule = ScalarSchedule::new(SignedEntropy::new(ball)?, rate);
                mirror(schedule, ball, &start, true, plan, dice)
            }
        }
    }
}

/// A quadratic regularizer takes any set and any penalty, and has the bounds for smooth objectives.
fn quadratic<S>(schedule: S, plan: Plan, mut dice: Dice) -> Outcome<Findings>
where
    S: Schedule<Regularizer: QuadraticRegularizer<Point = [f64]>>,
    for<'a> S::Regularizer: Minimize<&'a dyn Bounded> + Minimize<&'a dyn Bounded, ElasticNet>,
{
    let is_free = dice.chance(0.4);
    let set = if is_free { Box::new(BoxSet::UNBOUNDED) } else { set(&mut dice, plan.dimension)? };
    // A τ-star-convex objective breaks convexity only far from its minimizer.
    let reach = if matches!(plan.losses, Losses::Tau { .. }) { 8.0 } else { 1.0 };
    let start = dice.vector(plan.dimension, reach);
    let engine = Engine::new(plan.form, schedule, &*set, &start)?
        .with_charged_penalty(plan.penalty, plan.charge)?;
    let prepare = |ledger: Ledger<S>| ledger.with_smoothness(SMOOTHNESS);
    Setup { engine, penalty: plan.penalty, is_free, prepare, plan, dice }.audit()
}

fn mirror<S, X>(
    schedule: S,
    set: X,
    start: &[f64],
    is_free: bool,
    plan: Plan,
    dice: Dice,
) -> Outcome<Findings>
where
    S: Schedule<Regularizer: Regularizer<Point = [f64]> + Minimize<X> + Minimize<X, L1Penalty>>,
    X: Bounded + Clone,
{
    let engine = Engine::new(plan.form, schedule, set, start)?
        .with_charged_penalty(L1Penalty::new(plan.penalty.l1())?, plan.charge)?;
    let penalty = ElasticNet::new(plan.penalty.l1(), 0.0)?;
    let prepare = |ledger: Ledger<S>| Ok(ledger.with_noisy_gradients());
    Setup { engine, penalty, is_free, prepare, plan, dice }.audit()
}

fn set(dice: &mut Dice, dimension: usize) -> Result<Box<dyn Bounded>> {
    let radius = dice.between(0.5, 3.0);
    Ok(match dice.below(6) {
        0 => {
            let lower = dice.vector(dimension, 1.0);
            let upper = lower.iter().map(|side| side + radius).collect();
            Box::new(BoxSet::new(lower, upper)?)
        }
        1 => Box::new(L2Ball::new(radius)?),
        2 => Box::new(L1Ball::new(radius)?),
        3 => {
            let ball = LpBall::new(dice.pick(&[1.5, 3.0]), radius)?;
            Box::new(ball.with_weights(dice.weights(dimension))?)
        }
        4 => Box::new(Simplex::new(radius)?),
        _ => Box::new(CappedSimplex::new(radius, 1.5 * radius / dimension as f64)?),
    })
}
