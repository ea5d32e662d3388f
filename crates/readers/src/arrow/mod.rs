//! Tables in Arrow's record batches, which is also how Parquet is read.

#[cfg(feature = "parquet")]
mod ahead;
mod column;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
#[cfg(feature = "parquet")]
mod parquet_types;

mod series;
#[cfg(feature = "parquet")]
mod shared_file;
mod slices;
mod times;

pub use series::Series;
pub use slices::{Slice, Slices};

pub(crate) type RecordBatches = Box<dyn arrow_array::RecordBatchReader + Send>;
