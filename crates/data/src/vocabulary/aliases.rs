//! Finding a category under another spelling than its feature has.
//!
//! Only a name that was not found as it stands comes here, so clean rows pay nothing.

use std::borrow::Cow;

use hashbrown::HashTable;
use regretless_readers::cells::{
    Doubts, Edition,
    category::{Case, fold},
};

use super::Vocabulary;
use crate::{
    Schema,
    columns::kinds::AnyKind,
    ids::{Key, SEEDS},
    parts::Parts,
};

/// The categories whose names are not folded. The vocabulary finds any other under its folded name.
#[derive(Default)]
pub(super) struct Aliases {
    /// The digest of each one's folded name, its id, and its position in `parts`.
    table: HashTable<(u64, u32, u32)>,
    parts: Parts,
}

/// A part that is a category, and may have other spellings.
pub(super) struct Spelling<'a> {
    column: usize,
    part: &'a str,
    text: &'a str,
    case: Case,
    folded: Cow<'a, str>,
}

impl<'a> Spelling<'a> {
    #[inline]
    pub(super) fn of(key: Key<'a>, schema: &Schema) -> Option<Self> {
        let Key::Named { column, part } = key else { return None };
        let (text, case) = category(column, part, schema)?;
        Some(Self { column, part, text, case, folded: fold(text) })
    }

    #[inline]
    fn is_folded(&self) -> bool {
        std::ptr::eq(&raw const *self.folded, self.part) || self.folded == self.part
    }
}

impl Aliases {
    #[inline]
    pub(super) fn insert(&mut self, spelling: &Spelling<'_>, id: u32) {
        if !spelling.is_folded() {
            let digest = SEEDS.name(spelling.column, &spelling.folded).digest();
            self.table.insert_unique(digest, (digest, id, self.parts.len() as u32), |it| it.0);
            self.parts.push(spelling.column, spelling.part);
        }
    }
}

impl Vocabulary {
    /// The id of the category that `key` names, where it is known under another spelling.
    #[inline]
    pub(crate) fn alias(&self, key: Key<'_>, doubts: Doubts, schema: &Schema) -> Option<u32> {
        self.alias_of(&Spelling::of(key, schema)?, doubts, schema)
    }

    #[inline]
    pub(super) fn alias_of(
        &self,
        spelling: &Spelling<'_>,
        doubts: Doubts,
        schema: &Schema,
    ) -> Option<u32> {
        let (&Spelling { column, text, case, ref folded, .. }, Aliases { table, parts }) =
            (spelling, &self.aliases);
        let digest = SEEDS.name(column, folded).digest();
        let mut listed = table.iter_hash(digest).filter(|it| it.0 == digest).peekable();
        if spelling.is_folded() && listed.peek().is_none() {
            return None;
        }
        let listed = listed.filter_map(|&(_, id, at)| Some((id, parts.get(at as usize)?)));
        let unlisted =
            (!spelling.is_folded()).then(|| self.get(Key::Named { column, part: folded }));
        let alike = listed
            .chain(unlisted.flatten().map(|id| (id, (column, &**folded))))
            .filter_map(|(id, (own_column, part))| {
                let (known, _) = category(own_column, part, schema)?;
                (own_column == column && fold(known) == *folded).then_some((id as usize, known))
            });
        doubts.choose(text, alike, case).map(|id| id as u32)
    }
}

/// The category that a part is, if it is one and may have other spellings, and its column's case.
#[inline]
fn category<'a>(column: usize, part: &'a str, schema: &Schema) -> Option<(&'a str, Case)> {
    let column = schema.columns.get(column).filter(|_| schema.edition >= Edition::Format3)?;
    let kind =
        column.role.kind().filter(|it| matches!(it.current(), Some(AnyKind::Categorical(_))))?;
    Some((kind.current_part(part)?, column.notation.case))
}
