//! `n_j` rounds of `±size_j·e_j`, for each coordinate in turn.

use regretless_geometry::{Error, Result};
use regretless_numerics::check;

use crate::random::Random;
use crate::round::{NO_ROUND_LEFT, Round, dimension_of, oracle_from_draws};
use crate::{Linear, Oblivious};

/// Random signs on one coordinate at a time: coordinate `j` has `n_j` rounds of `±size_j·e_j`.
///
/// On a set that holds the rectangle with corner `θ`, any learner's expected regret is at least
/// `Σ |θ_j·size_j|·√(n_j/2)`. The hardest split has `n_j ∝ (θ_j·size_j)²`.
///
/// ```
/// use regretless_oracles::{Oracle, RectangleSigns};
///
/// let mut oracle = RectangleSigns::new(vec![1.0, 0.5], vec![1, 1], 7)?;
/// assert_eq!(oracle.gradient_at(&[0.0, 0.0])?[0].abs(), 1.0);
/// assert_eq!(oracle.gradient_at(&[0.0, 0.0])?[1].abs(), 0.5);
/// assert!(oracle.query(&[0.0, 0.0]).is_err());
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RectangleSigns {
    sizes: Vec<f64>,
    /// The number of rounds that have been played when each coordinate is done.
    ends: Vec<u64>,
    played: u64,
    random: Random,
    round: Round<Linear>,
}

impl RectangleSigns {
    /// The sequence with `rounds[j]` rounds of size `sizes[j]` on coordinate `j`.
    ///
    /// # Errors
    ///
    /// If the lists are empty or differ in length, a size is NaN or above `1e100`, or the total of
    /// the rounds overflows.
    pub fn new(sizes: Vec<f64>, rounds: Vec<u64>, seed: u64) -> Result<Self> {
        const TOO_MANY: Error = Error::Incompatible("the total of the rounds must be below 2⁶⁴");
        let dimension = dimension_of("the sizes", &sizes)?;
        check::length("the list of rounds", dimension, rounds.len())?;
        let mut ends = rounds;
        for j in 1..dimension {
            ends[j] = ends[j].checked_add(ends[j - 1]).ok_or(TOO_MANY)?;
        }
        let random = Random::new(*b"cornered", seed);
        Ok(Self { sizes, ends, played: 0, random, round: Round::new(dimension) })
    }

    /// The length of the sequence. A query beyond it fails.
    pub fn rounds(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }
}

impl Oblivious for RectangleSigns {
    type Loss = Linear;

    fn draw(&mut self, spent: Option<Linear>) -> Result<Linear> {
        let coordinate = self.ends.partition_point(|&end| end <= self.played);
        let size = self.sizes.get(coordinate).ok_or(NO_ROUND_LEFT)?;
        self.played += 1;
        let entry = self.random.sign() * size;
        Linear::written(spent, self.sizes.len(), |gradient| gradient[coordinate] = entry)
    }
}

oracle_from_draws!([] RectangleSigns);
