//! CSV, with its guesses at the dialect and the header.

#![no_main]

use regretless_data::{Format, Layout};

libfuzzer_sys::fuzz_target!(|text: &[u8]| regretless_fuzz::read(text, Format::Csv, Layout::new()));
