//! Full-matrix metrics, and projection in them.

mod active_set;
mod metric;
mod project;
mod quadratic;

pub(crate) use active_set::project_with_fixed_sum;
pub use metric::MatrixMetric;
pub(crate) use project::{project_by_splitting, project_on_round_ball};
pub use quadratic::MatrixQuadratic;
