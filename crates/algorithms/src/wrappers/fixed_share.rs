//! Exponential weights that can change their mind.

use regretless_divergences::{Entropy, Minimize, MirrorPoint, Regularizer, Step};
use regretless_geometry::internal::{NonNegative, Positive, check};
use regretless_geometry::{Result, Simplex, Vector};
use serde::{Deserialize, Serialize};

use crate::Learner;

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
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FixedShare {
    step: Positive,
    share: Option<NonNegative>,
    rounds: u64,
    weights: MirrorPoint,
}

impl FixedShare {
    /// Equal weights on `experts` experts, with a share of `1/(t + 1)` after round `t`.
    ///
    /// # Errors
    ///
    /// If there are no experts, or `step` is not positive and finite.
    pub fn new(experts: usize, step: f64) -> Result<Self> {
        check::number("the number of experts", "at least 1", experts as f64, experts > 0)?;
        let weights = Entropy::default().iterate(&vec![(experts as f64).recip(); experts])?;
        Ok(Self { step: Positive::new("the step size", step)?, share: None, rounds: 0, weights })
    }

    /// The same learner with a constant share. About `k/T` suits `k` changes in `T` rounds.
    ///
    /// # Errors
    ///
    /// Unless `share` is above 0 and at most 1.
    pub fn with_share(self, share: f64) -> Result<Self> {
        check::number("the share", "above 0 and at most 1", share, share > 0.0 && share <= 1.0)?;
        Ok(Self { share: Some(share.try_into()?), ..self })
    }
}

impl Learner for FixedShare {
    type Point = [f64];

    fn point(&self) -> &[f64] {
        self.weights.point()
    }

    fn update(&mut self, losses: &[f64]) -> Result<()> {
        self.point().check("the gradient", losses)?;
        let (entropy, mut posterior) = (Entropy::default(), self.weights.clone());
        entropy.minimize(
            &Simplex::STANDARD,
            &Step::new(losses, self.step.get())?,
            &mut posterior,
        )?;
        let share = self.share.map_or((self.rounds as f64 + 2.0).recip(), NonNegative::get);
        let even = share / losses.len() as f64;
        let shared: Vec<f64> =
            posterior.point().iter().map(|weight| (1.0 - share) * weight + even).collect();
        self.weights = entropy.iterate(&shared)?;
        self.rounds = self.rounds.saturating_add(1);
        Ok(())
    }
}
