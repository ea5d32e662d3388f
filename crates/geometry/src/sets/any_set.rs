//! A set chosen at run time.

use serde::{Deserialize, Serialize};

use super::{Bounded, BoxSet, ConvexSet, L1Ball, L2Ball, LpBall, Shape, Simplex, Whole};
use crate::Result;

/// One of the common sets, chosen at run time. It dispatches once a call, never once a coordinate.
///
/// ```
/// use regretless_geometry::{AnySet, Bounded, L1Ball, Simplex};
///
/// let sets: [AnySet; 2] = [L1Ball::new(2.0)?.into(), Simplex::STANDARD.into()];
/// assert_eq!(sets[0].support(&[1.0, -3.0])?, 6.0);
/// assert_eq!(sets[1].support(&[1.0, -3.0])?, 1.0);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AnySet {
    /// A box. The whole space is [`BoxSet::UNBOUNDED`].
    Box(BoxSet),
    /// An ℓp ball.
    Ball(LpBall),
    /// A simplex.
    Simplex(Simplex),
}

impl AnySet {
    fn inner(&self) -> &dyn Bounded {
        match self {
            Self::Box(set) => set,
            Self::Ball(set) => set,
            Self::Simplex(set) => set,
        }
    }
}

macro_rules! any_set_from {
    ($($set:ty => $convert:expr,)*) => {$(
        impl From<$set> for AnySet {
            fn from(set: $set) -> Self {
                $convert(set)
            }
        }
    )*};
}

any_set_from! {
    Whole => |_| Self::Box(BoxSet::UNBOUNDED),
    BoxSet => Self::Box,
    L1Ball => |ball| Self::Ball(LpBall::from(ball)),
    L2Ball => |ball| Self::Ball(LpBall::from(ball)),
    LpBall => Self::Ball,
    Simplex => Self::Simplex,
}

impl ConvexSet for AnySet {
    fn contains(&self, point: &[f64]) -> bool {
        self.inner().contains(point)
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.inner().project(point)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        self.inner().project_diagonal(metric, point)
    }

    #[cfg(feature = "matrix")]
    fn project_matrix(&self, metric: &crate::MatrixMetric, point: &mut [f64]) -> Result<()> {
        self.inner().project_matrix(metric, point)
    }

    fn dimension(&self) -> Option<usize> {
        self.inner().dimension()
    }

    fn shape(&self) -> Shape<'_> {
        self.inner().shape()
    }

    fn is_exact(&self) -> bool {
        self.inner().is_exact()
    }
}

impl Bounded for AnySet {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        self.inner().minimize_linear(direction, minimizer)
    }

    fn support(&self, direction: &[f64]) -> Result<f64> {
        self.inner().support(direction)
    }

    fn diameter(&self, dimension: usize) -> Result<f64> {
        self.inner().diameter(dimension)
    }
}
