use std::collections::{BTreeMap, HashSet};

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use regretless_data::{Format, Layout, Mode, Options, Schema, Table, limits};

use crate::support::{Pass, open, reread, source, train, trickle};

const SEEDS: [(Format, &str); 4] = [
    (Format::Libsvm, "1 qid:3 1:0.5 22:0.25 333:-1.5e3 # c\n-1 4:1 5:1 6:1 7:1 8:1\n0 9:12.5\n"),
    (Format::Vw, "1 2 0.5 t|u:2 a b:c 1:0.5 2:0.5 |i d:-3\n-1 'x | 7:1 8:1 9:1 10:1\n"),
    (Format::Csv, "a,b,y\n1.5,\"x,\n\"\"z\",1\nNA,é,0\n\"1,234.5\",w,1\n"),
    (Format::Csv, "sep=;\nTitle;;\na;b;y\n1,5;x;TRUE\n;;\n1.234,5;y;0\n"),
];

/// A valid file, and a copy with some bytes replaced, added and removed, or wholly random.
fn damaged() -> impl Strategy<Value = (Format, &'static str, Vec<u8>)> {
    let byte = || prop_oneof![3 => select(&b"019.-e:|#,;'\" \t\r\n"[..]), 1 => any::<u8>()];
    let edits = vec((any::<prop::sample::Index>(), 0..3_usize, vec(byte(), 0..3)), 0..6);
    let noise = prop::option::weighted(0.2, vec(byte(), 0..200));
    (select(&SEEDS[..]), edits, noise).prop_map(|((format, seed), edits, noise)| {
        let mut bytes = noise.unwrap_or_else(|| seed.into());
        for (at, removed, added) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), added);
        }
        (format, seed, bytes)
    })
}

fn assert_sound(pass: &Pass) {
    let schema = pass.schema();
    for row in &pass.rows {
        let mut ids = HashSet::new();
        for &(id, value) in &row.features {
            assert!(ids.insert(id) && (id as usize) < schema.features());
            assert!(value != 0.0 && value.abs() <= limits::MAGNITUDE);
        }
        assert!(
            row.label.is_none_or(f64::is_finite) && row.weight >= 0.0 && row.offset.is_finite()
        );
    }
    let saved = serde_json::to_string(&schema).unwrap();
    assert_eq!(serde_json::from_str::<Schema>(&saved).unwrap(), schema);
}

/// Runs of values, each run written alike.
fn values() -> impl Strategy<Value = Vec<String>> {
    let shape = ("[-+]?", 1..9_usize, 0..9_usize, "(e-?[0-9])?", any::<bool>());
    let run = shape.prop_flat_map(|(sign, whole, decimals, exponent, plain)| {
        let point = if decimals > 0 || !plain { "\\." } else { "" };
        let exponent = if plain { "" } else { &exponent };
        let sign = sign.replace('+', "\\+");
        let pattern = format!("{sign}[0-9]{{{whole}}}{point}[0-9]{{{decimals}}}{exponent}");
        vec(prop::string::string_regex(&pattern).unwrap(), 1..80)
    });
    vec(run, 1..6).prop_map(|runs| runs.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_sound_rows_however_they_arrive(
        (format, seed, bytes) in damaged(),
        skip: bool,
        hashed: bool,
        step in 1..40_usize,
    ) {
        let mut layout = Layout::new().with_intercept(true);
        if hashed {
            let crosses = (format == Format::Vw).then_some("::");
            layout = layout.with_bits(3).unwrap().with_crosses(crosses).unwrap();
        }
        let options = Options::new().with_skip_bad_rows(skip);
        let [whole, pieces] = [source(&bytes), trickle(&bytes, step)]
            .map(|source| Pass::of(open(source, format, layout.clone(), options.clone())));
        assert_sound(&whole);
        let outcome = |pass: Pass| {
            (pass.rows, pass.lines, pass.reader.skipped(), pass.error.map(|error| error.to_string()))
        };
        prop_assert_eq!(outcome(whole), outcome(pieces));

        assert_sound(&reread(train(format, layout, seed).schema(), Mode::Predict, &bytes));
        if let Ok(table) = Table::read(source(&bytes)) {
            prop_assert!(table.rows().flatten().all(|value| value.is_finite()));
        }
    }

    #[test]
    fn numbers_are_correctly_rounded(values in values(), digits in 0..9_u32) {
        let pairs = || (10_u64.pow(digits) - 1..).zip(&values);
        let words: Vec<_> = pairs().map(|(index, value)| format!("{index}:{value}")).collect();
        let exact = pairs().map(|(index, value)| (index, value.parse::<f64>().unwrap()));
        let exact = exact.filter(|&(_, value)| value != 0.0);
        let exact = exact.map(|(index, value)| format!("{index}:{value}"));
        let expected = ["1".to_owned()].into_iter().chain(exact).collect::<Vec<_>>().join(" ");
        for (format, start) in [(Format::Libsvm, "1"), (Format::Vw, "1 |")] {
            let line = format!("{start} {}\n", words.join(" "));
            let pass = train(format, Layout::new().with_bits(32).unwrap(), line.repeat(2));
            prop_assert_eq!(pass.shown(), [&expected[..]; 2]);
        }
    }

    #[test]
    fn rows_are_sorted_and_merged(
        indices in (2..28_u32).prop_flat_map(|bits| vec(0..1_u64 << bits, 0..80)),
    ) {
        let (mut written, mut sums) = (vec!["1".to_owned()], BTreeMap::new());
        for (value, index) in (1..).zip(indices) {
            written.push(format!("{index}:{value}"));
            *sums.entry(index).or_insert(0) += value;
        }
        let mut expected = vec!["1".to_owned()];
        expected.extend(sums.iter().map(|(index, sum)| format!("{index}:{sum}")));
        let pass = train(Format::Libsvm, Layout::new(), written.join(" "));
        prop_assert_eq!(pass.shown(), [expected.join(" ")]);
    }

    /// Tabs between words keep a line off the fast path.
    #[test]
    fn the_fast_path_agrees_with_the_plain_one(
        words in vec("[0-9]{0,2}[:0-9]?:[-0-9]?[0-9]\\.?[-./0-9:e]?[0-9]?", 1..4),
    ) {
        let [fast, plain] = [" ", "\t"].map(|blank| {
            let line = format!("1{blank}5:1.5{blank}{}\n", words.join(blank));
            let pass = train(Format::Libsvm, Layout::new(), line.repeat(12));
            (pass.schema(), pass.rows, pass.error.is_some())
        });
        prop_assert_eq!(fast, plain);
    }
}
