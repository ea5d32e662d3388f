use std::io;

use regretless_data::{Format, Layout, Options, Source, limits};

use crate::support::{Pass, open, train};

#[test]
fn an_endless_line_is_refused() {
    for format in [Format::Libsvm, Format::Csv, Format::Vw] {
        let endless = Source::reader("input", io::repeat(b'1'));
        Pass::of(open(endless, format, Layout::new(), Options::new())).assert_refused(1, "64 MiB");
    }
}

#[test]
fn a_line_may_be_longer_than_a_chunk() {
    let pairs: Vec<_> = (0..100_000).map(|index| format!("{index}:1")).collect();
    let line = format!("1 {}", pairs.join(" "));
    assert_eq!(
        train(Format::Libsvm, Layout::new(), format!("2\n{line}\n3")).shown(),
        ["2", &line, "3"]
    );
}

#[test]
fn too_many_columns_are_refused() {
    let layout = Layout::new().with_delimiter(',').unwrap();
    train(Format::Csv, layout, "a,".repeat(limits::COLUMNS)).assert_refused(1, "columns");
}

#[test]
fn too_many_crossed_features_are_refused() {
    let layout = Layout::new().with_crosses(["ff"]).unwrap();
    train(Format::Vw, layout, format!("1 |f{}", " a".repeat(100_000)))
        .assert_refused(1, "`crosses`");
}

#[test]
fn errors_shorten_what_they_quote() {
    let pass = train(Format::Libsvm, Layout::new(), format!("1 {}", "é".repeat(10_000)));
    pass.assert_refused(1, &format!("`{}…`", "é".repeat(40)));
}
