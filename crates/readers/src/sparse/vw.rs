//! Vowpal Wabbit's format: `[label [weight [initial]]] [tag]|namespace[:scale] feature[:value] …`.

use std::ops::Range;

use memchr::memchr2;

use super::{
    Entry, Grammar, Line, Listed,
    cross::Crosser,
    hash,
    listing::Listing,
    ngrams,
    scanner::Scanner,
    words::{Words, split_colon},
};
use crate::{
    Excerpt, Format, Result, cells::Edition, fault, input::RawRecord, number, scan::simd::Simd,
};

/// The grammar of `[label [weight [initial]]] [tag]|namespace[:scale] feature[:value] …`, with its hashing.
#[derive(Clone)]
pub struct Vw {
    /// Models keep the slots of the format that began them.
    edition: Edition,
    mask: u64,
    ngrams: Option<usize>,
    crosses: Vec<String>,
    /// The first letter of each namespace in the current row, and where its features are.
    groups: Vec<(u8, Range<usize>)>,
    crosser: Crosser,
    scanner: Box<Scanner>,
    listing: Listing,
}

impl Vw {
    /// One whose slots are at most `mask`. It adds runs of up to `ngrams` features, and the `crosses` of namespaces.
    pub fn new(mask: u64, ngrams: Option<usize>, crosses: Vec<String>, edition: Edition) -> Self {
        Self {
            edition,
            mask,
            ngrams,
            crosses,
            groups: Vec::new(),
            crosser: Crosser::new(edition),
            scanner: Box::default(),
            listing: Listing::default(),
        }
    }

    /// Reads from just after a bar up to the next.
    fn namespace(&mut self, words: &mut Words<'_>, entries: &mut Vec<Entry>) -> Result<()> {
        let heading = words.adjacent();
        let (letter, seed, scale) = match split_colon(heading) {
            ([], None) => (b' ', 0, 1.0),
            ([], Some(_)) => return Err(fault::not_feature(Excerpt::of(heading))),
            (name, scale) => (name[0], self.hash(name, 0), scale.map_or(Ok(1.0), number::value)?),
        };
        let (start, mask) = (entries.len(), self.mask);
        let mut nameless = 0;
        loop {
            if let Some((name, value)) = words.take_feature() {
                entries.push(Entry {
                    key: u64::from(self.hash(name, seed)) & mask,
                    value: value * scale,
                });
                continue;
            }
            let Some(word) = words.next() else { break };
            let (name, mut text) = split_colon(word);
            if text.is_some_and(<[u8]>::is_empty) {
                text = words.next();
            }
            let (hash, value) = match text {
                // Vowpal Wabbit does not scale categories.
                Some(text) if is_category(text) => (self.hash(text, self.hash(name, seed)), 1.0),
                None if name.is_empty() => return Err(fault::not_feature(Excerpt::of(word))),
                None => (self.hash(name, seed), scale),
                Some(text) if name.is_empty() => {
                    nameless += 1;
                    (seed.wrapping_add(nameless - 1), number::value(text)? * scale)
                }
                Some(text) => (self.hash(name, seed), number::value(text)? * scale),
            };
            entries.push(Entry { key: u64::from(hash) & mask, value });
        }
        if let Some(longest) = self.ngrams.filter(|_| self.edition < Edition::Format3) {
            ngrams::append_within(entries, start..entries.len(), longest, mask);
        }
        self.groups.push((letter, start..entries.len()));
        Ok(())
    }

    #[inline(always)]
    fn hash(&self, name: &[u8], seed: u32) -> u32 {
        match self.edition {
            _ if name.is_empty() => seed,
            Edition::Format1 => hash::name(name, seed),
            _ => hash::wrapping_name(name, seed),
        }
    }
}

impl Grammar for Vw {
    const FORMAT: Format = Format::Vw;

