//! Rows as a learner sees them.

use crate::{
    Error, Mode, Schema,
    fault::Fault,
    limits,
    parse::{Parsed, Row},
    vocabulary::Vocabulary,
};

/// Consecutive rows of a source.
#[derive(Debug, Default)]
pub struct Batch {
    rows: Vec<Row>,
    indices: Vec<u32>,
    values: Vec<f64>,
    /// Room for a first look at the ids of all entries.
    glanced: Vec<u32>,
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
        self.indices.clear();
        self.values.clear();
    }

    /// Appends `parsed` with ids in place of keys. Training adds new features to the schema.
    pub(crate) fn extend(
        &mut self,
        parsed: &Parsed,
        schema: &mut Schema,
        vocabulary: &mut Vocabulary,
        mode: Mode,
    ) -> Result<(), Error> {
        // One long loop keeps many cache misses in flight.
        self.glanced.clear();
        self.glanced.extend(vocabulary.glance(parsed.entries.iter().map(|entry| entry.key)));
        for row in &parsed.rows {
            let start = self.indices.len();
            if schema.layout().intercept() {
                self.indices.push(0);
                self.values.push(1.0);
            }
            let first = self.indices.len();
            let entries = &parsed.entries[row.features.clone()];
            self.indices.extend_from_slice(&self.glanced[row.features.clone()]);
            self.values.extend(entries.iter().map(|entry| entry.value));

            let known = schema.features();
            let ids = self.indices[first..].iter_mut().zip(row.features.clone());
            let mut unseen = false;
            for (id, position) in ids.filter(|(id, _)| **id == Vocabulary::UNKNOWN) {
                match vocabulary.get(parsed.entries[position].key) {
                    Some(found) => *id = found,
                    None if mode == Mode::Train => {
                        *id = admit(parsed, position, schema, vocabulary);
                    }
                    None => unseen = true,
                }
            }
            if unseen {
                self.drop_unseen(first);
            }
            if schema.features() > limits::FEATURES {
                schema.truncate(known);
                return Err(Error::on_line(row.line, Fault::ManyFeatures));
            }
            self.rows.push(Row { features: start..self.indices.len(), ..*row });
        }
        Ok(())
    }

    fn drop_unseen(&mut self, first: usize) {
        let mut kept = first;
        for position in first..self.indices.len() {
            self.indices[kept] = self.indices[position];
            self.values[kept] = self.values[position];
            kept += usize::from(self.indices[kept] != Vocabulary::UNKNOWN);
        }
        self.indices.truncate(kept);
        self.values.truncate(kept);
    }
}

/// Gives the next id to the feature at `position`.
fn admit(
    parsed: &Parsed,
    position: usize,
    schema: &mut Schema,
    vocabulary: &mut Vocabulary,
) -> u32 {
    let (key, id) = (parsed.entries[position].key, schema.features() as u32);
    vocabulary.insert(key, id);
    match parsed.cells.get(position) {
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
