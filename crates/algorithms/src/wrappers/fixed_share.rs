//! Exponential weights that can change their mind.

use regretless_geometry::{ConvexSet, Error, Result, Simplex, Vector};
use regretless_numerics::{check, exp, reduce, vectorized};
use serde::{Deserialize, Serialize};

use crate::Learner;
use crate::limits::Scale;
use crate::saved::{check_rounds, require};

/// Hedge that spreads a share of the weight evenly after each round (Herbster and Warmuth, 1998),
/// so that it tracks a best expert who changes.
///
/// With log losses, step 1 and the default share of `1/(t + 1)`, the weights are a posterior, and
/// their mixture loses at most `ln(K·T)` in all to the best of the `K` experts.
///
/// ```
/// use regretless_algorithms::{FixedShare, Learner};
///
/// let mut learner = FixedShare::new(2, 1.0)?.with_share(0.01)?;
/// for t in 0..1010 {
///     learner.update(if t < 1000 { &[0.0, 1.0] } else { &[1.0, 0.0] })?;
/// }
/// assert!(learner.point()[1] > 0.9); // plain Hedge would need 1,000 rounds
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct FixedShare {
    step: Scale,
    share: Option<f64>,
    rounds: u64,
    /// The share keeps each far from underflow, so there is no need for logarithms.
    weights: Vec<f64>,
}

impl FixedShare {
    /// Equal weights on `experts` experts, with a share of `1/(t + 1)` after round `t`.
    ///
    /// # Errors
    ///
    /// If there are no experts, or `step` is not between `1e-100` and `1e100`.
    pub fn new(experts: usize, step: f64) -> Result<Self> {
        check::number("the number of experts", "at least 1", experts as f64, experts > 0)?;
        let weights = vec![(experts as f64).recip(); experts];
        Ok(Self { step: Scale::new("the step size", step)?, share: None, rounds: 0, weights })
    }

    /// The same learner with a constant share. About `k/T` suits `k` changes in `T` rounds.
    ///
    /// # Errors
    ///
    /// Unless `share` is between `1e-100` and 1.
    pub fn with_share(self, share: f64) -> Result<Self> {
        check::number("the share", "between 1e-100 and 1", share, (1e-100..=1.0).contains(&share))?;
        Ok(Self { share: Some(share), ..self })
    }
}

impl Learner for FixedShare {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        &self.weights
    }

    fn update(&mut self, losses: &[f64]) -> Result<()> {
        self.weights.check("the gradient", losses)?;
        self.rounds += 1;
        let (step, least, weights) = (self.step.get(), reduce::min(losses), &mut self.weights);
        vectorized(
            losses.len(),
            #[inline(always)]
            || {
                for (weight, loss) in weights.iter_mut().zip(losses) {
                    *weight *= exp(step * (least - loss));
                }
            },
        );
        let share = self.share.unwrap_or((self.rounds as f64 + 1.0).recip());
        let kept = (1.0 - share) / reduce::sum(weights, |weight| weight);
        let even = share / losses.len() as f64;
        for weight in weights {
            *weight = kept * *weight + even;
        }
        Ok(())
    }
}

impl Clone for FixedShare {
    fn clone(&self) -> Self {
        Self { weights: self.weights.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.step, self.share, self.rounds) = (source.step, source.share, source.rounds);
        self.weights.clone_from(&source.weights);
    }
}

#[derive(Deserialize)]
struct Saved {
    step: Scale,
    share: Option<f64>,
    rounds: u64,
    weights: Vec<f64>,
}

impl TryFrom<Saved> for FixedShare {
    type Error = Error;

    fn try_from(Saved { step, share, rounds, weights }: Saved) -> Result<Self> {
        check_rounds(rounds)?;
        let holds = Simplex::STANDARD.contains(&weights) && reduce::min(&weights) > 1e-200;
        require(holds, "the saved weights must be above 0 and sum to 1")?;
        share.into_iter().try_fold(Self { step, share: None, rounds, weights }, Self::with_share)
    }
}
