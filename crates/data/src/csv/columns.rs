//! What each column is for, and where a file has it.

use std::collections::HashSet;

use super::{Kind, Sample, names::Names};
use crate::{
    Error, Format, Layout, Mode,
    columns::{Column, Role},
    fault::{Excerpt, Fault, Setting},
    labels::lowercase,
};

/// Gives each column of a schema's first file its role.
pub(super) fn infer(
    sample: &Sample,
    names: &[String],
    layout: &Layout,
    warnings: &mut Vec<String>,
) -> Result<Vec<Column>, Error> {
    if let [name] = names {
        let fault = Fault::OneColumn(Excerpt::of(name)).with_hint(name.as_bytes(), Format::Csv);
        return Err(sample.fault_at_top(fault));
    }
    let mut roles = declared_roles(&Names::new(names), names.len(), layout)?;
    if layout.label_column().is_none() {
        let last = (0..names.len()).rfind(|&at| roles[at].is_none() && !names[at].is_empty());
        roles[last.ok_or(Setting::NoLabelColumn)?] = Some(Role::Label);
    }
    let header = layout.header() != Some(false);
    let mut columns = Vec::new();
    for (position, (name, role)) in names.iter().zip(roles).enumerate() {
        let role = role.unwrap_or_else(|| match sample.kind(position, header) {
            _ if name.is_empty() => {
                if sample.column(position, header).any(|cell| !cell.is_empty()) {
                    warnings.push(format!("column {} has no name, and is ignored", position + 1));
                }
                Role::Ignored
            }
            Kind::Numbers => Role::NUMERIC,
            Kind::Text => Role::CATEGORICAL,
            Kind::Mixed => {
                let name = Excerpt::of(name);
                warnings.push(format!(
                    "column {name} mixes numbers and text, and is read as categories"
                ));
                Role::CATEGORICAL
            }
        });
        columns.push(Column::new(name, role));
    }
    Ok(columns)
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
    let last = names.last().map(String::as_str);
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
pub(super) fn locate_id(name: &str, names: &[String]) -> Result<usize, Error> {
    let names = Names::new(names);
    let unknown = || Setting::UnknownColumn {
        setting: "id_column",
        name: Excerpt::of(name),
        columns: names.listed(),
    };
    Ok(names.find(name)?.ok_or_else(unknown)?)
}

/// The roles that the user has given to columns.
fn declared_roles(
    names: &Names<'_>,
    width: usize,
    layout: &Layout,
) -> Result<Vec<Option<Role>>, Error> {
    let label = layout.label_column().map(|name| ("label_column", Role::Label, name));
    let weight = layout.weight_column().map(|name| ("weight_column", Role::Weight, name));
    let ignored = layout.ignored().iter().map(|name| ("ignored", Role::Ignored, &name[..]));
    let categorical =
        layout.categorical().iter().map(|name| ("categorical", Role::CATEGORICAL, &name[..]));

    let mut declared = vec![None; width];
    for (setting, role, name) in label.into_iter().chain(weight).chain(ignored).chain(categorical) {
        let position = names.find(name)?.ok_or_else(|| Setting::UnknownColumn {
            setting,
            name: Excerpt::of(name),
            columns: names.listed(),
        })?;
        if let Some((first, _)) =
            declared[position].replace((setting, role.clone())).filter(|old| old.1 != role)
        {
            return Err(
                Setting::TwoRoles { first, second: setting, name: Excerpt::of(name) }.into()
            );
        }
    }
    Ok(declared.into_iter().map(|entry| entry.map(|(_, role)| role)).collect())
}

/// Where a header has each of `columns`, or `None` for those that are not read.
pub(super) fn locate_by_name(
    columns: &[Column],
    names: &[String],
    mode: Mode,
) -> Result<Vec<Option<usize>>, Fault> {
    let index = Names::new(names);
    let exact: HashSet<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    let mut taken = vec![false; names.len()];
    let locate = |column: &Column| {
        if column.role == Role::Ignored {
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
            return Err(Fault::MissingColumn {
                name: Excerpt::of(&column.name),
                columns: index.listed(),
            });
        }
        Ok(found)
    };
    columns.iter().map(locate).collect()
}

/// Where a file without a header has each of `columns`, and how many cells its rows have. They
/// come in order, and prediction may leave out the label, or the label and the weight.
pub(super) fn locate_in_order(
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
        position.filter(|_| column.role != Role::Ignored)
    });
    let located = located.collect();
    if positions.start == found { Ok(located) } else { Err(Fault::Width { found, expected }) }
}
