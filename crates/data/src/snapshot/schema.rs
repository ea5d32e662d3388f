//! The saved forms of a [`Schema`].

use std::{borrow::Cow, sync::Arc};

use regretless_readers::{
    cells::{Edition, Notation},
    csv::Dialect,
};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, SeqAccess},
};

use super::{Fields, Snapshot, packed::PackedFeatures};
use crate::{
    Format, Layout, Result, Schema,
    columns::{Column, Interactions, Role},
    negatives::Negatives,
    parts::Parts,
};

/// It borrows from a schema to be written, and owns what is read. Where fields have names, those that
/// earlier formats lack take their defaults.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Schema", deny_unknown_fields)]
struct Saved<'a> {
    layout: Cow<'a, Layout>,
    format: Option<Format>,
    columns: Cow<'a, [Column]>,
    keys: Cow<'a, [u64]>,
    cells: Cow<'a, Parts>,
    #[serde(default)]
    spelling: Edition,
    #[serde(default)]
    dialect: Option<Dialect>,
    #[serde(default)]
    plan: Option<Arc<Interactions>>,
    /// Those that are not plain, each with the position of its column.
    #[serde(default)]
    notations: Vec<(usize, Notation)>,
    #[serde(default)]
    negatives: Option<Negatives>,
    /// In a binary format, this takes the place of `keys` and `cells`.
    #[serde(default)]
    packed: Option<PackedFeatures<'a>>,
}

/// The roles of format 1, in their order there.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FirstRole {
    Label,
    Weight,
    Ignored,
    Numeric,
    Categorical,
}

impl From<FirstRole> for Role {
    fn from(role: FirstRole) -> Self {
        match role {
            FirstRole::Label => Self::Label,
            FirstRole::Weight => Self::Weight,
            FirstRole::Ignored => Self::Ignored,
            FirstRole::Numeric => Self::NUMERIC,
            FirstRole::Categorical => Self::CATEGORICAL,
        }
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let notations = self.columns.iter().map(|column| column.notation.clone()).enumerate();
        let is_packed = !serializer.is_human_readable();
        let saved = Saved {
            layout: Cow::Borrowed(self.layout()),
            format: self.format(),
            columns: Cow::Borrowed(&self.columns),
            keys: if is_packed { Cow::default() } else { Cow::Borrowed(&self.keys) },
            cells: if is_packed { Cow::default() } else { Cow::Borrowed(&self.cells) },
            spelling: self.edition,
            dialect: self.dialect,
            plan: self.plan.clone(),
            notations: notations.filter(|it| it.1 != *Notation::PLAIN).collect(),
            negatives: Some(self.negatives.clone()),
            packed: is_packed.then(|| PackedFeatures::new(&self.keys, &self.cells)),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Schema {
    fn deserialize<D: Deserializer<'de>>(saved: D) -> Result<Self, D::Error> {
        Self::open(saved)
    }
}

impl Snapshot for Schema {
    const NAME: &str = "Schema";
    const FIELDS: &[&str] = &[
        "layout",
        "format",
        "columns",
        "keys",
        "cells",
        "spelling",
        "dialect",
        "plan",
        "notations",
        "negatives",
        "packed",
    ];
    const FIRST_FIELDS: usize = 5;

    fn from_names<'de, D: Deserializer<'de>>(saved: D) -> Result<Self, D::Error> {
        Saved::deserialize(saved)?.checked().map_err(de::Error::custom)
    }

    fn from_fields<'de, A: SeqAccess<'de>>(mut fields: Fields<A>) -> Result<(Self, u32), A::Error> {
        let ((layout, version), format) = (fields.snapshot()?, fields.field()?);
        let columns = if version == 1 {
            let columns: Vec<(String, FirstRole)> = fields.field()?;
            columns.into_iter().map(|(name, role)| Column::new(name, role.into())).collect()
        } else {
            fields.field()?
        };
        let saved = Saved {
            layout: Cow::Owned(layout),
            format,
            columns,
            keys: fields.field()?,
            cells: fields.field()?,
            spelling: fields.field_if(version >= 2)?,
            dialect: fields.field_if(version >= 2)?,
            plan: fields.field_if(version >= 2)?,
            notations: fields.field_if(version >= 3)?,
            negatives: fields.field_if(version >= 3)?,
            packed: fields.field_if(version >= 3)?,
        };
        Ok((saved.checked().map_err(de::Error::custom)?, version))
    }
}

impl Saved<'_> {
    fn checked(self) -> Result<Schema, &'static str> {
        let mut schema = Schema::new(self.layout.into_owned());
        (schema.format, schema.edition, schema.dialect, schema.plan) =
            (self.format, self.spelling, self.dialect, self.plan);
        let (keys, cells) = match self.packed {
            Some(packed) => packed.unpack().ok_or("the schema's features are cut short")?,
            None => (self.keys.into_owned(), self.cells.into_owned()),
        };
        (schema.columns, schema.keys, schema.cells) =
            (self.columns.into(), keys.into(), cells.into());
        schema.negatives = self.negatives.unwrap_or(Negatives::UNKNOWN);
        for (position, notation) in self.notations {
            schema.columns.get_mut(position).ok_or("a notation has no column")?.notation = notation;
        }
        if !schema.is_consistent() {
            Err("the schema's features, columns and settings disagree")
        } else if schema.has_repeats() {
            Err("the schema lists a feature twice")
        } else {
            Ok(schema)
        }
    }
}
