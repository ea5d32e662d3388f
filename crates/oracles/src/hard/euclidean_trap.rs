//! `n/4` pairs `(u, −u)`, then `v` for `n(1 + ε)/4` rounds and `−v` for `n(1 − ε)/4`.

use regretless_geometry::{Result, Vector};
use regretless_numerics::check;

use super::preconditioner::{Preconditioner, check_scales};
use crate::round::{NO_ROUND_LEFT, Round, oracle_from_draws};
use crate::{Linear, Oblivious};

/// The linear losses on which `θ ← θ − Bg` has large regret, however `B` is tuned (Levy and
/// Duchi).
///
/// Of its `n` rounds, the first half are pairs `(u, −u)`, which punish long steps. Then come
/// `n(1 + ε)/4` rounds of `v` and `n(1 − ε)/4` of `−v`, to the nearest whole numbers, which punish
/// short ones.
///
/// ```
/// use regretless_geometry::Vector;
/// use regretless_oracles::{EuclideanTrap, Oracle, Preconditioner};
///
/// let (dimension, step) = (64, 0.02);
/// let mut trap = EuclideanTrap::lp_ball(1.0, &Preconditioner::scalar(dimension, step)?, 256)?;
/// let comparator = trap.comparator().to_vec();
/// let (mut point, mut regret) = (vec![0.0; dimension], 0.0);
/// for _ in 0..trap.rounds() {
///     let gradient = trap.gradient_at(&point)?;
///     regret += gradient.dot(&point) - gradient.dot(&comparator);
///     point.add_scaled(-step, gradient);
/// }
/// assert_eq!(trap.lower_bound(), 64.0);
/// assert!(regret >= 64.0);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EuclideanTrap {
    /// `u`.
    swing: Vec<f64>,
    /// `v`.
    push: Vec<f64>,
    comparator: Vec<f64>,
    lower_bound: f64,
    rounds: u64,
    /// The number of rounds of `−v`.
    reversals: u64,
    played: u64,
    round: Round<Linear>,
}

impl EuclideanTrap {
    /// The sequence for the unit ℓp ball, with gradients in the unit ball of the dual norm `p*`.
    ///
    /// Here `u = d^(−1/p*)·s` for signs with `sᵀBs ≥ tr B`, `v = e_j` at the least `B_jj`, and
    /// `ε = min(1, 2/(n·B_jj))`. The regret is at least `½·min(n/2, √(2n)·d^(1/2 − 1/p*))`.
    ///
    /// # Errors
    ///
    /// Unless `1 ≤ p ≤ 2` and `rounds` is a positive multiple of 4.
    pub fn lp_ball(p: f64, preconditioner: &Preconditioner, rounds: u64) -> Result<Self> {
        check::number("the exponent p", "from 1 to 2", p, (1.0..=2.0).contains(&p))?;
        let Preconditioner { diagonal, signs, .. } = preconditioner;
        let dimension = diagonal.len();
        let size = (dimension as f64).powf(p.recip() - 1.0);
        let slowest = greatest(dimension, |j| -diagonal[j]);
        let swing = signs.iter().map(|sign| size * sign).collect();
        let (push, comparator) = (axis(dimension, slowest, 1.0), axis(dimension, slowest, -1.0));
        let separation = size * (dimension as f64).sqrt();
        Self::new(swing, push, comparator, diagonal[slowest].recip(), separation, rounds)
    }

