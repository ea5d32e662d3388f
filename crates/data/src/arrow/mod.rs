//! Tables in Arrow's record batches, which is also how Parquet is read.

mod column;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod rows;
mod slices;

pub(crate) use rows::Rows;
pub(crate) use slices::{Slice, Slices};

pub(crate) type RecordBatches = Box<dyn arrow_array::RecordBatchReader + Send>;
