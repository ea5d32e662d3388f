//! Choosing what each column of a model's first table is for.

use regretless_readers::{Cells, Excerpt, Names, Storage};

use super::Typing;
use crate::{
    Layout, Message, Result, Value,
    columns::{Column, Role, declared},
    fault,
    job::Job,
};

/// Gives a role to each column of `sample`, and then to each of the `partitions`, which has a row
/// for each part.
pub(super) fn choose(
    sample: &Cells,
    partitions: &Cells,
    Job { layout, options, .. }: &Job,
    warnings: &mut Vec<Message>,
) -> Result<Vec<Column>> {
    let (names, width) = ([&sample.names[..], &partitions.names].concat(), sample.names.len());
    let mut roles = declared_roles(&Names::new(&names), names.len(), layout)?;
    if layout.label_column().is_none() {
        let is_free = |&at: &usize| {
            roles[at].is_none() && !names[at].is_empty() && sample.storage[at] != Storage::Index
        };
        let last = (0..width).rfind(is_free).ok_or_else(fault::no_label_column)?;
        roles[last] = Some(Role::Label);
    }
    for position in (0..width).filter(|&at| names[at].is_empty()) {
        let has_values = sample.column(position).any(|value| value != Value::Missing);
        if has_values && sample.storage[position] != Storage::Index {
            warnings.push(format!("column {} has no name, and is ignored", position + 1).into());
        }
        roles[position] = Some(Role::Ignored);
    }
    let mut columns = Vec::new();
    for (sample, roles) in [(sample, &roles[..width]), (partitions, &roles[width..])] {
        let label = roles.iter().position(|role| *role == Some(Role::Label));
        let mut typing = Typing::new(sample, label, layout);
        columns.extend(typing.columns(roles, options.thread_count()));
        warnings.extend(typing.warnings());
    }
    Ok(columns)
}

/// The roles that the user has given to columns.
fn declared_roles(names: &Names<'_>, width: usize, layout: &Layout) -> Result<Vec<Option<Role>>> {
    let mut roles = vec![None; width];
    for (setting, role, name) in declared(layout) {
        let position = names
            .find(name)?
            .ok_or_else(|| fault::unknown_column(setting, Excerpt::of(name), names.listed()))?;
        if let Some((first, _)) =
            roles[position].replace((setting, role.clone())).filter(|old| old.1 != role)
        {
            return Err(fault::two_roles(first, setting, Excerpt::of(name)));
        }
    }
    Ok(roles.into_iter().map(|entry| entry.map(|(_, role)| role)).collect())
}
