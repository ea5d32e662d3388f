//! Where a table has each of a schema's columns.

use std::collections::HashSet;

use super::names::{Names, loosely};
use crate::{
    Error, Labels, Layout, Mode,
    columns::{self, Column, Fields, Role, Rules},
    fault::{Excerpt, Fault, Setting},
    labels::lowercase,
    options::Demand,
    parse::{Parsed, Target},
    pipeline::Job,
};

/// A schema's columns, as one table has them.
pub(crate) struct Binding {
    pub(crate) columns: Vec<Column>,
    /// Where the table has each column that is read.
    pub(crate) positions: Vec<Option<usize>>,
    /// Where it has the rows' ids, if they are wanted.
    pub(crate) id: Option<usize>,
    pub(crate) demand: Demand,
    /// The columns of the label and the weight, if the table has them.
    label: Option<usize>,
    weight: Option<usize>,
    labels: Labels,
    is_label_named: bool,
    rules: Rules,
}

impl Binding {
    pub(crate) fn by_name(
        columns: Vec<Column>,
        names: &[String],
        job: &Job,
    ) -> Result<Self, Error> {
        Self::new(locate_by_name(&columns, names, job.mode)?, columns, names, job)
    }

    /// For a file of `width` columns that has no header.
    pub(crate) fn in_order(
        columns: Vec<Column>,
        names: &[String],
        width: usize,
        job: &Job,
    ) -> Result<Self, Error> {
        Self::new(locate_in_order(&columns, width, job.mode)?, columns, names, job)
    }

    fn new(
        positions: Vec<Option<usize>>,
        columns: Vec<Column>,
        names: &[String],
        job: &Job,
    ) -> Result<Self, Error> {
        let [label, weight] = [Role::Label, Role::Weight]
            .map(|role| role.position_in(&columns).filter(|&column| positions[column].is_some()));
        Ok(Self {
            id: job.options.id_column.as_ref().map(|name| locate_id(name, names)).transpose()?,
            demand: job.demand(),
            labels: job.layout.labels().clone(),
            is_label_named: job.layout.label_column().is_some()
                || Role::Label.position_in(&job.columns).is_some(),
            rules: job.rules.clone(),
            columns,
            positions,
            label,
            weight,
        })
    }

    /// Appends a row's features. Going by the schema's columns makes the table's order irrelevant.
    #[inline]
    pub(crate) fn encode(&self, row: &impl Fields, rows: &mut Parsed) -> Result<(), Fault> {
        let outcome = columns::encode(&self.columns, &self.rules, row, rows);
        outcome.map_err(
            |it| if self.demand.mode == Mode::Predict { it.with_fixed_roles() } else { it },
        )
    }

    /// A row's target, given ways to read the `label` and the `weight` in a column.
    #[inline]
    pub(crate) fn target(
        &self,
        label: impl FnOnce(usize, &Labels) -> Result<f64, Fault>,
        weight: impl FnOnce(usize) -> Result<f64, Fault>,
    ) -> Result<Target, Fault> {
        let mut target = Target::new(None);
        if let Some(column) = self.label {
            target.label = self.demand.of(label(column, &self.labels)).map_err(|fault| {
                let is_guess = !self.is_label_named && self.demand.mode == Mode::Train;
                let fault = if is_guess { Fault::InDefaultLabel(Box::new(fault)) } else { fault };
                fault.in_column(&self.columns[column].name)
            })?;
        }
        if let Some(column) = self.weight {
            let weight = self.demand.of(weight(column));
            target.weight =
                weight.map_err(|it| it.in_column(&self.columns[column].name))?.unwrap_or(1.0);
        }
        Ok(target)
    }
}

/// Those of a table's `names` that are no column's.
pub(super) fn unknown_names(columns: &[Column], names: &[String]) -> Vec<String> {
    let known: HashSet<_> = columns.iter().map(|column| loosely(&column.name)).collect();
    names
        .iter()
        .filter(|name| !name.is_empty() && !known.contains(&loosely(name)))
        .cloned()
        .collect()
}

/// `known`, with the columns of the label and the weight if it lacks them, as when it comes from
/// rows in memory. Unless the layout names it, the label is the file's last column, if that is new.
pub(super) fn with_targets(
    known: &[Column],
    names: &[String],
    layout: &Layout,
    mode: Mode,
) -> Result<Vec<Column>, Error> {
    let mut columns = known.to_vec();
    let last = names.iter().map(String::as_str).rfind(|name| !name.is_empty());
    for (role, name) in
        [(Role::Weight, layout.weight_column()), (Role::Label, layout.label_column().or(last))]
    {
        let is_new = |name: &&str| {
            columns.iter().all(|column| !lowercase(&column.name).eq(lowercase(name.trim())))
        };
        if role.position_in(&columns).is_none()
            && let Some(name) = name.filter(is_new)
        {
            columns.push(Column::new(name.trim(), role));
        }
    }
    if mode == Mode::Train && Role::Label.position_in(&columns).is_none() {
        return Err(Setting::NoLastLabel.into());
    }
    Ok(columns)
}

/// Where a file has the column that identifies its rows.
fn locate_id(name: &str, names: &[String]) -> Result<usize, Error> {
    let names = Names::new(names);
    let unknown = || Setting::UnknownColumn {
        setting: "id_column",
        name: Excerpt::of(name),
        columns: names.listed(),
    };
    Ok(names.find(name)?.ok_or_else(unknown)?)
}

/// Where a header has each of `columns`, or `None` for those that are not read.
fn locate_by_name(
    columns: &[Column],
    names: &[String],
    mode: Mode,
) -> Result<Vec<Option<usize>>, Fault> {
    let index = Names::new(names);
    let exact: HashSet<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    let mut taken = vec![false; names.len()];
    let locate = |column: &Column| {
        if !column.role.is_read() {
            return Ok(None);
        }
        // With columns `X` and `x`, neither may stand in for the other.
        let found = index.find(&column.name)?.filter(|&position| {
            let name = names[position].as_str();
            (name == column.name || !exact.contains(name))
                && !std::mem::replace(&mut taken[position], true)
        });
        let is_optional = mode == Mode::Predict && column.role.is_target();
        if found.is_none() && !is_optional {
            let lack =
                Fault::MissingColumn { name: Excerpt::of(&column.name), columns: index.listed() };
            let can_retire = mode == Mode::Train && !column.role.is_target();
            return Err(if can_retire { Fault::Retirable(Box::new(lack)) } else { lack });
        }
        Ok(found)
    };
    columns.iter().map(locate).collect()
}

/// Where a file without a header has each of `columns`, and how many cells its rows have. They
/// come in order, and prediction may leave out the label, or the label and the weight.
fn locate_in_order(
    columns: &[Column],
    found: usize,
    mode: Mode,
) -> Result<Vec<Option<usize>>, Fault> {
    let expected = columns.len();
    let optional: &[Role] = if mode == Mode::Predict { &[Role::Label, Role::Weight] } else { &[] };
    let absent = expected.checked_sub(found).and_then(|count| optional.get(..count));
    let absent = absent.ok_or(Fault::Width { found, expected })?;
    let mut positions = 0..;
    let located = columns.iter().map(|column| {
        let position = if absent.contains(&column.role) { None } else { positions.next() };
        position.filter(|_| column.role.is_read())
    });
    let located = located.collect();
    if positions.start == found { Ok(located) } else { Err(Fault::Width { found, expected }) }
}
