//! Text that lists each row's features: LIBSVM's format, and Vowpal Wabbit's.

mod cross;
pub mod hash;
mod libsvm;
mod listing;
mod ngrams;
mod scanner;
mod vw;
mod words;

pub use cross::letters;
pub use libsvm::Libsvm;
pub use vw::Vw;

use crate::{Format, Result, input::RawRecord};

/// A feature of a row.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its index, or its slot.
    pub key: u64,
    /// Its value.
    pub value: f64,
}

/// All of a row but its features.
#[derive(Debug)]
pub struct Line<'a> {
    /// The label as it is written, if there is one.
    pub label: Option<&'a [u8]>,
    /// The row's weight, or why it cannot be read.
    pub weight: Result<f64>,
    /// What is added to its prediction.
    pub offset: f64,
    /// A bit for the first letter of each of its namespaces, if any are crossed.
    pub namespaces: u128,
}

impl Line<'_> {
    const BARE: Self = Self { label: None, weight: Ok(1.0), offset: 0.0, namespaces: 0 };
}

/// A row whose features come as they were written, with values that are numbers.
#[derive(Debug)]
pub struct Listed<'record, 'a> {
    /// The rest of the row.
    pub line: Line<'record>,
    /// The index or the slot of each feature.
    pub keys: &'a [u32],
    /// Its value.
    pub values: &'a [f64],
}

/// One format's grammar. Each thread has its own clone, and no record depends on another.
pub trait Grammar: Clone + Send {
    /// The format that it reads.
    const FORMAT: Format;

    /// Appends the record's features to `entries`, and gives the rest of the row unless it is blank.
    fn parse<'a>(
        &mut self,
        record: RawRecord<'a>,
        entries: &mut Vec<Entry>,
    ) -> Result<Option<Line<'a>>>;

    /// What [`Self::parse`] would give, if the record is of the usual form. It is quickest on the records
    /// of a chunk in their order.
    fn list<'record>(&mut self, record: RawRecord<'record>) -> Option<Listed<'record, '_>>;

    /// The record's tag, which is empty if it has none.
    fn tag(_record: RawRecord<'_>) -> &[u8] {
        &[]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use regretless_numerics::on_each_instruction_set;

    use super::{Grammar, Libsvm, Vw};
    use crate::{
        cells::Edition,
        input::{Framing, RawRecords},
    };

    /// The number of `lines` that are listed. Each must be just as its twin parses it.
    fn listed(grammar: &impl Grammar, lines: &[String]) -> usize {
        let text = format!("{}\n{:128}", lines.join("\n"), "");
        let counts = on_each_instruction_set(|| {
            let (mut quick, mut plain) = (grammar.clone(), grammar.clone());
            let agrees = |record| {
                let (listed, mut entries) = (quick.list(record)?, Vec::new());
                let line = plain.parse(record, &mut entries).unwrap().unwrap();
                let parsed: Vec<_> =
                    entries.iter().map(|it| (it.key, it.value.to_bits())).collect();
                let features = listed
                    .keys
                    .iter()
                    .zip(listed.values)
                    .map(|(&key, value)| (key.into(), value.to_bits()));
                assert_eq!(
                    (features.collect(), format!("{:?}", listed.line)),
                    (parsed, format!("{line:?}"))
                );
                Some(())
            };
            RawRecords::new(text.as_bytes(), 1, Framing::default()).filter_map(agrees).count()
        });
        assert!(counts.iter().all(|&count| count == counts[0]));
        counts[0]
    }

    fn vw() -> Vw {
        Vw::new((1 << 22) - 1, None, Vec::new(), Edition::LATEST)
    }

    fn lines(pattern: &'static str, most: usize) -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec(pattern, 1..most)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn usual_lines_of_libsvm_are_listed(lines in lines(r"[-+]?[01]( [0-9]{1,8}:-?[0-9]{1,3}(\.[0-9]{1,17})?(e-0[1-9])?){0,40} ?", 80)) {
            prop_assert_eq!([u64::MAX, 1023].map(|mask| listed(&Libsvm::new(mask), &lines)), [lines.len(); 2]);
        }

        #[test]
        fn usual_lines_of_vw_are_listed(
            lines in lines(r"(-?1 (2 (0\.5 )?)?)?('t |t)?\|(([a-c]{1,5}(:2\.5)?)?( ([0-9]{1,11}|[a-c0-9=é]{1,20})(:-?[0-9]\.[0-9]{1,3}(e-5)?)?){0,20} \|){0,3}", 80),
        ) {
            prop_assert_eq!(listed(&vw(), &lines), lines.len());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_line_is_listed_otherwise_than_its_twin_parses_it(lines in lines(r"\x{feff}?(1|1 \|| 1)( 7:1| ab|[ \t|:#',a0\x00]| qid:3|1e99|:nan|0123456789){0,5}", 8)) {
            listed(&Libsvm::new(u64::MAX), &lines);
            listed(&vw(), &lines);
        }
    }
}
