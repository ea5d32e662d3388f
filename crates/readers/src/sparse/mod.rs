//! Text that lists each row's features: LIBSVM's format, and Vowpal Wabbit's.

mod cross;
pub mod hash;
mod libsvm;
mod listing;
mod ngrams;
mod scanner;
mod vw;
mod words;

pub use cross::letters;
pub use libsvm::Libsvm;
pub use vw::Vw;

use crate::{Format, Result, input::RawRecord};

/// A feature of a row.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its index, or its slot.
    pub key: u64,
    /// Its value.
    pub value: f64,
}

/// All of a row but its features.
#[derive(Debug)]
pub struct Line<'a> {
    /// The label as it is written, if there is one.
    pub label: Option<&'a [u8]>,
    /// The row's weight, or why it cannot be read.
    pub weight: Result<f64>,
    /// What is added to its prediction.
    pub offset: f64,
    /// A bit for the first letter of each of its namespaces, if any are crossed.
    pub namespaces: u128,
}

impl Line<'_> {
    const BARE: Self = Self { label: None, weight: Ok(1.0), offset: 0.0, namespaces: 0 };
}

/// A row whose features come as they were written, with values that are numbers.
#[derive(Debug)]
pub struct Listed<'record, 'a> {
    /// The rest of the row.
    pub line: Line<'record>,
    /// The index or the slot of each feature.
    pub keys: &'a [u32],
    /// Its value.
    pub values: &'a [f64],
}

/// One format's grammar. Each thread has its own clone, and no record depends on another.
pub trait Grammar: Clone + Send {
    /// The format that it reads.
    const FORMAT: Format;

    /// Appends the record's features to `entries`, and gives the rest of the row unless it is blank.
    fn parse<'a>(
        &mut self,
        record: RawRecord<'a>,
        entries: &mut Vec<Entry>,
    ) -> Result<Option<Line<'a>>>;

    /// What [`Self::parse`] would give, if the record is of the usual form. It is quickest on the records
    /// of a chunk in their order.
    fn list<'record>(&mut self, record: RawRecord<'record>) -> Option<Listed<'record, '_>>;

    /// The record's tag, which is empty if it has none.
    fn tag(_record: RawRecord<'_>) -> &[u8] {
        &[]
    }
}
