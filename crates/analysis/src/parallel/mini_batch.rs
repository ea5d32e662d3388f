//! `E f(x̄) − f* ≤ L·D²/(2n) + √2·D·σ/√(b·n)`.

use regretless_algorithms::{Engine, Form, Rate, ScalarSchedule};
use regretless_divergences::Euclidean;
use regretless_geometry::{Bounded, Result};
use regretless_numerics::{NonNegative, Positive, check};

/// Gradient descent on the means of `b` gradients, as `b` workers or a
/// [`MiniBatch`](regretless_oracles::MiniBatch) give them.
///
/// Let `f` be convex and `L`-smooth on a set of diameter `D`, and let one sample's gradient have noise
/// with `E‖ξ‖² ≤ σ²`. With the steps `1/η_t = L + σ·√(2t/b)/D`, the mean `x̄` of the points after each
/// of `n` steps has
///
/// ```text
/// E f(x̄) − f* ≤ L·D²/(2n) + √2·D·σ/√(b·n)
/// ```
///
/// The second term depends only on the number of samples, so batches cost little until the first
/// overtakes it. The method is that of Dekel, Gilad-Bachrach, Shamir and Xiao (2012), with constants
/// derived here.
///
/// ```
/// use regretless_algorithms::Learner;
/// use regretless_analysis::MiniBatchDescent;
/// use regretless_geometry::L2Ball;
/// use regretless_oracles::{MiniBatch, Noisy, Oracle, Problem};
///
/// let noisy = Noisy::gaussian(Problem::quadratic(vec![0.5, 0.0], 1.0)?, 3.0, 7)?;
/// let mut oracle = MiniBatch::new(noisy, 32)?;
/// let method = MiniBatchDescent::new(L2Ball::new(1.0)?, 2, 1.0, 3.0, 32)?;
/// let mut learner = method.learner()?;
/// for _ in 0..200 {
///     learner.update(oracle.gradient_at(learner.point())?)?;
/// }
/// assert!(method.expected_gap(200) < 0.12 && (learner.point()[0] - 0.5).abs() < 0.4);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MiniBatchDescent<X> {
    set: X,
    dimension: usize,
    diameter: f64,
    smoothness: f64,
    /// That of a batch's mean, `σ/√b`.
    noise: f64,
}

impl<X: Bounded + Clone> MiniBatchDescent<X> {
    /// The method for `L = smoothness`, `σ = noise` and `b = batch`.
    ///
    /// # Errors
    ///
    /// Unless the set's diameter, the noise and the batch are above 0, the smoothness is at least 0,
    /// and all are finite.
    pub fn new(
        set: X,
        dimension: usize,
        smoothness: f64,
        noise: f64,
        batch: usize,
    ) -> Result<Self> {
        let batch = check::number("the size of a batch", "at least 1", batch as f64, batch > 0)?;
        Ok(Self {
            diameter: Positive::new("the set's diameter", set.diameter(dimension)?)?.get(),
            smoothness: NonNegative::new("the smoothness", smoothness)?.get(),
            noise: Positive::new("the noise", noise)?.get() / batch.sqrt(),
            set,
            dimension,
        })
    }

    /// A new learner, which takes one update for each batch.
    ///
    /// # Errors
    ///
    /// If the steps are beyond `1e±100`, or the set's projection fails.
    pub fn learner(&self) -> Result<Engine<ScalarSchedule, X>> {
        let rate = Rate::inverse_sqrt(self.diameter / (2f64.sqrt() * self.noise))?;
        let schedule =
            ScalarSchedule::new(Euclidean::DENSE, rate.with_smoothness(self.smoothness)?);
        Engine::new(Form::MirrorDescent, schedule, self.set.clone(), &vec![0.0; self.dimension])
    }

    /// The bound on `E f(x̄) − f*` after `n = steps` batches. It is infinite before the first.
    pub fn expected_gap(&self, steps: u64) -> f64 {
        let (steps, diameter) = (steps as f64, self.diameter);
        let from_noise = diameter * self.noise * (2.0 / steps).sqrt();
        0.5 * self.smoothness * diameter * diameter / steps.max(1.0) + from_noise
    }
}
