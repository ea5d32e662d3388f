//! One schema for the features of several, which numbered them apart.

use std::{error, fmt, hash::BuildHasher};

use foldhash::{HashMap, fast::RandomState};
use hashbrown::{HashTable, hash_table::Entry};

use crate::{
    Message, Schema,
    columns::{Column, Plan, Role, kinds::AnyKind},
    fault::Excerpt,
    limits,
};

/// What to do about choices that each model made from its own rows.
const SHARE_A_START: &str = "train one model on a sample, and have every shard ⟦resume⟧ it";

/// The union of the schemas of shards, which may have met other features, and in another order.
///
/// Features match by their index, their slot, or their column and category, and columns by name.
/// Those of the first schema keep their ids.
///
/// ```
/// use regretless_data::{Encoder, Layout, Record, RowBuffer, Schema, SchemaUnion};
///
/// let schema_of = |towns: [&str; 2]| {
///     let mut encoder = Encoder::new(Schema::new(Layout::new()));
///     for town in towns {
///         encoder.learn(Record::named(&[("town", town.into())]).with_label(1), &mut RowBuffer::new())?;
///     }
///     Ok::<_, regretless_data::Error>(encoder.into_schema())
/// };
/// let mut union = SchemaUnion::new(schema_of(["Graz", "Linz"])?);
/// assert_eq!(union.add(&schema_of(["Wels", "Graz"])?)?, [2, 0]);
/// assert_eq!(union.into_schema().name(2).as_deref(), Some("town=Wels"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SchemaUnion {
    schema: Schema,
    /// The position of each of the schema's keys.
    keys: HashMap<u64, u32>,
    /// The positions of its cells.
    cells: HashTable<u32>,
    state: RandomState,
}

/// Why a schema does not go with the earlier ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch(Message);

impl Mismatch {
    fn new(reason: impl Into<String>) -> Self {
        Self(Message::new(reason))
    }

