//! What the targets share.

use std::io::{self, BufRead, Cursor, Read};

use regretless_data::{Format, Layout, Mode, Options, Reader, Schema, Source, limits};

/// Reads `text` for training and then for prediction, and checks what every row promises.
pub fn read(text: &[u8], format: Format, layout: Layout) {
    let mut schema = Schema::new(layout);
    for mode in [Mode::Train, Mode::Predict] {
        let source = Source::reader("input", Cursor::new(text.to_vec()));
        let options = Options::new().with_skip_bad_rows(true).with_threads(1);
        let mut reader = Reader::open(source, format, schema, mode, options).unwrap();
        while let Ok(Some(batch)) = reader.next_batch() {
            for row in batch.iter() {
                assert!(row.values().iter().all(|it| *it != 0.0 && it.abs() <= limits::MAGNITUDE));
                assert!(row.weight() >= 0.0 && row.label().is_none_or(f64::is_finite));
            }
        }
        schema = reader.into_schema();
    }
}

/// Gives one line at a time, so that no window of words can be scanned.
struct Dribble(Cursor<Vec<u8>>);

impl Read for Dribble {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let line =
            self.0.fill_buf()?.split_inclusive(|&byte| byte == b'\n').next().map_or(0, <[u8]>::len);
        (&mut self.0).take(line as u64).read(room)
    }
}

/// Checks that sparse `text` gives the same rows whether its lines are scanned together or parsed alone.
pub fn compare_with_plain(text: &[u8], format: Format) {
    // The first lines are read together in any case, and the last are never scanned.
    let text = [b"1\n".repeat(8), text.to_vec(), format!("\n1{:128}\n", "").into()].concat();
    let sources = [
        Source::reader("input", Cursor::new(text.clone())),
        Source::reader("input", Dribble(Cursor::new(text))),
    ];
    let [together, alone] = sources.map(|source| {
        let options = Options::new().with_skip_bad_rows(true).with_threads(1);
        let (mut reader, mut rows) = (
            Reader::open(source, format, Schema::new(Layout::new()), Mode::Train, options).unwrap(),
            Vec::new(),
        );
        while let Ok(Some(batch)) = reader.next_batch() {
            rows.extend(batch.iter().map(|it| {
                (
                    it.line(),
                    it.label(),
                    it.weight(),
                    it.offset(),
                    it.indices().to_vec(),
                    it.values().to_vec(),
                )
            }));
        }
        (rows, reader.into_schema())
    });
    assert_eq!(together, alone);
}
