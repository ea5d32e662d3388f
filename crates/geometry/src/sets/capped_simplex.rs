//! The simplex with a limit on each coordinate.

use regretless_numerics::{Positive, Scratch, check, reduce};
use serde::{Deserialize, Serialize};

use super::{Bounded, ConvexSet, SLACK, Shape, Simplex};
#[cfg(feature = "matrix")]
use crate::MatrixMetric;
use crate::projections::{normalized_metric, or_one};
use crate::{Error, Result};

/// `{x : 0 ≤ x_j ≤ cap, Σ x_j = total}`, such as portfolios with a limit on each holding. A
/// projection takes `O(d log d)` time.
///
/// ```
/// use regretless_geometry::{CappedSimplex, ConvexSet};
///
/// let mut point = [9.0, 0.25, 0.0];
/// CappedSimplex::new(1.0, 0.5)?.project(&mut point)?;
/// assert_eq!(point, [0.5, 0.375, 0.125]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CappedSimplex {
    simplex: Simplex,
    cap: Positive,
}

impl CappedSimplex {
    /// The set with the given total and cap. It has points once `dimension·cap ≥ total`.
    ///
    /// # Errors
    ///
    /// Unless both are positive and finite.
    pub fn new(total: f64, cap: f64) -> Result<Self> {
        Ok(Self { simplex: Simplex::new(total)?, cap: Positive::new("the cap", cap)? })
    }

    /// What the coordinates sum to.
    pub fn total(&self) -> f64 {
        self.simplex.total()
    }

    /// The largest that a coordinate may be.
    pub fn cap(&self) -> f64 {
        self.cap.get()
    }

    fn require_room(&self, dimension: usize) -> Result<()> {
        if dimension as f64 * self.cap() >= self.total() * (1.0 - 4.0 * f64::EPSILON) {
            Ok(())
        } else {
            Err(Error::Incompatible(
                "the capped simplex is empty: its caps sum to less than its total",
            ))
        }
    }

    /// Entry `rank` of the vertex that fills coordinates in order.
    fn vertex_entry(&self, rank: usize) -> f64 {
        (self.total() - rank as f64 * self.cap()).clamp(0.0, self.cap())
    }

    /// The answer is `clamp(y_j − ν/metric_j, 0, cap)`. Finding the coordinates at the cap leaves a
    /// plain simplex for the rest, whose projection does not cancel.
    fn project_in(&self, metric: Option<&[f64]>, point: &mut [f64]) -> Result<()> {
        check::finite("the point", point)?;
        self.require_room(point.len())?;
        let (cap, len) = (self.cap(), point.len());
        // Coordinates reach the cap in this order as ν falls.
        let level = |j: usize| or_one(metric, j) * (point[j] - cap);
        let mut ranking: Scratch = (0..len).map(|j| j as f64).collect();
        ranking.sort_unstable_by(|&i, &j| level(j as usize).total_cmp(&level(i as usize)));
        let mut capped = ranking.partition_point(|&pivot| {
            let (weight, entry) = (or_one(metric, pivot as usize), point[pivot as usize]);
            let at_pivot = |j: usize| {
                if level(j) >= level(pivot as usize) {
                    return cap;
                }
                let ratio = weight / or_one(metric, j);
                ((point[j] - ratio * entry) + ratio * cap).clamp(0.0, cap)
            };
            (0..len).map(at_pivot).sum::<f64>() < self.total()
        });
        let mut answer = Scratch::filled(len, cap);
        // Rounding can misrank near ties. A coordinate that then passes the cap belongs at it.
        while capped < len {
            let rest = || ranking[capped..].iter().map(|&j| j as usize);
            let mut free: Scratch = rest().map(|j| point[j]).collect();
            let weights: Scratch = rest().map(|j| or_one(metric, j)).collect();
            match Simplex::new(self.total() - capped as f64 * cap) {
                Ok(simplex) => simplex.project_diagonal(&weights, &mut free)?,
                Err(_) => free.fill(0.0),
            }
            for (j, entry) in rest().zip(&*free) {
                answer[j] = entry.min(cap);
            }
            let first_free = capped;
            for (rank, _) in (first_free..).zip(&*free).filter(|(_, entry)| **entry > cap) {
                ranking.swap(capped, rank);
                capped += 1;
            }
            if capped == first_free {
                break;
            }
        }
        point.copy_from_slice(&answer);
        Ok(())
    }
}

impl ConvexSet for CappedSimplex {
    fn contains(&self, point: &[f64]) -> bool {
        self.simplex.contains(point) && reduce::max_size(point) <= self.cap() * (1.0 + SLACK)
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.project_in(None, point)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        self.project_in(Some(&normalized_metric(metric, point.len())?), point)
    }

    #[cfg(feature = "matrix")]
    fn project_matrix(&self, metric: &MatrixMetric, point: &mut [f64]) -> Result<()> {
        super::in_matrix::project_with_fixed_sum(self, self.cap(), metric, point)
    }

    fn shape(&self) -> Shape<'_> {
        Shape::NonNegative
    }

    fn is_exact(&self) -> bool {
        true
    }
}

impl Bounded for CappedSimplex {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        check::vector("the direction", Some(minimizer.len()), direction)?;
        self.require_room(direction.len())?;
        let mut ranking: Vec<usize> = (0..direction.len()).collect();
        ranking.sort_by(|&i, &j| direction[i].total_cmp(&direction[j]));
        for (rank, j) in ranking.into_iter().enumerate() {
            minimizer[j] = self.vertex_entry(rank);
        }
        Ok(())
    }

    /// The farthest vertices fill the coordinates from opposite ends.
    fn diameter(&self, dimension: usize) -> Result<f64> {
        self.require_room(dimension)?;
        let gap = |j| self.vertex_entry(j) - self.vertex_entry(dimension - 1 - j);
        Ok(reduce::lp_norm(&(0..dimension).map(gap).collect::<Scratch>(), 2.0))
    }
}
