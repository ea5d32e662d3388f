//! From CSV records to rows.

use std::{ops::Range, sync::Arc};

use memchr::{memchr_iter, memmem};

use super::{Decimal, Dialect, Head, Split, Syntax, row::Row};
use crate::{
    Error, Format, Mode,
    columns::{Column, ColumnKind},
    fault::{Excerpt, Fault},
    input::{Chunker, RawRecord},
    notices::Notice,
    parse::{Parsed, Parser, Target, decimal::Decimals},
    tables::{Binding, CellRules, Planner, Sample},
};

/// Reads up to the first row of data, and gives the parser for the rest, or `None` if the file is
/// blank.
pub(crate) fn prepare(
    chunker: &mut Chunker,
    planner: &mut Planner<'_>,
) -> Result<Option<Csv>, Error> {
    let (plan, head) = if let Some(settled) = settle_by_first_line(chunker, planner)? {
        settled
    } else {
        let layout = &planner.job.layout;
        let own = as_trained(chunker.peek(Sample::is_enough)?, planner);
        if let Some(settled) = own {
            settled
        } else {
            let Some(head) = Head::take(chunker, layout)? else { return Ok(None) };
            let plan = if planner.columns.is_empty() {
                Plan::first(&head, planner)
            } else {
                Plan::later(&head, planner)
            };
            (plan?, head)
        }
    };
    planner.settle(&plan.binding.columns, plan.header.as_deref().unwrap_or_default());
    planner.warnings.extend(head.title_warning());
    head.skip_to_data(chunker, plan.header.is_some());
    let (cells, decimals) = Default::default();
    Ok(Some(Csv { plan: Arc::new(plan), syntax: head.syntax, cells, decimals }))
}

/// A pipe may be slow to fill a sample. With known columns, the header and a row tell enough.
fn settle_by_first_line(
    chunker: &mut Chunker,
    planner: &Planner<'_>,
) -> Result<Option<(Plan, Head)>, Error> {
    if planner.columns.is_empty() || planner.job.progress.total_bytes().is_some() {
        return Ok(None);
    }
    let line = chunker.peek(|_, _| true)?;
    let settled = as_trained(line, planner).or_else(|| {
        let head = Head::new(line, &planner.job.layout, None).ok()??;
        Some((Plan::later(&head, planner).ok()?, head))
    });
    // Other delimiters go with decimal commas, which takes a sample or a model that knows its mark.
    let is_live = planner.job.mode == Mode::Predict && planner.dialect.is_some();
    let settled = settled.filter(|(_, head)| is_live || head.syntax.delimiter == b',');
    let Some((Plan { header: Some(names), .. }, head)) = &settled else { return Ok(settled) };
    // If the first row is wider than the header, only a sample can tell why.
    let lines = chunker.peek(|lines, _| lines == 2)?;
    let both = Head::new(lines, &planner.job.layout, Some(head.syntax.delimiter)).ok().flatten();
    let agrees = both.is_some_and(|both| both.names(true).is_ok_and(|found| found == *names));
    Ok(settled.filter(|_| agrees))
}

/// The plan under the model's own delimiter, if that shows the model's columns in the header.
fn as_trained(text: &[u8], planner: &Planner<'_>) -> Option<(Plan, Head)> {
    let layout = &planner.job.layout;
    let dialect = planner
        .dialect
        .filter(|_| !planner.columns.is_empty() && layout.header() != Some(false))?;
    let head = Head::new(text, layout, Some(dialect.delimiter)).ok()??;
    Some((Plan::later(&head, planner).ok()?, head))
}

#[derive(Clone)]
pub(crate) struct Csv {
    plan: Arc<Plan>,
    syntax: Syntax,
    cells: Split,
    decimals: Decimals,
}

impl Csv {
    fn row(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        let Plan { binding, rules, numeric, width, header } = &*self.plan;
        let table = (binding, rules, numeric.clone());
        self.cells.read(record.text, &mut self.syntax)?;
        if header.as_ref().is_some_and(|names| self.cells.repeats(names)) {
            rows.notices.add(Notice::RepeatedHeader, record.line);
            return Ok(None);
        }
        if let Some(position) = binding.id {
            rows.tag(self.cells.get(position));
        }
        if !self.cells.is_row_of(*width)? {
            // In a table of one column, a blank line is how some programs write a missing cell.
            if record.text.trim_ascii().is_empty() && self.cells.len() < *width {
                return Ok(None);
            }
            rows.notices.add(Notice::EmptyRow, record.line);
            if binding.demand.mode == Mode::Train {
                return Ok(Some(Target { weight: 0.0, ..Target::new(None) }));
            }
            binding.encode(&Row::new(table, &self.cells, &mut self.decimals), rows)?;
            return Ok(Some(Target::new(None)));
        }
        let is_row = |line: &[u8]| memchr_iter(self.syntax.delimiter, line).count() + 1 == *width;
        if record.spans_lines && record.text.split(|&byte| byte == b'\n').all(is_row) {
            rows.notices.add(Notice::MergedLines, record.line);
        }
        let row = Row::new(table, &self.cells, &mut self.decimals);
        binding.encode(&row, rows)?;
        let label = |column, labels: &_| {
            rows.class_word(labels, row.cell(column));
            rules.label(row.cell(column), labels)
        };
        binding.target(label, |column| rules.weight(row.cell(column))).map(Some)
    }
}