    fn parse<'a>(
        &mut self,
        record: RawRecord<'a>,
        entries: &mut Vec<Entry>,
    ) -> Result<Option<Line<'a>>> {
        let mut words = Words::new(record, b'|');
        if !record.text.contains(&b'|') {
            match (words.next(), words.next()) {
                (None | Some([b'#', ..]), _) => return Ok(None),
                (Some(label), None) if number::float(label).is_some() => {}
                (Some(word), None) | (_, Some(word)) => {
                    return Err(fault::no_bar(Excerpt::of(word)));
                }
            }
            words = Words::new(record, b'|');
        }
        let mut line = head(record, &mut words)?;
        self.groups.clear();
        while words.pass_stop() {
            self.namespace(&mut words, entries)?;
        }
        if let Some(longest) = self.ngrams.filter(|_| self.edition >= Edition::Format3) {
            ngrams::append_by_letter(entries, &mut self.groups, longest, self.mask);
        }
        if !self.crosses.is_empty() {
            line.namespaces = self
                .groups
                .iter()
                .fold(0, |all, it| all | 1_u128.checked_shl(it.0.into()).unwrap_or(0));
            self.crosser.cross(&self.crosses, &mut self.groups, self.mask, entries)?;
        }
        Ok(Some(line))
    }

    #[inline(always)]
    fn list<'record>(&mut self, record: RawRecord<'record>) -> Option<Listed<'record, '_>> {
        if self.edition == Edition::Format1 || self.ngrams.is_some() || !self.crosses.is_empty() {
            return None;
        }
        let (listing, mask, text) = (&mut self.listing, self.mask as u32, record.text);
        let mut words = Words::new(record, b'|');
        // Most lines have only a label before their first bar.
        let label = words.adjacent();
        let is_bare = text.get(label.len()..).is_some_and(|it| it.starts_with(b" |"))
            && label.first().is_some_and(|&it| it != b'\'')
            && label.iter().all(|&byte| byte != 0);
        let mut line = Line { label: Some(label), ..Line::BARE };
        if is_bare {
            words.skip_to(label.len() + 1);
        } else {
            words = Words::new(record, b'|');
            Line { label: line.label, weight: line.weight, offset: line.offset, .. } =
                head(record, &mut words).ok().filter(|_| words.is_at_stop())?;
        }
        self.scanner.read::<true, _>(
            record,
            #[inline(always)]
            |scanned| {
                listing.clear();
                while words.pass_stop() {
                    let (seed, scale) = match split_colon(words.adjacent()) {
                        ([], None) => (0, 1.0),
                        ([], Some(_)) => return None,
                        (name, scale) => (
                            hash::wrapping_name(name, 0),
                            scale.map_or(Some(1.0), |it| number::value(it).ok())?,
                        ),
                    };
                    let start = words.place();
                    let end =
                        memchr2(b'|', b'\t', &text[start..]).map_or(text.len(), |it| start + it);
                    let is_set_off = end == text.len()
                        || text[end] == b'|' && (end == start || text[end - 1] == b' ');
                    is_set_off.then_some(())?;
                    Simd::run(
                        #[inline(always)]
                        |simd| {
                            listing.add(
                                simd,
                                scanned,
                                scanned.words(start..end),
                                (seed, mask),
                                scale,
                            )
                        },
                    )?;
                    words.skip_to(end);
                }
                Some(())
            },
        )?;
        let (keys, values) = listing.features();
        Some(Listed { line, keys, values })
    }

    fn tag(record: RawRecord<'_>) -> &[u8] {
        let mut words = Words::new(record, b'|');
        while let Some(word) = words.next() {
            if is_tag(word, &words) {
                return word.strip_prefix(b"'").unwrap_or(word);
            }
        }
        &[]
    }
}

/// Reads up to the first bar.
fn head<'a>(record: RawRecord<'a>, words: &mut Words<'a>) -> Result<Line<'a>> {
    let (mut line, mut position) = (Line::BARE, 0);
    let has_tab = || {
        record
            .text
            .split(|&byte| byte == b'|')
            .next()
            .is_some_and(|it| it.trim_ascii().contains(&b'\t'))
    };
    while let Some(word) = words.next() {
        match position {
            _ if word.contains(&0) => return Err(fault::not_text()),
            _ if is_tag(word, words) => {
                return words.next().map_or(Ok(line), |word| Err(fault::no_bar(Excerpt::of(word))));
            }
            0 => line.label = Some(word),
            1 if has_tab() => line.weight = Err(fault::tab_in_label()),
            1 => line.weight = number::weight(word, number::float(word)),
            2 => line.offset = number::value(word)?,
            _ => return Err(fault::no_bar(Excerpt::of(word))),
        }
        position += 1;
    }
    Ok(line)
}

/// Whether `word`, which `words` gave last and which comes before the first bar, is a tag.
fn is_tag(word: &[u8], words: &Words<'_>) -> bool {
    words.is_at_stop() || word[0] == b'\''
}

/// Text that only starts as a number, such as `1,5`, is a mistake and no category.
fn is_category(text: &[u8]) -> bool {
    match fast_float2::parse_partial::<f64, _>(text) {
        Ok((_, length)) => length < text.len() && text[0].is_ascii_alphabetic(),
        Err(_) => true,
    }
}
