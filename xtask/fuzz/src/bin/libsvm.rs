//! LIBSVM text.

#![no_main]

use regretless_data::{Format, Layout};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    regretless_fuzz::read(text, Format::Libsvm, Layout::new());
    regretless_fuzz::compare_with_plain(text, Format::Libsvm);
});
