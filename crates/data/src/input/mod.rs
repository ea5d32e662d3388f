//! From a file or a pipe to chunks of whole records.

mod chunker;
mod framing;
mod newlines;
mod source;

pub(crate) use chunker::{Chunk, Chunker};
pub(crate) use framing::{Framing, RawRecord, RawRecords};
pub(crate) use source::Progress;
pub use source::Source;
