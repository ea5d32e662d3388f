//! The squared p-norm.

use regretless_geometry::{Error, LpNorm, Norm, Result, Vector};
use regretless_numerics::reduce::CACHED;
use regretless_numerics::{check, exp, ln, reduce, vectorized};
use serde::{Deserialize, Serialize};

use super::{MirrorPoint, Regularizer, function_from_the_origin};

/// `h(x) = ‖x‖_a²/(2(a − 1))` for `1 < a ≤ 2`, which is 1-strongly convex for `‖·‖_a`. As `a` falls
/// towards 1, it suits ever sparser answers.
///
/// ```
/// use regretless_divergences::{Minimize, Regularizer, SquaredNorm, Step};
/// use regretless_geometry::Whole;
///
/// let regularizer = SquaredNorm::new(1.25)?;
/// let mut iterate = regularizer.iterate(&[0.0, 0.0])?;
/// regularizer.minimize(&Whole, &Step::new(&[-2.0, -1.0][..], 1.0)?, &mut iterate)?;
/// let point = iterate.point();
/// assert!((point[0] / point[1] - 16.0).abs() < 1e-12); // twice the gradient, 2⁴ times the move
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct SquaredNorm(f64);

impl SquaredNorm {
    /// The regularizer with exponent `a`.
    ///
    /// # Errors
    ///
    /// Unless `1 < a ≤ 2`.
    pub fn new(exponent: f64) -> Result<Self> {
        Ok(Self(check::number(
            "the regularizer's exponent",
            "above 1 and at most 2",
            exponent,
            exponent > 1.0 && exponent <= 2.0,
        )?))
    }

    /// The exponent `a`.
    pub fn exponent(&self) -> f64 {
        self.0
    }

    /// Sets the point from the image, having shrunk both so that `‖x‖_a ≤ radius`.
    pub(super) fn map_back(self, iterate: &mut MirrorPoint, radius: f64) {
        self.map_back_below(reduce::max_size(&iterate.image), iterate, radius);
    }

    /// The same, given the largest size of an entry of the image.
    pub(super) fn map_back_below(self, largest: f64, iterate: &mut MirrorPoint, radius: f64) {
        let excess = self.0 - 1.0;
        let (factor, norm) =
            duality_map(&iterate.image, largest, excess.recip(), excess, &mut iterate.point);
        // The map is homogeneous, so point and image scale together.
        let shrink = if norm > radius { radius / norm } else { 1.0 };
        iterate.point.scale(factor * shrink);
        if shrink < 1.0 {
            iterate.image.scale(shrink);
        }
    }
}

/// Writes a multiple of `size·∇(‖·‖_p²/2)` at `input`, for `p = power + 1` and
/// `largest = ‖input‖_∞`. Returns the factor that is still to be applied, and `size·‖input‖_p`,
/// which is the dual norm that it then has.
fn duality_map(
    input: &[f64],
    largest: f64,
    power: f64,
    size: f64,
    output: &mut [f64],
) -> (f64, f64) {
    if largest == 0.0 {
        output.fill(0.0);
        return (0.0, 0.0);
    }
    let mut powers = 0.0;
    for (input, output) in input.chunks(CACHED).zip(output.chunks_mut(CACHED)) {
        // Two short loops keep more entries in flight than one long one.
        vectorized(
            input.len(),
            #[inline(always)]
            || {
                for (mapped, entry) in output.iter_mut().zip(input) {
                    *mapped = power * ln(entry.abs() / largest);
                }
                for (mapped, entry) in output.iter_mut().zip(input) {
                    *mapped = exp(*mapped).copysign(*entry);
                }
            },
        );
        powers += input.dot(output) / largest;
    }
    let norm = size * largest * powers.powf((power + 1.0).recip());
    (norm / powers.powf(power / (power + 1.0)), norm)
}

/// `(1 + e)^k − 1 − k·e` for `e ≥ −1`, by its series where that would cancel.
fn power_gap(k: f64, e: f64) -> f64 {
    if e.abs() > 0.1 {
        return (1.0 + e).max(0.0).powf(k) - 1.0 - k * e;
    }
    let mut term = k * e;
    (2..20).map(f64::from).fold(0.0, |sum, n| {
        term *= (k - (n - 1.0)) / n * e;
        sum + term
    })
}

impl TryFrom<f64> for SquaredNorm {
    type Error = Error;

    fn try_from(exponent: f64) -> Result<Self> {
        Self::new(exponent)
    }
}

impl Regularizer for SquaredNorm {
    type Point = [f64];
    type Iterate = MirrorPoint;

    fn iterate(&self, point: &[f64]) -> Result<MirrorPoint> {
        check::finite("the point", point)?;
        let (excess, mut image) = (self.0 - 1.0, point.origin());
        let (factor, _) =
            duality_map(point, reduce::max_size(point), excess, excess.recip(), &mut image);
        image.scale(factor);
        Ok(MirrorPoint { point: point.to_vec(), image })
    }

    /// In units of `‖from‖`, `‖to‖^a = 1 + linear + gaps`, where `gaps` sums each coordinate's own
    /// divergence. Raising that to `2/a` leaves two terms that are never negative.
    fn distance(&self, to: &MirrorPoint, from: &MirrorPoint) -> Result<f64> {
        check::length("the point", from.point.len(), to.point.len())?;
        let (a, unit, reach) = (self.0, self.norm(&from.point)?, self.norm(&to.point)?);
        if reach >= 2.0 * unit {
            return Ok(0.5 * (reach * reach + unit * unit) / (a - 1.0) - from.image.dot(&to.point));
        }
        let (mut linear, mut gaps) = (0.0, 0.0);
        for ((&to, &from), image) in to.point.iter().zip(&from.point).zip(&from.image) {
            let tangent = a * ((a - 1.0) * image / unit) * ((to - from) / unit);
            let power = (from / unit).abs().powf(a);
            linear += tangent;
            gaps += if (to - from).abs() < from.abs() {
                power * power_gap(a, (to - from) / from)
            } else {
                (to / unit).abs().powf(a) - power - tangent
            };
        }
        Ok(0.5 * unit * unit / (a - 1.0) * (power_gap(2.0 / a, linear + gaps) + 2.0 / a * gaps))
    }

    fn norm(&self, vector: &[f64]) -> Result<f64> {
        LpNorm::new(self.0)?.norm(vector)
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        LpNorm::new(self.0)?.dual_norm(gradient)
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

function_from_the_origin!(SquaredNorm);
