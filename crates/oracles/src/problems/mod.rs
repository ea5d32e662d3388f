//! Generated problems whose solutions and constants are known.

mod linear_stream;
mod non_convex_sum;
mod problem;
mod profiles;
mod risk;
mod separable;

pub use linear_stream::LinearStream;
pub use non_convex_sum::NonConvexSum;
pub use problem::Problem;
