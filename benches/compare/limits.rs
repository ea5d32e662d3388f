//! What bounds a job: the cost of touching its memory or its text, and doing nothing else.

use std::fs::File;
use std::hint::black_box;
use std::io::Read;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use regretless_benches::{MILLION, normal_entries};
use regretless_geometry::Vector;

use crate::context::Context;
use crate::report;
use crate::timing::{MANY, in_turn, seconds};

/// The seconds to read `read` once, and then to read and write `rewritten` once.
pub(crate) fn sweep(read: &[f64], rewritten: &mut [f64]) -> f64 {
    sweeps(1, read, rewritten)
}

/// The seconds for `count` sweeps.
pub(crate) fn sweeps(count: u64, read: &[f64], rewritten: &mut [f64]) -> f64 {
    let start = Instant::now();
    for _ in 0..count {
        black_box(black_box(read).dot(read));
        rewritten.scale(black_box(1.0));
    }
    start.elapsed().as_secs_f64()
}

/// The seconds to copy a file out of the system's cache, on one thread.
pub(crate) fn read_text(path: &Path) -> Result<f64> {
    let (mut file, mut buffer) = (File::open(path)?, vec![0; 1 << 18]);
    seconds(|| {
        while file.read(&mut buffer)? > 0 {}
        std::io::Result::Ok(())
    })
}

/// Prints one core's bandwidth, on a vector that fits the last cache and on one that does not.
pub(crate) fn print(context: &Context) -> Result<()> {
    for len in [MILLION, 50 * MILLION].into_iter().filter(|_| context.wants("bandwidth")) {
        let (read, mut rewritten) = (normal_entries(len), normal_entries(len));
        let [reading] = in_turn(MANY, [&mut || Ok(sweep(&read, &mut []))])?;
        let [rewriting] = in_turn(MANY, [&mut || Ok(sweep(&[], &mut rewritten))])?;
        let bytes = size_of_val(&read[..]) as f64;
        let rate = |seconds: f64| format!("{} GB/s", report::digits(bytes / seconds / 1e9));
        report::row(
            &["Bandwidth on", "Read", "Read and written back"],
            [&report::megabytes(bytes), &rate(reading), &rate(rewriting)],
        );
    }
    Ok(())
}
