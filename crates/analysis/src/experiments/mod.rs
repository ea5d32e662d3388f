//! Repeats over seeds, and what to report of them.

mod power_law;
mod repeat;
mod summary;

pub use power_law::PowerLaw;
pub use repeat::repeat;
pub use summary::Summary;
