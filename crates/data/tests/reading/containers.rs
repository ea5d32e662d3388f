//! One table in each compression, and in Parquet.

use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use arrow_array::{self as arrow, ArrayRef, RecordBatch, types::Int32Type};
use parquet::{arrow::ArrowWriter, basic::Compression, file::properties::WriterProperties};
use regretless_data::{Format, Layout, Options};

use crate::support::{Pass, open, source, train};

const TABLE: &str = "n,price,town,day,y\n1,0.35,Oslo,1970-01-02,true\n,-2,,1970-01-03,false\n";

fn read(bytes: impl AsRef<[u8]>) -> Pass {
    train(Format::Csv, Layout::new(), bytes)
}

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn zip(names: &[&str]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(TABLE.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn parquet(columns: Vec<(&str, ArrayRef)>, codec: Compression) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder().set_compression(codec).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn each_compression_reads_as_the_plain_file_and_a_cut_one_fails() {
    let text = TABLE.as_bytes();
    let gzip = all(flate2::read::GzEncoder::new(text, flate2::Compression::fast()));
    read([&gzip[..], &[0; 512]].concat()).assert_same(&read(TABLE));
    for bytes in [
        all(bzip2::read::BzEncoder::new(text, bzip2::Compression::fast())),
        all(liblzma::read::XzEncoder::new(text, 1)),
        zstd::encode_all(text, 1).unwrap(),
        zip(&["table.csv", "__MACOSX/._table.csv"]),
    ] {
        read(&bytes).assert_same(&read(TABLE));
        assert!(read(&bytes[..bytes.len() - 9]).error.is_some());
    }
    assert!(read(zip(&["a.csv", "b.csv"])).error.unwrap().to_string().contains("`b.csv`"));
}

#[test]
fn parquet_reads_as_csv() {
    let prices = arrow::Decimal128Array::from(vec![35, -200]).with_precision_and_scale(9, 2);
    let towns: arrow::DictionaryArray<Int32Type> = [Some("Oslo"), None].into_iter().collect();
    let columns: Vec<(_, ArrayRef)> = vec![
        ("n", Arc::new(arrow::UInt8Array::from(vec![Some(1), None]))),
        ("price", Arc::new(prices.unwrap())),
        ("town", Arc::new(towns)),
        ("day", Arc::new(arrow::Date32Array::from(vec![1, 2]))),
        ("y", Arc::new(arrow::BooleanArray::from(vec![true, false]))),
    ];
    for codec in [Compression::UNCOMPRESSED, Compression::SNAPPY, Compression::LZ4_RAW] {
        read(parquet(columns.clone(), codec)).assert_same(&read(TABLE));
    }
}

#[test]
fn a_long_parquet_file_reads_as_csv_on_any_number_of_threads() {
    let rows = || 0..20_000_i64;
    let (number, count) =
        (|at: i64| (at as f64).sin(), |at: i64| (at % 7 > 0).then_some(at * at % 1013));
    // Some names fit in a view, and some do not.
    let name =
        |at: i64| (at % 5 > 0).then(|| format!("{}{}", "n".repeat(1 + at as usize % 19), at % 97));
    let line = |at| {
        format!(
            "{},{},{},{}\n",
            number(at),
            count(at).map_or_else(String::new, |it| it.to_string()),
            name(at).unwrap_or_default(),
            at % 2
        )
    };
    let columns: Vec<(_, ArrayRef)> = vec![
        ("x", Arc::new(rows().map(number).collect::<arrow::Float64Array>())),
        ("n", Arc::new(rows().map(count).collect::<arrow::Int64Array>())),
        ("name", Arc::new(rows().map(name).collect::<arrow::StringArray>())),
        ("y", Arc::new(rows().map(|at| at % 2).collect::<arrow::Int64Array>())),
    ];
    let (bytes, text) = (
        parquet(columns, Compression::UNCOMPRESSED),
        read(format!("x,n,name,y\n{}", rows().map(line).collect::<String>())),
    );
    assert!(bytes.len() > 3 << 16, "a smaller file gets fewer threads");
    for threads in 1..=3 {
        Pass::of(open(
            source(&bytes),
            Format::Csv,
            Layout::new(),
            Options::new().with_threads(threads),
        ))
        .assert_same(&text);
    }
}

#[test]
fn a_nested_column_is_named_and_can_be_ignored() {
    let lists = arrow::ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1)])]);
    let labels = arrow::Float32Array::from(vec![0.5]);
    let bytes =
        parquet(vec![("tags", Arc::new(lists)), ("y", Arc::new(labels))], Compression::SNAPPY);
    assert!(read(&bytes).error.unwrap().to_string().contains("column `tags`"));
    assert_eq!(
        train(Format::Parquet, Layout::new().with_ignored(["tags"]), bytes).shown(),
        ["0.5"]
    );
}
