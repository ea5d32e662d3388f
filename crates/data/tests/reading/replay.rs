//! A recorded pass gives what reading the text again would.

use std::fmt::Write;

use regretless_data::{Batches, Format, Layout, Mode, Options, Reader};

use crate::support::{open, source, train};

/// The category of a row. New ones keep coming, and every third is too long for the short table.
fn category(row: u64) -> String {
    let number = (row * row + 7) % (1 + row / 3);
    format!("c{number}{}", if number.is_multiple_of(3) { "-with-a-rather-long-ending" } else { "" })
}

/// Enough rows for several chunks.
const ROWS: u64 = 30_000;

fn text(format: Format) -> String {
    let mut text = String::from(if format == Format::Csv { "x,kind,y\n" } else { "" });
    for row in 0..ROWS {
        let (x, label) = (row as f64 / 8.0, row % 2);
        match format {
            Format::Csv if row % 10 == 3 => writeln!(text, ",{},{label}", category(row)),
            Format::Csv => writeln!(text, "{x},{},{label}", category(row)),
            Format::Vw => writeln!(text, "{label} 2 |a x:{x} {}", category(row)),
            _ => writeln!(text, "{label} 1:{x} {}:1", 2 + row * row % 5003),
        }
        .unwrap();
    }
    text
}

/// Every field of every row.
fn rows(pass: &mut dyn Batches) -> Vec<String> {
    let mut rows = Vec::new();
    while let Some(batch) = pass.next_batch().unwrap() {
        rows.extend(batch.iter().map(|row| {
            let features = (row.indices(), row.values(), row.missing());
            format!("{:?}", (features, row.label(), row.weight(), row.offset(), row.line()))
        }));
    }
    rows
}

/// A pass that has ended, and has tried to keep its rows in so many bytes of `memory`.
fn recorded(format: Format, text: &str, options: Options, memory: usize) -> Reader {
    let mut pass = open(source(text), format, Layout::new(), options.with_replay(memory));
    rows(&mut pass);
    pass
}

#[test]
fn a_replay_equals_a_second_reading() {
    // A row of this table is dense unless it has a zero.
    let numbers = (1..3 * ROWS).map(|row| format!("{row}.5,{},{}\n", row % 7, row % 2));
    let numbers = (Format::Csv, "a,b,y\n".to_owned() + &numbers.collect::<String>());
    let texts = [Format::Csv, Format::Libsvm, Format::Vw].map(|format| (format, text(format)));
    for (format, text) in texts.into_iter().chain([numbers]) {
        let recording = recorded(format, &text, Options::new(), 1 << 26);
        let schema = recording.schema().clone();
        let mut again =
            Reader::open(source(&text), format, schema, Mode::Train, Options::new()).unwrap();
        let mut replay = recording.replay().unwrap();
        assert!(rows(&mut *replay) == rows(&mut again), "{format:?}");
        assert!(replay.schema() == again.schema());
    }
}

#[test]
fn nothing_is_replayed_unless_every_row_was_kept() {
    let (options, text) = (Options::new(), text(Format::Libsvm));
    assert!(recorded(Format::Libsvm, &text, options.clone(), 1 << 16).replay().is_none());
    let skipping = options.with_skip_bad_rows(true);
    assert!(recorded(Format::Libsvm, "1 1:1\n1 x\n", skipping, 1 << 26).replay().is_none());
}

#[test]
fn each_row_keeps_its_category_while_the_table_of_names_grows() {
    let pass = train(Format::Csv, Layout::new(), text(Format::Csv));
    assert_eq!(pass.rows.len() as u64, ROWS);
    for (shown, row) in pass.shown().iter().zip(0..) {
        assert!(shown.contains(&format!(" kind={}:1", category(row))), "row {row}: {shown}");
    }
}