impl Parser for Csv {
    fn parse(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        self.row(record, rows).map_err(|fault| match fault {
            Fault::AfterQuote(_) | Fault::Width { .. }
                if memmem::find(record.text, b"\\\"").is_some() =>
            {
                Fault::Backslash(Box::new(fault))
            }
            Fault::Width { .. } if record.spans_lines => Fault::SpansLines(Box::new(fault)),
            other => other,
        })
    }
}

/// How to read one file.
struct Plan {
    binding: Binding,
    rules: CellRules,
    /// The columns from the first that holds numbers to the last.
    numeric: Range<usize>,
    width: usize,
    header: Option<Vec<String>>,
}

impl Plan {
    /// The plan for the file that gives a model its columns and its dialect.
    fn first(head: &Head, planner: &mut Planner<'_>) -> Result<Self, Error> {
        let layout = &planner.job.layout;
        let header = layout.header() != Some(false);
        let names = head.names(header)?;
        if let [name] = &names[..] {
            let fault = Fault::OneColumn(Excerpt::of(name)).with_hint(name.as_bytes(), Format::Csv);
            return Err(head.fault_at_top(fault));
        }
        if layout.header().is_none() && !head.has_header() {
            return Err(head.missing_header());
        }
        let columns = planner.choose_columns(head.sample(header, &planner.cell_rules())?)?;
        let plan = Self::new(head, names, columns, None, planner)?;
        let (delimiter, decimal) = (head.syntax.delimiter, plan.rules.decimal);
        planner.dialect = Some(Dialect::new(delimiter, decimal));
        if delimiter == b',' && decimal == Decimal::Comma && layout.decimal_comma().is_none() {
            planner.warnings.push(
                "quoted cells such as `1,5` are read as decimals; pass ⟦decimal_comma true⟧ if they \
                 are, or name columns of lists in ⟦categorical⟧"
                    .into(),
            );
        }
        Ok(plan)
    }

    /// The plan for a file whose columns are known.
    fn later(head: &Head, planner: &Planner<'_>) -> Result<Self, Error> {
        let names = head.names(planner.job.layout.header() != Some(false))?;
        let columns = planner.known_columns(&names)?;
        Self::new(head, names, columns, planner.dialect, planner)
    }

    fn new(
        head: &Head,
        names: Vec<String>,
        columns: Vec<Column>,
        trained: Option<Dialect>,
        planner: &Planner<'_>,
    ) -> Result<Self, Error> {
        let job = planner.job;
        let header = job.layout.header() != Some(false);
        // Without a header, an empty last cell may be a column that only this file leaves empty.
        let width =
            if header { names.len() } else { head.top_cells().min(columns.len()).max(names.len()) };
        let binding = if header {
            Binding::by_name(columns, &names, job)
        } else {
            Binding::in_order(columns, &names, width, job)
        };
        let binding = binding.map_err(|error| head.at_top(error))?;
        let mut rules = planner.cell_rules();
        if job.layout.decimal_comma().is_none() {
            let numeric = binding.columns.iter().zip(&binding.positions);
            let numeric =
                numeric.filter(|(it, _)| it.role.kind().is_none_or(ColumnKind::reads_numbers));
            let shown = head.decimal(numeric.filter_map(|(_, position)| *position), header);
            rules.decimal = trained.map_or(shown, |it| it.settle(shown, head.syntax.delimiter));
        }
        let is_numeric = |it: &Column| it.role.kind().is_some_and(ColumnKind::reads_numbers);
        let first = binding.columns.iter().position(is_numeric).unwrap_or(0);
        let numeric =
            first..binding.columns.iter().rposition(is_numeric).map_or(0, |last| last + 1);
        Ok(Self { binding, rules, numeric, width, header: header.then_some(names) })
    }
}
