//! Quadratically convex sets, defined by their squares.

use regretless_numerics::{Scratch, check, reduce};
use serde::{Deserialize, Serialize};

use super::{Bounded, ConvexSet, QuadraticHull, SLACK, Shape};
use crate::projections::normalized_metric;
use crate::{Error, Result};

/// Newton's method ends far sooner, unless the projection onto the squares is itself iterative.
const MAX_STEPS: usize = 100;
/// A square may fall by this factor in one step, which keeps it positive.
const MAX_FALL: f64 = 8.0;

/// `{θ : (θ_j²) ∈ S}`, for a bounded convex set `S` that is symmetric under sign changes.
///
/// Every quadratically convex set has this form, so this is the way to define your own: give `S`,
/// from this crate's sets or yours, and get projections and the support function.
///
/// ```
/// use regretless_geometry::{Bounded, BoxSet, Intersection, L1Ball, SquareRoot};
///
/// // Σ θ_j² ≤ 2 and each θ_j² ≤ 1.
/// let set = SquareRoot::new(Intersection::new(L1Ball::new(2.0)?, BoxSet::cube(1.0)?))?;
/// assert!((set.support(&[10.0, 3.0, 4.0])? - 15.0).abs() < 1e-9);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved<S>", bound(deserialize = "S: Bounded + Deserialize<'de>"))]
pub struct SquareRoot<S> {
    squares: S,
}

impl<S: Bounded> SquareRoot<S> {
    /// The points whose squares lie in `squares`.
    ///
    /// # Errors
    ///
    /// Unless the [`shape`](ConvexSet::shape) of `squares` is symmetric under sign changes.
    pub fn new(squares: S) -> Result<Self> {
        if squares.shape().is_sign_symmetric() {
            Ok(Self { squares })
        } else {
            Err(Error::Incompatible("the set of squares must be symmetric under sign changes"))
        }
    }

    /// Minimizes `Σ (curvature_j·θ_j² − 2·pull_j·θ_j)` over the set, into `point`.
    ///
    /// In the squares `s` this is convex with a diagonal Hessian, so a step of Newton's method is
    /// one projection onto `S` in a diagonal metric.
    fn minimize(&self, curvature: &[f64], pull: &[f64], point: &mut [f64]) -> Result<()> {
        let len = pull.len();
        let reach = (self.squares.diameter(len)? / 2.0).sqrt();
        let start = |j: usize| {
            if pull[j] == 0.0 { 0.0 } else { (pull[j].abs() / curvature[j]).min(reach).powi(2) }
        };
        let mut current: Scratch = (0..len).map(start).collect();
        let (mut next, mut hessian) = (Scratch::filled(len, 0.0), Scratch::filled(len, 0.0));
        let mut residual = 0.0;
        for _ in 0..MAX_STEPS {
            let (largest, strongest) = (reduce::max_size(&current), reduce::max_size(pull));
            for j in 0..len {
                let (square, relative) = (current[j], current[j] / largest);
                (next[j], hessian[j]) = if relative > 1e-60 {
                    let target =
                        square * (3.0 - 2.0 * curvature[j] * square.sqrt() / pull[j].abs());
                    (target.max(0.0), pull[j].abs() / strongest / (relative * relative.sqrt()))
                } else {
                    (0.0, 1.0)
                };
            }
            self.squares.project_diagonal(&hessian, &mut next)?;
            let mut settled = true;
            residual = 0.0;
            for (square, next) in current.iter_mut().zip(&*next) {
                let change = (next - *square).abs();
                settled &= change <= 1e-8 * *square + 1e-28 * largest;
                residual = f64::max(residual, change / largest);
                *square = next.max(*square / MAX_FALL);
            }
            if settled {
                residual = 0.0;
                break;
            }
        }
        // An iterative projection onto the squares leaves noise that never settles.
        if residual > SLACK {
            return Err(Error::not_converged("a solve over a quadratically convex set", residual));
        }
        for ((entry, square), &pull) in point.iter_mut().zip(&*next).zip(pull) {
            *entry = square.max(0.0).sqrt().copysign(pull);
        }
        Ok(())
    }
}

impl<S: Bounded> ConvexSet for SquareRoot<S> {
    fn contains(&self, point: &[f64]) -> bool {
        self.squares.contains(&point.iter().map(|entry| entry * entry).collect::<Scratch>())
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.project_diagonal(&Scratch::filled(point.len(), 1.0), point)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        check::vector("the point", self.dimension(), point)?;
        let metric = normalized_metric(metric, point.len())?;
        if self.contains(point) {
            return Ok(());
        }
        let pull: Scratch =
            point.iter().zip(&*metric).map(|(entry, weight)| entry * weight).collect();
        self.minimize(&metric, &pull, point)
    }

    fn dimension(&self) -> Option<usize> {
        self.squares.dimension()
    }

    fn shape(&self) -> Shape<'_> {
        Shape::SignSymmetric
    }
}

impl<S: Bounded> Bounded for SquareRoot<S> {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        check::vector("the direction", self.dimension(), direction)?;
        check::length("the output", direction.len(), minimizer.len())?;
        let pull: Scratch = direction.iter().map(|entry| -entry).collect();
        self.minimize(&Scratch::filled(pull.len(), 0.0), &pull, minimizer)
    }

    fn diameter(&self, dimension: usize) -> Result<f64> {
        Ok(2.0 * self.squares.support(&Scratch::filled(dimension, 1.0))?.sqrt())
    }
}

impl<S: Bounded + Clone> QuadraticHull for SquareRoot<S> {
    type Squares = S;

    fn squares(&self) -> Result<S> {
        Ok(self.squares.clone())
    }

    fn is_quadratically_convex(&self) -> bool {
        true
    }
}

#[derive(Deserialize)]
struct Saved<S> {
    squares: S,
}

impl<S: Bounded> TryFrom<Saved<S>> for SquareRoot<S> {
    type Error = Error;

    fn try_from(saved: Saved<S>) -> Result<Self> {
        Self::new(saved.squares)
    }
}
