//! Independent trials, in parallel.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use regretless_numerics::in_parallel;

/// Runs `trial` once for each seed, on all cores. The results are in the order of the seeds, and do
/// not depend on the number of cores.
///
/// ```
/// use regretless_analysis::{Error, Summary, repeat};
///
/// let values = repeat(0..5, |seed| Ok::<_, Error>(seed as f64))?;
/// let (low, high) = Summary::of(&values)?.interval();
/// assert!((low - 0.04).abs() < 0.01 && (high - 3.96).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
///
/// The error of the first seed that fails.
pub fn repeat<T: Send, E: Send>(
    seeds: Range<u64>,
    trial: impl Fn(u64) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let seeds: Vec<u64> = seeds.collect();
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    let first_failure = AtomicUsize::new(usize::MAX);
    let run = |at: usize| {
        let outcome = (at < first_failure.load(Ordering::Relaxed)).then(|| trial(seeds[at]))?;
        Some(outcome.inspect_err(|_| _ = first_failure.fetch_min(at, Ordering::Relaxed)))
    };
    in_parallel(seeds.len(), threads, run).into_iter().flatten().collect()
}
