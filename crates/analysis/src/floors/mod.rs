//! Certificates from a floor under the best total loss in a set.

mod curvature;
mod linear;
mod quadratic;

use regretless_divergences::ScalarLoss;
use regretless_geometry::{AnySet, Bounded, Result, Row};
use regretless_numerics::{NonNegative, check};
use regretless_oracles::Labelled;
use serde::{Deserialize, Serialize};

use self::curvature::CurvatureFloor;
use self::linear::LinearFloor;

/// A bound on the regret of any predictor, against the linear models of a set named afterwards.
///
/// Regret is the total loss less `min L(u)` over the set, where `L(u) = Σ ℓ_t(⟨z_t, u⟩)`. So any
/// floor under that minimum certifies the run. The predictions `a_t` may come from anywhere, and
/// need not be those of a point in the set. The certificate is never above the total loss, and is
/// negative if the predictor provably beat the whole set.
///
/// ```
/// use regretless_analysis::FloorCertificate;
/// use regretless_geometry::{L2Ball, Row};
/// use regretless_oracles::Loss;
///
/// // Guessing 0 for these labels loses 6.5. The best weight is 1, which loses 2.5.
/// let ball = L2Ball::new(1.0)?;
/// let mut linear = FloorCertificate::new(1);
/// let mut curved = FloorCertificate::with_curvature(1, ball)?;
/// for label in [2.0, 3.0] {
///     let (row, loss) = (Row::new(&[0], &[1.0])?, Loss::SQUARED.at(label));
///     linear.record(row, 0.0, &loss)?;
///     curved.record(row, 0.0, &loss)?;
/// }
/// assert!((4.0..4.1).contains(&linear.value(&ball)?));
/// assert!((curved.value(&ball)? - 4.0).abs() < 1e-6);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
///
/// # The linear floor
///
/// With the slopes `s_t = ℓ_t′(a_t)` and the set's support function `σ`, the tangents give
/// `F = Σ(ℓ_t(a_t) − s_t·a_t) − σ(−Σ s_t·z_t)`. The tangents of slope `θ·s_t` give more:
///
/// `min L ≥ θ·F − P·θ·ln θ + V·θ(1 − θ)/2`, for each `θ` from 0 to 1.
///
/// | Loss | A row of weight 1 adds to `P` | and to `V` |
/// | --- | --- | --- |
/// | logistic | `∣s∣` | `s²` |
/// | squared, Huber | | `s²` |
/// | Poisson, `y = 0` | `s` | |
/// | Poisson, `y > 0` | | `s²/max(y, eᵃ)` |
///
/// The tangent of slope `θ·s` has the height `−ℓ*(θ·s)` at 0, and that is `min ℓ ≥ 0` when `θ = 0`.
/// The table bounds its second derivative in `θ` by `−P/θ − V`, which proves the inequality. The best
/// `θ` is used. With `P = V = 0` that gives `max(F, 0)`, and with `V = 0` it gives `P·exp(F/P − 1)`
/// if `F < P`. It takes `O(d)` memory, and `O(non-zeros)` time for a row.
///
/// # The curvature floor
///
/// Let `[lo, hi]` hold every prediction that the set can make for a row, and let `a` be its point
/// nearest to `a_t`. Let `c` be the lesser of `2·B(m, a)/(m − a)²` at its two ends, where `B` is the
/// loss's divergence, and an end at `a` gives `ℓ″(a)`. Then, throughout the interval,
///
/// `ℓ(m) ≥ ℓ(a) + ℓ′(a)·(m − a) + c·(m − a)²/2`.
///
/// For the difference `φ` is at least 0 at both ends, and `φ(a) = φ′(a) = 0`. The logistic, squared,
/// Huber and Poisson losses have an `ℓ″` with one peak or none, so `φ` is convex on one interval and
/// strictly concave on each side of it. Were `a` on a side, `φ` would be negative at that side's
/// end. So `φ ≥ 0` where it is convex, and each side lies above a chord between values that are not
/// negative. Other losses take `c = 0`.
///
/// The sum of these parabolas is minimized over the set, and the solver's duality gap is taken off,
/// so an inexact solve only lowers the floor. For the squared loss it is the loss itself. It takes
/// `O(d²)` memory, and `O(d + non-zeros²)` time for a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FloorCertificate<X = AnySet> {
    total_loss: NonNegative,
    linear: LinearFloor,
    curvature: Option<CurvatureFloor<X>>,
}

impl FloorCertificate {
    /// The most features for which the curvature floor is kept. It then takes 4 MB.
    pub const MAX_CURVATURE_DIMENSION: usize = curvature::MAX_DIMENSION;
}

impl<X: Bounded + PartialEq> FloorCertificate<X> {
    /// The certificate of no rows, with the linear floor. Rows extend the dimension as needed.
    pub fn new(dimension: usize) -> Self {
        Self { total_loss: NonNegative::ZERO, linear: LinearFloor::new(dimension), curvature: None }
    }

    /// As [`Self::new`], with the curvature floor for `set` as well.
    ///
    /// That floor serves only `set`, without a free intercept, unless every row's loss is the
    /// squared one: then it serves any bounded set, with or without. It is dropped if a row takes
    /// the dimension past [`FloorCertificate::MAX_CURVATURE_DIMENSION`], or extends it at all for a
    /// set that is neither a box nor symmetric in signs.
    ///
    /// # Errors
    ///
    /// If `dimension` is past that limit, or the set is of another dimension.
    pub fn with_curvature(dimension: usize, set: X) -> Result<Self> {
        let curvature = Some(CurvatureFloor::new(dimension, set)?);
        Ok(Self { curvature, ..Self::new(dimension) })
    }

