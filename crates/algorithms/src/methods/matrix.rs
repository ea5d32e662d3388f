//! Methods with a full matrix.

use regretless_geometry::{ConvexSet, Result};

use super::step_size::by_diameter;
use crate::{Engine, Form, MatrixSchedule, NewtonSchedule, StepSize};

/// Full-matrix AdaGrad, `x ← x − step·(Σ ggᵀ)^(−1/2)·g`, projected in that metric (Duchi, Hazan and
/// Singer, 2011). A round costs `O(d³)`. The tuned step is `diameter/√2`.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::full_matrix_adagrad(Whole, 2, 5.0)?;
/// learner.update(&[30.0, 40.0])?;
/// assert!((learner.point()[0] + 3.0).abs() < 1e-6);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// If the step is not between `1e-100` and `1e100`, or the dimension is too large or not the set's.
pub fn full_matrix_adagrad<X: ConvexSet>(
    set: X,
    dimension: usize,
    step: impl StepSize<X>,
) -> Result<Engine<MatrixSchedule, X>> {
    let schedule =
        MatrixSchedule::new(dimension, step.choose(&set).or_theory(by_diameter(dimension))?, 0.0)?;
    Engine::new(Form::MirrorDescent, schedule, set, &vec![0.0; dimension])
}

/// The online Newton step, `x ← x − A⁻¹g` with `A = ridge·I + gain·Σ ggᵀ`, projected in that metric
/// (Hazan, Agarwal and Kale, 2007). A round costs `O(d²)` while no constraint binds.
///
/// Regret is logarithmic for `α`-exp-concave losses when `gain ≤ min(α, 1/(4GD))/2`, where `G`
/// bounds the gradients and `D` is the diameter. The usual ridge is `1/(gain·D²)`.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Simplex;
/// let mut learner = methods::online_newton(Simplex::STANDARD, 2, 1.0, 1.0)?;
/// learner.update(&[-1.2, -0.8])?; // the first asset did better
/// assert!(learner.point()[0] > 0.5);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`full_matrix_adagrad`], for `ridge` and `gain`.
pub fn online_newton<X: ConvexSet>(
    set: X,
    dimension: usize,
    ridge: f64,
    gain: f64,
) -> Result<Engine<NewtonSchedule, X>> {
    let schedule = NewtonSchedule::from_gradients(dimension, ridge, gain)?;
    Engine::new(Form::MirrorDescent, schedule, set, &vec![0.0; dimension])
}

/// Recursive least squares, `x = argmin ridge·‖x‖²/2 + Σ f_s(x)` over the set, for squared losses.
///
/// It is implicit FTRL that keeps every past loss, which for a quadratic is a rank-one `p_t`. Feed
/// it with [`Engine::update_linear`]. With another loss it keeps second-order models of them.
///
/// ```
/// # use regretless_algorithms::{Feedback, Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::recursive_least_squares(Whole, 1, 5.0)?;
/// // The loss (2x − 9)²/2, at x = 0.
/// learner.update_with(&Feedback::new(&[-18.0][..]).with_curvature(1.0, &[2.0]))?;
/// assert!((learner.point()[0] - 2.0).abs() < 1e-15);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`full_matrix_adagrad`], for `ridge`.
pub fn recursive_least_squares<X: ConvexSet>(
    set: X,
    dimension: usize,
    ridge: f64,
) -> Result<Engine<NewtonSchedule, X>> {
    let schedule = NewtonSchedule::from_curvatures(dimension, ridge)?;
    Engine::new(Form::FtrlProximal, schedule, set, &vec![0.0; dimension])
}
