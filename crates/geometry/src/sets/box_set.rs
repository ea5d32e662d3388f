//! Boxes: an interval for each coordinate.

use regretless_numerics::extended::{self, Extended};
use regretless_numerics::{NonNegative, Scratch, check, larger, reduce, smaller, vectorized};
use serde::{Deserialize, Serialize};

use super::{Bounded, ConvexSet, QuadraticHull, SLACK, Shape};
#[cfg(feature = "matrix")]
use crate::MatrixMetric;
use crate::projections::normalized_metric;
use crate::{Error, Result, Vector};

/// `{x : lower_j ≤ x_j ≤ upper_j}`. A side may be open, as in the non-negative orthant.
///
/// ```
/// use regretless_geometry::{BoxSet, ConvexSet};
///
/// let mut point = [-3.0, 0.5, 7.0];
/// BoxSet::cube(1.0)?.project(&mut point)?;
/// assert_eq!(point, [-1.0, 0.5, 1.0]);
/// BoxSet::uniform(0.0, f64::INFINITY)?.project(&mut point)?;
/// assert_eq!(point, [0.0, 0.5, 1.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Sides")]
pub struct BoxSet(Sides);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Sides {
    Uniform(Extended, Extended),
    Each(#[serde(with = "extended")] Vec<f64>, #[serde(with = "extended")] Vec<f64>),
}

impl BoxSet {
    /// The box with no sides at all.
    pub const UNBOUNDED: Self =
        Self(Sides::Uniform(Extended(f64::NEG_INFINITY), Extended(f64::INFINITY)));

    /// The box with its own interval for each coordinate.
    ///
    /// # Errors
    ///
    /// If the lengths differ, or an interval holds no finite number.
    pub fn new(lower: Vec<f64>, upper: Vec<f64>) -> Result<Self> {
        Sides::Each(lower, upper).try_into()
    }

    /// The box with the same interval for every coordinate, in any dimension.
    ///
    /// # Errors
    ///
    /// If the interval holds no finite number.
    pub fn uniform(lower: f64, upper: f64) -> Result<Self> {
        Sides::Uniform(Extended(lower), Extended(upper)).try_into()
    }

    /// The ℓ∞ ball: every coordinate in `[−radius, radius]`.
    ///
    /// # Errors
    ///
    /// If `radius` is negative or not finite.
    pub fn cube(radius: f64) -> Result<Self> {
        NonNegative::new("the radius", radius)?;
        Self::uniform(-radius, radius)
    }

    /// The interval that every coordinate shares, if the box was made that way.
    #[inline]
    pub fn uniform_interval(&self) -> Option<(f64, f64)> {
        match self.0 {
            Sides::Uniform(lower, upper) => Some((lower.0, upper.0)),
            Sides::Each(..) => None,
        }
    }

    /// The interval of one coordinate. Past the box's dimension it is `(0, 0)`.
    #[inline(always)]
    pub fn interval(&self, coordinate: usize) -> (f64, f64) {
        match &self.0 {
            Sides::Uniform(lower, upper) => (lower.0, upper.0),
            Sides::Each(lower, upper) => lower
                .get(coordinate)
                .zip(upper.get(coordinate))
                .map_or((0.0, 0.0), |(low, high)| (*low, *high)),
        }
    }

    /// Each distinct interval.
    fn intervals(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..self.dimension().unwrap_or(1)).map(|j| self.interval(j))
    }

    pub(super) fn is_centred(&self) -> bool {
        self.intervals().all(|(lower, upper)| lower == -upper)
    }
}

impl TryFrom<Sides> for BoxSet {
    type Error = Error;

    fn try_from(sides: Sides) -> Result<Self> {
        if let Sides::Each(lower, upper) = &sides {
            check::length("the upper bounds", lower.len(), upper.len())?;
        }
        let set = Self(sides);
        for (j, (lower, upper)) in (0..).zip(set.intervals()) {
            if lower.is_nan() || lower == f64::INFINITY {
                return Err(Error::invalid_entry("the lower bounds", j, "below infinity", lower));
            }
            if upper.is_nan() || upper < lower.max(f64::MIN) {
                return Err(Error::invalid_entry(
                    "the upper bounds",
                    j,
                    "at least the lower bound",
                    upper,
                ));
            }
        }
        Ok(set)
    }
}

impl ConvexSet for BoxSet {
    fn contains(&self, point: &[f64]) -> bool {
        let slack = SLACK * reduce::max_size(point);
        check::vector("the point", self.dimension(), point).is_ok()
            && point.iter().enumerate().all(|(j, entry)| {
                let (lower, upper) = self.interval(j);
                (lower - slack..=upper + slack).contains(entry)
            })
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        check::vector("the point", self.dimension(), point)?;
        vectorized(
            point.len(),
            #[inline(always)]
            || match &self.0 {
                Sides::Uniform(lower, upper) => {
                    for entry in point {
                        *entry = smaller(upper.0, larger(lower.0, *entry));
                    }
                }
                Sides::Each(lower, upper) => {
                    for ((entry, &lower), &upper) in point.iter_mut().zip(lower).zip(upper) {
                        *entry = smaller(upper, larger(lower, *entry));
                    }
                }
            },
        );
        Ok(())
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        normalized_metric(metric, point.len())?;
        self.project(point)
    }

    #[cfg(feature = "matrix")]
    fn project_matrix(&self, metric: &MatrixMetric, point: &mut [f64]) -> Result<()> {
        metric.prox_l1(self, 0.0, point)
    }

    #[inline]
    fn dimension(&self) -> Option<usize> {
        match &self.0 {
            Sides::Uniform(..) => None,
            Sides::Each(lower, _) => Some(lower.len()),
        }
    }

    #[inline]
    fn shape(&self) -> Shape<'_> {
        Shape::Box(self)
    }

    #[inline]
    fn is_exact(&self) -> bool {
        true
    }
}

impl Bounded for BoxSet {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        check::vector("the direction", self.dimension(), direction)?;
        check::length("the output", direction.len(), minimizer.len())?;
        for (j, (entry, &slope)) in minimizer.iter_mut().zip(direction).enumerate() {
            let (lower, upper) = self.interval(j);
            *entry = if slope > 0.0 {
                lower
            } else if slope < 0.0 {
                upper
            } else {
                0f64.clamp(lower, upper)
            };
        }
        check::finite("the minimizer", minimizer).map_err(|_| Error::Unbounded)
    }

    fn diameter(&self, dimension: usize) -> Result<f64> {
        check::length("the point", self.dimension().unwrap_or(dimension), dimension)?;
        let widths: Scratch = self.intervals().map(|(lower, upper)| upper - lower).collect();
        Ok(match self.0 {
            Sides::Uniform(..) if dimension == 0 => 0.0,
            Sides::Uniform(..) => widths[0] * (dimension as f64).sqrt(),
            Sides::Each(..) => widths.length(),
        })
    }
}

impl QuadraticHull for BoxSet {
    type Squares = Self;

    fn squares(&self) -> Result<Self> {
        if !self.is_centred() {
            return Err(Error::Incompatible("the box is not symmetric about the origin"));
        }
        match &self.0 {
            Sides::Uniform(_, upper) => Self::cube(upper.0 * upper.0),
            Sides::Each(_, upper) => {
                let (lower, upper) = upper.iter().map(|side| (-side * side, side * side)).unzip();
                Self::new(lower, upper)
            }
        }
    }

    fn is_quadratically_convex(&self) -> bool {
        self.is_centred()
    }
}
