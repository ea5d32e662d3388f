//! `f_t(x − c_t)`, for a moving `c_t`.

use regretless_divergences::Function;
use regretless_geometry::{Result, Vector};
use regretless_numerics::Scratch;

use crate::Oblivious;
use crate::random::Random;
use crate::round::{Round, check_point, check_size, oracle_from_draws};

/// Moves another oracle's losses through space: round `t` plays `f_t(x − c_t)`, with `c_1 = 0`.
/// There is no one objective, so it is not [`Stochastic`](crate::Stochastic).
///
/// ```
/// use regretless_oracles::{Drifting, Oracle, Problem};
///
/// let mut oracle = Drifting::along(Problem::quadratic(vec![0.0], 1.0)?, vec![0.25])?;
/// assert_eq!(oracle.gradient_at(&[1.0])?, [1.0]);
/// assert_eq!(oracle.gradient_at(&[1.0])?, [0.75]);
/// assert_eq!(oracle.shift(), [0.5]);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Drifting<O: Oblivious> {
    inner: O,
    shift: Vec<f64>,
    velocity: Vec<f64>,
    /// The step length and the directions of a random walk.
    walk: Option<(f64, Random)>,
    round: Round<Moved<O::Loss>>,
}

impl<O: Oblivious> Drifting<O> {
    /// Moves by `velocity` after every round.
    ///
    /// # Errors
    ///
    /// If `velocity` has the wrong length, or an entry that is NaN or above `1e100` in size.
    pub fn along(inner: O, velocity: Vec<f64>) -> Result<Self> {
        let shift = vec![0.0; inner.dimension()];
        shift.check("the velocity", &velocity)?;
        Ok(Self { round: Round::new(shift.len()), inner, shift, velocity, walk: None })
    }

    /// Moves by `distance` after every round, in a fresh uniform direction.
    ///
    /// # Errors
    ///
    /// Unless `distance` is from 0 to `1e100`.
    pub fn random_walk(inner: O, distance: f64, seed: u64) -> Result<Self> {
        let walk = Some((check_size("the distance", distance)?, Random::new(*b"drifting", seed)));
        let at_rest = vec![0.0; inner.dimension()];
        Ok(Self { walk, ..Self::along(inner, at_rest)? })
    }

    /// The `c_t` of the coming round. A minimizer of the inner loss, plus this, is a minimizer then.
    pub fn shift(&self) -> &[f64] {
        &self.shift
    }

    /// The oracle without the drift.
    pub fn inner(&self) -> &O {
        &self.inner
    }
}

impl<O: Oblivious> Oblivious for Drifting<O> {
    type Loss = Moved<O::Loss>;

    fn draw(&mut self, spent: Option<Self::Loss>) -> Result<Self::Loss> {
        let (loss, shift) = spent.map(|spent| (spent.loss, spent.shift)).unzip();
        let mut moved = Moved { loss: self.inner.draw(loss)?, shift: shift.unwrap_or_default() };
        moved.shift.clone_from(&self.shift);
        if let Some((distance, random)) = &mut self.walk {
            random.sphere(*distance, &mut self.velocity);
        }
        self.shift.add_scaled(1.0, &self.velocity);
        Ok(moved)
    }
}

oracle_from_draws!([O: Oblivious] Drifting<O>);

/// `x ↦ loss(x − shift)`, without allocation.
#[derive(Clone, Debug)]
pub struct Moved<L> {
    loss: L,
    shift: Vec<f64>,
}

impl<L> Moved<L> {
    fn unmoved(&self, point: &[f64]) -> Result<Scratch> {
        check_point(self.shift.len(), point)?;
        Ok(point.iter().zip(&self.shift).map(|(entry, shift)| entry - shift).collect())
    }
}

impl<L: Function> Function for Moved<L> {
    fn value(&self, point: &[f64]) -> Result<f64> {
        self.loss.value(&self.unmoved(point)?)
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        self.loss.subgradient(&self.unmoved(point)?, subgradient)
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        self.loss.derivative(&self.unmoved(point)?, direction)
    }

    fn divergence(&self, to: &[f64], from: &[f64]) -> Result<f64> {
        self.loss.divergence(&self.unmoved(to)?, &self.unmoved(from)?)
    }
}
