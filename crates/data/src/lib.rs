//! Sparse rows from tables, from LIBSVM and Vowpal Wabbit files, and from values in memory.
//!
//! A [`Reader`] parses a [`Source`] on other threads and hands over its rows in order, a [`Batch`]
//! at a time. Whatever the format, a row is a sparse vector over compact ids, given out in order of
//! first appearance, so a learner needs memory only for the features that occur.
//!
//! A [`Layout`] holds the user's settings. A [`Schema`] adds what reading has found out: the types
//! of the columns and the id of each feature. Save it with a model, and later files mean the same.
//!
//! ```
//! use regretless_data::{Format, Labels, Layout, Mode, Options, Reader, Schema, Source};
//!
//! let layout = Layout::new().with_labels(Labels::Positive("yes".into()));
//! let source = Source::reader("train.csv", &b"age,city,bought\n31,Oslo,yes\n45,Lima,no\n"[..]);
//! let schema = Schema::new(layout);
//! let mut reader = Reader::open(source, Format::Csv, schema, Mode::Train, Options::new())?;
//!
//! let mut labels = Vec::new();
//! while let Some(batch) = reader.next_batch()? {
//!     labels.extend(batch.iter().filter_map(|row| row.label()));
//! }
//! assert_eq!(labels, [1.0, -1.0]);
//!
//! let schema = reader.into_schema();
//! assert_eq!(schema.name(2).as_deref(), Some("city=Lima"));
//!
//! // Columns match by name, the label may be absent, and an unseen city counts as 0.
//! let source = Source::reader("new.csv", &b"city,age\nRome,28\n"[..]);
//! let mut reader = Reader::open(source, Format::Csv, schema, Mode::Predict, Options::new())?;
//! while let Some(batch) = reader.next_batch()? {
//!     for row in batch.iter() {
//!         assert_eq!((row.indices(), row.values()), (&[0][..], &[28.0][..]));
//!     }
//! }
//! # Ok::<(), regretless_data::Error>(())
//! ```
//!
//! An [`Encoder`] gives the same rows from [`Record`]s in memory, one at a time and with no thread.
//!
//! [`Table`] loads a small table of numbers whole, and [`limits`] states what is refused as too
//! large.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `compression` | bzip2, xz, zstd and zip, beside gzip |
//! | `parquet` | Parquet files |
//! | `workbooks` | sheets of Excel and OpenDocument |
//! | `arrow-60` | `Source::record_batches`, for that version of Arrow |

mod bad_rows;
mod batch;
mod batches;
mod columns;
mod effects;
mod encoder;
mod fault;
mod ids;
mod job;
mod labels;
mod layout;
pub mod limits;
mod merge;
mod missing;
mod negatives;
mod notices;
mod numbering;
mod options;
mod owners;
mod parsed;
mod parts;
mod pipeline;
mod planner;
mod reader;
mod record;
mod record_reader;
mod recording;
mod records;
mod relay;
mod review;
mod revision;
mod schema;
mod shuffle;
pub mod snapshot;
mod sparse;
mod table;
mod tables;
mod vocabulary;

pub use bad_rows::BadRows;
pub use batch::{Batch, Example, Place, Skipped, Stored};
pub use batches::Batches;
pub use columns::VariedRow;
pub use effects::Effect;
pub use encoder::{Encoder, RowBuffer};
pub use labels::Labels;
pub use layout::Layout;
pub use merge::Mean;
pub use missing::Missing;
pub use options::{Mode, Options};
pub use owners::{ColumnType, FeatureColumn, Owner, Owners};
pub use planner::{Goal, Planned};
pub use reader::Reader;
pub use record::Record;
pub use record_reader::RecordReader;
pub use records::Records;
// The readers' types that this crate's own API is written in.
use regretless_readers::Result;
#[doc(no_inline)]
pub use regretless_readers::{
    Error, ErrorKind, Format, Message, OwnedValue, Source, Storage, Value, cells::Spellings,
};
pub use schema::Schema;
pub use shuffle::Shuffled;
pub use table::Table;
