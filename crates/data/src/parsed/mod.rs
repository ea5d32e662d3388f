//! Parsed rows, whose features have keys, and ids as far as those are known yet.

mod dense;
mod direct;
mod normal;
mod sort;

use std::ops::Range;

use regretless_readers::{
    Cells,
    cells::{CellRules, Doubts, Edition, Notation, category},
    number,
    sparse::Entry,
};

use crate::{
    Labels, Mode, Result, Value,
    bad_rows::BadRowLog,
    ids::{Key, Name, SEEDS, SharedIds},
    notices::Notices,
    parts::{NewFeatures, Parts},
};

pub(crate) use self::dense::DenseBlock;
pub(crate) use self::direct::{Direct, RowStart};
use self::sort::Sorter;

/// Ids are looked up once this many keys wait, which still fit in the first cache.
const PENDING: usize = 512;
const LANES: usize = 16;
/// A named feature's key is this plus its place in [`Parsed::named`]. No column's position is as large.
const NAMED: u64 = 1 << 48;

/// All of a row but its features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) label: Option<f64>,
    pub(crate) weight: f64,
    pub(crate) offset: f64,
}

impl Target {
    /// That of a row which no pass delivers, as one of totals.
    pub(crate) const LEFT_OUT: Self = Self { label: None, weight: -1.0, offset: 0.0 };

