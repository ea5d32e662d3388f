//! Cutting record batches into slices that can be encoded independently.

use std::{collections::VecDeque, io};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Field, SchemaRef};

use super::{
    RecordBatches,
    column::{ColumnView, require_readable, storage},
};
use crate::{
    Cells, Decoder, Error, Projection, Result, RowBlock, RowSink, Storage, TableReader, Value,
    Visit,
    cells::{CellRules, Edition, StoredRow},
};

/// The rows that make a slice of a table with this many columns. Encoded, they take about half a
/// megabyte, so a worker can go on without waiting for the learner.
pub(super) fn rows_in_slice(columns: usize) -> usize {
    (24_576 / (columns + 6)).max(16)
}

/// Consecutive rows.
#[derive(Default)]
pub struct Slice {
    batch: Option<RecordBatch>,
    rows_before: u64,
    edition: Edition,
}

impl Slice {
    /// The position and the line of each row.
    fn lines(&self) -> impl ExactSizeIterator<Item = (usize, u64)> + use<> {
        let first = self.rows_before + 1;
        (0..self.batch.as_ref().map_or(0, RecordBatch::num_rows))
            .map(move |at| (at, first + at as u64))
    }

    /// A view of each column whose position `is_wanted`, and whose cells are single values.
    fn views(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Option<ColumnView>> {
        let arrays = self.batch.iter().flat_map(RecordBatch::columns).enumerate();
        arrays
            .map(|(at, array)| is_wanted(at).then(|| ColumnView::of(array, self.edition))?)
            .collect()
    }
}

/// The reader of Parquet, and of other record batches.
pub struct Slices {
    schema: SchemaRef,
    /// Where the batches have each column, in the order of [`Self::header`].
    order: Vec<usize>,
    /// So many of those come from the index of pandas.
    index_columns: usize,
    edition: Edition,
    /// `None` once it has ended or failed.
    batches: Option<RecordBatches>,
    /// What has been read, and is in no slice yet.
    pending: VecDeque<Result<RecordBatch, ArrowError>>,
    rows: u64,
}

impl Slices {
    pub(crate) fn new(batches: RecordBatches, edition: Edition) -> Self {
        let schema = batches.schema();
        let note = schema.metadata().get("pandas").and_then(|json| serde_json::from_str(json).ok());
        let note: serde_json::Value = note.unwrap_or_default();
        let index = note["index_columns"].as_array().map_or(&[][..], Vec::as_slice);
        // pandas puts its index last here and first in CSV, and the last column is the default label.
        let is_index = |&at: &usize| {
            let name = schema.field(at).name();
            index.iter().any(|it| it == name.as_str()) || Storage::is_unnamed_index(name)
        };
        let (mut order, others): (Vec<_>, Vec<_>) = (0..schema.fields().len()).partition(is_index);
        let index_columns = order.len();
        order.extend(others);
        Self {
            schema,
            order,
            index_columns,
            edition,
            batches: Some(batches),
            pending: VecDeque::new(),
            rows: 0,
        }
    }

    /// Refuses the table if a column at one of these `positions` does not hold one value a cell.
    pub fn require_readable(&self, positions: &[usize]) -> Result<()> {
        let mut fields = positions
            .iter()
            .filter_map(|&position| Some(self.schema.field(*self.order.get(position)?)));
        fields.try_for_each(|field| require_readable(field).map(drop))
    }

    /// The first rows, which are left in place. What cannot be read is reported in its turn.
    pub fn sample(&mut self, rules: &CellRules) -> Cells {
        let (mut sample, step) = (Cells::new(self.header()), rows_in_slice(self.order.len()));
        while !sample.is_complete() && self.read() {
            let Some(Ok(batch)) = self.pending.back() else { break };
            for start in (0..batch.num_rows()).step_by(step) {
                let batch = Some(batch.slice(start, step.min(batch.num_rows() - start)));
                let slice =
                    Slice { batch, rows_before: sample.rows() as u64, edition: self.edition };
                let views = slice.views(|_| true);
                for (position, line) in slice.lines() {
                    sample.push(line, &ArrowRow { views: &views, position }, rules);
                    if sample.is_complete() {
                        return sample;
                    }
                }
            }
        }
        sample
    }

    /// Ends the slice that was last filled after `count` rows. The next starts with the others.
    fn put_back(&mut self, slice: &mut Slice, count: usize) {
        if let Some(batch) = slice.batch.as_mut().filter(|batch| count < batch.num_rows()) {
            self.pending.push_front(Ok(batch.slice(count, batch.num_rows() - count)));
            *batch = batch.slice(0, count);
        }
        self.rows = slice.rows_before + count as u64;
    }

