//! Choosing what each column is for. Every table comes here, whatever its format.

use std::collections::BTreeMap;

use super::{Kind, Sample, Storage, advice::Doubt, names::Names};
use crate::{
    Error, Layout, Value,
    columns::{Column, Role},
    fault::{Excerpt, Setting},
    parse::number,
    planner,
};

/// Gives each column of a model's first table its role.
pub(super) fn choose(
    sample: &Sample,
    layout: &Layout,
    warnings: &mut Vec<String>,
) -> Result<Vec<Column>, Error> {
    let names = &sample.names;
    let mut roles = declared_roles(&Names::new(names), names.len(), layout)?;
    if layout.label_column().is_none() {
        let last = (0..names.len()).rfind(|&at| roles[at].is_none() && !names[at].is_empty());
        roles[last.ok_or(Setting::NoLabelColumn)?] = Some(Role::Label);
    }
    let (mut columns, mut doubts) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (position, (name, role)) in names.iter().zip(roles).enumerate() {
        let role = role.unwrap_or_else(|| {
            if name.is_empty() {
                if sample.column(position).any(|value| value != Value::Missing) {
                    warnings.push(format!("column {} has no name, and is ignored", position + 1));
                }
                return Role::Ignored;
            }
            let (role, doubt) = inferred_role(sample, position, layout.expand());
            if let Some(doubt) = doubt {
                doubts.entry(doubt).or_default().push(name.clone());
            }
            role
        });
        columns.push(Column::new(name, role));
    }
    warnings.extend(doubts.iter().map(|(doubt, names)| doubt.warning(names)));
    Ok(columns)
}

fn inferred_role(sample: &Sample, position: usize, expands: bool) -> (Role, Option<Doubt>) {
    let cells: Vec<_> = sample.texts(position).collect();
    let kind = match sample.storage[position] {
        Storage::Numbers => Kind::Numbers,
        Storage::Categories => Kind::Text,
        // Whole numbers that were stored as strings are codes.
        Storage::Strings if cells.iter().all(|it| number::is_digits(it.as_bytes())) => Kind::Text,
        Storage::Strings | Storage::Cells => Kind::of(cells.iter().map(|it| it.as_bytes())),
    };
    match kind {
        Kind::Numbers => (Role::NUMERIC, Doubt::of_numbers(&cells)),
        Kind::Mixed => (Role::CATEGORICAL, Some(Doubt::Mixed)),
        Kind::Text if expands && planner::expands(&cells) => (Role::CATEGORICAL, None),
        Kind::Text => (Role::CATEGORICAL, Doubt::of_categories(&cells)),
    }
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
    let given = label.into_iter().chain(weight).chain(ignored).chain(categorical);
    for (setting, role, name) in given.chain(layout.expansion.declared()) {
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
