//! Polynomial weights over experts' predictions, with a rate for each expert.

use regretless_geometry::{Error, Result};
use regretless_numerics::coordinate::clamp;
use regretless_numerics::{check, larger};
use serde::{Deserialize, Serialize};

use crate::saved::require;

/// Squares of regrets up to this size can be summed over any run.
const MAX_REGRET: f64 = 1e140;

/// Mixes the predictions of experts under any convex loss, with nothing to tune.
///
/// With `p` the mixture's prediction and `m_k` an expert's, the round's regret is
/// `r_k = ℓ′(p)·(p − m_k)`. It keeps `V_k = Σ r_k²` and `R_k ← max(R_k + r_k, −√V_k)`, and shares in
/// proportion to `max(R_k, 0)/V_k`. The floor lets an expert that was poor for long take over soon
/// after a change. Against each expert,
///
/// ```text
/// regret_k ≤ √(V_k·Φ),    Φ = Σ_j Σ_t r_jt² / V_j,t−1    (an expert's first term counts as 1)
/// ```
///
/// This is ML-Poly (Gaillard, Stoltz and van Erven, 2014), with that floor and no bound on losses.
/// [`Experts`](crate::Experts) has the plain rule, for experts who may sleep.
///
/// ```
/// use regretless_algorithms::PolynomialWeights;
///
/// let (mut mixer, forecasts, outcome) = (PolynomialWeights::new(3)?, [0.0, 4.0, 9.0], 8.5);
/// for _ in 0..1000 {
///     let mixed = mixer.mix(&forecasts)?;
///     mixer.update(&forecasts, mixed - outcome)?; // the slope of the squared loss
/// }
/// assert!((mixer.mix(&forecasts)? - outcome).abs() < 0.01);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct PolynomialWeights {
    regrets: Vec<f64>,
    squares: Vec<f64>,
    shares: Vec<f64>,
}

impl PolynomialWeights {
    /// Equal shares for this many experts.
    ///
    /// # Errors
    ///
    /// If there is no expert.
    pub fn new(experts: usize) -> Result<Self> {
        Saved { regrets: vec![0.0; experts], squares: vec![0.0; experts] }.try_into()
    }

    /// A mixer that has come to these `R_k` and `V_k`.
    ///
    /// # Errors
    ///
    /// If there is no expert, the lengths differ, or no run could give these sums.
    pub fn from_sums(regrets: &[f64], squares: &[f64]) -> Result<Self> {
        let regrets = regrets.iter().map(|regret| regret / 2.0).collect();
        Saved { regrets, squares: squares.iter().map(|square| square / 4.0).collect() }.try_into()
    }

    /// Each expert's `R_k` and `V_k`, as [`Self::from_sums`] takes them.
    pub fn sums(&self) -> impl ExactSizeIterator<Item = (f64, f64)> {
        self.regrets.iter().zip(&self.squares).map(|(regret, square)| (2.0 * regret, 4.0 * square))
    }

    /// Each expert's share. They add up to 1.
    #[inline]
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// The mean of `predictions` under the shares.
    ///
    /// # Errors
    ///
    /// Unless there is one prediction for each expert, and the mean is finite.
    #[inline(always)]
    pub fn mix(&self, predictions: &[f64]) -> Result<f64> {
        check::length("the predictions", self.shares.len(), predictions.len())?;
        let mixed: f64 = predictions.iter().zip(&self.shares).map(|(it, share)| it * share).sum();
        Ok(check::number("the mean prediction", "finite", mixed, mixed.is_finite())?)
    }

    /// Ends a round in which the loss had `slope` at the [mix](Self::mix) of `predictions`.
    ///
    /// # Errors
    ///
    /// As [`Self::mix`], or if the slope is NaN or above `1e100` in size. Nothing changes then.
    #[inline(always)]
    pub fn update(&mut self, predictions: &[f64], slope: f64) -> Result<()> {
        let mixed = self.mix(predictions)?;
        check::number("the slope", check::MODERATE, slope, slope.abs() <= check::SIZE_LIMIT)?;
        let sums = self.regrets.iter_mut().zip(&mut self.squares);
        for ((total, square), prediction) in sums.zip(predictions) {
            let regret = clamp(slope * (0.5 * mixed - 0.5 * prediction), (-MAX_REGRET, MAX_REGRET));
            *square += regret * regret;
            *total = larger(-square.sqrt(), *total + regret);
        }
        self.share_out();
        Ok(())
    }

