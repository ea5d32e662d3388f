//! Rows in memory, as a source of batches.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use regretless_readers::{Sum, Totals};

use crate::{
    BadRows, Batch, Batches, Encoder, Error, Message, Mode, Options, Record, Records, Result,
    RowBuffer, Schema, Value,
    bad_rows::BadRowLog,
    notices::{Notice, Notices},
    recording::Recording,
    records::{ByName, sample_of},
    schema::Extent,
};

const BATCH_ROWS: usize = 256;

/// One pass over [`Records`], on the caller's thread. A row's line is its position, counted from 1.
///
/// The first rows settle the types of new columns, as those of a file do.
pub struct RecordReader {
    name: String,
    records: Arc<dyn Records>,
    next: usize,
    mode: Mode,
    skip_bad_rows: bool,
    encoder: Encoder,
    buffer: RowBuffer,
    batch: Batch,
    /// The schema before each row of the batch.
    extents: Vec<Extent>,
    /// What tells rows of totals, under the names of the first rows' columns.
    totals: Option<(Totals, Vec<String>)>,
    labels: OnceLock<Sum>,
    /// An error that waits for the rows before it to be delivered.
    failure: Option<Error>,
    bad_rows: BadRowLog,
    notices: Notices,
    messages: Vec<Message>,
    recording: Recording,
}

impl RecordReader {
    /// Starts a pass, under the `name` that errors will give. Of the options it heeds whether bad rows
    /// are skipped, whether rows are scored, and the [dialect](Options::with_dialect).
    pub fn new(
        name: impl Into<String>,
        records: Arc<dyn Records>,
        schema: Schema,
        mode: Mode,
        options: &Options,
    ) -> Self {
        Self::start(name.into(), records, Encoder::new(schema), mode, options)
    }

    /// The same with the schema of `encoder`, whose index of features it uses and does not build again.
    pub fn sharing(
        name: impl Into<String>,
        records: Arc<dyn Records>,
        encoder: &Encoder,
        mode: Mode,
        options: &Options,
    ) -> Self {
        Self::start(name.into(), records, encoder.shared(), mode, options)
    }

    fn start(
        name: String,
        records: Arc<dyn Records>,
        encoder: Encoder,
        mode: Mode,
        options: &Options,
    ) -> Self {
        Self {
            name,
            records,
            next: 0,
            mode: if mode == Mode::Predict && options.is_scoring() { Mode::Score } else { mode },
            skip_bad_rows: options.skip_bad_rows,
            recording: Recording::new(options.replay_bytes, encoder.schema()),
            encoder: encoder.for_table(options, mode),
            buffer: RowBuffer::new(),
            batch: Batch::default(),
            extents: Vec::new(),
            totals: None,
            labels: OnceLock::new(),
            failure: None,
            bad_rows: BadRowLog::default(),
            notices: Notices::default(),
            messages: Vec::new(),
        }
    }

    /// Settles what the first rows show, if they have names.
    fn begin(&mut self) -> Result<()> {
        let Some(mut sample) = sample_of(&*self.records, self.encoder.cell_rules()) else {
            return Ok(());
        };
        if !self.mode.only_predicts() {
            self.totals = Some((Totals::take_from(&mut sample, 1), sample.names.clone()));
        }
        self.encoder.take_decimal_mark(&sample, self.mode);
        if self.mode.is_training() {
            self.messages.extend(self.encoder.take_in_table(&sample, self.mode)?);
        }
        Ok(())
    }

