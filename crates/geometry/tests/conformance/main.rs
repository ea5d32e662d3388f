//! One suite for each trait. To test a new implementation, add a line to its suite's list.

mod bounded;
mod convex_set;
mod iterative;
mod norm;
mod quadratic_hull;
#[path = "../support/sample.rs"]
mod sample;
mod saved;
mod space;