    /// Adds a batch or a failure to those pending, unless the stream is over.
    fn read(&mut self) -> bool {
        let Some(batch) = self.batches.as_mut().and_then(Iterator::next) else {
            self.batches = None;
            return false;
        };
        let batch = batch.and_then(|batch| {
            let declared = self.schema.fields().iter().map(|field| field.data_type());
            let agrees = batch.columns().iter().map(|array| array.data_type()).eq(declared);
            let reason =
                || ArrowError::SchemaError("a batch has other types than its stream".into());
            agrees.then_some(batch).ok_or_else(reason)?.project(&self.order)
        });
        if batch.is_err() {
            self.batches = None;
        }
        self.pending.push_back(batch);
        true
    }
}

impl TableReader for Slices {
    type Chunk = Slice;

    /// The name and the storage of each column. An index of pandas that had no name still has none.
    fn header(&self) -> Vec<(String, Storage)> {
        let fields = self.order.iter().map(|&at| self.schema.field(at)).enumerate();
        let describe = |(position, field): (usize, &Field)| match field.name().trim() {
            name if Storage::is_unnamed_index(name) => (String::new(), Storage::Index),
            name if position < self.index_columns => (name.into(), Storage::Index),
            name => (name.into(), storage(field).unwrap_or(Storage::Categories)),
        };
        fields.map(describe).collect()
    }

    fn next(&mut self, slice: &mut Slice) -> Result<bool> {
        if self.pending.is_empty() {
            self.read();
        }
        let Some(batch) = self.pending.pop_front() else { return Ok(false) };
        let batch = batch.map_err(|error| Error::read(io::Error::other(error)))?;
        let count = batch.num_rows().min(rows_in_slice(batch.num_columns()));
        *slice = Slice { batch: Some(batch), rows_before: self.rows, edition: self.edition };
        self.put_back(slice, count);
        Ok(true)
    }

    fn scan(&mut self, slice: &mut Slice, visit: &mut Visit<'_>) {
        let views = slice.views(|_| true);
        let stop = slice.lines().position(|(position, line)| {
            visit(line, Ok(&ArrowRow { views: &views, position })).is_break()
        });
        drop(views);
        if let Some(stop) = stop {
            self.put_back(slice, stop);
        }
    }

    fn decoder(&self, projection: Projection) -> impl Decoder<Slice> + use<> {
        let mut is_read = vec![false; self.order.len()];
        projection
            .read
            .iter()
            .filter(|&&at| at < self.order.len())
            .for_each(|&at| is_read[at] = true);
        Transposer { is_read, numeric: projection.numeric, numbers: Vec::new() }
    }
}

/// Reading a row across many arrays is slow, so the numbers are first laid out by rows.
#[derive(Clone)]
struct Transposer {
    is_read: Vec<bool>,
    numeric: Vec<Option<usize>>,
    numbers: Vec<f64>,
}

impl Decoder<Slice> for Transposer {
    fn decode(&mut self, slice: &Slice, sink: &mut impl RowSink) -> Option<()> {
        let (views, width) = (slice.views(|position| self.is_read[position]), self.numeric.len());
        self.numbers.clear();
        self.numbers.resize(width * slice.lines().len(), f64::NAN);
        for (column, position) in self.numeric.iter().enumerate() {
            let view = position.and_then(|position| views.get(position)?.as_ref());
            view.inspect(|view| {
                view.copy_numbers(self.numbers.iter_mut().skip(column).step_by(width))
            });
        }
        let (rows, numbers) = (slice.lines().len(), &self.numbers);
        sink.take_block(&ArrowRows {
            views: &views,
            rows,
            first_line: slice.rows_before + 1,
            numbers,
            width,
        })
    }
}

/// The rows of a slice, with `width` numbers for each.
struct ArrowRows<'a> {
    views: &'a [Option<ColumnView>],
    rows: usize,
    first_line: u64,
    numbers: &'a [f64],
    width: usize,
}

impl RowBlock for ArrowRows<'_> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn line(&self, at: usize) -> u64 {
        self.first_line + at as u64
    }

    #[inline(always)]
    fn row(&self, at: usize) -> impl StoredRow {
        ArrowRow { views: self.views, position: at }
    }

    #[inline(always)]
    fn numbers(&self, at: usize) -> &[f64] {
        &self.numbers[at * self.width..][..self.width]
    }

    #[inline(always)]
    fn each_text(&self, position: usize, visit: impl FnMut(usize, &[u8], usize)) {
        if let Some(Some(view)) = self.views.get(position) {
            view.each_text(self.rows, visit);
        }
    }
}

/// One row of a batch.
struct ArrowRow<'a> {
    views: &'a [Option<ColumnView>],
    position: usize,
}

impl StoredRow for ArrowRow<'_> {
    fn width(&self) -> usize {
        self.views.len()
    }

    #[inline(always)]
    fn cell(&self, position: usize) -> Result<Value<'_>> {
        let Some(Some(view)) = self.views.get(position) else { return Ok(Value::Missing) };
        view.cell(self.position)
    }
}
