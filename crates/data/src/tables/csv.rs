//! From a file's first lines to the way in which it is read.

use regretless_readers::{
    Cells, Excerpt, Totals,
    cells::Decimal,
    csv::{Csv, Dialect, Head},
    input::Chunker,
};

use super::{Binder, Binding};
use crate::{
    Format, Message, Result,
    columns::{Column, ColumnKind},
    fault,
};

/// Reads up to the first row of data, and gives the reader for the rest with its binding, or `None`
/// if the file is blank.
pub(crate) fn open(
    mut chunker: Chunker,
    binder: &mut Binder<'_>,
) -> Result<Option<(Csv, Binding)>> {
    let settled = match settle_by_first_line(&mut chunker, binder)? {
        Some(settled) => Some(settled),
        None => as_trained(chunker.peek(Cells::is_enough)?, binder),
    };
    let (Opening { binding, names, has_header, news }, head) = if let Some(settled) = settled {
        settled
    } else {
        let Some(head) = Head::take(&mut chunker, &binder.layout.conventions)? else {
            return Ok(None);
        };
        let opening = if binder.columns.is_empty() {
            Opening::first(&head, binder)
        } else {
            Opening::later(&head, binder)
        };
        (opening?, head)
    };
    binder.settle(&binding.columns, if has_header { &names } else { &[] });
    binder.warnings.extend(head.title_warning().into_iter().chain(news));
    Ok(Some((head.into_reader(chunker, names, has_header), binding)))
}

/// A pipe may be slow to fill a sample. With known columns, the header and a row tell enough.
fn settle_by_first_line(
    chunker: &mut Chunker,
    binder: &Binder<'_>,
) -> Result<Option<(Opening, Head)>> {
    if !binder.is_live() {
        return Ok(None);
    }
    let line = chunker.peek(|_, _| true)?;
    let settled = as_trained(line, binder).or_else(|| {
        let head = Head::new(line, &binder.layout.conventions, None).ok()??;
        Some((Opening::later(&head, binder).ok()?, head))
    });
    // Other delimiters go with decimal commas, which takes a sample or a model that knows its mark.
    let is_live = binder.job.mode.only_predicts() && binder.dialect.is_some();
    let settled = settled.filter(|(_, head)| is_live || head.delimiter() == b',');
    let Some((Opening { names, has_header: true, .. }, head)) = &settled else {
        return Ok(settled);
    };
    // If the first row is wider than the header, only a sample can tell why.
    let lines = chunker.peek(|lines, _| lines == 2)?;
    let both = Head::new(lines, &binder.layout.conventions, Some(head.delimiter())).ok().flatten();
    let agrees = both.is_some_and(|both| both.names(true).is_ok_and(|found| found == *names));
    Ok(settled.filter(|_| agrees))
}

/// The opening under the model's own delimiter, if that shows the model's columns in the header.
fn as_trained(text: &[u8], binder: &Binder<'_>) -> Option<(Opening, Head)> {
    let layout = &binder.layout;
    let dialect =
        binder.dialect.filter(|_| !binder.columns.is_empty() && layout.header() != Some(false))?;
    let head = Head::new(text, &layout.conventions, Some(dialect.delimiter)).ok()??;
    Some((Opening::later(&head, binder).ok()?, head))
}

/// How to read one file.
struct Opening {
    binding: Binding,
    /// One for each of its columns.
    names: Vec<String>,
    has_header: bool,
    /// What to say of its new columns.
    news: Vec<Message>,
}

impl Opening {
    /// The opening for the file that gives a model its columns and its dialect.
    fn first(head: &Head, binder: &mut Binder<'_>) -> Result<Self> {
        let layout = binder.layout.clone();
        let header = layout.header() != Some(false);
        let names = head.names(header)?;
        if let [name] = &names[..] {
            let fault =
                Format::Csv.with_hint(fault::one_column(Excerpt::of(name)), name.as_bytes());
            return Err(head.at_top(fault));
        }
        if layout.header().is_none() && !head.has_header() {
            return Err(head.missing_header());
        }
        let mut sample = head.sample(header, &binder.cell_rules())?;
        let totals = Totals::take_from(&mut sample, binder.threads());
        let mut opening = Self::new(head, names, binder.choose_columns(sample)?, None, binder)?;
        opening.binding.skip_totals(totals);
        let (delimiter, decimal) = (head.delimiter(), opening.binding.cells.decimal);
        binder.dialect = Some(Dialect::new(delimiter, decimal));
        if delimiter == b',' && decimal == Decimal::Comma && layout.decimal_comma().is_none() {
            binder.warnings.push(
                Message::new("quoted cells such as `1,5` are read as decimals").with_remedies([
                    "pass ⟦decimal_comma true⟧ if they are",
                    "name columns of lists in ⟦categorical⟧",
                ]),
            );
        }
        Ok(opening)
    }

    /// The opening for a file whose columns are known.
    fn later(head: &Head, binder: &Binder<'_>) -> Result<Self> {
        let header = binder.layout.header() != Some(false);
        let mut sample = head.sample(header, &binder.cell_rules())?;
        let totals = binder
            .job
            .purpose()
            .needs_labels()
            .then(|| Totals::take_from(&mut sample, binder.threads()));
        let (columns, news) = binder.known_columns(&sample)?;
        let mut opening = Self::new(head, sample.names, columns, binder.dialect, binder)?;
        opening.binding.skip_totals(totals.unwrap_or_default());
        Ok(Self { news, ..opening })
    }

    fn new(
        head: &Head,
        mut names: Vec<String>,
        columns: Vec<Column>,
        trained: Option<Dialect>,
        binder: &Binder<'_>,
    ) -> Result<Self> {
        let has_header = binder.layout.header() != Some(false);
        let binding = if has_header {
            binder.by_name(columns, &names)
        } else {
            // An empty last cell may be a column that only this file leaves empty.
            let width = head.top_cells().min(columns.len());
            names.extend((names.len()..width).map(|position| (position + 1).to_string()));
            Binding::in_order(columns, &names, binder.job, binder.cell_rules())
        };
        let mut binding = binding.map_err(|error| head.at_top(error))?;
        if binder.layout.decimal_comma().is_none() {
            let numeric = binding.columns.iter().zip(&binding.positions);
            let numeric =
                numeric.filter(|(it, _)| it.role.kind().is_none_or(ColumnKind::reads_numbers));
            let shown = head.decimal(numeric.filter_map(|(_, position)| *position), has_header);
            binding.cells.decimal = trained.map_or(shown, |it| it.settle(shown, head.delimiter()));
        }
        Ok(Self { binding, names, has_header, news: Vec::new() })
    }
}
