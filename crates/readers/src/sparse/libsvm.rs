//! LIBSVM's format: `label [qid:query] index:value … [# comment]`.

use super::{
    Entry, Grammar, Line, Listed,
    scanner::Scanner,
    words::{Words, split_colon},
};
use crate::{Excerpt, Format, Result, fault, input::RawRecord, number};

/// The grammar of `label [qid:query] index:value … [# comment]`.
#[derive(Clone)]
pub struct Libsvm {
    mask: u64,
    scanner: Box<Scanner>,
    /// The indices of the last row, under the mask.
    slots: Vec<u32>,
}

impl Libsvm {
    /// One that keeps the bits of each index that are in `mask`.
    pub fn new(mask: u64) -> Self {
        Self { mask, scanner: Box::default(), slots: Vec::new() }
    }

    fn feature(&self, word: &[u8]) -> Result<Option<Entry>> {
        match split_colon(word) {
            (b"qid", Some(_)) => Ok(None),
            (index, Some(value)) if number::is_digits(index) && !value.is_empty() => {
                Ok(Some(Entry { key: self.key(index)?, value: number::value(value)? }))
            }
            _ => Err(fault::not_pair(Excerpt::of(word))),
        }
    }

    fn key(&self, digits: &[u8]) -> Result<u64> {
        if self.mask == u64::MAX {
            return number::integer(digits).ok_or_else(|| fault::huge_index(Excerpt::of(digits)));
        }
        Ok(digits.iter().fold(0, |slot, digit| (slot * 10 + u64::from(digit - b'0')) & self.mask))
    }
}

impl Grammar for Libsvm {
    const FORMAT: Format = Format::Libsvm;

    fn parse<'a>(
        &mut self,
        record: RawRecord<'a>,
        entries: &mut Vec<Entry>,
    ) -> Result<Option<Line<'a>>> {
        let (mut words, mut line, mask) = (Words::new(record, b'#'), Line::BARE, self.mask);
        match words.next() {
            None => return Ok(None),
            Some(first) if first.contains(&b':') => entries.extend(self.feature(first)?),
            // A whole row of another format must not pass for a label, even an unreadable one.
            Some(first) if first.iter().any(|byte| b",;|\0".contains(byte)) => {
                return Err(fault::not_label(Excerpt::of(first)));
            }
            label => line.label = label,
        }
        loop {
            if let Some((index, value)) = words.take_pair() {
                entries.push(Entry { key: index & mask, value });
                continue;
            }
            let Some(word) = words.next() else { return Ok(Some(line)) };
            entries.extend(self.feature(word)?);
        }
    }

    #[inline(always)]
    fn list<'record>(&mut self, record: RawRecord<'record>) -> Option<Listed<'record, '_>> {
        let (label, words, valued) = self.scanner.read::<false, _>(
            record,
            #[inline(always)]
            |line| {
                let label = Words::new(record, b' ').adjacent();
                let words = line.words(label.len()..record.text.len());
                let valued = line.valued(words.clone())?;
                let is_label = !label.is_empty()
                    && label
                        .iter()
                        .all(|&byte| byte.is_ascii_alphanumeric() | b"+-.".contains(&byte));
                (is_label && record.onward[label.len()] != b'\t' && valued.len() == words.len())
                    .then_some((label, words, valued))
            },
        )?;
        let mut keys = &self.scanner.numbers()[words];
        if self.mask != u64::MAX {
            self.slots.clear();
            self.slots.extend(keys.iter().map(|index| index & self.mask as u32));
            keys = &self.slots;
        }
        Some(Listed {
            line: Line { label: Some(label), ..Line::BARE },
            keys,
            values: &self.scanner.values()[valued],
        })
    }
}
