//! Linear models.

pub mod auto;
