//! A fixed list of texts, each found by its spelling.

use std::{cmp::Reverse, hash::BuildHasher, sync::Arc};

use foldhash::{HashMap, fast::RandomState};
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

/// Copies share their memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Arc<[String]>", into = "Arc<[String]>")]
pub(crate) struct Dictionary {
    texts: Arc<[String]>,
    positions: Arc<HashTable<u32>>,
    state: RandomState,
}

impl Dictionary {
    /// The texts with a count of `least` or more, commonest first, and at most `most` of them.
    pub(crate) fn of_commonest<T>(counts: HashMap<T, usize>, least: usize, most: usize) -> Self
    where
        T: Ord + Into<String>,
    {
        let common = counts.into_iter().filter(|&(_, count)| count >= least);
        let mut ranked: Vec<_> = common.map(|(text, count)| (Reverse(count), text)).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(most).map(|(_, text)| text.into()).collect::<Arc<_>>().into()
    }

    pub(crate) fn texts(&self) -> &[String] {
        &self.texts
    }

    #[inline]
    pub(crate) fn position(&self, text: &str) -> Option<usize> {
        let is_it = |&at: &u32| self.texts[at as usize] == text;
        self.positions.find(self.state.hash_one(text), is_it).map(|&at| at as usize)
    }
}

impl From<Arc<[String]>> for Dictionary {
    fn from(texts: Arc<[String]>) -> Self {
        let (state, mut positions) = (RandomState::default(), HashTable::new());
        let hash_at = |&at: &u32| state.hash_one(texts[at as usize].as_str());
        for at in 0..texts.len() as u32 {
            let is_same = |&other: &u32| texts[other as usize] == texts[at as usize];
            positions.entry(hash_at(&at), is_same, hash_at).or_insert(at);
        }
        Self { texts, positions: Arc::new(positions), state }
    }
}

impl From<Dictionary> for Arc<[String]> {
    fn from(dictionary: Dictionary) -> Self {
        dictionary.texts
    }
}

impl PartialEq for Dictionary {
    fn eq(&self, other: &Self) -> bool {
        self.texts == other.texts
    }
}
