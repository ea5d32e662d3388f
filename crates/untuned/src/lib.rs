//! An online linear learner with no step size, which is blind to units and robust to wild values.
//!
//! [`AutoLearner`] runs AdaGrad and Newton learners side by side, and predicts with a mixture of
//! them. [`SoftmaxLearner`] does the same for many classes. This crate does no I/O.
//!
//! ```
//! use regretless_geometry::Row;
//! use regretless_oracles::Loss;
//! use regretless_untuned::AutoLearner;
//!
//! // The label is the sign of the feature. One value is a typing error.
//! let mut learner = AutoLearner::new(Loss::LOGISTIC);
//! for round in 0..500 {
//!     let sign = if round % 2 == 0 { 1.0 } else { -1.0 };
//!     let value = if round == 401 { 9999.0 } else { sign };
//!     learner.learn(Row::new(&[0], &[value])?, &Loss::LOGISTIC.at(sign))?;
//! }
//! assert!(learner.weights()[0] > 3.0);
//! assert_eq!(learner.outliers().clipped_features().map(|feature| feature.count()).sum::<u64>(), 1);
//! # Ok::<(), regretless_untuned::Error>(())
//! ```
//!
//! # The way of a row
//!
//! 1. Each value is measured from its feature's origin, in units of its scale, and cut off if far.
//! 2. Each member gives a margin, and their mixture is the prediction.
//! 3. The label and the row's weight are bounded, and the loss is freed of the label's units.
//! 4. Each member takes an implicit step, and the mixer moves their shares.

mod blanks;
mod block;
mod cautious;
mod ensemble;
mod far_values;
mod features;
mod labels;
mod lanes;
mod learner;
mod median;
mod members;
mod merge;
mod outliers;
mod pooled;
mod quick;
mod saved;
mod served;
mod settings;
mod softmax;
mod warm_up;

pub use learner::AutoLearner;
pub use merge::{Merge, Shard};
pub use outliers::{ClippedFeature, Outliers, WildRows};
#[doc(no_inline)]
pub use regretless_geometry::{Error, Result};
pub use served::Served;
pub use softmax::SoftmaxLearner;

/// Memory that is reused from row to row, and is no part of a learner's state.
#[derive(Clone, Debug, Default)]
struct Buffer<T>(T);

impl<T> PartialEq for Buffer<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
