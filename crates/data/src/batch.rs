//! Rows as a learner sees them.

use std::mem::swap;

use crate::{
    Error, Mode, Schema,
    fault::Fault,
    limits,
    parse::{Parsed, Row},
    vocabulary::{SharedIds, Vocabulary},
};

/// Consecutive rows of a source.
#[derive(Debug, Default)]
pub struct Batch {
    rows: Vec<Row>,
    indices: Vec<u32>,
    values: Vec<f64>,
}

impl Batch {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows, as when the source is idle.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The row at `position`.
    ///
    /// # Panics
    ///
    /// If `position` is not below [`len`](Self::len).
    #[inline]
    pub fn get(&self, position: usize) -> Example<'_> {
        let row = &self.rows[position];
        let features = row.features.clone();
        Example { row, indices: &self.indices[features.clone()], values: &self.values[features] }
    }

    /// The rows, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Example<'_>> {
        (0..self.len()).map(|position| self.get(position))
    }

    pub(crate) fn clear(&mut self) {
        self.rows.clear();
    }

    /// Takes the rows of `parsed`, and finds the ids that their parser did not. Training adds new
    /// features to the schema.
    pub(crate) fn take(
        &mut self,
        parsed: &mut Parsed,
        schema: &mut Schema,
        vocabulary: &mut Vocabulary,
        mode: Mode,
    ) -> Result<(), Error> {
        swap(&mut self.rows, &mut parsed.rows);
        swap(&mut self.indices, &mut parsed.indices);
        swap(&mut self.values, &mut parsed.values);
        vocabulary.shared().prefetch(parsed.unknown.iter().map(|&(_, key)| key));
        let (known, mut has_unseen) = (schema.features(), false);
        for &(position, key) in &parsed.unknown {
            match vocabulary.get(key) {
                Some(id) => self.indices[position] = id,
                None if mode == Mode::Predict => has_unseen = true,
                None if schema.features() < limits::FEATURES => {
                    self.indices[position] = admit(key, parsed.cells.get(position), schema);
                    vocabulary.insert(key, self.indices[position]);
                }
                None => return Err(self.cut_at(position, known, schema)),
            }
        }
        if has_unseen {
            self.drop_unseen();
        }
        Ok(())
    }

    /// Ends the batch before the row that has one feature too many, at `position`.
    #[cold]
    fn cut_at(&mut self, position: usize, known: usize, schema: &mut Schema) -> Error {
        let count = self.rows.partition_point(|row| row.features.end <= position);
        let Row { line, ref features, .. } = self.rows[count];
        let ids = self.indices[..features.start].iter();
        schema.truncate(ids.map(|&id| id as usize + 1).fold(known, usize::max));
        self.rows.truncate(count);
        Error::on_line(line, Fault::ManyFeatures)
    }

    fn drop_unseen(&mut self) {
        let mut kept = 0;
        for row in &mut self.rows {
            let start = kept;
            for position in row.features.clone() {
                self.indices[kept] = self.indices[position];
                self.values[kept] = self.values[position];
                kept += usize::from(self.indices[kept] != SharedIds::UNKNOWN);
            }
            row.features = start..kept;
        }
    }
}

/// Gives the next id to a feature, which in a CSV file is known by its `cell`.
fn admit(key: u64, cell: Option<(usize, &str)>, schema: &mut Schema) -> u32 {
    let id = schema.features() as u32;
    match cell {
        Some((column, category)) => schema.cells.push(column, category),
        None => schema.keys.push(key),
    }
    id
}

/// One row: a sparse vector of features, with its label and weight.
///
/// The order of the features does not depend on the order in which they were written.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    row: &'a Row,
    indices: &'a [u32],
    values: &'a [f64],
}

impl<'a> Example<'a> {
    /// The ids of the features: distinct, but not ascending. An intercept comes first.
    #[inline]
    pub fn indices(&self) -> &'a [u32] {
        self.indices
    }

    /// The value of each feature: not zero, and of magnitude at most [`limits::MAGNITUDE`].
    #[inline]
    pub fn values(&self) -> &'a [f64] {
        self.values
    }

    /// The label, if the row has one.
    #[inline]
    pub fn label(&self) -> Option<f64> {
        self.row.target.label
    }

    /// How much the row counts: 1 by default, never negative, and positive in training.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.row.target.weight
    }

    /// What is added to the prediction: Vowpal Wabbit's `initial`, and otherwise 0.
    #[inline]
    pub fn offset(&self) -> f64 {
        self.row.target.offset
    }

    /// The line on which the row starts, counted from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.row.line
    }
}
