use regretless_data::{Format, Labels, Layout, Mode, Options};

use crate::support::{Pass, open, reread, source, train};

fn read(text: &str) -> Pass {
    train(Format::Libsvm, Layout::new(), text)
}

fn labelled(labels: Labels, text: &str) -> Pass {
    train(Format::Libsvm, Layout::new().with_labels(labels), text)
}

#[test]
fn features_are_sorted_merged_and_never_zero() {
    read("1 1:1 1:1").assert_same(&read("1 1:2"));
    read("1 3:1 1:2").assert_same(&read("1 1:2 3:1"));
    read("1 5:0 2:1 7:3 7:-3 8:-0.0").assert_same(&read("1 2:1"));
    read("1 1:1e17 1:1 1:-1e17").assert_same(&read("1 1:1e17 1:-1e17 1:1"));
}

#[test]
fn ids_follow_first_appearance_after_the_intercept() {
    let pass = train(Format::Libsvm, Layout::new().with_intercept(true), "1 9:2\n1 4:3 9:4\n1");
    let features: Vec<_> = pass.rows.iter().map(|row| &row.features[..]).collect();
    assert_eq!(features, [&[(0, 1.0), (1, 2.0)][..], &[(0, 1.0), (2, 3.0), (1, 4.0)], &[(0, 1.0)]]);
    assert_eq!(pass.schema().features(), 3);
}

#[test]
fn indices_that_come_in_order_keep_their_names_when_the_order_ends() {
    let line =
        |keys: &[u32]| keys.iter().fold("1".into(), |line: String, key| format!("{line} {key}:2"));
    let ordered = || (2..30_000).map(|key| line(&[1 + key % 7 % (key - 1), key]));
    let layout = || Layout::new().with_intercept(true);
    let schema = train(Format::Libsvm, layout(), ordered().collect::<Vec<_>>().join("\n")).schema();
    assert_eq!(schema.name(29_999).as_deref(), Some("29999"));
    let pass = reread(schema, Mode::Predict, "1 0:2 5:2 29999:2 30000:2 4294967301:2");
    assert_eq!(pass.rows[0].features, [(0, 1.0), (5, 2.0), (29_999, 2.0)]);

    let later = (0..30_000).map(|turn| line(&[turn % 100, 30_100 - turn % 100]));
    let lines: Vec<_> = ordered().chain(later).collect();
    let mut pass = train(Format::Libsvm, layout(), lines.join("\n"));
    pass.rows.iter_mut().for_each(|row| _ = row.features.remove(0));
    assert!(pass.shown() == lines);
}

#[test]
fn spacing_does_not_matter() {
    let clean = read("1 1:0.5 2:2\n-1\n1 3:1\n");
    for text in [
        "# about\n1 1:0.5 2:2 # a|b\n\n-1#\n \t\n1 3:1#c",
        "1\t1:0.5\t2:2\n  -1  \n+1  3:1 \n",
        "\u{feff}1 1:0.5 2:2\r\n-1\r\n1 3:1\r\n",
        "1 1:.5 2:2.\r-1\r1 003:1e0\r",
        "1 qid:9000000000 1:0.5 2:2\n-1 qid:1\n1 3:1",
    ] {
        read(text).assert_same(&clean);
    }
}

#[test]
fn prediction_keeps_indices_ignores_unseen_ones_and_needs_no_label() {
    let schema = read("1 0:1 1:1 2:1").schema();
    let pass = reread(schema.clone(), Mode::Predict, "1 1:5 3:1 99999999999:1\n2:7\nmaybe 0:1");
    assert_eq!(pass.shown(), ["1 1:5", "? 2:7", "? 0:1"]);
    assert_eq!(pass.schema(), schema);
}

#[test]
fn huge_indices_never_wrap() {
    let text = "1 1:1 16777215:2 16777216:3 4294967297:4 18446744073709551615:5";
    assert_eq!(read(text).shown(), [text]);
    read("1 18446744073709551617:1").assert_refused(1, "`bits`");
    let hashed = Layout::new().with_bits(4).unwrap();
    assert_eq!(train(Format::Libsvm, hashed, "1 18446744073709551617:1 17:2").shown(), ["1 1:3"]);
}

#[test]
fn binary_labels_have_two_codings() {
    let signs = labelled(Labels::Binary, "+1\n-1\n1.0\n-1");
    assert_eq!(signs.shown(), ["1", "-1", "1", "-1"]);
    labelled(Labels::Binary, "1\n0\nTRUE\nfalse").assert_same(&signs);
    labelled(Labels::Binary, "1\n2").assert_refused(2, "`positive`");
    labelled(Labels::Binary, "spam 1:1").assert_refused(1, "`positive`");
}

#[test]
fn the_positive_label_matches_by_number_or_text() {
    let positive = |name: &str, text| labelled(Labels::Positive(name.into()), text);
    assert_eq!(positive("2", "1\n2.0\n+2").shown(), ["-1", "1", "1"]);
    assert_eq!(positive("Été", "hiver\nÉTÉ").shown(), ["-1", "1"]);
    assert!(positive("2", "1\n2").reader.warnings().is_empty());
    positive("3", "1\n2").assert_warns("`positive`");
}

#[test]
fn a_bad_line_comes_after_the_rows_before_it() {
    for (bad, cause) in [
        ("1 1:nan", "`nan` is not a finite"),
        ("1 1:-inf", "`-inf` is not a finite"),
        ("1 1:1e200", "`1e200` is not a finite"),
        ("nan 1:1", "`nan` is not a finite"),
        ("1 1:1e50 1:1e50", "larger than 1e50"),
        ("1 1:1,5", "`1,5` is not a number"),
        ("1 1:1.2.3", "`1.2.3` is not a number"),
        ("1 -1:1", "expected index:value"),
        ("1 2: 3", "expected index:value"),
        ("1:1 2:1", "no label"),
        ("1 1:\u{1b}[0m", "\\u{1b}[0m"),
        ("1 |f a", "`format = vw`"),
        ("1,2,3", "`format = csv`"),
        ("1\t2\t3", "`format = csv`"),
    ] {
        let pass = read(&format!("1 1:1\n\n{bad}\n1 2:1 3:1 4:1 5:1 6:1\n"));
        pass.assert_refused(3, cause);
        assert_eq!(pass.lines, [1]);
    }
}

#[test]
fn skipped_rows_are_counted_and_leave_no_features() {
    let text = source("1 1:1\n1 2:1 3:x\nx 4:1\n1 5:1");
    let pass = Pass::of(open(
        text,
        Format::Libsvm,
        Layout::new(),
        Options::new().with_skip_bad_rows(true),
    ));
    pass.assert_same(&read("1 1:1\n1 5:1"));
    assert_eq!(pass.reader.skipped(), 2);
    assert_eq!(
        pass.reader.first_skipped().unwrap().to_string(),
        "input, line 2: `x` is not a number"
    );
}
