//! Oracles made from the caller's own functions, closures and data.

mod adversary;
mod dataset;
mod epochs;
mod exact;
mod sampled;
mod scripted;
mod svrg;

pub use adversary::Adversary;
pub use dataset::Dataset;
pub use epochs::Epochs;
pub use exact::Exact;
pub(crate) use exact::Shared;
pub use sampled::Sampled;
pub use scripted::Scripted;
pub use svrg::LooplessSvrg;
