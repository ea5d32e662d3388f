//! AdaHedge's schedule.

use regretless_divergences::Entropy;
use regretless_geometry::{Result, Simplex, Vector};
use regretless_numerics::NonNegative;
use serde::{Deserialize, Serialize};

use super::{Round, Schedule};

/// The entropy with weight `Δ_t/ln d`, where `Δ_t` sums the mixability gaps
/// `⟨g, w⟩ + weight·ln Σ w_j·exp(−g_j/weight)`. See [`methods::ada_hedge`](crate::methods::ada_hedge).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AdaHedgeSchedule {
    entropy: Entropy,
    weight: NonNegative,
}

impl AdaHedgeSchedule {
    /// The schedule before any loss, which follows the leader.
    pub fn new(simplex: Simplex) -> Self {
        Self { entropy: Entropy::new(simplex), weight: NonNegative::ZERO }
    }
}

impl Schedule for AdaHedgeSchedule {
    type Regularizer = Entropy;

    fn regularizer(&self) -> &Entropy {
        &self.entropy
    }

    fn weight(&self) -> f64 {
        self.weight.get()
    }

    fn observe(&mut self, round: &Round<'_, Entropy>) -> Result<()> {
        let (losses, weight, total) =
            (round.gradient(), self.weight(), self.entropy.simplex().total());
        let mean = losses.dot(round.point()) / total;
        let gap = if weight == 0.0 {
            let played = losses.iter().zip(round.point()).filter(|(_, share)| **share > 0.0);
            played.map(|(loss, _)| mean - loss).fold(0.0, f64::max)
        } else {
            // Each term is weight·ln(w_j·exp((mean − g_j)/weight)), which cannot overflow.
            let terms = || {
                losses
                    .iter()
                    .zip(round.iterate().image())
                    .map(|(loss, log)| (mean - loss) + weight * (log - total.ln()))
            };
            let top = terms().fold(f64::NEG_INFINITY, f64::max);
            top + weight * terms().map(|term| ((term - top) / weight).exp()).sum::<f64>().ln()
        };
        let range = (losses.len().max(2) as f64).ln();
        self.weight = NonNegative::new("AdaHedge's weight", weight + gap.max(0.0) / range)?;
        Ok(())
    }

    fn is_exact(&self) -> bool {
        true
    }
}
