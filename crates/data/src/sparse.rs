//! From a line of LIBSVM or Vowpal Wabbit text to a row.

use regretless_readers::{
    input::RawRecord,
    sparse::{Grammar, Listed},
};

use crate::{
    Format, Result, fault,
    job::Job,
    notices::Notice,
    parsed::{Parsed, Target},
};

/// Appends the record's features to `rows`, and gives the rest of the row unless it is blank.
#[inline(always)]
pub(crate) fn read<G: Grammar>(
    grammar: &mut G,
    job: &Job,
    record: RawRecord<'_>,
    rows: &mut Parsed,
) -> Result<Option<Target>> {
    let (start, labels, purpose) = (rows.entries.len(), job.layout.labels(), job.purpose());
    if job.options.tags {
        rows.tag(G::tag(record));
    }
    let (line, listed) = match grammar.list(record) {
        Some(Listed { line, keys, values }) => (line, rows.push_listed(keys, values)),
        None => match grammar.parse(record, &mut rows.entries)? {
            Some(line) => (line, false),
            None => return Ok(None),
        },
    };
    let label = match line.label {
        Some(word) if let Some(label) = rows.usual_label(labels, word) => Some(label),
        Some(word) => {
            purpose.require(labels.read_word(word)).inspect(|_| rows.class_word(labels, word))?
        }
        None if G::FORMAT == Format::Vw => None,
        None => {
            if job.mode.only_predicts() && record.text[0].is_ascii_digit() {
                rows.notices.add(Notice::LeadingPair, record.line);
            }
            purpose.label(Ok(None), fault::no_label)?
        }
    };
    rows.notices.namespaces |= line.namespaces;
    if !listed {
        rows.normalize(start)?;
    }
    Ok(Some(Target {
        label,
        weight: purpose.require(line.weight)?.unwrap_or(1.0),
        offset: line.offset,
    }))
}
