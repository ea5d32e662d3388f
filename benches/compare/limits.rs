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
use crate::timing::{FEW, MANY, in_turn, seconds};
use crate::{process, report};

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

/// What merely reading a file takes: for polars if it is a table, and otherwise to copy its text.
pub(crate) fn of_reading(context: &Context, path: &Path) -> Result<String> {
    if path.extension().is_some_and(|extension| extension == "csv" || extension == "parquet") {
        let mut python = context.python()?;
        python.args(["-c", include_str!("../peers/read_table.py")]).arg(path);
        let seconds = process::run(&mut python)?.output.trim().parse()?;
        return Ok(format!("polars reading it: {}", report::time(seconds)));
    }
    let [seconds] = in_turn(FEW, [&mut || read_text(path)])?;
    Ok(format!("reading the text: {}", report::time(seconds)))
}

/// The seconds to copy a file out of the system's cache, on one thread.
fn read_text(path: &Path) -> Result<f64> {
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
