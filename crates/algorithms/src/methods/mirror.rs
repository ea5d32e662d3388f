//! Methods with a non-linear mirror map. They run as FTRL, whose bound holds for a changing step
//! even where the divergence across the set is unbounded.

use regretless_divergences::{Entropy, Minimize, SignedEntropy, SquaredNorm};
use regretless_geometry::{L1Ball, Result, Simplex};

use super::step_size::Choice;
use crate::{AdaHedgeSchedule, Engine, Form, Rate, ScalarSchedule, StepSize};

/// The p-norm method, `x = argmin ⟨g_{1:t}, x⟩ + ‖x‖_a²/(2·step·(a − 1))` with `a` for `exponent`
/// (Gentile, 2003). It is the method for an ℓp ball with `p < 2`, at `a = max(p, 1 + 1/ln 2d)`.
///
/// ```
/// # use regretless_algorithms::{Learner, Tuned, methods};
/// # use regretless_geometry::{ConvexSet, LpBall};
/// let ball = LpBall::new(1.5, 1.0)?;
/// let mut learner = methods::p_norm(ball.clone(), 3, 1.5, Tuned)?;
/// learner.update(&[2.0, -1.0, 0.0])?;
/// assert!(learner.point()[0] < 0.0 && ball.contains(learner.point()));
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// Unless `1 < exponent ≤ 2`, the step is between `1e-100` and `1e100`, and a ball has no weights.
pub fn p_norm<X>(
    set: X,
    dimension: usize,
    exponent: f64,
    step: impl StepSize<X>,
) -> Result<Engine<ScalarSchedule<SquaredNorm>, X>>
where
    SquaredNorm: Minimize<X, Point = [f64]>,
{
    let regularizer = SquaredNorm::new(exponent)?;
    let rate = step.choose(&set).rate(Rate::constant, |ball| {
        // An unweighted ball is farthest out, in any ℓa norm, on an axis or on the diagonal.
        let (on_axis, count) = (ball.support(&[1.0])?, dimension.max(1));
        let on_diagonal =
            ball.support(&vec![1.0; count])? * (count as f64).powf(exponent.recip() - 1.0);
        Ok(on_axis.max(on_diagonal) / (2.0 * (exponent - 1.0)).sqrt())
    })?;
    Engine::new(Form::Ftrl, ScalarSchedule::new(regularizer, rate), set, &vec![0.0; dimension])
}

/// Hedge, or exponentiated gradient on the simplex: `x_j ∝ exp(−step·Σ g_j)` (Freund and Schapire,
/// 1997). A weight that underflows can still recover.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Simplex;
/// let mut learner = methods::hedge(Simplex::STANDARD, 2, 1.0)?;
/// learner.update(&[0.0, 2000.0])?;
/// learner.update(&[2000.0, 0.0])?;
/// assert_eq!(learner.point(), [0.5, 0.5]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// If the step is not between `1e-100` and `1e100`, or `dimension` is 0.
pub fn hedge(
    simplex: Simplex,
    dimension: usize,
    step: impl StepSize<Simplex>,
) -> Result<Engine<ScalarSchedule<Entropy>, Simplex>> {
    let rate = entropic_rate(step.choose(&simplex), simplex.total(), dimension)?;
    Engine::new(
        Form::Ftrl,
        ScalarSchedule::new(Entropy::new(simplex), rate),
        simplex,
        &uniform(simplex, dimension),
    )
}

/// AdaHedge: Hedge with a step that needs no range for the losses and no horizon (de Rooij, van
/// Erven, Grünwald and Koolen, 2014). Shifting or rescaling the losses does not change its weights,
/// and its regret stops growing when one expert is clearly best.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Simplex;
/// let mut learner = methods::ada_hedge(Simplex::STANDARD, 2)?;
/// for _ in 0..20 {
///     learner.update(&[1e6, 3e6])?;
/// }
/// assert!(learner.point()[0] > 0.999);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// If `dimension` is 0.
pub fn ada_hedge(simplex: Simplex, dimension: usize) -> Result<Engine<AdaHedgeSchedule, Simplex>> {
    Engine::new(Form::Ftrl, AdaHedgeSchedule::new(simplex), simplex, &uniform(simplex, dimension))
}

/// Exponentiated gradient on the ℓ1 ball: Hedge over its `2d` corners (Kivinen and Warmuth, 1997).
/// Its regret grows with `√ln d`, where gradient descent's grows with `√d`.
///
/// ```
/// # use regretless_algorithms::{Learner, Tuned, methods};
/// # use regretless_geometry::L1Ball;
/// let mut learner = methods::exponentiated_gradient(L1Ball::new(1.0)?, 2, Tuned)?;
/// for _ in 0..1000 {
///     learner.update(&[1.0, 0.5])?;
/// }
/// assert!(learner.point()[0] < -0.999);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`hedge`], or if the radius is 0.
pub fn exponentiated_gradient(
    ball: L1Ball,
    dimension: usize,
    step: impl StepSize<L1Ball>,
) -> Result<Engine<ScalarSchedule<SignedEntropy>, L1Ball>> {
    let rate = entropic_rate(step.choose(&ball), ball.radius(), dimension.saturating_mul(2))?;
    Engine::new(
        Form::Ftrl,
        ScalarSchedule::new(SignedEntropy::new(ball)?, rate),
        ball,
        &vec![0.0; dimension],
    )
}

/// The entropy's range is `mass·ln corners`. A tuned rate moves in stairs, to allow sparse steps.
fn entropic_rate(choice: Choice<'_>, mass: f64, corners: usize) -> Result<Rate> {
    let tuned = matches!(choice, Choice::Tuned(_));
    let rate = choice.rate(Rate::constant, |_| Ok((mass * (corners.max(1) as f64).ln()).sqrt()))?;
    Ok(if tuned { rate.in_stairs() } else { rate })
}

fn uniform(simplex: Simplex, dimension: usize) -> Vec<f64> {
    vec![simplex.total() / dimension as f64; dimension]
}
