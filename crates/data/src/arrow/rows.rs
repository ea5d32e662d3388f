//! From record batches to rows.

use std::sync::Arc;

use super::{
    Slice, Slices,
    column::{Cell, ColumnView, storage},
};
use crate::{
    Error, Value,
    columns::Fields,
    fault::{Excerpt, Fault},
    labels::spell_class,
    limits,
    parse::{Parsed, Target, number},
    pipeline::Sink,
    tables::{Binding, CellRules, Planner},
};

/// How to read one stream of batches. The binding's positions are those in a batch.
#[derive(Clone)]
pub(crate) struct Rows(Arc<(Binding, CellRules)>);

impl Rows {
    pub(crate) fn prepare(slices: &mut Slices, planner: &mut Planner<'_>) -> Result<Self, Error> {
        let (names, rules) = (slices.names(), planner.cell_rules());
        if names.len() > limits::COLUMNS {
            return Err(Fault::ManyColumns.into());
        }
        let columns = if planner.columns.is_empty() {
            planner.choose_columns(slices.sample(&rules))?
        } else {
            planner.known_columns(&names)?
        };
        let mut binding = Binding::by_name(columns, &names, planner.job)?;
        for position in binding.positions.iter_mut().chain([&mut binding.id]).flatten() {
            *position = slices.order[*position];
            let field = slices.schema.field(*position);
            if storage(field.data_type()).is_none() {
                let (name, kind) =
                    (Excerpt::of(field.name()), Excerpt::of(field.data_type().to_string()));
                return Err(Fault::NestedColumn { name, kind }.into());
            }
        }
        planner.settle(&binding.columns, &names);
        Ok(Self(Arc::new((binding, rules))))
    }

    /// Gives each row of `slice` to `sink`, for as long as it takes them.
    pub(crate) fn encode(&self, slice: &Slice, sink: &mut Sink<'_>) -> Option<()> {
        let (binding, rules) = &*self.0;
        let batch = slice.batch.as_ref()?;
        let view = |position: &Option<usize>| ColumnView::of(batch.column((*position)?));
        let (views, id) =
            (binding.positions.iter().map(view).collect::<Vec<_>>(), view(&binding.id));
        // Reading a row across many arrays is slow, so the numbers are first laid out by rows.
        let mut numbers = vec![f64::NAN; views.len() * batch.num_rows()];
        for (column, view) in views.iter().enumerate() {
            let places = numbers.iter_mut().skip(column).step_by(views.len());
            view.as_ref().inspect(|view| view.copy_numbers(places));
        }
        (0..batch.num_rows()).try_for_each(|row| {
            let numbers = &numbers[row * views.len()..][..views.len()];
            sink.push(slice.rows_before + row as u64 + 1, |rows| {
                match id.as_ref().map(|id| id.cell(row)) {
                    Some(Cell::Text(text)) => rows.tag(text),
                    Some(Cell::Typed(value)) => spell_class(value, &mut rows.tags),
                    None => {}
                }
                let row = Row { views: &views, numbers, position: row, rules };
                binding.encode(&row, rows)?;
                row.target(binding, rows).map(Some)
            })
        })
    }
}

/// One row of a batch, by the schema's columns.
struct Row<'a, 'batch> {
    views: &'a [Option<ColumnView<'batch>>],
    /// Each column's number, or NaN where that takes a closer look.
    numbers: &'a [f64],
    position: usize,
    rules: &'a CellRules,
}

impl Row<'_, '_> {
    fn cell(&self, column: usize) -> Cell<'_> {
        self.views[column]
            .as_ref()
            .map_or(Cell::Typed(Value::Missing), |view| view.cell(self.position))
    }

    fn target(&self, binding: &Binding, rows: &mut Parsed) -> Result<Target, Fault> {
        let label = |column, labels: &_| match self.cell(column) {
            Cell::Text(text) => {
                rows.class_word(labels, text);
                self.rules.label(text, labels)
            }
            Cell::Typed(value) => {
                rows.class(labels, value);
                labels.read_number(self.number(column)?.ok_or(Fault::NoLabel)?)
            }
        };
        let weight = |column| match (self.cell(column), self.number(column)) {
            (Cell::Text(text), _) => self.rules.weight(text),
            (_, Ok(Some(weight))) if weight < 0.0 => Err(Fault::Weight(Excerpt::of_number(weight))),
            (_, weight) => number::weight(b"", weight?),
        };
        binding.target(label, weight)
    }
}

impl Fields for Row<'_, '_> {
    #[inline(always)]
    fn value(&self, column: usize) -> Result<Value<'_>, Fault> {
        let Some(view) = &self.views[column] else { return Ok(Value::Missing) };
        view.value(self.position, self.rules)
    }

    #[inline(always)]
    fn number(&self, column: usize) -> Result<Option<f64>, Fault> {
        if self.numbers[column].abs() <= limits::MAGNITUDE {
            return Ok(Some(self.numbers[column]));
        }
        let Some(view) = &self.views[column] else { return Ok(None) };
        view.number(self.position, self.rules)
    }
}