    /// While the mixture is behind no expert, all share alike.
    #[inline(always)]
    fn share_out(&mut self) {
        let sums = self.regrets.iter().zip(&self.squares);
        for (share, (&regret, &square)) in self.shares.iter_mut().zip(sums) {
            *share = larger(0.0, regret) / larger(f64::MIN_POSITIVE, square);
        }
        let total: f64 = self.shares.iter().sum();
        if total > 0.0 {
            self.shares.iter_mut().for_each(|share| *share /= total);
        } else {
            self.shares.fill((self.regrets.len() as f64).recip());
        }
    }
}

/// Both are sums of half the regrets, whose differences cannot overflow.
#[derive(Serialize, Deserialize)]
struct Saved {
    regrets: Vec<f64>,
    squares: Vec<f64>,
}

impl From<PolynomialWeights> for Saved {
    fn from(PolynomialWeights { regrets, squares, .. }: PolynomialWeights) -> Self {
        Self { regrets, squares }
    }
}

impl TryFrom<Saved> for PolynomialWeights {
    type Error = Error;

    fn try_from(Saved { regrets, squares }: Saved) -> Result<Self> {
        require(!regrets.is_empty(), "a mixture needs an expert")?;
        check::length("the squared regrets", regrets.len(), squares.len())?;
        // By Cauchy and Schwarz, a sum of under 2⁶⁴ terms is within 2³² times their norm.
        let is_possible = |(regret, square): (&f64, &f64)| {
            (0.0..=1e300).contains(square) && regret.abs() <= 1e10 * square.sqrt().max(1e-150)
        };
        require(regrets.iter().zip(&squares).all(is_possible), "the saved regrets are not valid")?;
        let mut mixer = Self { shares: vec![0.0; regrets.len()], regrets, squares };
        mixer.share_out();
        Ok(mixer)
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::PolynomialWeights;

    /// Under the absolute loss. The best expert changes midway, and the errors grow a thousandfold.
    #[test]
    fn the_mixture_keeps_its_bound_against_every_expert() {
        let mut mixer = PolynomialWeights::new(9).unwrap();
        let (mut regrets, mut squares, mut potential) = ([0.0; 9], [0.0; 9], 0.0);
        for round in 0..4000_u32 {
            let (time, best) = (f64::from(round), if round < 2000 { 1.0 } else { 6.0 });
            let predictions: [f64; 9] = from_fn(|expert| {
                let expert = expert as f64;
                (1.0 + time / 4.0) * (0.1 + (expert - best).abs()) * (time * expert + 1.0).sin()
            });
            let blend = mixer.mix(&predictions).unwrap();
            for (expert, prediction) in predictions.iter().enumerate() {
                let square = (blend - prediction).powi(2);
                potential += if round == 0 { 1.0 } else { square / squares[expert] };
                squares[expert] += square;
                regrets[expert] += blend.abs() - prediction.abs();
                assert!(regrets[expert] <= (squares[expert] * potential).sqrt());
            }
            mixer.update(&predictions, blend.signum()).unwrap();
        }
        assert!(mixer.shares()[6] > 0.8, "{:?}", mixer.shares());
    }

    #[test]
    fn a_refused_round_changes_nothing() {
        let mut mixer = PolynomialWeights::new(2).unwrap();
        mixer.update(&[1.0, 2.0], 1.0).unwrap();
        let before = mixer.clone();
        for (predictions, slope) in [(&[1.0][..], 1.0), (&[1.0, f64::NAN], 1.0), (&[1.0; 2], 1e200)]
        {
            assert!(mixer.update(predictions, slope).is_err());
            assert_eq!(mixer, before);
        }
    }
}
