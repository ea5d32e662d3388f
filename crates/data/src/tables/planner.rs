//! Settling a source's columns, once for all its parts.

use std::collections::VecDeque;

use super::{CellRules, Sample, binding, roles};
use crate::{
    Error, Mode,
    columns::Column,
    csv::{Dialect, Head},
    fault::Excerpt,
    input::{Chunker, Content, Part, Progress},
    pipeline::Job,
};

/// What the parts so far have settled.
pub(crate) struct Planner<'a> {
    pub(crate) job: &'a Job,
    /// Empty until a table has been read.
    pub(crate) columns: Vec<Column>,
    pub(crate) dialect: Option<Dialect>,
    /// The parts after the current one.
    pub(crate) later: VecDeque<Part>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(job: &'a Job, parts: Vec<Part>) -> Self {
        let (columns, dialect) = (job.columns.clone(), job.dialect);
        Self { job, columns, dialect, later: parts.into(), warnings: Vec::new() }
    }

    pub(crate) fn cell_rules(&self) -> CellRules {
        CellRules::new(&self.job.layout, self.job.rules.spelling)
    }

    /// The columns of a model's first table. If `sample` is short, later parts fill it up.
    pub(crate) fn choose_columns(&mut self, mut sample: Sample) -> Result<Vec<Column>, Error> {
        for part in self.later.iter().map_while(Part::again) {
            if sample.is_complete() {
                break;
            }
            // A part that cannot be read is reported when its turn comes.
            if let Some(later) = self.sample_of(part) {
                sample.extend(&later);
            }
        }
        roles::choose(&sample, &self.job.layout, &mut self.warnings)
    }

    /// The known columns, for a later table that has these `names`.
    pub(crate) fn known_columns(&self, names: &[String]) -> Result<Vec<Column>, Error> {
        binding::with_targets(&self.columns, names, &self.job.layout, self.job.mode)
    }

    /// Adopts `columns`, which a table that has these `names` is read by.
    pub(crate) fn settle(&mut self, columns: &[Column], names: &[String]) {
        let new = binding::unknown_names(columns, names);
        if self.job.mode == Mode::Train && !new.is_empty() {
            let new = Excerpt::list(&new);
            self.warnings.push(format!("columns that the model lacks are not learned from: {new}"));
        }
        self.columns = columns.to_vec();
    }

    fn sample_of(&self, part: Part) -> Option<Sample> {
        let layout = &self.job.layout;
        match part.open(&Progress::default()).ok()? {
            Content::Text(text) => {
                let head = Head::take(&mut Chunker::new(text), layout).ok()??;
                head.sample(layout.header() != Some(false), &self.cell_rules()).ok()
            }
            #[cfg(feature = "arrow-60")]
            Content::Batches(batches) => {
                Some(crate::arrow::Slices::new(batches).sample(&self.cell_rules()))
            }
        }
    }
}
