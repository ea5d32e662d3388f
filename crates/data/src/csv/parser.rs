//! From CSV records to rows.

use std::sync::Arc;

use super::{
    Sample, Split, columns,
    numeral::{Decimal, is_missing},
};
use crate::{
    Error, Layout, Mode, Value,
    columns::{Column, ColumnKind, Fields, Role, Rules, encode, read_label, read_number},
    fault::Fault,
    input::{Chunker, RawRecord},
    parse::{Parsed, Parser, Target, number},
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
    fn parse(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        let plan = &*self.plan;
        self.cells.read(record.text, plan.delimiter)?;
        if let Some(position) = plan.id {
            rows.tag(self.cells.get(position));
        }
        if !self.cells.is_row_of(plan.width)? {
            return Ok(None);
        }
        // Going by the schema's columns makes the order of the file's irrelevant.
        let row = Row { plan, cells: &self.cells };
        encode(&plan.columns, plan.rules, &row, rows)?;
        row.target(rows).map(Some)
    }
}

/// A record's cells, by the schema's columns.
struct Row<'a> {
    plan: &'a Plan,
    cells: &'a Split,
}

impl Row<'_> {
    #[inline]
    fn cell(&self, column: usize) -> &[u8] {
        self.plan.positions[column].map_or(&[], |position| self.cells.get(position))
    }

    fn target(&self, rows: &mut Parsed) -> Result<Target, Fault> {
        let Plan { layout, mode, decimal, columns, .. } = self.plan;
        let demand = |column: usize, part: Result<f64, Fault>| {
            mode.demand(part).map_err(|fault| fault.in_column(&columns[column].name))
        };
        let mut target = Target::new(None);
        if let Some(column) = self.plan.label {
            let label = read_label(self.cell(column), *decimal, layout.labels());
            let label = label.map_err(|fault| match layout.label_column() {
                Some(_) => fault,
                None => Fault::InDefaultLabel(Box::new(fault)),
            });
            target.label = demand(column, label)?;
            rows.class_word(layout.labels(), self.cell(column));
        }
        if let Some(column) = self.plan.weight {
            let cell = self.cell(column);
            let weight = decimal.read(cell).and_then(|weight| number::weight(cell, weight));
            target.weight = demand(column, weight)?.unwrap_or(1.0);
        }
        Ok(target)
    }
}

impl Fields for Row<'_> {
    #[inline]
    fn value(&self, column: usize) -> Result<Value<'_>, Fault> {
        let cell = self.cell(column);
        if is_missing(cell) { Ok(Value::Missing) } else { number::utf8(cell).map(Value::Text) }
    }

    #[inline]
    fn number(&self, column: usize) -> Result<Option<f64>, Fault> {
        read_number(self.cell(column), self.plan.decimal)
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
    rules: Rules,
    /// The columns of the label and the weight, if the file has them.
    label: Option<usize>,
    weight: Option<usize>,
    /// Where the file has the rows' ids, if they are wanted.
    id: Option<usize>,
}

impl Plan {
    fn new(sample: &Sample, job: &Job, warnings: &mut Vec<String>) -> Result<Self, Error> {
        let (layout, mode) = (job.layout.clone(), job.mode);
        let header = layout.header() != Some(false);
        let lacks_header = || layout.header().is_none() && !sample.has_header();
        let names = sample.names(header)?;
        let columns = match &job.columns[..] {
            [] if names.len() > 1 && lacks_header() => return Err(sample.missing_header()),
            [] => columns::infer(sample, &names, &layout, warnings)?,
            known => columns::with_targets(known, &names, &layout, mode)?,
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
        let numeric = columns.iter().zip(&positions);
        let numeric =
            numeric.filter(|(it, _)| it.role.kind().is_none_or(ColumnKind::reads_numbers));
        let decimal = layout.decimal_comma().map_or_else(
            || sample.decimal(numeric.filter_map(|(_, position)| *position), header),
            Decimal::named,
        );
        let [label, weight] = [Role::Label, Role::Weight]
            .map(|role| role.position_in(&columns).filter(|&column| positions[column].is_some()));
        let id = job.options.id_column.as_ref().map(|name| columns::locate_id(name, &names));
        let (delimiter, rules, id) = (sample.delimiter, job.rules, id.transpose()?);
        Ok(Self {
            layout,
            mode,
            delimiter,
            decimal,
            width,
            columns,
            positions,
            rules,
            label,
            weight,
            id,
        })
    }
}
