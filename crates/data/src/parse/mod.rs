//! From records to rows of keys and values.

pub(crate) mod cross;
pub(crate) mod decimal;
pub(crate) mod hash;
mod libsvm;
pub(crate) mod marks;
mod ngrams;
pub(crate) mod number;
mod pairs;
mod parsed;
mod sort;
mod swar;
mod vw;
mod words;

pub(crate) use libsvm::Libsvm;
pub(crate) use parsed::{Entry, Gap, Parsed, Row, Target};
pub(crate) use vw::Vw;

use crate::{fault::Fault, input::RawRecord};

/// One format's grammar. Each thread has its own clone, and no record depends on another.
pub(crate) trait Parser: Clone + Send {
    /// Appends the record's features to `rows`, and gives the rest of the row, or `None` if the
    /// record is blank.
    fn parse(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault>;
}
