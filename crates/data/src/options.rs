//! The settings of one pass over a source, which a model does not remember.

use std::{num::NonZero, thread};

use regretless_readers::cells::calendar::Order;

use crate::{Error, Format, Layout, Result, layout::not_for_format};

/// What the rows are read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// New features get ids, rows of weight 0 are dropped, and rows need a label. Only Vowpal
    /// Wabbit's format may leave it out.
    Train,
    /// Unseen features count as 0, and every row is delivered. A label that cannot be read is
    /// absent, and such a weight is 1, unless the rows are [scored](Options::with_scoring).
    Predict,
    /// As `Predict`, but a label or a weight that training refuses is refused, a blank one too.
    Score,
    /// As `Predict`, and a table's rows bring their [cells](crate::Example::cell).
    Explain,
    /// As `Train`, but a table's rows bring their [cells](crate::Example::cell) in place of features. A
    /// schema is [planned](crate::Schema::planned) from them.
    Sample,
}

impl Mode {
    pub(crate) fn is_training(self) -> bool {
        matches!(self, Self::Train | Self::Sample)
    }

    pub(crate) fn only_predicts(self) -> bool {
        matches!(self, Self::Predict | Self::Explain)
    }

    pub(crate) fn keeps_cells(self) -> bool {
        matches!(self, Self::Explain | Self::Sample)
    }
}

/// Which rows a prediction is scored on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scoring {
    #[default]
    None,
    Labelled,
    All,
}

/// What a pass asks of labels and weights.
#[derive(Clone, Copy)]
pub(crate) struct Purpose {
    pub(crate) mode: Mode,
    pub(crate) scoring: Scoring,
}

impl Purpose {
    pub(crate) fn needs_labels(self) -> bool {
        !self.mode.only_predicts() || self.scoring != Scoring::None
    }

    /// Passes on a part of a row that prediction can do without.
    #[inline]
    pub(crate) fn require<T>(self, part: Result<T>) -> Result<Option<T>> {
        if self.needs_labels() { part.map(Some) } else { Ok(part.ok()) }
    }

    /// The same for a label. Scoring does without one that is absent, but not without one that is bad.
    #[inline]
    pub(crate) fn label(
        self,
        label: Result<Option<f64>>,
        absence: impl FnOnce() -> Error,
    ) -> Result<Option<f64>> {
        match self.require(label)?.flatten() {
            None if !self.mode.only_predicts() || self.scoring == Scoring::All => Err(absence()),
            label => Ok(label),
        }
    }
}

/// How a [`Reader`](crate::Reader) goes about its work.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) skip_bad_rows: bool,
    pub(crate) threads: usize,
    pub(crate) id_column: Option<String>,
    pub(crate) tags: bool,
    pub(crate) scoring: Scoring,
    pub(crate) dialect: Box<Layout>,
    pub(crate) date_order: Option<Order>,
    pub(crate) replay_bytes: usize,
}

impl Options {
    /// Stops at the first bad row, and parses on one thread a core, up to four.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts bad rows and goes on. A failed read, or a fault in the file as a whole, still stops.
    #[must_use]
    pub fn with_skip_bad_rows(mut self, skip: bool) -> Self {
        self.skip_bad_rows = skip;
        self
    }

    /// Whether bad rows are [skipped](Self::with_skip_bad_rows).
    pub fn skips_bad_rows(&self) -> bool {
        self.skip_bad_rows
    }

    /// Parses on this many threads, up to 64, or on the default number for 0. The rows do not
    /// depend on it.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Gives each row its cell of this CSV column as its [tag](crate::Example::tag). The column
    /// need not be one of the schema's.
    #[must_use]
    pub fn with_id_column(mut self, name: impl Into<String>) -> Self {
        self.id_column = Some(name.into());
        self
    }

    /// Gives each row its Vowpal Wabbit [tag](crate::Example::tag).
    #[must_use]
    pub fn with_tags(mut self, tags: bool) -> Self {
        self.tags = tags;
        self
    }

    /// Makes prediction refuse the labels and weights that training would, and warn of the same. A
    /// file's row without a label is delivered all the same.
    #[must_use]
    pub fn with_scoring(mut self, is_scoring: bool) -> Self {
        self.scoring = if is_scoring { Scoring::Labelled } else { Scoring::None };
        self
    }

    /// Whether the rows are [scored](Self::with_scoring).
    pub fn is_scoring(&self) -> bool {
        self.scoring != Scoring::None
    }

    /// Says how this source is written, where that differs from the schema's files. Of `layout`, only
    /// the delimiter, the decimal mark, the header, the quotes and the missing values count, and in
    /// prediction the order of days and months.
    #[must_use]
    pub fn with_dialect(mut self, layout: &Layout) -> Self {
        *self.dialect = Layout::new().written_as(layout);
        self.date_order = layout.expansion.order();
        self
    }

    /// Keeps the encoded rows for a [replay](crate::Batches::replay), if they fit in this many bytes.
    #[must_use]
    pub fn with_replay(self, bytes: usize) -> Self {
        Self { replay_bytes: bytes, ..self }
    }

    /// Refuses options that would have no effect on `format`.
    pub(crate) fn check(&self, format: Format) -> Result<()> {
        let options =
            [("id_column", Format::Csv, self.id_column.is_some()), ("tags", Format::Vw, self.tags)];
        match options.into_iter().find(|&(_, needs, is_set)| is_set && needs != format) {
            Some((setting, needs, _)) => Err(not_for_format(setting, needs, Some(format))),
            None => self.dialect.check(format, true),
        }
    }

    /// The number of threads, with the default worked out: one for each core, up to 4.
    pub fn thread_count(&self) -> usize {
        match self.threads {
            0 => thread::available_parallelism().map_or(1, NonZero::get).min(4),
            threads => threads.min(64),
        }
    }
}
