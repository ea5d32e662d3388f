use std::io::{self, Read, Write};

use flate2::{Compression, write::GzEncoder};
use regretless_data::{Format, Layout, Mode, Options, Reader, Schema, Source};

use crate::support::{Pass, open, train, trickle};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn libsvm(source: Source) -> Pass {
    Pass::of(open(source, Format::Libsvm, Layout::new(), Options::new()))
}

#[test]
fn gzip_may_have_several_members() {
    let bytes = [gzip("\u{feff}1 1:1\n2 "), gzip("2:1\n")].concat();
    assert_eq!(libsvm(trickle(bytes, 1)).shown(), ["1 1:1", "2 2:1"]);
}

#[test]
fn a_cut_gzip_stream_is_an_error_and_its_partial_line_no_row() {
    let bytes = [gzip("1 1:1\n2 2:12"), gzip("34\n")[..5].to_vec()].concat();
    let pass = train(Format::Libsvm, Layout::new(), bytes);
    assert_eq!(pass.lines, [1]);
    assert!(pass.error.unwrap().to_string().starts_with("input: cannot read"));
}

#[test]
fn a_file_reports_progress_in_raw_bytes() {
    let (mut file, bytes) = (tempfile::NamedTempFile::new().unwrap(), gzip("1 1:1\n"));
    file.write_all(&bytes).unwrap();
    let reader = libsvm(Source::path(&file)).reader;
    assert_eq!(reader.bytes_read(), bytes.len() as u64);
    assert_eq!(reader.total_bytes(), Some(bytes.len() as u64));

    let missing = Source::path(file.path().with_extension("absent"));
    let schema = Schema::new(Layout::new());
    let error = Reader::open(missing, Format::Vw, schema, Mode::Train, Options::new()).unwrap_err();
    assert!(!error.is_setting() && error.file().unwrap().ends_with(".absent"));
}

#[test]
fn an_open_pipe_delivers_what_it_has_then_idles_and_can_be_dropped() {
    for (format, text) in [(Format::Libsvm, "1 1:1\n2 1"), (Format::Csv, "x,y\n1,1\n2")] {
        let schema = train(format, Layout::new(), text).schema();
        let (output, mut input) = io::pipe().unwrap();
        let source = Source::reader("pipe", output);
        let mut reader =
            Reader::open(source, format, schema, Mode::Predict, Options::new()).unwrap();
        let mut next_rows = || reader.next_batch().unwrap().unwrap().len();
        assert_eq!(next_rows(), 0);
        input.write_all(text.as_bytes()).unwrap();
        assert_eq!(std::iter::repeat_with(&mut next_rows).find(|&rows| rows > 0), Some(1));
        assert_eq!(next_rows(), 0);
        drop(reader);
    }
}

#[test]
fn a_panic_in_the_source_is_not_the_end_of_the_input() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("broken source")
        }
    }
    assert!(libsvm(Source::reader("input", b"1 1:1\n".chain(Broken))).error.is_some());
}

#[test]
fn threads_and_chunk_boundaries_change_nothing() {
    let rows = |row: fn(usize) -> String| (0..30_000).map(row).collect::<String>();
    for (format, text) in [
        (Format::Libsvm, rows(|at| format!("{at} {}:0.{at} {at}:1\r\n", at % 97))),
        (Format::Vw, rows(|at| format!("{at} |f a{} b:{at}\n", at % 997))),
        (
            Format::Csv,
            "c,y\n".to_owned() + &rows(|at| format!("\"a\r\n\"\"{}\",{at}\r\n", at % 997)),
        ),
    ] {
        let whole = train(format, Layout::new(), &text);
        assert_eq!(whole.rows.len(), 30_000);
        for (threads, step) in [(1, 1 << 20), (3, 4099), (8, 61)] {
            let options = Options::new().with_threads(threads);
            let pass = Pass::of(open(trickle(&text, step), format, Layout::new(), options));
            pass.assert_same(&whole);
            assert_eq!(pass.lines, whole.lines);
        }
    }
}
