//! The floor from the losses' tangents, at the best common scale of their slopes.

use regretless_geometry::{Bounded, Error, Result, Row};
use regretless_numerics::{Finite, NonNegative, increasing_root, table};
use regretless_oracles::{Labelled, LossKind};
use serde::{Deserialize, Serialize};

use super::{Intercept, Tangent};
use crate::renumber::renumbered;

/// Each pair is for the rows whose slope is negative, and for the rest. A free intercept scales the
/// two apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LinearFloor {
    sums: [Sums; 2],
    /// `Σ s_t·z_t`, for each feature.
    gradients: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sums {
    /// `Σ|s_t|`.
    slopes: NonNegative,
    /// `Σ(ℓ_t(a_t) − s_t·a_t)`.
    heights: Finite,
    /// `P`.
    entropic: NonNegative,
    /// `V`.
    quadratic: NonNegative,
}

impl Sums {
    const ZERO: Self = Self {
        slopes: NonNegative::ZERO,
        heights: Finite::ZERO,
        entropic: NonNegative::ZERO,
        quadratic: NonNegative::ZERO,
    };

    fn plus(self, Tangent { prediction, value, slope }: Tangent, loss: &Labelled) -> Result<Self> {
        let square = if slope == 0.0 { 0.0 } else { slope * (slope / loss.weight()) };
        let (entropic, quadratic) = match loss.loss().kind() {
            LossKind::Logistic => (slope.abs(), square),
            LossKind::Squared | LossKind::Huber(_) => (0.0, square),
            LossKind::Poisson if loss.label() == 0.0 => (slope, 0.0),
            LossKind::Poisson => {
                (0.0, square / loss.label().max((prediction + loss.offset()).exp()))
            }
            // This is right for any loss that is never negative.
            _ => (0.0, 0.0),
        };
        self.increased([slope.abs(), value - slope * prediction, entropic, quadratic])
    }

    fn values(self) -> [f64; 4] {
        [self.slopes.get(), self.heights.get(), self.entropic.get(), self.quadratic.get()]
    }

    fn increased(self, [slopes, heights, entropic, quadratic]: [f64; 4]) -> Result<Self> {
        const NAME: &str = "a sum in the certificate";
        Ok(Self {
            slopes: NonNegative::new(NAME, self.slopes.get() + slopes)?,
            heights: Finite::new(NAME, self.heights.get() + heights)?,
            entropic: NonNegative::new(NAME, self.entropic.get() + entropic)?,
            quadratic: NonNegative::new(NAME, self.quadratic.get() + quadratic)?,
        })
    }

    /// A floor under the sum of the tangents' heights once their slopes are scaled by `theta`, and
    /// its derivative.
    fn height(self, theta: f64) -> (f64, f64) {
        let (entropic, quadratic) = (self.entropic.get(), self.quadratic.get());
        let rest = self.heights.get() - entropic * theta.max(f64::MIN_POSITIVE).ln();
        (
            theta * (rest + 0.5 * quadratic * (1.0 - theta)),
            rest - entropic + quadratic * (0.5 - theta),
        )
    }
}

impl LinearFloor {
    pub(super) fn new(dimension: usize) -> Self {
        Self { sums: [Sums::ZERO; 2], gradients: vec![[0.0; 2]; dimension] }
    }

    pub(super) fn dimension(&self) -> usize {
        self.gradients.len()
    }

    pub(super) fn record(&mut self, row: Row<'_>, tangent: Tangent, loss: &Labelled) -> Result<()> {
        let side = usize::from(tangent.slope >= 0.0);
        let sums = self.sums[side].plus(tangent, loss)?;
        table::grow(&mut self.gradients, row.dimension(), [0.0; 2])?;
        self.sums[side] = sums;
        table::prefetch_each(&self.gradients, row.upcoming());
        for (index, value) in row.entries() {
            self.gradients[index][side] += tangent.slope * value;
        }
        Ok(())
    }

    pub(super) fn plus(&self, other: &Self) -> Result<Self> {
        let [negative, rest] = [0, 1].map(|it| self.sums[it].increased(other.sums[it].values()));
        let mut gradients = self.gradients.clone();
        table::grow(&mut gradients, other.dimension(), [0.0; 2])?;
        for (pair, added) in gradients.iter_mut().zip(&other.gradients) {
            *pair = [pair[0] + added[0], pair[1] + added[1]];
        }
        Ok(Self { sums: [negative?, rest?], gradients })
    }

    pub(super) fn renumbered(&self, ids: &[u32]) -> Result<Self> {
        Ok(Self { sums: self.sums, gradients: renumbered(&self.gradients, ids, [0.0; 2])? })
    }

    pub(super) fn floor(&self, set: &impl Bounded, intercept: Intercept) -> Result<f64> {
        let slopes = self.sums.map(|sums| sums.slopes.get());
        let balanced =
            slopes.map(|own| if own > 0.0 { slopes[0].min(slopes[1]) / own } else { 0.0 });
        let with_any_intercept = self.floor_along(set, balanced)?;
        Ok(match intercept {
            Intercept::Free => with_any_intercept,
            Intercept::InTheSet => with_any_intercept.max(self.floor_along(set, [1.0; 2])?),
        })
    }

    /// The best floor with the negative slopes and the rest scaled in the ratio of `shares`.
    fn floor_along(&self, set: &impl Bounded, shares: [f64; 2]) -> Result<f64> {
        let opposite: Vec<f64> = self
            .gradients
            .iter()
            .map(|pair| -(shares[0] * pair[0] + shares[1] * pair[1]))
            .collect();
        let support = match set.support(&opposite) {
            Ok(f64::INFINITY) | Err(Error::Unbounded) => return Ok(0.0),
            support => support?,
        };
        let floor_and_derivative = |theta: f64| {
            let [first, second] = [0, 1].map(|side| self.sums[side].height(shares[side] * theta));
            (
                first.0 + second.0 - theta * support,
                shares[0] * first.1 + shares[1] * second.1 - support,
            )
        };
        let best =
            increasing_root(0.0, 1.0, |theta| Ok::<_, Error>(-floor_and_derivative(theta).1))?;
        Ok(floor_and_derivative(best).0.max(0.0))
    }
}