    fn fill(&mut self) {
        let (records, mut room, mut bad_rows) =
            (Arc::clone(&self.records), Vec::new(), BadRowLog::default());
        for position in self.next..records.count().min(self.next + BATCH_ROWS) {
            self.next = position + 1;
            room.clear();
            let (record, line) = (records.get(position, &mut room), self.next as u64);
            let outcome = if self.is_of_totals(line, record, false) {
                None
            } else {
                Some(self.push(line, record))
            };
            match outcome {
                Some(Ok(())) => continue,
                Some(Err(error))
                    if error.is_setting() || !self.is_of_totals(line, record, true) =>
                {
                    let error = error.at_line(line).in_file(&self.name);
                    if !self.skip_bad_rows || error.is_setting() {
                        (self.next, self.failure) = (records.count(), Some(error));
                        break;
                    }
                    bad_rows.add(error);
                }
                _ => self.notices.add(Notice::Totals, line),
            }
            self.batch.push_skipped(line, "");
        }
        self.bad_rows.absorb(&mut bad_rows, &self.name);
    }

    fn push(&mut self, line: u64, record: Record<'_>) -> Result<()> {
        self.buffer.line = line;
        let before = self.encoder.schema().extent();
        let row = match self.mode {
            mode if mode.is_training() => self.encoder.learn_for(mode, record, &mut self.buffer),
            mode => self.encoder.encode_for(mode, record, &mut self.buffer),
        }?;
        if row.weight() == 0.0 && self.mode.is_training() {
            self.batch.push_skipped(line, "");
        } else {
            self.batch.push_on_line(&row, line);
            self.extents.push(before);
        }
        Ok(())
    }

    fn is_of_totals(&self, line: u64, record: Record<'_>, is_bad: bool) -> bool {
        let Some((totals, names)) = &self.totals else { return false };
        let row = ByName { record, names };
        let is_large = |label: &f64| label.abs() >= totals.size_at(names.len() - 1);
        let adds_up = |label| self.sum_of_labels().without(label).is_surely(label);
        totals.has(line, &row, is_bad)
            || record.label.and_then(Value::number).filter(is_large).is_some_and(adds_up)
    }

    /// The rows may be in any order, so this takes a pass of its own, once a label calls for it.
    fn sum_of_labels(&self) -> Sum {
        *self.labels.get_or_init(|| {
            let mut room = Vec::new();
            Sum::of((0..self.records.count()).filter_map(|at| {
                room.clear();
                self.records.get(at, &mut room).label?.number()
            }))
        })
    }
}

impl Batches for RecordReader {
    fn next_batch(&mut self) -> Result<Option<&Batch>> {
        self.recording.keep(&mut self.batch, &self.name);
        self.extents.clear();
        if self.next >= self.records.count() {
            let tallies = self.notices.tallies.drain(..);
            self.messages.extend(tallies.map(|tally| tally.warning(&self.name)));
            let recording = std::mem::take(&mut self.recording);
            self.failure.take().map_or(Ok(()), Err)?;
            self.recording = recording.finish(self);
            return Ok(None);
        }
        if self.next == 0 {
            self.begin()
                .inspect_err(|_| (self.next, self.recording) = (usize::MAX, Recording::default()))
                .map_err(|error| error.in_file(&self.name))?;
        }
        self.fill();
        Ok(Some(&self.batch))
    }

    fn batch(&self) -> &Batch {
        &self.batch
    }

    fn schema(&self) -> &Schema {
        self.encoder.schema()
    }

    fn schema_after(&self, rows: usize) -> Schema {
        let mut schema = self.schema().clone();
        if let Some(&extent) = self.extents.get(rows) {
            schema.rewind(extent);
        }
        schema
    }

    fn skipped(&self) -> u64 {
        self.bad_rows.count
    }

    fn first_skipped(&self) -> Option<&Error> {
        self.bad_rows.first()
    }

    fn skipped_by_cause(&self) -> &[BadRows] {
        &self.bad_rows.causes
    }

    fn warnings(&self) -> &[Message] {
        &self.messages
    }

    fn replay(&self) -> Option<Box<dyn Batches>> {
        self.recording.replay()
    }

    fn progress(&self) -> Option<f64> {
        Some((self.next as f64 / self.records.count().max(1) as f64).min(1.0))
    }
}

impl fmt::Debug for RecordReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reader = formatter.debug_struct("RecordReader");
        reader.field("name", &self.name).field("mode", &self.mode).finish_non_exhaustive()
    }
}
