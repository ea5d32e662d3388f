//! Which column each feature comes from.

use crate::columns::Profile;
use std::fmt;

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use crate::{
    OwnedValue, Result, Schema,
    columns::{ColumnKind, Role, built::Position, kinds::AnyKind},
};

/// How a column's cells are read. It prints and serializes as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnType {
    /// A number.
    Number,
    /// A number whose effect may bend.
    Curve,
    /// A date.
    Date,
    /// A category.
    Category,
    /// Prose.
    Text,
    /// They no longer are. See [`Schema::revised`].
    Retired,
}

impl fmt::Display for ColumnType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["number", "curve", "date", "category", "text", "retired"][*self as usize])
    }
}

impl Serialize for ColumnType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A column that has features. See [`Schema::feature_columns`].
#[derive(Clone, Copy, Debug)]
pub struct FeatureColumn<'a> {
    schema: &'a Schema,
    position: usize,
    kind: &'a AnyKind,
}

impl<'a> FeatureColumn<'a> {
    /// Its place among all of the schema's columns, which never changes.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.schema.columns[self.position].name
    }

    /// How its cells are read.
    pub fn column_type(&self) -> ColumnType {
        match self.kind.current() {
            Some(AnyKind::Numeric(_)) => ColumnType::Number,
            Some(AnyKind::Curve(_) | AnyKind::Logarithm(_)) => ColumnType::Curve,
            Some(AnyKind::Date(_) | AnyKind::Calendar(_)) => ColumnType::Date,
            Some(AnyKind::Categorical(_)) => ColumnType::Category,
            Some(AnyKind::Text(_)) => ColumnType::Text,
            Some(AnyKind::Revised(_)) | None => ColumnType::Retired,
        }
    }

    /// Whether it moves features that are not its alone: crosses, trees or hashed slots.
    pub fn is_entangled(&self) -> bool {
        let in_plan = self.schema.plan.as_ref().is_some_and(|plan| {
            plan.forest.is_some() || plan.crosses.iter().any(|it| it.0.contains(&self.position))
        });
        self.kind.current().is_some() && (in_plan || self.schema.bits().is_some())
    }

    /// Its median or its commonest category, if a sample was taken for built features.
    pub fn sampled(&self) -> OwnedValue {
        let profile = self.schema.plan.as_ref().and_then(|plan| plan.profiles.get(self.position));
        let profile = profile.filter(|_| !matches!(self.kind, AnyKind::Revised(_)));
        profile.map(|profile| profile.typical(self.kind)).unwrap_or_default()
    }

    /// So many moments that are spread over the dates of that sample. There are none for any other column.
    pub fn sampled_moments(&self, count: usize) -> Vec<OwnedValue> {
        let profile = self.schema.plan.as_ref().and_then(|plan| plan.profiles.get(self.position));
        let (Some(&Profile::Spread { low, high, .. }), Some(_)) = (profile, self.kind.as_date())
        else {
            return Vec::new();
        };
        // Steps of the golden ratio fall in line with no week and no day.
        (0..count)
            .map(|step| {
                OwnedValue::moment(
                    (low + (high - low) * (step as f64 * std::f64::consts::GOLDEN_RATIO).fract())
                        .round(),
                )
            })
            .collect()
    }
}

/// What a feature is to the column at some position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Owner {
    /// Its own number.
    Number(usize),
    /// One of its categories or words.
    Level(usize),
    /// Something else, such as a knot, a weekday, or a feature of its former type.
    Part(usize),
}

impl Owner {
    /// The column's position.
    pub fn column(self) -> usize {
        let (Self::Number(position) | Self::Level(position) | Self::Part(position)) = self;
        position
    }
}

/// Finds the column of each feature of a schema, as it grows. See [`Schema::owners`].
#[derive(Clone, Debug, Default)]
pub struct Owners {
    /// The columns that have been looked at.
    columns: usize,
    /// The column whose own number has each slot, if features are hashed.
    slots: HashMap<u64, usize>,
}

