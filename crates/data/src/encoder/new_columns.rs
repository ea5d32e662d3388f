//! The columns that rows bring with them.

use super::{ColumnLookup, Given, given::cleaned};
use crate::{
    Error, Schema, Value,
    columns::{Column, Role},
    fault::{Excerpt, Fault, Setting},
    labels::lowercase,
    limits,
};

/// Makes a column of each name in `fields` that matched none, once its role is clear.
pub(super) fn add(
    fields: &[(&str, Value<'_>)],
    given: &mut Given,
    schema: &mut Schema,
    lookup: &mut ColumnLookup,
) -> Result<(), Fault> {
    for &position in &given.unmatched {
        let (name, value) = (fields[position].0.trim(), fields[position].1);
        let is_taken = |exact: &str| fields.iter().any(|(other, _)| other.trim() == exact);
        let role = match (
            declared_role(name, schema, is_taken),
            cleaned(value, schema.layout().missing_values()),
        ) {
            (Some(role), _) => role,
            (None, Value::Missing) => continue,
            (None, Value::Text(_)) => Role::CATEGORICAL,
            (None, Value::Number(_) | Value::Integer(_)) => Role::NUMERIC,
        };
        if lookup.find(name, &schema.columns).is_some() {
            return Err(Fault::RepeatedColumn(Excerpt::of(name)));
        }
        push(Column::new(name, role), schema)?;
        lookup.insert(schema.columns.len() - 1, &schema.columns);
        given.positions.push(Some(position));
    }
    Ok(())
}

/// Gives a new schema the columns `1` to `count`, as a file without a header has.
pub(super) fn number(count: usize, schema: &mut Schema) -> Result<(), Error> {
    for name in (1..=count).map(|number| number.to_string()) {
        let role = declared_role(&name, schema, |_| false).filter(|role| !role.is_target());
        push(Column::new(name, role.unwrap_or(Role::NUMERIC)), schema)?;
    }
    let names: Vec<_> = schema.columns.iter().map(|column| column.name.clone()).collect();
    let layout = schema.layout();
    for (setting, declared) in
        [("ignored", layout.ignored()), ("categorical", layout.categorical())]
    {
        if let Some(name) = declared.iter().find(|name| !names.contains(name)) {
            let (name, columns) = (Excerpt::of(name), Excerpt::list(&names));
            return Err(Setting::UnknownColumn { setting, name, columns }.into());
        }
    }
    Ok(())
}

fn push(column: Column, schema: &mut Schema) -> Result<(), Fault> {
    if schema.columns.len() == limits::COLUMNS {
        return Err(Fault::ManyColumns);
    }
    schema.columns.push(column);
    Ok(())
}

/// The role that the layout gives to `name`. A name in the layout matches in any letter case,
/// unless it `is_taken` by a column that is spelled just so.
fn declared_role(name: &str, schema: &Schema, is_taken: impl Fn(&str) -> bool) -> Option<Role> {
    let layout = schema.layout();
    let names_it = |declared: &str| {
        let declared = declared.trim();
        declared == name || lowercase(declared).eq(lowercase(name)) && !is_taken(declared)
    };
    let is_vacant = |role: Role| role.position_in(&schema.columns).is_none();
    if layout.label_column().is_some_and(names_it) && is_vacant(Role::Label) {
        Some(Role::Label)
    } else if layout.weight_column().is_some_and(names_it) && is_vacant(Role::Weight) {
        Some(Role::Weight)
    } else if layout.ignored().iter().any(|it| names_it(it)) {
        Some(Role::Ignored)
    } else if layout.categorical().iter().any(|it| names_it(it)) {
        Some(Role::CATEGORICAL)
    } else {
        layout.expansion.declared().find(|it| names_it(it.2)).map(|(_, role, _)| role)
    }
}
