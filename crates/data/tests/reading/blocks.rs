//! Rows that are encoded a block at a time get the features that they would get one by one.

use proptest::prelude::*;
use regretless_data::{Format, Labels, Layout, Missing, Mode, Options, Place, Reader, Schema};

use crate::support::{Pass, source};

const NUMBER: &str =
    r#"-?[1-9][0-9]{0,4}(\.[0-9]{1,2})?|0|-0\.0||NA|1e-3| 7 |"2.5"|[1-9][0-9]{17}"#;
const CATEGORY: &str =
    r#"[a-c]{1,2}|Bern|BERN| Bern|"Bern"|"x,y"|"say ""hi"""|Zürich|東京|7|7\.0||null|long{30}"#;
const LABEL: &str = "0|1|1|0|-1|yes| 1|";

fn read(text: &str, schema: Schema, mode: Mode, threads: usize) -> Pass {
    let options = Options::new().with_skip_bad_rows(true).with_threads(threads);
    Pass::of(Reader::open(source(text), Format::Csv, schema, mode, options).unwrap())
}

/// The rows, written so that the grid takes them or, with a trailing empty cell, so that it cannot.
fn table(rows: &[Vec<String>], ending: &str) -> String {
    let line = |row: &Vec<String>| row.join(",") + ending + "\n";
    "a,b,c,d,e,w,y\n1.5,2,p,3,q,1,1\n".to_owned() + &rows.iter().map(line).collect::<String>()
}

fn row() -> impl Strategy<Value = Vec<String>> {
    vec![NUMBER, NUMBER, CATEGORY, NUMBER, CATEGORY, "1|1|1|2.5|0|x", LABEL]
}

/// Rows of three numbers, with a label among them. Most are dense.
fn numbers() -> impl Strategy<Value = Vec<Vec<String>>> {
    let number = || prop_oneof![6 => r"-?[1-9][0-9]{0,2}\.[0-9]{1,2}", 1 => NUMBER];
    let label = prop_oneof![9 => "0|1", 1 => LABEL];
    prop::collection::vec(
        (number(), label, number(), number()).prop_map(|it| <[_; 4]>::from(it).into()),
        1..200,
    )
}

#[test]
fn rows_of_numbers_share_their_ids_unless_they_have_a_zero_or_a_blank() {
    let text = "a,b,y\n1,2,1\n0,3,0\n4,5,1\n6,,0\n7,8,1\n";
    let schema =
        read(text, Schema::new(Layout::new().with_intercept(true)), Mode::Train, 1).schema();
    let mut reader =
        Reader::open(source(text), Format::Csv, schema, Mode::Train, Options::new()).unwrap();
    while reader.next_batch().unwrap().unwrap().is_empty() {}
    let (stored, places) = reader.batch().features(1..5);
    assert_eq!(stored.dense, (&[0, 1, 2][..], &[1.0, 4.0, 5.0, 1.0, 7.0, 8.0][..]));
    assert_eq!(stored.listed, (&[0, 2, 0, 1][..], &[1.0, 3.0, 1.0, 6.0][..]));
    assert_eq!(
        places.collect::<Vec<_>>(),
        [Place::Listed(0..2), Place::Dense(0), Place::Listed(2..4), Place::Dense(1)]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_block_gives_what_its_rows_give(rows in prop::collection::vec(row(), 1..200), later in prop::collection::vec(row(), 1..200)) {
        let layout = Layout::new().with_categorical(["c", "e"]).with_weight_column("w").with_missing(Missing::Mean);
        let mut schema = Schema::new(layout.with_labels(Labels::Binary).with_header(true));
        // On later passes most names are known, and so take the quick way.
        for (rows, mode) in [(&rows, Mode::Train), (&later, Mode::Train), (&rows, Mode::Predict)] {
            let [blocks, singly] = [("", 3), (",", 1)].map(|(ending, threads)| read(&table(rows, ending), schema.clone(), mode, threads));
            blocks.assert_same(&singly);
            prop_assert_eq!((&blocks.lines, blocks.reader.skipped()), (&singly.lines, singly.reader.skipped()));
            prop_assert_eq!(blocks.reader.warnings(), singly.reader.warnings());
            schema = blocks.schema();
        }
    }

    #[test]
    fn a_dense_block_gives_what_its_rows_give(rows in numbers(), intercept: bool) {
        let layout = Layout::new().with_label_column("y").with_intercept(intercept).with_missing(Missing::Mean);
        let mut schema = Schema::new(layout.with_labels(Labels::Binary).with_header(true));
        for mode in [Mode::Train, Mode::Train, Mode::Predict] {
            let [blocks, singly] = [("", 3), (",", 1)].map(|(ending, threads)| {
                let lines = rows.iter().map(|row| row.join(",") + ending + "\n");
                read(&("a,y,b,c\n1.5,1,2.5,3.5\n".to_owned() + &lines.collect::<String>()), schema.clone(), mode, threads)
            });
            blocks.assert_same(&singly);
            prop_assert_eq!((&blocks.lines, blocks.reader.skipped()), (&singly.lines, singly.reader.skipped()));
            schema = blocks.schema();
        }
    }
}
