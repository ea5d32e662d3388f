//! Oracles made from other oracles.

mod delayed;
mod drifting;
mod mini_batch;
mod noisy;

pub use delayed::Delayed;
pub use drifting::Drifting;
pub use mini_batch::MiniBatch;
pub use noisy::Noisy;
