//! What an encoder learns from a row, and how it takes that back.

use std::sync::Arc;

use regretless_readers::cells::{Edition, Start};

use super::{Encoder, Given, Matching, RowBuffer, new_columns};
use crate::{
    Example, Format, Mode, Record, Result, Storage, Value, columns::Role, fault, record::Shape,
};

impl Encoder {
    /// Encodes a row for training, and learns its new columns and features. A row of weight 0 is
    /// encoded, and leaves no mark.
    ///
    /// # Errors
    ///
    /// As [`Self::encode`], or if the label or the weight is bad. The encoder is then as it was.
    pub fn learn<'b>(
        &mut self,
        record: Record<'_>,
        buffer: &'b mut RowBuffer,
    ) -> Result<Example<'b>> {
        self.learn_for(Mode::Train, record, buffer)
    }

    pub(crate) fn learn_for<'b>(
        &mut self,
        mode: Mode,
        record: Record<'_>,
        buffer: &'b mut RowBuffer,
    ) -> Result<Example<'b>> {
        self.grow(mode, record, buffer).inspect_err(|_| self.undo())?;
        if buffer.batch.is_empty() {
            self.undo();
            return self.encode(record.with_weight(0.0), buffer);
        }
        if !self.is_table
            && let Some((position, code)) = self.codes.observe(&buffer.batch.get(0), &self.schema)
        {
            self.undo();
            self.schema.columns[position].notation.code = Some(code);
            return self.learn_for(mode, record, buffer);
        }
        Ok(buffer.batch.get(0))
    }

    /// Learns the columns of `fields`, in that order and with those types, but none of its features.
    /// Use it when the first rows may have gaps.
    ///
    /// # Errors
    ///
    /// If a name repeats, or the schema has indices. The encoder is then as it was.
    pub fn declare(&mut self, fields: &[(&str, Value<'_>)]) -> Result<()> {
        let storage = |value: Value<'_>| {
            if let Value::Text(_) = value { Storage::Categories } else { Storage::Numbers }
        };
        self.learn_columns(Mode::Train, Shape::Named(fields), &mut Given::default(), storage)
            .inspect_err(|_| self.undo())
    }

    /// Forgets what the last call of [`Self::learn`] added, for when a learner refuses its row.
    pub fn undo(&mut self) {
        if self.schema.features() != self.before.features {
            self.vocabulary.take();
        }
        if self.schema.columns.len() != self.before.columns {
            self.lookup.take();
        }
        for position in self.respelled.drain(..) {
            self.schema.columns[position].notation.forget_spelling();
        }
        for (position, column) in self.unsettled.drain(..) {
            self.schema.columns[position] = column;
        }
        self.schema.rewind(self.before);
    }

    fn grow(&mut self, mode: Mode, record: Record<'_>, buffer: &mut RowBuffer) -> Result<()> {
        // An index that a reader still shares cannot grow.
        if self.vocabulary.get().is_some_and(|it| Arc::strong_count(it) > 1) {
            self.vocabulary.take();
        }
        self.learn_columns(mode, record.shape, &mut buffer.given, |_| Storage::Values)?;
        self.note_spellings(record.shape, &buffer.given);
        self.parse(record, mode, buffer)?;
        let vocabulary = self
            .vocabulary
            .get_mut()
            .and_then(Arc::get_mut)
            .expect("parsing has built the vocabulary");
        if vocabulary.admit_all(&mut buffer.parsed, &self.schema).is_err() {
            self.vocabulary.take();
            return Err(fault::many_features());
        }
        self.schema.extend(&buffer.parsed.new_features);
        self.schema.negatives.join(&buffer.parsed.notices.others);
        buffer.batch.take(&mut buffer.parsed);
        Ok(())
    }

    fn learn_columns(
        &mut self,
        mode: Mode,
        shape: Shape<'_>,
        given: &mut Given,
        storage: fn(Value<'_>) -> Storage,
    ) -> Result<()> {
        self.before = self.schema.extent();
        self.unsettled.clear();
        self.respelled.clear();
        if self.schema.format().is_none() {
            let is_sparse = matches!(shape, Shape::Sparse(..));
            self.schema.adopt(if is_sparse { Format::Libsvm } else { Format::Csv }, false, mode)?;
        }
        if let (Shape::Dense(values), true) = (shape, self.schema.has_columns())
            && self.schema.columns.is_empty()
        {
            new_columns::number(values.len(), &mut self.schema)?;
            self.lookup.take();
        }
        self.locate(shape, if self.is_table { Matching::Loose } else { Matching::Sure }, given)?;
        if let Shape::Named(fields) = shape {
            return self.take_in_row(fields, given, storage);
        }
        self.settle_as_numbers(shape, given);
        Ok(())
    }

    /// A slot has no name to compare another spelling with, and single rows have no sample that would
    /// list the usual ones.
    fn note_spellings(&mut self, shape: Shape<'_>, given: &Given) {
        let Shape::Named(fields) = shape else { return };
        if self.is_table
            || self.schema.layout().bits().is_none()
            || self.schema.edition < Edition::Format3
        {
            return;
        }
        for &at in &given.present {
            let (column, value) =
                (&mut self.schema.columns[at], given.positions[at].map(|it| fields[it].1));
            if column.role == Role::CATEGORICAL
                && column.notation.note_spelling(self.cells.value(value.unwrap_or_default()))
            {
                self.respelled.push(at);
            }
        }
    }

    /// A row that has no names holds only numbers, so any value settles an open column as numeric.
    fn settle_as_numbers(&mut self, shape: Shape<'_>, given: &Given) {
        for (position, column) in self.schema.columns.iter_mut().enumerate() {
            if column.notation.start == Start::Open && given.has_value(shape, position, &self.cells)
            {
                self.unsettled.push((position, column.clone()));
                column.notation.start = Start::Late;
            }
        }
    }
}
