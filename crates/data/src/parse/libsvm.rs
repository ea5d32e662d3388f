//! LIBSVM's format: `label [qid:query] index:value … [# comment]`.

use std::sync::Arc;

use super::{
    Entry, Parsed, Parser, Target, number,
    pairs::PairScanner,
    words::{Words, split_colon},
};
use crate::{
    Format, Layout,
    fault::{Excerpt, Fault},
    input::RawRecord,
    notices::Notice,
    options::Demand,
};

#[derive(Clone)]
pub(crate) struct Libsvm {
    layout: Arc<Layout>,
    demand: Demand,
    mask: u64,
    scanner: PairScanner,
}

impl Libsvm {
    pub(crate) fn new(layout: Arc<Layout>, demand: Demand) -> Self {
        Self { mask: layout.key_mask(Format::Libsvm), layout, demand, scanner: PairScanner::new() }
    }

    fn row(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        let start = rows.entries.len();
        let mut words = Words::new(record, b'#');
        let Some(first) = words.next() else {
            return Ok(None);
        };
        let label = if first.contains(&b':') {
            rows.entries.extend(self.feature(first)?);
            if self.demand.mode == crate::Mode::Predict && record.text[0].is_ascii_digit() {
                rows.notices.add(Notice::LeadingPair, record.line);
            }
            Err(Fault::NoLabel)
        } else if first.iter().any(|byte| b",;|\0".contains(byte)) {
            // A whole row of another format must not pass for a label, even an unreadable one.
            return Err(Fault::NotRealLabel(Excerpt::of(first)));
        } else {
            rows.class_word(self.layout.labels(), first);
            self.layout.labels().read_word(first)
        };
        let label = self.demand.of(label)?;
        let mask = self.mask;
        let entry = move |index, value| Entry { key: index & mask, value };
        loop {
            words.take_pairs(&mut self.scanner, &mut rows.entries, entry);
            let Some(word) = words.next() else { break };
            rows.entries.extend(self.feature(word)?);
        }
        rows.normalize(start)?;
        Ok(Some(Target::new(label)))
    }

    fn feature(&self, word: &[u8]) -> Result<Option<Entry>, Fault> {
        match split_colon(word) {
            (b"qid", Some(_)) => Ok(None),
            (index, Some(value)) if number::is_digits(index) && !value.is_empty() => {
                Ok(Some(Entry { key: self.key(index)?, value: number::value(value)? }))
            }
            _ => Err(Fault::NotPair(Excerpt::of(word))),
        }
    }

    fn key(&self, digits: &[u8]) -> Result<u64, Fault> {
        if self.layout.bits().is_none() {
            return number::integer(digits).ok_or_else(|| Fault::HugeIndex(Excerpt::of(digits)));
        }
        Ok(digits.iter().fold(0, |slot, digit| (slot * 10 + u64::from(digit - b'0')) & self.mask))
    }
}

impl Parser for Libsvm {
    fn parse(&mut self, record: RawRecord<'_>, rows: &mut Parsed) -> Result<Option<Target>, Fault> {
        self.row(record, rows).map_err(|fault| fault.with_hint(record.text, Format::Libsvm))
    }
}
