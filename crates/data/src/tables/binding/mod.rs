//! From one table's rows to those of a schema.

mod blocks;
mod categories;

use std::sync::Arc;

use regretless_readers::{
    Cells, Found, Projection, Storage, Totals,
    cells::{CellRules, Start, StoredRow},
    input::Partition,
};

pub(crate) use self::blocks::BlockEncoder;
use super::{Typing, places};
use crate::{
    Error, Labels, Layout, Message, Mode, Result, Value,
    columns::{
        self, Catalogue, Column, ColumnKind, Interactions, Located, PlainNumbers, Role, Rules,
        declared_role,
    },
    fault,
    job::Job,
    limits,
    notices::Notice,
    options::Purpose,
    parsed::{Parsed, Target},
};

/// The position of a part's first constant, which is past that of any cell.
const CONSTANTS: usize = limits::COLUMNS;

/// A schema's columns, as one table has them.
#[derive(Clone)]
pub(crate) struct Binding {
    pub(crate) columns: Vec<Column>,
    /// Where the table has each column that is read.
    pub(crate) positions: Vec<Option<usize>>,
    /// Where it has the rows' ids, if they are wanted.
    pub(crate) id: Option<usize>,
    pub(crate) purpose: Purpose,
    pub(crate) cells: CellRules,
    /// The number of the table's columns.
    width: usize,
    /// What the names of the part's folders say of all its rows.
    constants: Vec<String>,
    /// The columns of the label and the weight, if the table has them.
    label: Option<usize>,
    weight: Option<usize>,
    labels: Labels,
    is_label_named: bool,
    rules: Rules,
    plan: Option<Arc<Interactions>>,
    /// The first column that holds numbers.
    first_numeric: usize,
    /// What tells rows of totals, and the size of a label that calls for a closer look.
    totals: Option<Totals>,
    /// The columns that wait for their first value, each with its position.
    open: Vec<(usize, usize)>,
}

/// A row with its part's constants.
struct Whole<'a, R: ?Sized> {
    row: &'a R,
    constants: &'a [String],
}

impl<R: StoredRow + ?Sized> StoredRow for Whole<'_, R> {
    fn width(&self) -> usize {
        self.row.width()
    }

    #[inline(always)]
    fn cell(&self, position: usize) -> Result<Value<'_>> {
        match position.checked_sub(CONSTANTS) {
            None => self.row.cell(position),
            Some(constant) => Ok(self.constants.get(constant).into()),
        }
    }
}

impl Binding {
    pub(crate) fn by_name(
        columns: Vec<Column>,
        names: &[String],
        partition: &[&Partition],
        job: &Job,
        cells: CellRules,
    ) -> Result<Self> {
        let all: Vec<_> =
            names.iter().cloned().chain(partition.iter().map(|it| it.name.clone())).collect();
        let placed = |position: usize| {
            position.checked_sub(names.len()).map_or(position, |it| CONSTANTS + it)
        };
        let positions = places::locate_by_name(&columns, &all, job.mode)?;
        let positions = positions.into_iter().map(|position| position.map(placed)).collect();
        let binding = Self::new(positions, columns, &all, job, cells)?;
        let constants = partition.iter().map(|it| it.value.clone()).collect();
        Ok(Self { id: binding.id.map(placed), width: names.len(), constants, ..binding })
    }

    /// For a file that has no header, so that its `names` are numbers.
    pub(crate) fn in_order(
        columns: Vec<Column>,
        names: &[String],
        job: &Job,
        cells: CellRules,
    ) -> Result<Self> {
        Self::new(
            places::locate_in_order(&columns, names.len(), job.mode)?,
            columns,
            names,
            job,
            cells,
        )
    }

