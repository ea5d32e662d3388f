//! Cutting record batches into slices that can be encoded independently.

use std::{collections::VecDeque, io};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};

use super::{
    RecordBatches,
    column::{ColumnView, storage},
};
use crate::{
    Error, Value,
    tables::{CellRules, Sample, Storage},
};

/// The rows that make a slice of a table with this many columns. Encoded, they fit in one
/// [`Parsed`](crate::parse::Parsed), so a worker can go on without waiting for the learner.
pub(super) fn rows_in_slice(columns: usize) -> usize {
    (24_576 / (columns + 6)).max(16)
}

/// Consecutive rows.
#[derive(Default)]
pub(crate) struct Slice {
    pub(super) batch: Option<RecordBatch>,
    pub(super) rows_before: u64,
}

pub(crate) struct Slices {
    pub(super) schema: SchemaRef,
    /// Where the batches have each column, in the order of [`Self::names`].
    pub(super) order: Vec<usize>,
    /// `None` once it has ended or failed.
    batches: Option<RecordBatches>,
    /// What has been read, and is in no slice yet.
    pending: VecDeque<Result<RecordBatch, ArrowError>>,
    rows: u64,
}

impl Slices {
    pub(crate) fn new(batches: RecordBatches) -> Self {
        let schema = batches.schema();
        // pandas puts its index last here and first in CSV, and the last column is the default label.
        let index = schema
            .metadata()
            .get("pandas")
            .and_then(|json| Some(json.split_once("\"index_columns\"")?.1.split_once(']')?.0));
        let index = index.filter(|list| !list.contains('{')).unwrap_or_default();
        let mut order: Vec<_> = (0..schema.fields().len()).collect();
        order
            .sort_by_cached_key(|&at| !index.contains(&format!("\"{}\"", schema.field(at).name())));
        Self { schema, order, batches: Some(batches), pending: VecDeque::new(), rows: 0 }
    }

    /// The name of each column. An index of pandas that had none still has none.
    pub(super) fn names(&self) -> Vec<String> {
        let names = self.order.iter().map(|&at| self.schema.field(at).name().trim());
        names
            .map(|name| if name.starts_with("__index_level_") { "" } else { name }.into())
            .collect()
    }

    /// The first rows, which are left in place. What cannot be read is reported in its turn.
    pub(crate) fn sample(&mut self, rules: &CellRules) -> Sample {
        let types = self.order.iter().map(|&at| storage(self.schema.field(at).data_type()));
        let types = types.map(|storage| storage.unwrap_or(Storage::Categories));
        let mut sample = Sample::new(self.names(), types.collect());
        while !sample.is_complete() && self.read() {
            let Some(Ok(batch)) = self.pending.back() else { break };
            let step = rows_in_slice(self.order.len());
            for start in (0..batch.num_rows()).step_by(step) {
                let slice = batch.slice(start, step.min(batch.num_rows() - start));
                let views: Vec<_> =
                    self.order.iter().map(|&at| ColumnView::of(slice.column(at))).collect();
                for row in 0..slice.num_rows() {
                    for (position, view) in views.iter().enumerate() {
                        let value = view.as_ref().and_then(|view| view.value(row, rules).ok());
                        sample.push(position, value.unwrap_or(Value::Missing));
                    }
                    if sample.is_complete() {
                        return sample;
                    }
                }
            }
        }
        sample
    }

    /// Fills `slice`. Gives `false` at the end.
    pub(crate) fn next(&mut self, slice: &mut Slice) -> Result<bool, Error> {
        if self.pending.is_empty() {
            self.read();
        }
        let Some(batch) = self.pending.pop_front() else { return Ok(false) };
        let batch = batch.map_err(|error| Error::read(io::Error::other(error)))?;
        let count = batch.num_rows().min(rows_in_slice(batch.num_columns()));
        if count < batch.num_rows() {
            self.pending.push_front(Ok(batch.slice(count, batch.num_rows() - count)));
        }
        *slice = Slice { batch: Some(batch.slice(0, count)), rows_before: self.rows };
        self.rows += count as u64;
        Ok(true)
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
            agrees.then_some(batch).ok_or_else(reason)
        });
        if batch.is_err() {
            self.batches = None;
        }
        self.pending.push_back(batch);
        true
    }
}
