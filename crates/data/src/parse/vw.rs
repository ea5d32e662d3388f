//! Vowpal Wabbit's format: `[label [weight [initial]]] [tag]|namespace[:scale] feature[:value] …`.

use std::{ops::Range, sync::Arc};

use super::{
    Entry, Parsed, Parser, Target,
    cross::Crosser,
    hash, number,
    pairs::PairScanner,
    words::{Words, split_colon},
};
use crate::{
    Format, Layout, Mode,
    fault::{Excerpt, Fault},
    input::RawRecord,
};

#[derive(Clone)]
pub(crate) struct Vw {
    layout: Arc<Layout>,
    mode: Mode,
    mask: u64,
    keeps_tags: bool,
    /// The first letter of each namespace in the current row, and where its features are.
    groups: Vec<(u8, Range<usize>)>,
    crosser: Crosser,
    scanner: PairScanner,
}

impl Vw {
    pub(crate) fn new(layout: Arc<Layout>, mode: Mode, keeps_tags: bool) -> Self {
        let mask = layout.key_mask(Format::Vw);
        Self {
            layout,
            mode,
            mask,
            keeps_tags,
            groups: Vec::new(),
            crosser: Crosser::default(),
            scanner: PairScanner::new(),
        }
    }

    fn row(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        let start = rows.entries.len();
        let mut words = Words::new(record, b'|');
        if !record.text.contains(&b'|') {
            match (words.next(), words.next()) {
                (None | Some([b'#', ..]), _) => return Ok(None),
                (Some(label), None) if number::float(label).is_some() => {}
                (Some(word), None) | (_, Some(word)) => {
                    return Err(Fault::NoBar(Excerpt::of(word)));
                }
            }
            words = Words::new(record, b'|');
        }
        if self.keeps_tags {
            rows.tag(tag(record));
        }
        let target = self.target(&mut words, rows)?;
        self.groups.clear();
        while words.pass_stop() {
            self.namespace(&mut words, &mut rows.entries)?;
        }
        if !self.layout.crosses().is_empty() {
            self.crosser.cross(
                self.layout.crosses(),
                &mut self.groups,
                self.mask,
                &mut rows.entries,
            )?;
        }
        rows.normalize(start)?;
        Ok(Some(target))
    }

    /// Reads up to the first bar.
    fn target(&self, words: &mut Words<'_>, rows: &mut Parsed) -> Result<Target, Fault> {
        let mut target = Target::new(None);
        let mut position = 0;
        while let Some(word) = words.next() {
            if word.contains(&0) {
                return Err(Fault::NotText);
            }
            if is_tag(word, words) {
                return words
                    .next()
                    .map_or(Ok(target), |word| Err(Fault::NoBar(Excerpt::of(word))));
            }
            match position {
                0 => {
                    target.label = self.mode.demand(self.layout.labels().read_word(word))?;
                    rows.class_word(self.layout.labels(), word);
                }
                1 => {
                    let weight = number::weight(word, number::float(word));
                    target.weight = self.mode.demand(weight)?.unwrap_or(1.0);
                }
                2 => target.offset = number::value(word)?,
                _ => return Err(Fault::NoBar(Excerpt::of(word))),
            }
            position += 1;
        }
        Ok(target)
    }

    /// Reads from just after a bar up to the next.
    fn namespace(&mut self, words: &mut Words<'_>, entries: &mut Vec<Entry>) -> Result<(), Fault> {
        let heading = words.adjacent();
        let (letter, seed, scale) = match split_colon(heading) {
            ([], None) => (b' ', 0, 1.0),
            ([], Some(_)) => return Err(Fault::NotFeature(Excerpt::of(heading))),
            (name, scale) => (name[0], hash::name(name, 0), scale.map_or(Ok(1.0), number::value)?),
        };
        let (start, mask) = (entries.len(), self.mask);
        let entry = move |index, value| Entry {
            key: (index + u64::from(seed)) & mask,
            value: value * scale,
        };
        loop {
            words.take_pairs(&mut self.scanner, entries, entry);
            let Some(word) = words.next() else { break };
            let (hash, value) = feature(word, seed, scale)?;
            entries.push(Entry { key: u64::from(hash) & mask, value });
        }
        self.groups.push((letter, start..entries.len()));
        Ok(())
    }
}

impl Parser for Vw {
    fn parse(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        self.row(record, rows).map_err(|fault| fault.with_hint(record.text, Format::Vw))
    }
}

/// Whether `word`, which `words` gave last and which comes before the first bar, is a tag.
fn is_tag(word: &[u8], words: &Words<'_>) -> bool {
    words.is_at_stop() || word[0] == b'\''
}

/// The row's tag without its quote, which is empty if it has none.
fn tag(record: RawRecord<'_>) -> &[u8] {
    let mut words = Words::new(record, b'|');
    while let Some(word) = words.next() {
        if is_tag(word, &words) {
            return word.strip_prefix(b"'").unwrap_or(word);
        }
    }
    &[]
}

/// The hash and value of `name`, `name:value` or `name:category`.
fn feature(word: &[u8], seed: u32, scale: f64) -> Result<(u32, f64), Fault> {
    match split_colon(word) {
        (name, None) => Ok((hash::name(name, seed), scale)),
        ([], _) | (_, Some([])) => Err(Fault::NotFeature(Excerpt::of(word))),
        // Vowpal Wabbit does not scale categories.
        (name, Some(text)) if is_category(text) => {
            Ok((hash::name(text, hash::name(name, seed)), 1.0))
        }
        (name, Some(text)) => Ok((hash::name(name, seed), number::value(text)? * scale)),
    }
}

/// Text that only starts as a number, such as `1,5`, is a mistake and no category.
fn is_category(text: &[u8]) -> bool {
    match fast_float2::parse_partial::<f64, _>(text) {
        Ok((_, length)) => length < text.len() && text[0].is_ascii_alphabetic(),
        Err(_) => true,
    }
}
