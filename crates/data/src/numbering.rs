//! The stage of reading that needs the rows in order, and that parsers take [in turn](crate::relay).
//!
//! A parser has usually just searched for the names that it did not find, so it has their buckets at hand.
//! And the learner's thread is spared the work.

use regretless_readers::RunningSums;

use crate::{
    Labels, Result, Schema, columns::Column, notices::Notice, options::Purpose, parsed::Parsed,
    vocabulary::Vocabulary,
};

/// What gives out ids, and adds up labels.
pub(crate) struct Numbering {
    vocabulary: Vocabulary,
    /// It has the columns, and no features.
    schema: Schema,
    purpose: Purpose,
    sums: RunningSums,
}

impl Numbering {
    /// `vocabulary` must be that of `schema`.
    pub(crate) fn new(vocabulary: Vocabulary, schema: &Schema, purpose: Purpose) -> Self {
        Self {
            vocabulary,
            schema: schema.without_features(),
            purpose,
            sums: RunningSums::default(),
        }
    }

    pub(crate) fn start_part(&mut self) {
        self.sums = RunningSums::default();
    }

    pub(crate) fn set_columns(&mut self, columns: &[Column]) {
        columns.clone_into(&mut self.schema.columns);
    }

    /// Gives the next `rows` their last ids. On an error, those before the one at fault stay.
    pub(crate) fn complete(&mut self, rows: &mut Parsed) -> Result<()> {
        if self.purpose.needs_labels()
            && self.schema.has_columns()
            && *self.schema.layout().labels() == Labels::Real
        {
            self.withdraw_totals(rows);
        }
        if self.purpose.mode.is_training() {
            return self.vocabulary.admit_all(rows, &self.schema);
        }
        self.vocabulary.find_all(rows, &self.schema);
        Ok(())
    }

    fn withdraw_totals(&mut self, rows: &mut Parsed) {
        let mut position = 0;
        while let Some(row) = rows.rows.get(position) {
            if row.target.label.is_some_and(|label| self.sums.are_met_by(label)) {
                rows.notices.add(Notice::Totals, row.line);
                rows.withdraw(position);
            } else {
                position += 1;
            }
        }
    }
}
