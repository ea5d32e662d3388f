//! Finding the ids that a parser did not. In training this goes in row order, one chunk at a time.

use std::mem::{replace, take};

use regretless_readers::cells::Doubts;

use super::{PREFETCH_DISTANCE, Spelling, Vocabulary};
use crate::{
    Error, Result, Schema,
    columns::ColumnKind,
    fault,
    ids::{Key, SharedIds},
    limits,
    parsed::{Parsed, RowHeader},
};

impl Vocabulary {
    /// Gives all features of `rows` their ids, and drops those that it lacks. Of `schema` it needs only the columns.
    pub(crate) fn find_all(&self, rows: &mut Parsed, schema: &Schema) {
        let (mut has_unseen, mut unseen, mut indices) =
            (false, take(&mut rows.notices.unseen), take(&mut rows.indices));
        for (position, key, later) in self.unknown_keys(rows) {
            later.inspect(|&key| self.prefetch(key));
            if let Some(id) = self.get(key).or_else(|| self.alias(key, Doubts::Accept, schema)) {
                indices[position] = id;
                continue;
            }
            has_unseen = true;
            if let Key::Named { column, .. } = key {
                unseen.push(column);
            }
        }
        (rows.notices.unseen, rows.indices) = (unseen, indices);
        if has_unseen {
            drop_unseen(rows);
        }
        self.identify_missing(rows, self.features, schema);
    }

    /// The same, but new features get the next ids, and are listed in [`Parsed::new_features`].
    pub(crate) fn admit_all(&mut self, rows: &mut Parsed, schema: &Schema) -> Result<()> {
        let (known, names_cells, mut excess) = (self.features, schema.names_cells(), None);
        let (mut indices, mut new) = (take(&mut rows.indices), take(&mut rows.new_features));
        for (position, key, later) in self.unknown_keys(rows) {
            later.inspect(|&key| self.prefetch(key));
            if let Some(id) = self.get(key) {
                indices[position] = id;
                continue;
            }
            let spelling = Spelling::of(key, schema);
            indices[position] = match spelling
                .as_ref()
                .and_then(|it| self.alias_of(it, rows.doubts_at(position), schema))
            {
                Some(id) => id,
                None if self.features + 1 < limits::FEATURES => {
                    if let Some(own) = self.lacking_number(key, schema) {
                        new.push(own, names_cells);
                        self.admit(own, schema);
                    }
                    new.push(key, names_cells);
                    self.admit_as(key, spelling.as_ref())
                }
                None => {
                    excess = Some(position);
                    break;
                }
            };
        }
        (rows.indices, rows.new_features) = (indices, new);
        let excess = excess.map(|position| cut_at(rows, position, known));
        self.identify_missing(rows, known, schema);
        excess.map_or(Ok(()), Err)
    }

    /// As [`Parsed::unknown_keys`], each with a later key to [prefetch](Self::prefetch). The first few are on their way.
    #[inline]
    fn unknown_keys<'a>(
        &self,
        rows: &'a Parsed,
    ) -> impl Iterator<Item = (usize, Key<'a>, Option<Key<'a>>)> + use<'a> {
        let mut later = rows.unknown_keys().map(|it| it.1);
        later.by_ref().take(PREFETCH_DISTANCE).for_each(|key| self.prefetch(key));
        rows.unknown_keys().map(move |(position, key)| (position, key, later.next()))
    }

    /// A numeric column's own number gets an id before any other feature of the column. Rows that are
    /// blank before the first number can then list it as missing, in whatever order they are learned.
    #[inline]
    fn lacking_number(&self, key: Key<'_>, schema: &Schema) -> Option<Key<'static>> {
        let Key::Named { column, .. } = key else { return None };
        let (kind, own) = (schema.columns.get(column)?.role.kind()?, Key::Plain(column as u64));
        (kind.has_part("") && self.get(own).is_none()).then_some(own)
    }

    /// Turns the keys of missing numbers into ids. The first `known` ids were there before these rows,
    /// and a row must not learn of one that only a later row brings.
    fn identify_missing(&self, rows: &mut Parsed, mut known: usize, schema: &Schema) {
        let Parsed { rows, indices, missing: keys, missing_ids: listed, .. } = rows;
        if keys.is_empty() {
            return;
        }
        let (slots_collide, mut counted) = (schema.bits().is_some(), 0);
        for row in rows {
            let (present, start) = (&indices[row.features.clone()], listed.len());
            for id in keys[row.missing.clone()].iter().filter_map(|&key| self.get(Key::Plain(key)))
            {
                if id as usize >= known {
                    let ids = &indices[replace(&mut counted, row.features.end)..row.features.end];
                    known = ids.iter().map(|&id| id as usize + 1).fold(known, usize::max);
                }
                let is_listed = || present.contains(&id) || listed[start..].contains(&id);
                if (id as usize) < known && !(slots_collide && is_listed()) {
                    listed.push(id);
                }
            }
            row.missing = start..listed.len();
        }
    }
}

/// Ends `rows` before the one that has one feature too many, at `position`.
#[cold]
fn cut_at(rows: &mut Parsed, position: usize, known: usize) -> Error {
    let count = rows.rows.partition_point(|row| row.features.end <= position);
    let RowHeader { line, ref features, .. } = rows.rows[count];
    let ids = rows.indices[..features.start].iter();
    rows.new_features.truncate(ids.map(|&id| id as usize + 1).fold(known, usize::max) - known);
    rows.rows.truncate(count);
    rows.cells.truncate(count);
    rows.gaps.retain(|gap| gap.position <= count);
    fault::many_features().at_line(line)
}

fn drop_unseen(Parsed { rows, indices, values, .. }: &mut Parsed) {
    let mut kept = 0;
    for row in rows {
        let start = kept;
        for position in row.features.clone() {
            (indices[kept], values[kept]) = (indices[position], values[position]);
            kept += usize::from(indices[kept] != SharedIds::UNKNOWN);
        }
        row.features = start..kept;
    }
}
