//! Soft-Bayes.

use regretless_geometry::{ConvexSet, Error, Result, Simplex};
use regretless_numerics::{check, reduce};
use serde::{Deserialize, Serialize};

use super::drifted;
use crate::Learner;
use crate::saved::{check_rounds, require};

/// Soft-Bayes (Orseau, Lattimore and Legg, 2017): a portfolio of `N` assets, or a mixture under log
/// loss, in `O(N)` a round. It has nothing to tune, and prices may fall to 0.
///
/// The gradient of `−ln⟨r, x⟩` is `−y`, with `y = r/⟨x, r⟩`. With `η_t = √(ln N/(2Nt))` and
/// `k = η_{t+1}/η_t`:
///
/// ```text
/// x ← k·x⊙(1 − η_t + η_t·y) + (1 − k)/N
/// regret ≤ 2√(2(T + 1)·N·ln N) + (N/2 + ln N)·ln(T + 1) + ln N
/// ```
///
/// ```
/// use regretless_algorithms::{Learner, SoftBayes};
/// use regretless_geometry::Vector;
///
/// // Each day one of the two assets is wiped out. The best mix is 3 to 1.
/// let mut learner = SoftBayes::new(2)?;
/// for day in 0..4000 {
///     let relatives = if day % 4 == 0 { [0.0, 2.0] } else { [2.0, 0.0] };
///     let growth = learner.point().dot(&relatives);
///     learner.update(&relatives.map(|relative| -relative / growth))?;
/// }
/// assert!((learner.point()[0] - 0.75).abs() < 0.02);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct SoftBayes {
    rounds: u64,
    weights: Vec<f64>,
}

impl SoftBayes {
    /// Equal weights on `assets` assets.
    ///
    /// # Errors
    ///
    /// If there are none.
    pub fn new(assets: usize) -> Result<Self> {
        check::number("the number of assets", "at least 1", 0.0, assets > 0)?;
        Ok(Self { rounds: 0, weights: vec![(assets as f64).recip(); assets] })
    }

    /// The bound on the logarithm of the best constant mix's wealth over this learner's, so far.
    pub fn regret_bound(&self) -> f64 {
        let (assets, next) = (self.weights.len() as f64, (self.rounds + 1) as f64);
        let log = assets.ln();
        2.0 * (2.0 * next * assets * log).sqrt() + (0.5 * assets + log) * next.ln() + log
    }
}

impl Learner for SoftBayes {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        &self.weights
    }

    /// The gradient's size does not matter. It is refused too if it has a positive entry, or is 0.
    fn update(&mut self, gradient: &[f64]) -> Result<()> {
        let posterior = drifted(&self.weights, gradient)?;
        self.rounds += 1;
        let (assets, round) = (self.weights.len() as f64, self.rounds as f64);
        let rate = (assets.ln() / (2.0 * assets * round)).sqrt();
        let kept = (round / (round + 1.0)).sqrt();
        // This is 1 − k, in a form that does not cancel.
        let shared = ((round + 1.0) * (1.0 + kept)).recip();
        for (weight, posterior) in self.weights.iter_mut().zip(&*posterior) {
            *weight = kept * (*weight + rate * (posterior - *weight)) + shared / assets;
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Saved {
    rounds: u64,
    weights: Vec<f64>,
}

impl TryFrom<Saved> for SoftBayes {
    type Error = Error;

    fn try_from(Saved { rounds, weights }: Saved) -> Result<Self> {
        check_rounds(rounds)?;
        let holds = Simplex::STANDARD.contains(&weights) && reduce::min(&weights) > 0.0;
        require(holds, "the saved weights must be above 0 and sum to 1")?;
        Ok(Self { rounds, weights })
    }
}
