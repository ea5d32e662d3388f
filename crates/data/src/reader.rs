//! The caller's end of the stream.

use std::{fmt, time::Duration};

use regretless_readers::Progress;

use crate::{
    BadRows, Batch, Batches, Error, Format, Message, Mode, Options, Result, Schema, Source,
    bad_rows::BadRowLog,
    fault,
    job::Job,
    numbering::Numbering,
    options::{Purpose, Scoring},
    parsed::Parsed,
    pipeline::{Event, Pipeline},
    recording::Recording,
    review::Review,
    vocabulary::Vocabulary,
};

/// How long [`Reader::next_batch`] waits for input before it gives control back.
const PATIENCE: Duration = Duration::from_millis(100);

/// Memory is looked at each time that this many features have been added.
const GROWTH_STEP: usize = 1 << 17;
/// Room to keep for each named feature, in which its tables can double and a model can be saved.
const SPARE_BYTES_OF_NAME: usize = 256;
/// The same for an index or a slot, which is a number to the end.
const SPARE_BYTES_OF_KEY: usize = 32;

/// One pass over a source. Other threads read and parse a bounded distance ahead.
///
/// Dropping a reader never blocks. A thread that is waiting for input ends when that wait does.
pub struct Reader {
    /// The name of the part that is being read.
    name: String,
    purpose: Purpose,
    progress: Progress,
    /// `None` once the input has ended or failed.
    pipeline: Option<Pipeline>,
    /// An error that waits for the rows before it to be delivered.
    failure: Option<Error>,
    schema: Schema,

    batch: Batch,
    features_before_batch: usize,
    bad_rows: BadRowLog,

    review: Review,
    messages: Vec<Message>,
    recording: Recording,
}

impl Reader {
    /// Starts reading, without waiting for input.
    ///
    /// # Errors
    ///
    /// If the file does not exist, or the schema does not go with `format`. Whatever takes reading
    /// to find out, such as an unknown column name, comes from [`next_batch`](Self::next_batch).
    pub fn open(
        source: Source,
        format: Format,
        mut schema: Schema,
        mode: Mode,
        options: Options,
    ) -> Result<Self> {
        let (mode, options) = match mode {
            Mode::Score => (Mode::Predict, Options { scoring: Scoring::All, ..options }),
            _ => (mode, options),
        };
        let name = source.name().to_owned();
        let checked =
            schema.adopt(format, true, mode).and_then(|()| options.check(format.in_schema()));
        checked.map_err(|setting| setting.in_file(&name))?;
        schema.take_date_order(&options, mode);
        let (parts, progress) = source.into_parts()?;
        let (vocabulary, recording) =
            (Vocabulary::for_file(&schema), Recording::new(options.replay_bytes, &schema));
        let job = Job {
            ids: vocabulary.latest(),
            format,
            layout: schema.layout().written_as(&options.dialect),
            dialect: schema.dialect,
            columns: schema.columns.clone(),
            rules: schema.rules(),
            plan: schema.plan.clone(),
            mode,
            options,
            progress: progress.clone(),
        };
        let purpose = job.purpose();
        let pipeline = Pipeline::start(parts, job, Numbering::new(vocabulary, &schema, purpose))
            .map_err(|error| error.in_file(&name))?;
        Ok(Self {
            name,
            purpose,
            progress,
            pipeline: Some(pipeline),
            failure: None,
            features_before_batch: schema.features(),
            schema,
            batch: Batch::default(),
            bad_rows: BadRowLog::default(),

            review: Review::default(),
            messages: Vec::new(),
            recording,
        })
    }

    /// The next rows, or `None` at the end.
    ///
    /// A batch may be empty. In particular, one is returned after a tenth of a second without
    /// input, so that the caller can check for an interrupt.
    ///
    /// # Errors
    ///
    /// On a bad row or a failed read, once the rows before it have been delivered. The reader is
    /// then at its end.
    pub fn next_batch(&mut self) -> Result<Option<&Batch>> {
        self.recording.keep(&mut self.batch, &self.name);
        self.features_before_batch = self.schema.features();
        if let Some(pipeline) = &mut self.pipeline {
            match pipeline.next(PATIENCE) {
                Event::Idle => {}
                Event::Part(name) => self.name = name,
                Event::Columns { columns, dialect, warnings } => {
                    (self.schema.columns, self.schema.dialect) = (columns, dialect);
                    self.warn(warnings);
                }
                Event::Rows(rows) => self.deliver(*rows),
                Event::Failed(error) => self.fail(error),
                Event::End => self.finish(),
            }
        }
        if self.pipeline.is_some() || !self.batch.is_empty() {
            Ok(Some(&self.batch))
        } else {
            self.failure.take().map_or(Ok(None), Err)
        }
    }