    pub(crate) fn new(label: Option<f64>) -> Self {
        Self { label, weight: 1.0, offset: 0.0 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RowHeader {
    pub(crate) target: Target,
    pub(crate) line: u64,
    /// The features that it lists. A dense row lists none.
    pub(crate) features: Range<usize>,
    /// Its number in the dense block, if it is there.
    pub(crate) dense: Option<u32>,
    pub(crate) missing: Range<usize>,
    pub(crate) tag: Range<usize>,
    pub(crate) class: Range<usize>,
}

/// A row that was left out, after `position` others.
#[derive(Clone, Debug)]
pub(crate) struct Gap {
    pub(crate) position: usize,
    pub(crate) line: u64,
    pub(crate) tag: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Parsed {
    pub(crate) rows: Vec<RowHeader>,
    /// The ids of the features that have been [identified](Self::identify), and the keys of those that follow.
    pub(crate) indices: Vec<u32>,
    keys: Vec<u64>,
    /// The values of both.
    pub(crate) values: Vec<f64>,
    pub(crate) dense: DenseBlock,
    /// The latest features of the current row.
    pub(crate) entries: Vec<Entry>,
    sorter: Box<Sorter>,
    /// The unidentified features that have names, each with its position among all features.
    names: Vec<(usize, Name)>,
    /// The texts of those, and of any other names whose ids were not found.
    named: Parts,
    /// The positions of the categories that were stored as numbers, ascending.
    numerals: Vec<usize>,
    /// The keys of the numbers that are missing.
    pub(crate) missing: Vec<u64>,
    /// Their ids, and the features that are new, once the [vocabulary](crate::vocabulary) has seen the rows.
    pub(crate) missing_ids: Vec<u32>,
    pub(crate) new_features: NewFeatures,
    pub(crate) tags: String,
    pub(crate) classes: String,
    pub(crate) gaps: Vec<Gap>,
    /// The position and the key of each entry whose id was not found.
    pub(crate) unknown: Vec<(usize, u64)>,
    pub(crate) notices: Notices,
    /// The line of the current row, and what it is read for.
    pub(crate) current: Option<(u64, Mode)>,
    /// Those of each row, if the mode keeps them.
    pub(crate) cells: Cells,
    pub(crate) bad_rows: BadRowLog,
}

impl Parsed {
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.indices.clear();
        self.values.clear();
        self.dense.clear();
        self.keys.clear();
        self.entries.clear();
        self.names.clear();
        self.named.truncate(0);
        self.missing.clear();
        self.missing_ids.clear();
        self.new_features.truncate(0);
        self.tags.clear();
        self.classes.clear();
        self.gaps.clear();
        self.cells.truncate(0);
        self.unknown.clear();
        self.notices.clear();
        self.numerals.clear();
        self.bad_rows = BadRowLog::default();
    }

    /// Whether the rows take about a megabyte, which those of a chunk seldom do.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        size_of_val(&self.rows[..])
            + size_of::<Entry>() * self.end()
            + size_of_val(&self.dense.values[..])
            + self.cells.bytes()
            >= 1 << 20
    }

    /// Appends the row whose features `parse` adds. One that is blank leaves nothing behind, and one
    /// that is bad or dropped leaves only its place.
    #[inline(always)]
    pub(crate) fn append(
        &mut self,
        line: u64,
        mode: Mode,
        intercept: bool,
        parse: impl FnOnce(&mut Self) -> Result<Option<Target>>,
    ) -> Result<()> {
        let (start, named, missing, tag) =
            (self.end(), self.named.len(), self.missing.len(), self.tags.len());
        if intercept {
            self.entries.push(Entry { key: 0, value: 1.0 });
        }
        let class = self.classes.len();
        self.current = Some((line, mode));
        let outcome = parse(self);
        let class = class..self.classes.len();
        let tag = tag..self.tags.len();
        match outcome {
            Ok(Some(Target { label, weight, offset }))
                if weight > 0.0 || weight == 0.0 && !mode.is_training() =>
            {
                self.close_entries();
                self.cells.lines.extend(mode.keeps_cells().then_some(line));
                let (features, missing) = (start..self.end(), missing..self.missing.len());
                self.rows.push(RowHeader {
                    target: Target { label, weight, offset },
                    line,
                    features,
                    dense: None,
                    missing,
                    tag,
                    class,
                });
                return Ok(());
            }
            Ok(None) => {}
            _ => self.gaps.push(Gap { position: self.rows.len(), line, tag }),
        }
        self.entries.clear();
        self.keys.truncate(start - self.indices.len());
        self.values.truncate(start);
        self.names.truncate(self.names.partition_point(|&(at, _)| at < start));
        self.numerals.truncate(self.numerals.partition_point(|&at| at < start));
        self.named.truncate(named);
        self.missing.truncate(missing);
        self.cells.truncate(self.rows.len());
        outcome.map(drop)
    }

    /// Leaves only the place of the row at `position`, once all rows have been identified.
    #[cold]
    pub(crate) fn withdraw(&mut self, position: usize) {
        let RowHeader { line, features, tag, .. } = self.rows.remove(position);
        let moved = |at: &mut usize| *at -= if *at >= features.end { features.len() } else { 0 };
        if position < self.cells.rows() {
            self.cells.remove(&[position]);
        }
        self.indices.drain(features.clone());
        self.values.drain(features.clone());
        for RowHeader { features: Range { start, end }, .. } in &mut self.rows[position..] {
            [start, end].into_iter().for_each(moved);
        }
        self.unknown.retain(|it| !features.contains(&it.0));
        self.numerals.retain(|it| !features.contains(it));
        self.unknown.iter_mut().map(|it| &mut it.0).chain(&mut self.numerals).for_each(moved);
        let later = self.gaps.partition_point(|gap| gap.position <= position);
        self.gaps[later..].iter_mut().for_each(|gap| gap.position -= 1);
        self.gaps.insert(later, Gap { position, line, tag });
    }

    /// The key for the next entry, which is `part` of `column`.
    #[inline(always)]
    pub(crate) fn key_of_name(&mut self, column: usize, part: &str) -> u64 {
        self.names.push((self.end(), SEEDS.name(column, part)));
        keep_name(&mut self.named, column, part)
    }

    /// Notes that the next entry is a category that was stored as a number.
    pub(crate) fn mark_numeral(&mut self) {
        self.numerals.push(self.end());
    }

    /// What training does if the feature at `position` may be a known category. A number has no zeros
    /// of its own, so `2134` is the known `02134`. A text has, and is new.
    pub(crate) fn doubts_at(&self, position: usize) -> Doubts {
        if self.numerals.binary_search(&position).is_ok() { Doubts::Accept } else { Doubts::Refuse }
    }

    /// Gives the current row its tag.
    pub(crate) fn tag(&mut self, tag: &[u8]) {
        self.tags.push_str(&String::from_utf8_lossy(tag));
    }

    /// The label in a cell of a table. If `labels` are classes, it gives the current row its class.
    #[inline(always)]
    pub(crate) fn label(
        &mut self,
        stored: Value<'_>,
        labels: &Labels,
        cells: &CellRules,
        notation: &Notation,
    ) -> Result<Option<f64>> {
        if let Value::Text(text) = stored
            && cells.has_usual_blanks()
            && let Some(label) = self.usual_label(labels, text.as_bytes())
        {
            return Ok(Some(label));
        }
        self.unusual_label(stored, labels, cells, notation)
    }

    /// The label that `word` is, if that is 0 or ±1 among two classes. Nothing branches on which it is.
    #[inline(always)]
    pub(crate) fn usual_label(&mut self, labels: &Labels, word: &[u8]) -> Option<f64> {
        let (&first, &last) =
            word.first().zip(word.last()).filter(|_| matches!(labels, Labels::Binary))?;
        let (is_zero, is_negative) = (last == b'0', first == b'-');
        let is_signed = (word.len() == 2) & (is_negative | (first == b'+'));
        ((word.len() == 1) & is_zero | ((word.len() == 1) | is_signed) & (last == b'1')).then(
            || {
                self.notices.negatives[0] |= is_zero;
                self.notices.negatives[1] |= is_negative;
                1.0 - f64::from(2 * u8::from(is_zero | is_negative))
            },
        )
    }

    fn unusual_label(
        &mut self,
        stored: Value<'_>,
        labels: &Labels,
        cells: &CellRules,
        notation: &Notation,
    ) -> Result<Option<f64>> {
        let Some(label) = labels.read_cell(stored, cells, notation)? else { return Ok(None) };
        match (labels, stored) {
            (Labels::Classes, _) => cells.spell_class(stored, notation, &mut self.classes),
            (Labels::Positive(_), _) if label < 0.0 => {
                category::spelled(cells.value(stored), Edition::LATEST, |it| {
                    self.notices.others.note(it)
                });
            }
            (Labels::Binary, Value::Text(text)) => {
                self.note_negative(number::float(text.trim().as_bytes()))
            }
            (Labels::Binary, _) => self.note_negative(stored.number()),
            _ => {}
        }
        Ok(Some(label))
    }

    /// Gives the current row its class, if `labels` are classes, from a label that is a word of its line.
    #[inline]
    pub(crate) fn class_word(&mut self, labels: &Labels, word: &[u8]) {
        match (labels, word) {
            (Labels::Classes, _) => {
                let label = category::unsigned(str::from_utf8(word).ok().into());
                category::spelled(label, Edition::Format2, |class| self.classes.push_str(class));
            }
            (Labels::Positive(_), _) if matches!(labels.read_word(word), Ok(..0.0)) => {
                self.notices.others.note(&String::from_utf8_lossy(word));
            }
            (Labels::Binary, [b'0' | b'-', ..]) => self.note_negative(number::float(word)),
            _ => {}
        }
    }

    /// Notes how the negative class is written, if `label` is it.
    #[inline]
    fn note_negative(&mut self, label: Option<f64>) {
        self.notices.negatives[0] |= label == Some(0.0);
        self.notices.negatives[1] |= label == Some(-1.0);
    }

    /// The position and the whole key of each feature whose id was not found.
    #[inline]
    pub(crate) fn unknown_keys(&self) -> impl Iterator<Item = (usize, Key<'_>)> {
        self.unknown.iter().map(|&(position, key)| {
            let cell = key.checked_sub(NAMED).and_then(|at| self.named.get(at.try_into().ok()?));
            (position, cell.map_or(Key::Plain(key), |(column, part)| Key::Named { column, part }))
        })
    }

    /// Starts loading the ids of the last row, and looks up those that have had time to arrive.
    /// Doing this here spares the learner's thread.
    #[inline]
    pub(crate) fn identify_earlier(&mut self, ids: &SharedIds, intercept: bool) {
        let last = self.rows.last().map_or(0..0, |row| row.features.clone());
        ids.prefetch_far(&self.keys[self.keys.len().saturating_sub(last.len())..]);
        let latest = self.names.iter().rev().take_while(|&&(at, _)| at >= last.start);
        latest.for_each(|&(_, name)| ids.names.prefetch(name));
        if self.keys.len() >= PENDING {
            self.identify(self.rows.len().saturating_sub(2), ids, intercept);
        }
    }

    /// Gives ids to the first `rows` rows, and lists the features whose ids were not found.
    pub(crate) fn identify(&mut self, rows: usize, ids: &SharedIds, intercept: bool) {
        let start = self.indices.len();
        let end = self.rows[..rows].last().map_or(0, |row| row.features.end).max(start);
        ids.lookup_each(&self.keys[..end - start], &mut self.indices);
        let newest_first = self.rows[..rows].iter().rev().map(|row| &row.features);
        for row in
            newest_first.take_while(|row| intercept && row.end > start).filter(|it| !it.is_empty())
        {
            self.indices[row.start] = 0;
        }

        let due = self.names.partition_point(|&(position, _)| position < end);
        for (position, name) in self.names.drain(..due) {
            self.indices[position] = ids.names.find_quickly(name);
        }

        let (blocks, tail) = self.indices[start..].as_chunks();
        let mut last = [0; LANES];
        last[..tail.len()].copy_from_slice(tail);
        for (number, &block) in blocks.iter().chain([&last]).enumerate() {
            let is_unknown = block.map(|id| id == SharedIds::UNKNOWN);
            if !is_unknown.iter().fold(false, |any, &it| any | it) {
                continue;
            }
            let mut marks = is_unknown.iter().rfold(0, |marks, &it| marks << 1 | u32::from(it));
            while marks != 0 {
                let offset = LANES * number + marks.trailing_zeros() as usize;
                self.unknown.push((start + offset, self.keys[offset]));
                marks &= marks - 1;
            }
        }
        self.keys.drain(..end - start);
    }

    /// Puts the entries with the features of earlier rows.
    #[inline(always)]
    fn close_entries(&mut self) {
        if self.entries.is_empty() {
            return;
        }
        self.keys.extend(self.entries.iter().map(|entry| entry.key));
        self.values.extend(self.entries.iter().map(|entry| entry.value));
        self.entries.clear();
    }

    /// The position of the next feature.
    #[inline(always)]
    fn end(&self) -> usize {
        self.values.len() + self.entries.len()
    }
}

fn keep_name(named: &mut Parts, column: usize, part: &str) -> u64 {
    named.push(column, part);
    NAMED + named.len() as u64 - 1
}
