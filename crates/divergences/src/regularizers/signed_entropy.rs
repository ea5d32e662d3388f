//! The entropy on the ℓ1 ball.

use regretless_geometry::{ConvexSet, Error, L1Ball, LpNorm, Norm, Result, Vector};
use regretless_numerics::{check, exp, increasing_root, reduce, vectorized};
use serde::{Deserialize, Serialize};

use super::entropy::relative_entropy;
use super::{Minimize, MirrorPoint, Regularizer, Step};
use crate::L1Only;

/// The entropy of the most even way to write a point of the ℓ1 ball as a mixture of its `2d`
/// corners. The image `θ` stands for the point `x_j = radius·sinh θ_j / Σ cosh θ_k`.
///
/// It is `1/radius`-strongly convex for the ℓ1 norm, and at most `radius·ln(2d)` from the origin.
///
/// ```
/// use regretless_divergences::{Minimize, Regularizer, SignedEntropy, Step};
/// use regretless_geometry::L1Ball;
///
/// let ball = L1Ball::new(2.0)?;
/// let entropy = SignedEntropy::new(ball)?;
/// let mut iterate = entropy.iterate(&[0.0, 0.0])?;
/// entropy.minimize(&ball, &Step::new(&[50.0, 0.0][..], 1.0)?, &mut iterate)?;
/// assert_eq!(iterate.point(), [-2.0, 0.0]);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "L1Ball")]
pub struct SignedEntropy(L1Ball);

impl SignedEntropy {
    /// The entropy for `ball`.
    ///
    /// # Errors
    ///
    /// If its radius is 0.
    pub fn new(ball: L1Ball) -> Result<Self> {
        check::number("the radius", "above 0 for the entropy", ball.radius(), ball.radius() > 0.0)?;
        Ok(Self(ball))
    }

    /// The ball.
    pub fn ball(&self) -> L1Ball {
        self.0
    }

    /// The weight of each corner, with its logarithm.
    fn corners(self, image: &[f64]) -> impl Iterator<Item = (f64, f64)> {
        let (top, partition) = partition(image);
        let shift = (self.0.radius() / partition).ln();
        image
            .iter()
            .flat_map(|&entry| [entry, -entry])
            .map(move |entry| (entry - top) + shift)
            .map(|log| (log.exp(), log))
    }
}

/// `top = max |θ_j|`, and `Σ exp(±θ_j − top)`.
fn partition(image: &[f64]) -> (f64, f64) {
    let top = reduce::max_size(image);
    (
        top,
        reduce::sum(
            image,
            #[inline(always)]
            |entry| exp(entry - top) + exp(-entry - top),
        ),
    )
}

/// `sinh x` for `|x| < 0.1`, where a difference of exponentials would cancel.
#[inline(always)]
fn small_sinh(x: f64) -> f64 {
    let series = [1.0 / 72.0, 1.0 / 42.0, 1.0 / 20.0, 1.0 / 6.0];
    x * series.iter().fold(1.0, |sum, ratio| 1.0 + sum * (ratio * x * x))
}

impl TryFrom<L1Ball> for SignedEntropy {
    type Error = Error;

    fn try_from(ball: L1Ball) -> Result<Self> {
        Self::new(ball)
    }
}

impl Regularizer for SignedEntropy {
    type Point = [f64];
    type Iterate = MirrorPoint;

    /// Opposite corners weigh `(√(x_j² + c²) ± x_j)/2`, for the `c` that uses the whole radius.
    fn iterate(&self, point: &[f64]) -> Result<MirrorPoint> {
        check::finite("the point", point)?;
        if point.is_empty() || !self.0.contains(point) {
            return Err(Error::Incompatible("the point is outside the entropy's ℓ1 ball"));
        }
        let radius = self.0.radius();
        let excess = |spare: f64| -> Result<f64> {
            Ok(point.iter().map(|entry| (entry / radius).hypot(spare)).sum::<f64>() - 1.0)
        };
        // On the sphere c is 0 and the image infinite. A point within rounding of it stands in.
        let spare = increasing_root(1e-150, (point.len() as f64).recip(), excess)?;
        Ok(MirrorPoint {
            point: point.to_vec(),
            image: point.iter().map(|entry| (entry / radius / spare).asinh()).collect(),
        })
    }

    fn distance(&self, to: &MirrorPoint, from: &MirrorPoint) -> Result<f64> {
        check::length("the point", from.point.len(), to.point.len())?;
        Ok(self
            .corners(&to.image)
            .zip(self.corners(&from.image))
            .map(|(to, from)| relative_entropy(to, from))
            .sum())
    }

    fn norm(&self, vector: &[f64]) -> Result<f64> {
        Ok(LpNorm::L1.norm(vector)? / self.0.radius().sqrt())
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        Ok(LpNorm::L1.dual_norm(gradient)? * self.0.radius().sqrt())
    }

    fn add_gradient_change(
        &self,
        factor: f64,
        to: &MirrorPoint,
        from: &MirrorPoint,
        sum: &mut [f64],
    ) {
        to.add_image_change(factor, from, sum);
    }
}

impl<P: L1Only> Minimize<L1Ball, P> for SignedEntropy {
    fn minimize(
        &self,
        ball: &L1Ball,
        step: &Step<'_, [f64], P>,
        iterate: &mut MirrorPoint,
    ) -> Result<()> {
        if *ball != self.0 {
            return Err(Error::Incompatible(
                "the entropy was made for an ℓ1 ball of another radius",
            ));
        }
        iterate.step_image(
            step.linear(),
            step.size(),
            step.penalty_weight() * step.penalty().l1(),
        )?;
        let MirrorPoint { point, image } = iterate;
        let (top, partition) = partition(image);
        let twice_unit = 2.0 * exp(-top);
        vectorized(
            point.len(),
            #[inline(always)]
            || {
                for (entry, image) in point.iter_mut().zip(&*image) {
                    let difference = exp(image - top) - exp(-image - top);
                    *entry = if image.abs() < 0.1 {
                        twice_unit * small_sinh(*image)
                    } else {
                        difference
                    };
                }
            },
        );
        point.scale(ball.radius() / partition);
        Ok(())
    }

    fn is_exact(&self, _: &L1Ball, _: &P) -> bool {
        true
    }
}
