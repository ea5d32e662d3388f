//! Training on several workers: the steps that suit batches and late gradients, and their bounds.

mod delayed;
mod mini_batch;

pub use delayed::DelayedDescent;
pub use mini_batch::MiniBatchDescent;
