//! Passes in random order.

use std::io::Cursor;

use regretless_data::{Batches, Format, Layout, Mode, Options, Reader, Schema, Shuffled, Source};

fn open(text: &str, format: Format) -> Box<Reader> {
    let (source, schema) =
        (Source::reader("rows", Cursor::new(text.to_owned())), Schema::new(Layout::new()));
    let options = Options::new().with_threads(1).with_tags(format == Format::Vw);
    Box::new(Reader::open(source, format, schema, Mode::Train, options).unwrap())
}

fn rows(pass: &mut dyn Batches) -> Vec<(u64, String)> {
    let mut all = Vec::new();
    while let Some(batch) = pass.next_batch().unwrap() {
        all.extend(
            batch
                .iter()
                .map(|row| (row.line(), format!("{row:?} {} {:?}", row.tag(), row.missing()))),
        );
    }
    all
}

/// One row is longer than a block of the temporary file.
#[test]
fn every_row_comes_once_and_whole_however_little_memory_there_is() {
    let features =
        |count: usize| (0..count).map(|it| format!("f{it}:0.5")).collect::<Vec<_>>().join(" ");
    let line = |at: usize| {
        format!("1 2 0.25 'row{at}| {}\n", features(if at == 70 { 9000 } else { at % 30 }))
    };
    let vw: String = (0..3000).map(line).collect();
    let csv = "a,b,y\n".to_owned() + &"1,,1\n,2,0\n".repeat(500);
    for (text, format) in [(vw, Format::Vw), (csv, Format::Csv)] {
        let expected = rows(&mut *open(&text, format));
        for memory in [1, 10_000, usize::MAX] {
            let mut drawn = rows(&mut Shuffled::new(open(&text, format), 1).with_memory(memory));
            assert!(!drawn.is_sorted());
            drawn.sort();
            assert!(drawn == expected);
        }
    }
}

/// Four rows in runs of two. The statistic has 23 degrees of freedom, and this is its 99.9% point.
#[test]
fn every_order_is_equally_likely() {
    let (mut counts, draws) = (std::collections::BTreeMap::<Vec<u64>, f64>::new(), 720);
    for seed in 0..draws {
        let pass =
            &mut Shuffled::new(open(&"1 1:1\n".repeat(4), Format::Libsvm), seed).with_memory(100);
        *counts.entry(rows(pass).into_iter().map(|row| row.0).collect()).or_default() += 1.0;
    }
    let expected = draws as f64 / 24.0;
    let statistic: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    assert!(counts.len() == 24 && statistic < 49.7, "{statistic}");
}