    /// Records a row, what was predicted for it before its label was seen, and its loss.
    ///
    /// # Errors
    ///
    /// If the label or the weight is invalid, the prediction or the slope is NaN or above `1e100` in
    /// size, or the row does not suit the curvature floor's set. Nothing is recorded then.
    pub fn record(&mut self, row: Row<'_>, prediction: f64, loss: &Labelled) -> Result<()> {
        loss.loss().check_label(loss.label())?;
        NonNegative::new("the weight", loss.weight())?;
        let tangent = Tangent::new(loss, prediction)?;
        let total_loss = NonNegative::new("the total loss", self.total_loss() + tangent.value)?;
        let parabola = match &self.curvature {
            Some(floor) => floor.parabola(row, tangent, loss)?,
            None => None,
        };
        self.linear.record(row, tangent, loss)?;
        self.total_loss = total_loss;
        match (&mut self.curvature, parabola) {
            (Some(floor), Some(parabola)) => floor.record(row, parabola, loss),
            _ => self.curvature = None,
        }
        Ok(())
    }

    /// The sum of the losses of the recorded predictions.
    pub fn total_loss(&self) -> f64 {
        self.total_loss.get()
    }

    /// The number of features, which is the dimension in which a set is taken.
    pub fn dimension(&self) -> usize {
        self.linear.dimension()
    }

    /// Whether the curvature floor was asked for, and has not been dropped.
    pub fn has_curvature(&self) -> bool {
        self.curvature.is_some()
    }

    /// A bound on the regret against every point of `set`. An intercept that the set bounds is a
    /// feature like any other. Where the set is unbounded, this is usually the total loss.
    ///
    /// # Errors
    ///
    /// If the set is of another dimension, its support function fails, or the sums have overflowed.
    pub fn value(&self, set: &X) -> Result<f64> {
        self.value_against(set, Intercept::InTheSet)
    }

    /// As [`Self::value`], against models that may also add any constant to their predictions.
    ///
    /// A tangent is then a floor only if its slopes sum to 0, so the positive or the negative ones
    /// are scaled down until they do.
    ///
    /// # Errors
    ///
    /// As [`Self::value`].
    pub fn value_with_free_intercept(&self, set: &X) -> Result<f64> {
        self.value_against(set, Intercept::Free)
    }

    fn value_against(&self, set: &X, intercept: Intercept) -> Result<f64> {
        let mut floor = self.linear.floor(set, intercept)?;
        if let Some(curvature) = &self.curvature {
            floor = floor.max(curvature.floor(set, intercept, self.total_loss())?);
        }
        Ok(self.total_loss() - floor)
    }
}

impl<X: Bounded + PartialEq + Clone> FloorCertificate<X> {
    /// The certificate of this run's rows and another's together, such as those of two shards.
    ///
    /// It bounds the total regret of their predictions against any one model. Weights that were
    /// merged afterwards made none of those predictions. To certify them, total their loss on the same
    /// rows, and subtract the pooled floor, which is [`Self::total_loss`] less [`Self::value`].
    ///
    /// The curvature floor is kept if both have one for the same set, and it holds in the larger of
    /// their dimensions.
    ///
    /// ```
    /// use regretless_analysis::FloorCertificate;
    /// use regretless_geometry::{L2Ball, Row};
    /// use regretless_oracles::Loss;
    ///
    /// // A weight could fit either label, but none beats 0 on both.
    /// let (ball, row) = (L2Ball::new(1.0)?, Row::new(&[0], &[1.0])?);
    /// let (mut left, mut right) = (FloorCertificate::new(1), FloorCertificate::new(1));
    /// left.record(row, 0.0, &Loss::SQUARED.at(1.0))?;
    /// right.record(row, 0.0, &Loss::SQUARED.at(-1.0))?;
    /// assert!(left.value(&ball)? > 0.49 && left.plus(&right)?.value(&ball)? < 1e-9);
    /// # Ok::<(), regretless_analysis::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the sums overflow.
    pub fn plus(&self, other: &Self) -> Result<Self> {
        let floors = self.curvature.as_ref().zip(other.curvature.as_ref());
        Ok(Self {
            total_loss: NonNegative::new("the total loss", self.total_loss() + other.total_loss())?,
            linear: self.linear.plus(&other.linear)?,
            curvature: floors.and_then(|(own, other)| own.plus(other)),
        })
    }

    /// The same certificate, with feature `j` moved to `ids[j]`. Shards that numbered their features
    /// apart need this before [`Self::plus`]. The curvature floor is dropped if its set tells features
    /// apart, or if they become too many.
    ///
    /// # Errors
    ///
    /// If a feature has no id, or two have the same.
    pub fn renumbered(&self, ids: &[u32]) -> Result<Self> {
        Ok(Self {
            total_loss: self.total_loss,
            linear: self.linear.renumbered(ids)?,
            curvature: self.curvature.as_ref().and_then(|floor| floor.renumbered(ids)),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Intercept {
    InTheSet,
    Free,
}

/// A loss and its slope at one prediction.
#[derive(Clone, Copy)]
struct Tangent {
    prediction: f64,
    value: f64,
    slope: f64,
}

impl Tangent {
    fn new(loss: &Labelled, prediction: f64) -> Result<Self> {
        let moderate = |name, value: f64| {
            check::number(name, check::MODERATE, value, value.abs() <= check::SIZE_LIMIT)
        };
        Ok(Self {
            prediction: moderate("the prediction", prediction)?,
            value: loss.value(prediction),
            slope: moderate("the loss's slope", loss.slope(prediction))?,
        })
    }
}