    /// The batch that [`next_batch`](Self::next_batch) last returned.
    pub fn batch(&self) -> &Batch {
        &self.batch
    }

    /// The schema, with the features of every batch returned so far.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Stops reading and gives the schema back.
    pub fn into_schema(self) -> Schema {
        self.schema
    }

    /// The schema without the features that first appear after `rows` rows of the current batch.
    /// Reading the remaining rows with it gives what an uninterrupted pass gives.
    pub fn schema_after(&self, rows: usize) -> Schema {
        let ids = self.batch.iter().take(rows).flat_map(|row| row.indices());
        let features = ids.map(|&id| id as usize + 1).fold(self.features_before_batch, usize::max);
        let mut schema = self.schema.clone();
        schema.truncate(features);
        schema
    }

    /// The number of bad rows skipped so far.
    pub fn skipped(&self) -> u64 {
        self.bad_rows.count
    }

    /// What was wrong with the first skipped row.
    pub fn first_skipped(&self) -> Option<&Error> {
        self.bad_rows.first()
    }

    /// What the user should know about how the source was read. The list only grows, and is
    /// complete once the input has ended.
    pub fn warnings(&self) -> &[Message] {
        &self.messages
    }

    /// The bytes taken from the source so far, before decompression. It runs a little ahead of the
    /// rows delivered.
    pub fn bytes_read(&self) -> u64 {
        self.progress.bytes_read()
    }

    /// The length of the source in bytes, if it is a regular file.
    pub fn total_bytes(&self) -> Option<u64> {
        self.progress.total_bytes()
    }

    fn deliver(&mut self, mut rows: Parsed) {
        self.batch.take(&mut rows);
        if self.purpose.mode.is_training() {
            self.schema.extend(&rows.new_features);
            self.schema.negatives.join(&rows.notices.others);
        }
        self.bad_rows.absorb(&mut rows.bad_rows, &self.name);
        self.review.record(&self.batch, &rows.notices, &self.name);
        if let Some(pipeline) = &self.pipeline {
            pipeline.recycle(rows);
        }
        if let Err(error) = self.watch_growth() {
            self.fail(error);
        }
    }

    /// Warns when features grow with the rows, and ends the pass while a model can still be saved.
    fn watch_growth(&mut self) -> Result<()> {
        let features = self.schema.features();
        if features / GROWTH_STEP == self.features_before_batch / GROWTH_STEP {
            return Ok(());
        }
        let is_unbounded = self.schema.has_columns() && self.schema.bits().is_none();
        let rows = self.review.rows() as usize;
        if is_unbounded && rows > GROWTH_STEP / 2 && (rows / 2..).contains(&features) {
            let growth =
                Message::new("most rows bring a new category, so memory grows with the rows");
            self.warn([growth.with_remedies(["hash them with ⟦bits⟧", "name ids in ⟦ignored⟧"])]);
        }
        let spare = if is_unbounded { SPARE_BYTES_OF_NAME } else { SPARE_BYTES_OF_KEY };
        let has_room = regretless_numerics::table::has_room(features.saturating_mul(spare));
        if has_room { Ok(()) } else { Err(fault::low_memory(features)) }
    }

    fn fail(&mut self, error: Error) {
        self.pipeline = None;
        self.failure = Some(error.in_file(&self.name));
    }

    fn finish(&mut self) {
        self.pipeline = None;
        self.warn(self.review.warnings(&self.schema, self.purpose));
        self.recording = std::mem::take(&mut self.recording).finish(self);
    }

    /// Adds those of `warnings` that have not been given.
    fn warn(&mut self, warnings: impl IntoIterator<Item = Message>) {
        for message in warnings {
            if !self.messages.contains(&message) {
                self.messages.push(message);
            }
        }
    }
}

impl Batches for Reader {
    fn next_batch(&mut self) -> Result<Option<&Batch>> {
        self.next_batch()
    }

    fn batch(&self) -> &Batch {
        self.batch()
    }

    fn schema(&self) -> &Schema {
        self.schema()
    }

    fn schema_after(&self, rows: usize) -> Schema {
        self.schema_after(rows)
    }

    fn skipped(&self) -> u64 {
        self.skipped()
    }

    fn first_skipped(&self) -> Option<&Error> {
        self.first_skipped()
    }

    fn skipped_by_cause(&self) -> &[BadRows] {
        &self.bad_rows.causes
    }

    fn warnings(&self) -> &[Message] {
        self.warnings()
    }

    fn replay(&self) -> Option<Box<dyn Batches>> {
        self.recording.replay()
    }

    fn part(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn progress(&self) -> Option<f64> {
        Some((self.bytes_read() as f64 / self.total_bytes()?.max(1) as f64).min(1.0))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reader = formatter.debug_struct("Reader");
        reader.field("name", &self.name).field("mode", &self.purpose.mode).finish_non_exhaustive()
    }
}
