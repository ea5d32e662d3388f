//! Methods with a curvature for each coordinate.

use regretless_divergences::{Diagonal, ElasticNet};
use regretless_geometry::{Bounded, ConvexSet, Result};
use regretless_numerics::{check, reduce};

use super::step_size::{by_diameter, by_width};
use crate::{Charge, DiagonalSchedule, Engine, Form, Rate, ScalarSchedule, StepSize};

/// AdaGrad, `x_j ← x_j − step·g_j/√Σ g_j²`, projected in that metric (Duchi, Hazan and Singer, 2011).
/// `0/0` is no move. For an offset below the root, build a [`DiagonalSchedule`].
///
/// It is the method for a box. The tuned step, `width/√2`, is far too large on an ℓ2 ball, where
/// [`adagrad_norm`](super::adagrad_norm) is the match.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::adagrad(Whole, 3, 1.0)?;
/// learner.update(&[1024.0, -0.25, 0.0])?;
/// assert_eq!(learner.point(), [-1.0, 1.0, 0.0]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// If the step is not between `1e-100` and `1e100`, or the set is of another dimension.
pub fn adagrad<X: ConvexSet>(
    set: X,
    dimension: usize,
    step: impl StepSize<X>,
) -> Result<Engine<DiagonalSchedule, X>> {
    let schedule =
        DiagonalSchedule::new(dimension, step.choose(&set).or_theory(by_width(dimension))?, 0.0)?;
    Engine::new(Form::MirrorDescent, schedule, set, &vec![0.0; dimension])
}

/// FTRL-Proximal (McMahan and others, 2013), with `step` for their `α` and `offset` for their `β`.
///
/// The proximal regularizers have curvature `√Σ g_j²/step`, and `q_0` is
/// `(offset/step)·‖x‖²/2 + penalty`. The penalty is charged once, so it fades as rounds go by.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_divergences::ElasticNet;
/// # use regretless_geometry::Whole;
/// let mut learner = methods::ftrl_proximal(Whole, 1, 1.0, 1.0, ElasticNet::new(1.0, 1.0)?)?;
/// learner.update(&[-3.0])?;
/// assert_eq!(learner.point(), [0.4]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`adagrad`], or if `offset` is negative.
pub fn ftrl_proximal<X: ConvexSet>(
    set: X,
    dimension: usize,
    step: impl StepSize<X>,
    offset: f64,
    penalty: ElasticNet,
) -> Result<Engine<DiagonalSchedule, X, ElasticNet>> {
    let schedule = DiagonalSchedule::new(
        dimension,
        step.choose(&set).or_theory(by_width(dimension))?,
        offset,
    )?;
    Engine::new(Form::FtrlProximal, schedule, set, &vec![0.0; dimension])?
        .with_charged_penalty(penalty, Charge::Once)
}

/// Descent with a fixed diagonal preconditioner `λ`: `x_j ← x_j − step·g_j/λ_j`, projected in that
/// metric. The tuned step adapts to the gradients. For a fixed matrix, give `FullMatrix` to a
/// [`ScalarSchedule`].
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::preconditioned_descent(Whole, vec![1.0, 4.0], 2.0)?;
/// learner.update(&[1.0, 1.0])?;
/// assert_eq!(learner.point(), [-2.0, -0.5]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`adagrad`], or if an entry of the preconditioner is not between `1e-100` and `1e100`.
pub fn preconditioned_descent<X: ConvexSet>(
    set: X,
    preconditioner: Vec<f64>,
    step: impl StepSize<X>,
) -> Result<Engine<ScalarSchedule<Diagonal>, X>> {
    let holds = |entry: f64| (1e-100..=1e100).contains(&entry);
    check::entries("the preconditioner", "between 1e-100 and 1e100", &preconditioner, holds)?;
    let (dimension, stiffest) = (preconditioner.len(), reduce::max_size(&preconditioner));
    let theory = |set: &dyn Bounded| Ok(stiffest.sqrt() * by_diameter(dimension)(set)?);
    let rate = step.choose(&set).rate(Rate::constant, theory)?;
    let schedule = ScalarSchedule::new(Diagonal::new(preconditioner)?, rate);
    Engine::new(Form::MirrorDescent, schedule, set, &vec![0.0; dimension])
}