    fn new(
        mut positions: Vec<Option<usize>>,
        columns: Vec<Column>,
        names: &[String],
        job: &Job,
        cells: CellRules,
    ) -> Result<Self> {
        let [label, weight] = [Role::Label, Role::Weight]
            .map(|role| role.position_in(&columns).filter(|&column| positions[column].is_some()));
        let mut open = Vec::new();
        for (column, position) in positions.iter_mut().enumerate() {
            match (columns[column].notation.start, job.mode) {
                (Start::Open, Mode::Train) => {
                    open.extend(position.map(|position| (column, position)))
                }
                // The model has met no value of it, so none can tell anything.
                (Start::Open, _) => *position = None,
                _ => {}
            }
        }
        let id = job.options.id_column.as_ref().map(|name| places::locate_id(name, names));
        Ok(Self {
            id: id.transpose()?,
            purpose: job.purpose(),
            cells,
            width: names.len(),
            constants: Vec::new(),
            labels: job.layout.labels().clone(),
            is_label_named: job.layout.label_column().is_some()
                || Role::Label.position_in(&job.columns).is_some(),
            rules: job.rules,
            plan: job.plan.clone(),
            first_numeric: 0,
            totals: None,
            columns,
            positions,
            label,
            weight,
            open,
        })
    }

    /// Has rows of totals left out, where labels are learned or scored.
    pub(crate) fn skip_totals(&mut self, totals: Totals) {
        self.totals = self.purpose.needs_labels().then_some(totals);
    }

    /// The columns to read. Those from the first that holds numbers to the last are read in bulk.
    pub(crate) fn project(&mut self) -> Projection {
        let is_numeric = |it: &Column| {
            it.role.kind().is_some_and(ColumnKind::reads_numbers)
                && it.notation.code.is_none()
                && self.cells.takes_numbers_as_stored()
        };
        let end = self.columns.iter().rposition(is_numeric).map_or(0, |last| last + 1);
        self.first_numeric = self.columns.iter().position(is_numeric).unwrap_or(0);
        let read = self.positions.iter().chain([&self.id]).flatten().copied().collect();
        Projection {
            read,
            numeric: (self.first_numeric..end)
                .map(|at| self.positions[at].filter(|_| is_numeric(&self.columns[at])))
                .collect(),
            mark: self.cells.plain_mark(),
        }
    }

    /// Appends a row's id and features, and gives its target unless it is no row. Going by the schema's
    /// columns makes the table's order irrelevant.
    #[inline]
    pub(crate) fn read(
        &self,
        line: u64,
        row: &(impl StoredRow + ?Sized),
        found: Found<'_>,
        rows: &mut Parsed,
    ) -> Result<Option<Target>> {
        match found {
            Found::Header => rows.notices.add(Notice::RepeatedHeader, line),
            Found::Empty => rows.notices.add(Notice::EmptyRow, line),
            Found::JoinedLines => rows.notices.add(Notice::MergedLines, line),
            Found::Row(_) | Found::Bad(_) => {}
        }
        let numbers = match found {
            Found::Header => return Ok(None),
            Found::Empty if self.purpose.mode.is_training() => return Ok(Some(Target::LEFT_OUT)),
            Found::Empty => return self.encode(row, &[], rows).map(|()| Some(Target::new(None))),
            Found::JoinedLines => Ok(&[][..]),
            Found::Row(numbers) => Ok(numbers),
            Found::Bad(fault) => Err(fault),
        };
        self.write_id(row, rows);
        let outcome = numbers
            .and_then(|numbers| self.encode(row, numbers, rows))
            .and_then(|()| self.target(row, rows));
        if self.totals.as_ref().is_some_and(|it| it.has(line, row, outcome.is_err())) {
            rows.notices.add(Notice::Totals, line);
            return Ok(Some(Target::LEFT_OUT));
        }
        outcome.map(Some)
    }

    #[inline(always)]
    fn write_id(&self, row: &(impl StoredRow + ?Sized), rows: &mut Parsed) {
        match self.id {
            Some(position @ ..CONSTANTS) => row.write_cell(position, &mut rows.tags),
            Some(position) => self.whole(row).write_cell(position, &mut rows.tags),
            None => {}
        }
    }

    #[inline]
    fn encode(
        &self,
        row: &(impl StoredRow + ?Sized),
        numbers: &[f64],
        rows: &mut Parsed,
    ) -> Result<()> {
        let (Self { columns, positions, cells, .. }, numbers) =
            (self, PlainNumbers { first: self.first_numeric, numbers });
        let fields =
            Located { row: &self.whole(row), columns, positions, cells, numbers, absent: None };
        let outcome = columns::encode(
            columns.iter().enumerate(),
            Catalogue { columns, plan: self.plan.as_deref() },
            &self.rules,
            &fields,
            rows,
        );
        outcome.map_err(|it| {
            if self.purpose.mode.only_predicts() { fault::with_fixed_roles(it) } else { it }
        })
    }

