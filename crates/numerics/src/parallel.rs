//! Independent jobs, shared out among threads.

use std::{
    panic::resume_unwind,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// What `job` gives for each number below `count`, in order. Up to so many `threads` take the numbers in turn, and the
/// caller's is one of them.
///
/// ```
/// assert_eq!(regretless_numerics::in_parallel(5, 3, |it| it * it), [0, 1, 4, 9, 16]);
/// ```
pub fn in_parallel<T: Send>(
    count: usize,
    threads: usize,
    job: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        numbers.take_while(|&number| number < count).map(|it| (it, job(it))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // A thread that the system refuses leaves its share to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let (others, mut results) =
            ((1..threads.min(count)).filter_map(spawn).collect::<Vec<_>>(), work());
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::in_parallel;

    #[test]
    fn results_keep_their_order_when_the_threads_take_turns() {
        let both = Barrier::new(2);
        let job = |number| {
            both.wait();
            number
        };
        assert!(in_parallel(100, 2, job).into_iter().eq(0..100));
        assert!(in_parallel(0, 2, job).is_empty());
    }
}
