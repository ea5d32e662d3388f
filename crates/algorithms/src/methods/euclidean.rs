//! Methods whose regularizer is `‖x‖²/2`.

use regretless_divergences::Euclidean;
use regretless_geometry::{ConvexSet, Expansion, Kernel, Radial, Result};

use super::step_size::by_diameter;
use crate::{Engine, Form, Rate, ScalarSchedule, StepSize};

fn from_origin<X: ConvexSet>(
    form: Form,
    rate: Rate,
    set: X,
    dimension: usize,
) -> Result<Engine<ScalarSchedule, X>> {
    Engine::new(form, ScalarSchedule::new(Euclidean::DENSE, rate), set, &vec![0.0; dimension])
}

/// Projected gradient descent, `x ← Π(x − step·g/√t)` (Zinkevich, 2003).
///
/// With [`Tuned`](crate::Tuned) it is [`adagrad_norm`], since the best step depends on the size of
/// the gradients. For a constant step, build an [`Engine`] with [`Rate::constant`].
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::L2Ball;
/// let mut learner = methods::gradient_descent(L2Ball::new(5.0)?, 2, 0.5)?;
/// learner.update(&[12.0, -16.0])?;
/// assert_eq!(learner.point(), [-3.0, 4.0]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// If the step is not between `1e-100` and `1e100`, or the set is of another dimension.
pub fn gradient_descent<X: ConvexSet>(
    set: X,
    dimension: usize,
    step: impl StepSize<X>,
) -> Result<Engine<ScalarSchedule, X>> {
    let rate = step.choose(&set).rate(Rate::inverse_sqrt, by_diameter(dimension))?;
    from_origin(Form::MirrorDescent, rate, set, dimension)
}

/// AdaGrad with one step size, `x ← Π(x − step·g/√Σ‖g‖²)`. It is the method for an ℓ2 ball. The
/// tuned step is `diameter/√2`.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::adagrad_norm(Whole, 2, 5.0)?;
/// learner.update(&[300.0, 400.0])?;
/// assert!((learner.point()[0] + 3.0).abs() < 1e-15);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`gradient_descent`].
pub fn adagrad_norm<X: ConvexSet>(
    set: X,
    dimension: usize,
    step: impl StepSize<X>,
) -> Result<Engine<ScalarSchedule, X>> {
    let rate = Rate::adaptive(step.choose(&set).or_theory(by_diameter(dimension))?, 0.0)?;
    from_origin(Form::MirrorDescent, rate, set, dimension)
}

/// Dual averaging, `x = argmin ⟨g_{1:t}, x⟩ + √t·‖x‖²/(2·step)` (Nesterov, 2009). With an ℓ1 penalty
/// each round it is Xiao's regularized dual averaging, whose points are sparser than descent's.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_divergences::L1Penalty;
/// # use regretless_geometry::Whole;
/// let mut learner = methods::dual_averaging(Whole, 2, 1.0)?.with_penalty(L1Penalty::new(1.0)?)?;
/// learner.update(&[3.0, 0.5])?;
/// assert_eq!(learner.point(), [-2.0, 0.0]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`gradient_descent`].
pub fn dual_averaging<X: ConvexSet>(
    set: X,
    dimension: usize,
    step: impl StepSize<X>,
) -> Result<Engine<ScalarSchedule, X>> {
    // The regularizer is measured from the centre, which on a symmetric set is half the way across.
    let reach = if set.shape().is_sign_symmetric() { 0.5 } else { 1.0 };
    let rate = step
        .choose(&set)
        .rate(Rate::inverse_sqrt, |set| Ok(reach * by_diameter(dimension)(set)?))?;
    from_origin(Form::Ftrl, rate, set, dimension)
}

/// Descent for `modulus`-strongly convex losses, `x ← Π(x − g/(modulus·t))`. Its regret is
/// logarithmic (Hazan, Agarwal and Kale, 2007), but only if the losses really curve that much.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::strongly_convex_descent(Whole, 1, 2.0)?;
/// learner.update(&[-6.0])?; // the gradient of (x − 3)² at 0
/// assert_eq!(learner.point(), [3.0]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`gradient_descent`], for `modulus`.
pub fn strongly_convex_descent<X: ConvexSet>(
    set: X,
    dimension: usize,
    modulus: f64,
) -> Result<Engine<ScalarSchedule, X>> {
    from_origin(Form::MirrorDescent, Rate::strongly_convex(modulus)?, set, dimension)
}

/// Follow-the-leader, `x = argmin Σ f_s(x)`, for losses `modulus·‖x − c_s‖²/2`.
///
/// It is implicit FTRL with no regularizer of its own: each `p_t` is the loss's divergence. For
/// other strongly convex losses it follows their quadratic lower bounds. For least squares, see
/// `recursive_least_squares`.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::follow_the_leader(Whole, 1, 1.0)?;
/// for centre in [1.0, 5.0] {
///     learner.update(&[learner.point()[0] - centre])?;
/// }
/// assert_eq!(learner.point(), [3.0]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`gradient_descent`], for `modulus`.
pub fn follow_the_leader<X: ConvexSet>(
    set: X,
    dimension: usize,
    modulus: f64,
) -> Result<Engine<ScalarSchedule, X>> {
    from_origin(Form::FtrlProximal, Rate::strongly_convex(modulus)?, set, dimension)
}

/// AdaDelay, `x ← Π(x − g/(smoothness + √(t + τ)/step))` for a gradient that is `τ` rounds old (Sra,
/// Yu, Li and Smola, 2015). The tuned step assumes gradients of norm about 1.
///
/// ```
/// # use regretless_algorithms::{Learner, methods};
/// # use regretless_geometry::Whole;
/// let mut learner = methods::ada_delay(Whole, 1, 1.0, 0.0)?;
/// learner.update_delayed(&[1.0], 3)?;
/// assert_eq!(learner.point(), [-0.5]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
///
/// # Errors
///
/// As [`gradient_descent`], or if `smoothness` is negative.
pub fn ada_delay<X: ConvexSet>(
    set: X,
    dimension: usize,
    step: impl StepSize<X>,
    smoothness: f64,
) -> Result<Engine<ScalarSchedule, X>> {
    let rate = Rate::delayed(step.choose(&set).or_theory(by_diameter(dimension))?)?
        .with_smoothness(smoothness)?;
    from_origin(Form::MirrorDescent, rate, set, dimension)
}

/// Gradient descent in the Hilbert space of `kernel`, on inputs of length `inputs`.
///
/// The point gains a term each round. To cap them, wrap it in [`Budgeted`](crate::Budgeted), which
/// has an example.
///
/// # Errors
///
/// If the set's projection of the zero function fails.
pub fn kernel_descent<K: Kernel, X: Radial>(
    set: X,
    kernel: K,
    inputs: usize,
    rate: Rate,
) -> Result<Engine<ScalarSchedule<Euclidean<Expansion<K>>>, X>> {
    Engine::new(
        Form::MirrorDescent,
        ScalarSchedule::new(Euclidean::default(), rate),
        set,
        &Expansion::zero(kernel, inputs),
    )
}
