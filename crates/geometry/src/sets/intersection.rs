//! Intersections of sets.

use regretless_numerics::{Scales, Scratch, check, reduce, split_with};
use serde::{Deserialize, Serialize};

use super::{Bounded, ConvexSet, QuadraticHull, Shape};
use crate::projections::normalized_metric;
use crate::{Result, Vector};

/// The points that two sets share. Nest it for more.
///
/// Projections and linear minimizers are iterative. If the sets do not meet, they report that they
/// did not converge. The intersection is [`Bounded`] when its first set is.
///
/// ```
/// use regretless_geometry::{BoxSet, ConvexSet, Intersection, L1Ball};
///
/// let set = Intersection::new(L1Ball::new(1.5)?, BoxSet::cube(1.0)?);
/// let mut point = [5.0, 1.0];
/// set.project(&mut point)?;
/// assert!((point[0] - 1.0).abs() < 1e-12 && (point[1] - 0.5).abs() < 1e-12);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intersection<A, B> {
    first: A,
    second: B,
}

impl<A, B> Intersection<A, B> {
    /// The intersection of `first` and `second`.
    pub fn new(first: A, second: B) -> Self {
        Self { first, second }
    }
}

/// Whether `set` holds `point` to the last digits, where `contains` would forgive more.
fn holds(set: &impl ConvexSet, point: &[f64]) -> Result<bool> {
    let mut moved = Scratch::copy_of(point);
    set.project(&mut moved)?;
    moved.add_scaled(-1.0, point);
    Ok(reduce::max_size(&moved) <= 4.0 * f64::EPSILON * reduce::max_size(point))
}

impl<A: ConvexSet, B: ConvexSet> Intersection<A, B> {
    /// Moves `guess` to the projection of `target`. Both sets project in the metric itself, so a
    /// coordinate of small weight converges as fast as the others.
    fn project_on_both(&self, metric: &[f64], target: &[f64], guess: &mut [f64]) -> Result<()> {
        let stiffened = |multiple: f64, stiffness: f64| -> Scratch {
            metric.iter().map(|weight| multiple * weight + stiffness).collect()
        };
        let onto_first = |stiffness: f64, guess: &mut [f64]| {
            let total = stiffened(2.0, stiffness);
            for j in 0..guess.len() {
                guess[j] += (target[j] - guess[j]) * (metric[j] / total[j]);
            }
            self.first.project_diagonal(&total, guess)
        };
        let pulls: Scratch =
            metric.iter().zip(target).map(|(weight, entry)| weight * entry).collect();
        let trusted = reduce::min(metric);
        split_with(
            "the projection onto an intersection",
            // A weight of zero would make a long climb to any useful stiffness.
            Scales { metric, pulls: &pulls, first: trusted.max(1e-6), trusted },
            guess,
            onto_first,
            |stiffness, guess| self.second.project_diagonal(&stiffened(1.0, stiffness), guess),
        )
    }
}

impl<A: ConvexSet, B: ConvexSet> ConvexSet for Intersection<A, B> {
    fn contains(&self, point: &[f64]) -> bool {
        self.first.contains(point) && self.second.contains(point)
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.project_diagonal(&Scratch::filled(point.len(), 1.0), point)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        let metric = normalized_metric(metric, point.len())?;
        // In an uneven metric, removing mere rounding could move a light coordinate a long way.
        if reduce::min(&metric) < 1.0 && self.contains(point) {
            return self.project(point);
        }
        // Often only one of the sets binds, and then its own projection is exact.
        let mut guess = Scratch::copy_of(point);
        self.first.project_diagonal(&metric, &mut guess)?;
        if !holds(&self.second, &guess)? {
            guess.copy_from_slice(point);
            self.second.project_diagonal(&metric, &mut guess)?;
            if !holds(&self.first, &guess)? {
                self.project_on_both(&metric, point, &mut guess)?;
            }
        }
        point.copy_from_slice(&guess);
        Ok(())
    }

    fn dimension(&self) -> Option<usize> {
        self.first.dimension().or(self.second.dimension())
    }

    fn shape(&self) -> Shape<'_> {
        match (self.first.shape(), self.second.shape()) {
            (Shape::NonNegative, _) | (_, Shape::NonNegative) => Shape::NonNegative,
            (first, second) if first.is_sign_symmetric() && second.is_sign_symmetric() => {
                Shape::SignSymmetric
            }
            _ => Shape::General,
        }
    }
}

impl<A: Bounded, B: ConvexSet> Bounded for Intersection<A, B> {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        check::vector("the direction", self.dimension(), direction)?;
        self.first.minimize_linear(direction, minimizer)?;
        let (slope, size) = (reduce::max_size(direction), reduce::max_size(minimizer));
        if holds(&self.second, minimizer)? {
            return Ok(());
        } else if slope == 0.0 {
            return self.project(minimizer);
        }
        let unit: Scratch = direction.iter().map(|entry| entry / slope).collect();
        let downhill = |stiffness: f64, guess: &mut [f64]| {
            guess.add_scaled(-stiffness.recip(), &unit);
            self.first.project(guess)
        };
        let stiffness = if size > 0.0 { size.recip() } else { 1.0 };
        let metric = Scratch::filled(unit.len(), 0.0);
        split_with(
            "a linear minimum over an intersection",
            Scales { metric: &metric, pulls: &unit, first: stiffness, trusted: stiffness },
            minimizer,
            downhill,
            |_, guess| self.second.project(guess),
        )
    }

    /// An upper bound: the diameter of the first set, or of the second if that is a narrower box or
    /// Euclidean ball.
    fn diameter(&self, dimension: usize) -> Result<f64> {
        let first = self.first.diameter(dimension)?;
        let second = match self.second.shape() {
            Shape::Box(sides) => sides.diameter(dimension)?,
            Shape::Round if dimension > 0 && first.is_finite() => {
                let mut remote = Scratch::filled(dimension, 0.0);
                remote[0] = first;
                self.second.project(&mut remote)?;
                2.0 * remote[0]
            }
            _ => first,
        };
        Ok(first.min(second))
    }
}

/// Exact when both sets are quadratically convex. Otherwise this is the intersection of their
/// hulls, which contains the hull of their intersection.
impl<A: QuadraticHull, B: QuadraticHull> QuadraticHull for Intersection<A, B> {
    type Squares = Intersection<A::Squares, B::Squares>;

    fn squares(&self) -> Result<Self::Squares> {
        Ok(Intersection::new(self.first.squares()?, self.second.squares()?))
    }

    fn is_quadratically_convex(&self) -> bool {
        self.first.is_quadratically_convex() && self.second.is_quadratically_convex()
    }
}
