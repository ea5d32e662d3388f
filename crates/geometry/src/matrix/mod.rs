//! Full-matrix metrics.

mod metric;
mod quadratic;

pub use metric::MatrixMetric;
pub(crate) use metric::column;
pub use quadratic::MatrixQuadratic;