    /// The sequence for the box `[−1, 1]^d`, with gradients that obey `‖β⊙g‖₁ ≤ 1` for the weights
    /// `β`.
    ///
    /// For `B = ηI`, `u = e_j/β_j` at the least `β_j`, every entry of `v` is `1/‖β‖₁`, and
    /// `ε = min(1, 2‖β‖₁/(nη))`. The regret is at least `½·min(dn/(2‖β‖₁), √(2dn)/min β)`. For another
    /// `B`, `j` maximizes `√B_jj/β_j` and the second term is `d·√(2n·B_jj/1ᵀB1)/β_j`, which a good
    /// diagonal makes small.
    ///
    /// # Errors
    ///
    /// Unless there is a weight from `1e-100` to `1e100` for each coordinate, and `rounds` is a
    /// positive multiple of 4.
    pub fn unit_box(weights: &[f64], preconditioner: &Preconditioner, rounds: u64) -> Result<Self> {
        let Preconditioner { diagonal, total, .. } = preconditioner;
        let dimension = diagonal.len();
        check::length("the list of weights", dimension, weights.len())?;
        check_scales("the weights", weights)?;
        let sum: f64 = weights.iter().sum();
        let speed = |j: usize| diagonal[j].sqrt() / weights[j];
        let fastest = greatest(dimension, speed);
        let swing = axis(dimension, fastest, weights[fastest].recip());
        let (push, comparator) = (vec![sum.recip(); dimension], vec![-1.0; dimension]);
        let arrival = dimension as f64 * sum / total;
        Self::new(swing, push, comparator, arrival, speed(fastest) * sum / total.sqrt(), rounds)
    }

    /// `arrival` is the number of pushes after which the method does as well as the comparator,
    /// which is the costliest surplus of `v` over `−v`. `separation` is at most `√(uᵀBu/vᵀBv)`.
    fn new(
        swing: Vec<f64>,
        push: Vec<f64>,
        comparator: Vec<f64>,
        arrival: f64,
        separation: f64,
        rounds: u64,
    ) -> Result<Self> {
        let (n, holds) = (rounds as f64, rounds > 0 && rounds.is_multiple_of(4));
        check::number("the number of rounds", "a positive multiple of 4", n, holds)?;
        let gain = -push.dot(&comparator);
        let lower_bound = 0.5 * gain * (0.5 * n).min((2.0 * n).sqrt() * separation);
        let reversals = (rounds / 4).saturating_sub((0.5 * arrival).round() as u64);
        let round = Round::new(push.len());
        Ok(Self { swing, push, comparator, lower_bound, rounds, reversals, played: 0, round })
    }

    /// The same sequence with `ε = 1`, so that `−v` is never played. Projection defeats a small `ε`:
    /// compare projected methods on this.
    #[must_use]
    pub fn one_sided(self) -> Self {
        Self { reversals: 0, ..self }
    }

    /// The length `n` of the sequence. A query beyond it fails.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// A best point of the set in hindsight.
    pub fn comparator(&self) -> &[f64] {
        &self.comparator
    }

    /// The regret that unprojected steps from 0 must pay, as the constructor states it.
    /// [`one_sided`](Self::one_sided) keeps the number, as a yardstick, but not the guarantee.
    pub fn lower_bound(&self) -> f64 {
        self.lower_bound
    }
}

/// The first index below `count` at which `score` is greatest.
fn greatest(count: usize, score: impl Fn(usize) -> f64) -> usize {
    (1..count).fold(0, |best, j| if score(j) > score(best) { j } else { best })
}

/// `size·e_index`.
fn axis(dimension: usize, index: usize, size: f64) -> Vec<f64> {
    (0..dimension).map(|j| if j == index { size } else { 0.0 }).collect()
}

impl Oblivious for EuclideanTrap {
    type Loss = Linear;

    fn draw(&mut self, spent: Option<Linear>) -> Result<Linear> {
        let (direction, is_forward) = match self.played {
            played if played < self.rounds / 2 => (&self.swing, played.is_multiple_of(2)),
            played if played < self.rounds => (&self.push, played < self.rounds - self.reversals),
            _ => return Err(NO_ROUND_LEFT),
        };
        self.played += 1;
        let sign = if is_forward { 1.0 } else { -1.0 };
        Linear::written(spent, direction.len(), |gradient| gradient.add_scaled(sign, direction))
    }
}

oracle_from_draws!([] EuclideanTrap);