impl Owners {
    /// Takes note of the columns that `schema` has gained.
    pub fn update(&mut self, schema: &Schema) {
        if self.columns < schema.columns.len()
            && let Some(mask) = schema.rules().mask
        {
            for (position, column) in schema.columns.iter().enumerate().skip(self.columns) {
                if column.role.kind().is_some_and(|kind| kind.has_part("")) {
                    self.slots.entry(column.slot(mask)).or_insert(position);
                }
            }
        }
        self.columns = schema.columns.len();
    }

    /// The intercept, a cross, a tree and an index have none. In a hashed table, only numbers have.
    #[inline]
    pub fn of(&self, schema: &Schema, id: u32) -> Option<Owner> {
        let position = id.checked_sub(schema.layout().intercept().into())? as usize;
        let (column, is_bare) = match schema.cells.place_of(position) {
            Some((index, part)) => match Position::at(index) {
                Position::Column(column) => (column, part.is_empty()),
                Position::Numbered { column, .. } => return Some(Owner::Part(column)),
                _ => return None,
            },
            None if self.slots.is_empty() => return None,
            None => (*self.slots.get(schema.keys.get(position)?)?, true),
        };
        let kind = schema.columns.get(column)?.role.kind()?;
        let is_bare = match kind {
            AnyKind::Revised(_) => match kind.current_part(schema.cell(id).map_or("", |it| it.1)) {
                Some(part) => part.is_empty(),
                None => return Some(Owner::Part(column)),
            },
            _ => is_bare,
        };
        Some(match kind.current() {
            _ if is_bare => Owner::Number(column),
            Some(AnyKind::Categorical(_) | AnyKind::Text(_)) => Owner::Level(column),
            _ => Owner::Part(column),
        })
    }
}

impl Schema {
    /// The columns that have features, in order: all but the label, the weight and those never read.
    pub fn feature_columns(&self) -> impl Iterator<Item = FeatureColumn<'_>> {
        self.columns.iter().enumerate().filter_map(|(position, column)| {
            Some(FeatureColumn { schema: self, position, kind: column.role.kind()? })
        })
    }

    /// Each column's name, its type if it has features, and what it is for: `label`, `weight`, `ignored` or `feature`.
    pub fn roles(&self) -> impl ExactSizeIterator<Item = (&str, Option<ColumnType>, &'static str)> {
        self.columns.iter().enumerate().map(|(position, column)| {
            let (kind, role) = match &column.role {
                Role::Label => (None, "label"),
                Role::Weight => (None, "weight"),
                Role::Ignored => (None, "ignored"),
                Role::Feature(kind) => (Some(kind), "feature"),
            };
            (
                column.name.as_str(),
                kind.map(|kind| FeatureColumn { schema: self, position, kind }.column_type()),
                role,
            )
        })
    }

    /// What tells the column of each feature.
    ///
    /// ```
    /// use regretless_data::{Encoder, Layout, Owner, Record, RowBuffer, Schema};
    ///
    /// let mut encoder = Encoder::new(Schema::new(Layout::new()));
    /// let fields = [("size", 4.5.into()), ("town", "Graz".into())];
    /// encoder.learn(Record::named(&fields).with_label(120), &mut RowBuffer::new())?;
    /// let schema = encoder.schema();
    /// assert_eq!(schema.owners().of(schema, 1), Some(Owner::Level(1)));
    /// assert_eq!(schema.level(1), Some("Graz"));
    /// # Ok::<(), regretless_data::Error>(())
    /// ```
    pub fn owners(&self) -> Owners {
        let mut owners = Owners::default();
        owners.update(self);
        owners
    }

    /// The category or the word of a feature that is a [level](Owner::Level).
    pub fn level(&self, id: u32) -> Option<&str> {
        let (column, part) = self.cell(id)?;
        self.columns.get(column)?.role.kind()?.current_part(part).filter(|it| !it.is_empty())
    }
}