    /// Whether a row could change the columns, so that each must be looked at before it is encoded.
    pub(crate) fn has_open_columns(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether `row` has the first value of an open column, or a column that the table lacked.
    pub(crate) fn is_changed_by(&self, row: &dyn StoredRow, takes_columns: bool) -> bool {
        let has_value = |&(_, at): &(usize, usize)| {
            row.cell(at).is_ok_and(|it| self.cells.value(it) != Value::Missing)
        };
        takes_columns && row.width() > self.width || self.open.iter().any(has_value)
    }

    /// Takes on what such a row shows, which is all of `sample`, under the table's present `header`.
    pub(crate) fn settle(
        &mut self,
        mut sample: Cells,
        header: Vec<(String, Storage)>,
        layout: &Layout,
    ) -> Vec<Message> {
        (sample.names, sample.storage) = header.into_iter().take(sample.names.len()).unzip();
        let (mut typing, width) = (Typing::new(&sample, None, layout), sample.names.len());
        for &(column, position) in self.open.iter().filter(|it| it.1 < width) {
            typing.settle(&mut self.columns[column], position);
        }
        for position in self.width..width {
            self.open.push((self.columns.len(), position));
            self.columns.push(
                typing.column(
                    position,
                    declared_role(&sample.names[position], layout, &[], |_| false)
                        .filter(|it| !it.is_target()),
                ),
            );
            self.positions.push(Some(position));
        }
        self.open.retain(|&(column, _)| self.columns[column].notation.start == Start::Open);
        self.width = self.width.max(width);
        typing.warnings().collect()
    }

    #[inline]
    fn whole<'a, R: ?Sized>(&'a self, row: &'a R) -> Whole<'a, R> {
        Whole { row, constants: &self.constants }
    }

    /// The label of a row that has no weight, if that is [of the usual kind](Parsed::usual_label).
    #[inline(always)]
    fn usual_label(&self, row: &(impl StoredRow + ?Sized), rows: &mut Parsed) -> Option<f64> {
        let position = self.positions
            [self.label.filter(|_| self.weight.is_none() && self.purpose.needs_labels())?]?;
        match row.cell(position).ok().filter(|_| self.cells.has_usual_blanks())? {
            Value::Text(text) => rows.usual_label(&self.labels, text.as_bytes()),
            Value::Integer(digit @ 0..=1) => rows.usual_label(&self.labels, &[b'0' + digit as u8]),
            _ => None,
        }
    }

    #[inline]
    fn target(&self, row: &(impl StoredRow + ?Sized), rows: &mut Parsed) -> Result<Target> {
        let (mut target, row) = (Target::new(None), self.whole(row));
        let cell =
            |column: usize| self.positions[column].map_or(Ok(Value::Missing), |it| row.cell(it));
        if let Some(at) = self.label {
            let Column { name, notation, .. } = &self.columns[at];
            let label = cell(at).and_then(|it| rows.label(it, &self.labels, &self.cells, notation));
            let absence = || self.labels.absence(cell(at).unwrap_or_default());
            let is_guess = !self.is_label_named && self.purpose.mode.is_training();
            let guess = |cause: &str| {
                format!(
                    "{cause} (the last column holds the labels unless ⟦label_column⟧ names another)"
                )
            };
            let explained =
                |fault: Error| if is_guess { fault.reworded(|it| it.within(guess)) } else { fault };
            target.label = self
                .purpose
                .label(label, absence)
                .map_err(|fault| explained(fault).in_column(name))?;
        }
        if let Some(at) = self.weight {
            let Column { name, notation, .. } = &self.columns[at];
            let weight =
                self.purpose.require(cell(at).and_then(|it| self.cells.weight(it, notation)));
            target.weight = weight.map_err(|it| it.in_column(name))?.unwrap_or(1.0);
        }
        Ok(target)
    }
}