    /// What it prints, with the settings that it names marked.
    pub fn message(&self) -> &Message {
        &self.0
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl error::Error for Mismatch {}

impl SchemaUnion {
    /// The union of one schema.
    pub fn new(schema: Schema) -> Self {
        let (state, mut cells) = (RandomState::default(), HashTable::new());
        let hash_at = |&at: &u32| state.hash_one(schema.cells.get(at as usize));
        for at in 0..schema.cells.len() as u32 {
            cells.insert_unique(hash_at(&at), at, hash_at);
        }
        Self { keys: schema.keys.iter().copied().zip(0..).collect(), cells, state, schema }
    }

    /// Adds the columns and features of `other`, and gives the id here of each of its features.
    ///
    /// # Errors
    ///
    /// If it reads rows in another way: by other settings, with another role for a column, or with
    /// curves, dates or trees from another sample. The union should then be dropped.
    pub fn add(&mut self, other: &Schema) -> Result<Vec<u32>, Mismatch> {
        self.require_same_rules(other)?;
        let columns = self.add_columns(other)?;
        let (Self { schema, keys, cells, state }, mut positions) = (self, Vec::new());
        for &key in &other.keys {
            positions.push(*keys.entry(key).or_insert_with(|| {
                schema.keys.push(key);
                schema.keys.len() as u32 - 1
            }));
        }
        for (position, part) in other.cells.iter() {
            // Built features come after all columns, and have the same positions in both.
            let (column, known) = (*columns.get(position).unwrap_or(&position), &schema.cells);
            let cell = Some((column, part));
            let hash_at = |&at: &u32| state.hash_one(known.get(at as usize));
            match cells.entry(state.hash_one(cell), |&at| known.get(at as usize) == cell, hash_at) {
                Entry::Occupied(entry) => positions.push(*entry.get()),
                Entry::Vacant(entry) => {
                    positions.push(*entry.insert(known.len() as u32).get());
                    schema.cells.push(column, part);
                }
            }
        }
        if schema.features() > limits::FEATURES {
            let reason =
                format!("they have over {} features; hash them with ⟦bits⟧", limits::FEATURES);
            return Err(Mismatch::new(reason));
        }
        let first = u32::from(schema.layout().intercept());
        Ok((0..first).chain(positions.into_iter().map(|position| first + position)).collect())
    }

    /// The schema that has all features.
    pub fn into_schema(self) -> Schema {
        self.schema
    }

    fn require_same_rules(&self, other: &Schema) -> Result<(), Mismatch> {
        fn forest(schema: &Schema) -> Option<&crate::trees::Forest> {
            schema.plan.as_deref().and_then(|Plan { forest, .. }| forest.as_ref())
        }
        let own = &self.schema;
        let format = |it: &Schema| it.format().map_or("no".into(), |format| format.to_string());
        let names = |it: &Schema| it.columns.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
        let is_planned = own.plan.is_some() || other.plan.is_some();
        Err(Mismatch::new(if own.layout() != other.layout() {
            "they were trained with other settings for reading rows".into()
        } else if own.format() != other.format() {
            format!(
                "it was trained on {} rows, and the others on {} rows",
                format(other),
                format(own)
            )
        } else if own.has_columns() && own.rules().spelling != other.rules().spelling {
            "only one was begun by release 0.1, which tells categories apart in another way".into()
        } else if forest(own) != forest(other) {
            format!("⟦trees⟧ grew other trees for each; {SHARE_A_START}")
        } else if is_planned && names(own).iter().zip(names(other)).any(|(own, it)| *own != it) {
            format!("its columns are others, or in another order; {SHARE_A_START}")
        } else {
            return Ok(());
        }))
    }

    /// Gives the position here of each of its columns.
    fn add_columns(&mut self, other: &Schema) -> Result<Vec<usize>, Mismatch> {
        let columns = &mut self.schema.columns;
        let mut known: HashMap<_, _> = columns.iter().map(|it| it.name.clone()).zip(0..).collect();
        let is_feature = |it: &&Column| it.role.kind().is_some();
        let mut features = other.columns.iter().filter(is_feature).peekable();
        if features.peek().is_some() && features.all(|it| !known.contains_key(&it.name)) {
            return Err(Mismatch::new("it has no column in common with the others"));
        }
        let mut positions = Vec::new();
        for column in &other.columns {
            let position = *known.entry(column.name.clone()).or_insert(columns.len());
            if let Some(own) = columns.get_mut(position) {
                join_roles(own, &column.role)?;
            } else if let Some(at) =
                column.role.position_in(columns).filter(|_| column.role.is_target())
            {
                let (name, own) = (Excerpt::of(&column.name), Excerpt::of(&columns[at].name));
                let setting =
                    if column.role == Role::Label { "label_column" } else { "weight_column" };
                return Err(Mismatch::new(format!(
                    "its ⟦{setting}⟧ is {name}, and the others' is {own}"
                )));
            } else {
                columns.push(column.clone());
            }
            positions.push(position);
        }
        let has_room = columns.len() <= limits::COLUMNS;
        has_room.then_some(positions).ok_or_else(|| Mismatch::new("they have too many columns"))
    }
}

/// Prose keeps the spelling of every word that either spelled. Any other role must be the same.
fn join_roles(column: &mut Column, other: &Role) -> Result<(), Mismatch> {
    let name = Excerpt::of(&column.name);
    let reason = match (&mut column.role, other) {
        (own, other) if own == other => return Ok(()),
        (Role::Feature(AnyKind::Text(own)), Role::Feature(AnyKind::Text(other))) => {
            let new = other.terms.texts().iter().filter(|it| own.terms.position(it).is_none());
            let terms: std::sync::Arc<[_]> = own.terms.texts().iter().chain(new).cloned().collect();
            own.terms = terms.into();
            return Ok(());
        }
        (Role::Feature(AnyKind::Curve(_)), Role::Feature(AnyKind::Curve(_))) => {
            format!("the curve of column {name} has other knots in each; {SHARE_A_START}")
        }
        (Role::Feature(AnyKind::Date(_)), Role::Feature(AnyKind::Date(_))) => {
            format!(
                "the dates of column {name} have another origin or order in each; {SHARE_A_START}"
            )
        }
        (own, other) => {
            let is_plain = |role: &Role| [Role::NUMERIC, Role::CATEGORICAL].contains(role);
            let advice = match (is_plain(own), is_plain(other)) {
                (true, true) => "name it in ⟦categorical⟧ for every shard, or mend its cells",
                _ if own.is_target() || other.is_target() => "give every shard one ⟦label_column⟧",
                _ => SHARE_A_START,
            };
            let (here, there) = (described(other), described(own));
            format!("it read column {name} as {here}, and the others as {there}; {advice}")
        }
    };
    Err(Mismatch::new(reason))
}

fn described(role: &Role) -> &'static str {
    match role {
        Role::Label => "the label",
        Role::Weight => "the weight",
        Role::Ignored => "ignored",
        Role::Feature(AnyKind::Numeric(_)) => "numbers",
        Role::Feature(AnyKind::Categorical(_)) => "categories",
        Role::Feature(AnyKind::Curve(_)) => "a curve",
        Role::Feature(AnyKind::Date(_)) => "dates",
        Role::Feature(AnyKind::Text(_)) => "prose",
        Role::Feature(AnyKind::Revised(_)) => "retired or retyped",
    }
}
