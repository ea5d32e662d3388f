//! `regret ≤ D²/(2η) + η·(½ + τ)·Σ‖g_t‖²`.

use regretless_algorithms::{Engine, Form, Rate, ScalarSchedule};
use regretless_divergences::Euclidean;
use regretless_geometry::{Bounded, Result};
use regretless_numerics::Positive;

/// Gradient descent on gradients that are up to `τ` updates old, as a parameter server or a
/// [`Delayed`](regretless_oracles::Delayed) oracle gives them.
///
/// For convex losses on a set of diameter `D`, and a constant step `η`, the regret at the points where
/// the gradients were taken is at most
///
/// ```text
/// D²/(2η) + η·(½ + τ)·S,        S = Σ‖g_t‖²
/// ```
///
/// The best step, `D/√((1 + 2τ)·S)`, makes that `D·√((1 + 2τ)·S)`. So `τ + 1` workers can lose on the
/// worst losses all that they gain in speed. The method is that of Langford, Smola and Zinkevich
/// (2009), with constants derived here. A [`Ledger`](crate::Ledger) measures what the delays of one
/// run did cost.
///
/// ```
/// use regretless_algorithms::Learner;
/// use regretless_analysis::{Certificate, DelayedDescent};
/// use regretless_geometry::L2Ball;
/// use regretless_oracles::{Delayed, Oracle, Problem};
///
/// let (ball, mut certificate) = (L2Ball::new(1.0)?, Certificate::new(1));
/// let mut oracle = Delayed::fixed(Problem::non_smooth(vec![0.5])?, 4);
/// let method = DelayedDescent::tuned(ball, 1, 4, 900.0)?; // 900 gradients of length 1 at most
/// let mut learner = method.learner()?;
/// for _ in 0..900 {
///     let sample = oracle.query(learner.point())?;
///     certificate.record(sample.point(), sample.gradient())?;
///     learner.update(sample.gradient())?;
/// }
/// assert!(certificate.value(&ball)? <= method.regret_bound(900.0));
/// assert!((method.regret_bound(900.0) - 180.0).abs() < 1e-9);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DelayedDescent<X> {
    set: X,
    dimension: usize,
    diameter: f64,
    delay: f64,
    step: f64,
}

impl<X: Bounded + Clone> DelayedDescent<X> {
    /// The method for `τ = delay` and `η = step`.
    ///
    /// # Errors
    ///
    /// Unless the set's diameter and the step are finite and above 0.
    pub fn new(set: X, dimension: usize, delay: u64, step: f64) -> Result<Self> {
        Ok(Self {
            diameter: Positive::new("the set's diameter", set.diameter(dimension)?)?.get(),
            step: Positive::new("the step size", step)?.get(),
            delay: delay as f64,
            set,
            dimension,
        })
    }

    /// The method with the best step for `S = squared_gradients`.
    ///
    /// # Errors
    ///
    /// Unless the set's diameter and `S` are finite and above 0.
    pub fn tuned(set: X, dimension: usize, delay: u64, squared_gradients: f64) -> Result<Self> {
        let sum = Positive::new("the sum of squared gradients", squared_gradients)?.get();
        let method = Self::new(set, dimension, delay, 1.0)?;
        Ok(Self { step: method.diameter / ((1.0 + 2.0 * method.delay) * sum).sqrt(), ..method })
    }

    /// `η`.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// A new learner, which takes each gradient as it arrives.
    ///
    /// # Errors
    ///
    /// If the step is beyond `1e±100`, or the set's projection fails.
    pub fn learner(&self) -> Result<Engine<ScalarSchedule, X>> {
        let schedule = ScalarSchedule::new(Euclidean::DENSE, Rate::constant(self.step)?);
        Engine::new(Form::MirrorDescent, schedule, self.set.clone(), &vec![0.0; self.dimension])
    }

    /// The bound on the regret of a run that had `S = squared_gradients`.
    pub fn regret_bound(&self, squared_gradients: f64) -> f64 {
        0.5 * self.diameter.powi(2) / self.step + self.step * (0.5 + self.delay) * squared_gradients
    }
}
