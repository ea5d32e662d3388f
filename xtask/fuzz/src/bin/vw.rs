//! Vowpal Wabbit text, with crosses and without.

#![no_main]

use regretless_data::{Format, Layout};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    regretless_fuzz::read(text, Format::Vw, Layout::new().with_crosses(["a:"]).unwrap());
    regretless_fuzz::compare_with_plain(text, Format::Vw);
});
