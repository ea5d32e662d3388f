//! What the targets share.

use std::io::Cursor;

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
