//! The lookup from a feature's key to its id.

mod aliases;
mod rows;

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU32, Ordering},
};

use foldhash::HashMap;
use regretless_numerics::table;

use self::aliases::{Aliases, Spelling};
use crate::{
    Schema,
    columns::built::Position,
    ids::{Key, LatestIds, Names, SEEDS, SharedIds},
    parts::NewFeatures,
};

/// In a file, keys below this are looked up directly. The table's untouched pages take no memory.
const FILE_KEYS: usize = 1 << 24;
/// The same for rows in memory, where there may be many copies of a model.
const RECORD_KEYS: usize = 1 << 12;
/// A slot starts to load this many keys before it is needed.
const PREFETCH_DISTANCE: usize = 16;

/// An index over a schema's features. It lives apart from the schema, which stays cheap to clone.
pub(crate) struct Vocabulary {
    shared: SharedIds,
    latest: LatestIds,
    /// The number of ids so far, and of names among them.
    features: usize,
    names: usize,
    /// Whether each id so far is its own key.
    is_in_order: bool,
    large_keys: HashMap<u64, u32>,
    aliases: Aliases,
}

impl Vocabulary {
    pub(crate) fn for_file(schema: &Schema) -> Self {
        // A cap on address space may refuse it. The small table gives the same ids, more slowly.
        let Ok(mut flat) = bytemuck::try_zeroed_vec(FILE_KEYS) else {
            return Self::for_records(schema);
        };
        table::prefer_huge_pages(&mut flat);
        Self::new(schema, flat)
    }

    pub(crate) fn for_records(schema: &Schema) -> Self {
        Self::new(schema, bytemuck::zeroed_vec(RECORD_KEYS))
    }

    fn new(schema: &Schema, flat: Vec<AtomicU32>) -> Self {
        let names = Arc::new(Names::with_room_for(schema.cells.len()));
        let shared = SharedIds { flat: Arc::new(flat), own: Arc::default(), names };
        let mut vocabulary = Self {
            latest: LatestIds(Arc::new(Mutex::new(shared.clone()))),
            shared,
            features: schema.layout().intercept().into(),
            names: 0,
            is_in_order: true,
            large_keys: HashMap::default(),
            aliases: Aliases::default(),
        };
        let mut later = schema.all_keys().skip(PREFETCH_DISTANCE);
        for key in schema.all_keys() {
            later.next().into_iter().for_each(|key| vocabulary.prefetch(key));
            vocabulary.admit(key, schema);
        }
        vocabulary
    }

    pub(crate) fn shared(&self) -> &SharedIds {
        &self.shared
    }

    pub(crate) fn latest(&self) -> LatestIds {
        self.latest.clone()
    }

    #[inline]
    pub(crate) fn prefetch(&self, key: Key<'_>) {
        match key {
            Key::Plain(key) => self.shared.prefetch(key),
            Key::Named { column, part } => {
                self.shared.names.prefetch_search(SEEDS.name(column, part))
            }
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: Key<'_>) -> Option<u32> {
        match key {
            Key::Plain(key) => match self.shared.entry(key) {
                Some(entry) => entry.load(Ordering::Relaxed).checked_sub(1),
                None => self.large_keys.get(&key).copied(),
            },
            Key::Named { column, part } => self.shared.names.find(SEEDS.name(column, part)),
        }
    }

    /// The id of a built feature. If it has none, it gets one here and in `schema`, whose index this must be.
    pub(crate) fn id_for(&mut self, position: Position, schema: &mut Schema) -> usize {
        let key = Key::Plain(position.key(schema.rules().mask));
        self.get(key).unwrap_or_else(|| {
            let (id, mut new) = (self.admit(key, schema), NewFeatures::default());
            new.push(key, schema.names_cells());
            schema.extend(&new);
            id
        }) as usize
    }

    /// Gives the next id to a feature that it does not have. Of `schema` it needs only the columns.
    #[inline]
    pub(crate) fn admit(&mut self, key: Key<'_>, schema: &Schema) -> u32 {
        self.admit_as(key, Spelling::of(key, schema).as_ref())
    }

    /// The same, given the `spelling` that it has.
    #[inline]
    fn admit_as(&mut self, key: Key<'_>, spelling: Option<&Spelling<'_>>) -> u32 {
        let id = self.features as u32;
        self.features += 1;
        if self.is_in_order {
            self.is_in_order = matches!(key, Key::Plain(key) if key == u64::from(id));
            self.shared.own.store(if self.is_in_order { id } else { 0 }, Ordering::Relaxed);
        }
        match key {
            Key::Plain(key) => match self.shared.entry(key) {
                Some(entry) => entry.store(id + 1, Ordering::Relaxed),
                None => _ = self.large_keys.insert(key, id),
            },
            Key::Named { column, part } => {
                if self.names == self.shared.names.room() {
                    self.shared.names = Arc::new(self.shared.names.doubled());
                    self.latest.set(self.shared.clone());
                }
                self.shared.names.insert(SEEDS.name(column, part), id);
                if let Some(spelling) = spelling {
                    self.aliases.insert(spelling, id);
                }
                self.names += 1;
            }
        }
        id
    }
}
