//! Presets of optimistic FTRL, for smooth losses.

use std::f64::consts::SQRT_2;

use regretless_divergences::Euclidean;
use regretless_geometry::{Bounded, Result};

use super::step_size::{Choice, by_diameter};
use crate::limits::checked_offset;
use crate::{Anytime, Engine, Form, Hints, Rate, ScalarSchedule};

/// Proximal FTRL with the total curvature `base + √(2·Σ‖g − h‖²)/D`.
fn proximal<X: Bounded>(
    set: X,
    dimension: usize,
    base: f64,
    hints: Hints,
) -> Result<Engine<ScalarSchedule, X>> {
    let step = Choice::Tuned(&set).or_theory(by_diameter(dimension))?;
    let rate = Rate::adaptive(step, 0.0)?.with_smoothness(base)?;
    // The bounds need the first regularizer to be centred in the set.
    let mut start = vec![0.0; dimension];
    set.project(&mut start)?;
    Engine::new(Form::FtrlProximal, ScalarSchedule::new(Euclidean::DENSE, rate), set, &start)?
        .with_hints(hints)
}

/// For `smoothness`-smooth losses that change slowly: regret grows with their variation, and not
/// with time (after Joulani, György and Szepesvári, 2017).
///
/// It is proximal FTRL with the last gradient as its hint, and the total curvature
/// `√2·(L + √Σ‖g_t − g_{t−1}‖²/D)`, where `D` is the set's diameter. With `f_0 = 0`,
///
/// ```text
/// regret ≤ √2·D·(L·D + √Σ‖∇f_t(x_{t−1}) − ∇f_{t−1}(x_{t−1})‖²)
/// ```
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::BoxSet;
/// let (mut learner, mut regret) = (methods::gradual_variation(BoxSet::cube(1.0)?, 1, 1.0)?, 0.0);
/// for _ in 0..10_000 {
///     let error = learner.point()[0] - 0.5;
///     regret += 0.5 * error * error;
///     learner.update(&[error])?;
/// }
/// assert!(regret < 1.0);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// If the set is unbounded or of another dimension, or `smoothness` is negative.
pub fn gradual_variation<X: Bounded>(
    set: X,
    dimension: usize,
    smoothness: f64,
) -> Result<Engine<ScalarSchedule, X>> {
    let base = SQRT_2 * checked_offset("the smoothness", smoothness)?;
    proximal(set, dimension, base, Hints::LastGradient)
}

/// Accelerated minimization of one convex function, which needs neither its smoothness `L` nor the
/// noise's level `σ` (after Joulani, Raj, György and Szepesvári, 2020).
///
/// It is [`Anytime::linear`] on optimistic proximal FTRL, with the total curvature
/// `√(2·Σ t²‖g_t − g_{t−1}‖²)/D`, where `D` is the set's diameter. If `f` is smooth on the whole space,
///
/// ```text
/// E f(x̄_T) − min f ≤ (8·L·D² + 2√2·D·‖∇f(x_1)‖)/(T·(T + 1)) + 4·D·σ/√(3T)
/// ```
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::L2Ball;
/// let mut learner = methods::accelerated(L2Ball::new(1.0)?, 2)?;
/// for _ in 0..1000 {
///     let x = learner.point();
///     learner.update(&[x[0] - 0.3, 0.01 * (x[1] + 0.4)])?;
/// }
/// assert!((learner.point()[1] + 0.4).abs() < 0.01);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// If the set is unbounded or of another dimension.
pub fn accelerated<X: Bounded>(
    set: X,
    dimension: usize,
) -> Result<Anytime<Engine<ScalarSchedule, X>>> {
    proximal(set, dimension, 0.0, Hints::Given).map(Anytime::linear)
}
