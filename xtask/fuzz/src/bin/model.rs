//! A saved model. Its length and checksum are mended, so that changes reach the body.

#![no_main]

use regretless_data::Record;
use regretless_models::Model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    if let Some(length) = file.len().checked_sub(24) {
        file[12..20].copy_from_slice(&(length as u64).to_le_bytes());
        let (covered, checksum) = file.split_at_mut(20 + length);
        checksum.copy_from_slice(&crc32fast::hash(covered).to_le_bytes());
    }
    if let Ok(model) = Model::from_bytes(&file) {
        model.to_bytes().unwrap();
        model.weights().count();
        model.into_predictor().predict_one(Record::sparse(&[0, 1], &[1.0, 2.0])).ok();
    }
});
