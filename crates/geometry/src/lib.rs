//! Norms, convex sets and exact projections.
//!
//! Dense points are plain `[f64]` slices. A [`ConvexSet`] tests membership and projects, in the
//! Euclidean metric or a diagonal one:
//!
//! ```
//! use regretless_geometry::{Bounded, ConvexSet, L1Ball};
//!
//! let ball = L1Ball::new(3.0)?;
//! let mut point = [2.0, -2.0, 2.0, 0.5];
//! ball.project(&mut point)?;
//! assert_eq!(point, [1.0, -1.0, 1.0, 0.0]);
//!
//! // A heavy coordinate resists being moved.
//! let mut point = [3.0, 3.0];
//! ball.project_diagonal(&[2.0, 1.0], &mut point)?;
//! assert_eq!(point, [2.0, 1.0]);
//!
//! // A bounded set also knows how far it reaches in any direction.
//! assert_eq!(ball.support(&[1.0, -4.0])?, 12.0);
//! # Ok::<(), regretless_geometry::Error>(())
//! ```
//!
//! A [`Norm`] knows its dual, and neither overflows before its value does:
//!
//! ```
//! use regretless_geometry::{LpNorm, Norm};
//!
//! let norm = LpNorm::new(100.0)?;
//! assert_eq!(norm.norm(&[0.0, 1e200])?, 1e200);
//! assert_eq!(LpNorm::L1.dual_norm(&[3.0, -4.0])?, 4.0);
//! # Ok::<(), regretless_geometry::Error>(())
//! ```
//!
//! | Topic | Start at |
//! | --- | --- |
//! | Sets | [`L1Ball`], [`L2Ball`], [`LpBall`], [`BoxSet`], [`Simplex`], [`CappedSimplex`], [`HalfSpace`], [`Polytope`], [`Product`], [`Intersection`] |
//! | Sets of matrices | `Spectraplex`, `NuclearBall` and `PsdCone`, with the `matrix` feature |
//! | Sets with no projection | [`LinearOracle`], [`ConvexHull`] |
//! | Quadratic convexity | [`QuadraticHull`], [`SquareRoot`] |
//! | Norms | [`LpNorm`], [`GroupNorm`], and `MatrixMetric` with the `matrix` feature |
//! | Spaces | [`Vector`], [`SparseVector`], [`Expansion`], [`Row`], [`DenseRows`] |
//!
//! Vector instructions are chosen at run time. Working memory is kept per thread, so repeated
//! calls do not allocate, but for those on polytopes and sets of matrices.
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `matrix` | `MatrixMetric`, projection in it, `MatrixQuadratic`, `Spectrum` and the sets of matrices |
//! | `faer-0_24` | moves between `MatrixMetric` and faer's `Mat` without a copy, and `MatrixPoint` for `Mat` |
//! | `nalgebra-0_35` | [`Vector`] for nalgebra's column vectors, and `MatrixPoint` for `DMatrix` |

mod error;
#[cfg(feature = "matrix")]
mod matrix;
mod norms;
mod projections;
mod sets;
mod spaces;

pub use error::{Error, Result};
#[cfg(feature = "matrix")]
pub use matrix::{MatrixMetric, MatrixQuadratic, Spectrum};
pub use norms::{GroupNorm, LpNorm, Norm};
pub use sets::{
    AnySet, Bounded, BoxSet, CappedSimplex, ConvexHull, ConvexSet, Domain, HalfSpace, Intersection,
    L1Ball, L2Ball, LinearOracle, LpBall, Polytope, Product, QuadraticHull, Radial, Shape, Simplex,
    SquareRoot, Whole,
};
#[cfg(feature = "matrix")]
pub use sets::{NuclearBall, PsdCone, Spectraplex};
#[cfg(any(feature = "faer-0_24", feature = "nalgebra-0_35"))]
pub use spaces::MatrixPoint;
pub use spaces::{
    DenseRows, Expansion, GaussianKernel, Kernel, PolynomialKernel, Row, SparseVector, Vector,
};
