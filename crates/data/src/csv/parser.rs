//! From CSV records to rows.

use std::sync::Arc;

use super::{
    Cells, Column, Sample, Split,
    columns::{self, Role},
    numeral::{Decimal, is_missing},
};
use crate::{
    Error, Format, Labels, Layout, Mode,
    fault::{Excerpt, Fault},
    input::{Chunker, Record},
    parse::{Entry, Parsed, Parser, Target, hash, number},
    pipeline::Job,
};

/// Reads up to the first row of data, and gives the parser for the rest, or `None` if the file is
/// blank.
pub(crate) fn prepare(
    chunker: &mut Chunker,
    job: &Job,
    warnings: &mut Vec<String>,
) -> Result<Option<Csv>, Error> {
    let (plan, sample) = if let Some(settled) = settle_by_first_line(chunker, job)? {
        settled
    } else {
        let Some(sample) = Sample::take(chunker, &job.layout)? else { return Ok(None) };
        (Plan::new(&sample, job, warnings)?, sample)
    };
    warnings.extend(sample.title_warning());
    sample.skip_to_data(chunker, job.layout.header() != Some(false));
    Ok(Some(Csv { plan: Arc::new(plan), cells: Split::default() }))
}

/// A pipe may be slow to fill a sample. With known columns between commas, one line tells enough.
fn settle_by_first_line(chunker: &mut Chunker, job: &Job) -> Result<Option<(Plan, Sample)>, Error> {
    if job.columns.is_empty() || job.progress.total_bytes().is_some() {
        return Ok(None);
    }
    Ok(match Sample::new(chunker.peek(|_, _| true)?, &job.layout) {
        Ok(Some(sample)) if sample.delimiter == b',' => {
            Plan::new(&sample, job, &mut Vec::new()).ok().map(|plan| (plan, sample))
        }
        _ => None,
    })
}

#[derive(Clone)]
pub(crate) struct Csv {
    plan: Arc<Plan>,
    cells: Split,
}

impl Csv {
    pub(crate) fn columns(&self) -> &[Column] {
        &self.plan.columns
    }
}

impl Parser for Csv {
    fn parse(&mut self, record: Record<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        let plan = &*self.plan;
        self.cells.read(record.text, plan.delimiter)?;
        if !self.cells.is_row_of(plan.width)? {
            return Ok(None);
        }
        let start = rows.entries.len();
        if plan.layout.bits().is_none() && plan.layout.intercept() {
            // This keeps each cell at its entry's position.
            rows.cells.push(0, "");
        }
        let mut target = Target::new(None);
        // Going by the schema's columns makes the order of the file's irrelevant.
        for (index, position) in plan.positions.iter().enumerate() {
            if let Some(position) = *position {
                let outcome = plan.read(index, self.cells.get(position), &mut target, rows);
                outcome.map_err(|fault| fault.in_column(&plan.columns[index].name))?;
            }
        }
        if plan.layout.bits().is_some() {
            rows.normalize(start)?;
        }
        Ok(Some(target))
    }
}

/// How to read one file.
struct Plan {
    layout: Layout,
    mode: Mode,
    delimiter: u8,
    decimal: Decimal,
    width: usize,
    columns: Vec<Column>,
    /// Where the file has each column.
    positions: Vec<Option<usize>>,
    /// The hash of each column's name.
    hashes: Vec<u32>,
}

impl Plan {
    fn read(
        &self,
        index: usize,
        cell: &[u8],
        target: &mut Target,
        rows: &mut Parsed,
    ) -> Result<(), Fault> {
        match self.columns[index].role {
            Role::Label => {
                let label = self.label(cell).map_err(|fault| match self.layout.label_column() {
                    Some(_) => fault,
                    None => Fault::InDefaultLabel(Box::new(fault)),
                });
                target.label = self.mode.demand(label)?;
            }
            Role::Weight => {
                let weight =
                    self.decimal.read(cell).and_then(|weight| number::weight(cell, weight));
                target.weight = self.mode.demand(weight)?.unwrap_or(1.0);
            }
            Role::Ignored => {}
            _ if is_missing(cell) => {}
            Role::Numeric => match self.decimal.read(cell)? {
                Some(0.0) => {}
                Some(value) => self.push(index, "", number::in_range(value, cell)?, rows),
                None => return Err(Fault::TextAmongNumbers(Excerpt::of(cell))),
            },
            Role::Categorical => self.push(index, number::utf8(cell)?, 1.0, rows),
        }
        Ok(())
    }

    fn label(&self, cell: &[u8]) -> Result<f64, Fault> {
        let labels = self.layout.labels();
        let is_named =
            matches!(labels, Labels::Positive(name) if cell.eq_ignore_ascii_case(name.as_bytes()));
        if is_missing(cell) && !is_named {
            return Err(Fault::NoLabel);
        }
        labels.read(cell, self.decimal.read(cell)?)
    }

    fn push(&self, column: usize, category: &str, value: f64, rows: &mut Parsed) {
        let key = if self.layout.bits().is_some() {
            let name = self.hashes[column];
            let hash =
                if category.is_empty() { name } else { hash::name(category.as_bytes(), name) };
            u64::from(hash) & self.layout.key_mask(Format::Csv)
        } else {
            rows.cells.push(column, category);
            Cells::key(column, category)
        };
        rows.entries.push(Entry { key, value });
    }

    fn new(sample: &Sample, job: &Job, warnings: &mut Vec<String>) -> Result<Self, Error> {
        let (layout, mode) = (job.layout.clone(), job.mode);
        let header = layout.header() != Some(false);
        let lacks_header = || layout.header().is_none() && !sample.has_header();
        let names = sample.names(header)?;
        let columns = match &job.columns[..] {
            [] if names.len() > 1 && lacks_header() => return Err(sample.missing_header()),
            [] => columns::infer(sample, &names, &layout, warnings)?,
            known => known.to_vec(),
        };
        // Without a header, an empty last cell may be a column that only this file leaves empty.
        let width = if header {
            names.len()
        } else {
            sample.top_cells().min(columns.len()).max(names.len())
        };
        let positions = if header {
            columns::locate_by_name(&columns, &names, mode)
        } else {
            columns::locate_in_order(&columns, width, mode)
        };
        let positions = positions.map_err(|fault| sample.fault_at_top(fault))?;
        let numeric =
            columns.iter().zip(&positions).filter(|(column, _)| column.role != Role::Categorical);
        let decimal = match layout.decimal_comma() {
            Some(true) => Decimal::Comma,
            Some(false) => Decimal::Point,
            None => sample.decimal(numeric.filter_map(|(_, position)| *position), header),
        };
        let hashes = columns.iter().map(|column| hash::name(column.name.as_bytes(), 0)).collect();
        let delimiter = sample.delimiter;
        Ok(Self { layout, mode, delimiter, decimal, width, columns, positions, hashes })
    }
}
