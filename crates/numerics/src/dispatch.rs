//! The choice of vector instructions at run time.
//!
//! Kernels are plain loops, compiled once for each instruction set. None fuses or reorders
//! arithmetic, so each instruction set gives the same bits.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use pulp::Arch;

/// Below this length a loop ends sooner than the call into wider instructions pays for itself.
const SHORT: usize = 16;

/// Runs a loop over `len` entries with the widest instructions that the processor has.
///
/// The closure and all that it calls must be `#[inline(always)]`, or they stay narrow.
#[inline(always)]
pub fn vectorized<R>(len: usize, kernel: impl FnOnce() -> R) -> R {
    // Told that the loop is short, the optimizer would not vectorize it at all.
    if std::hint::black_box(len) < SHORT { kernel() } else { instruction_set().dispatch(kernel) }
}

/// How many of the processor's widest instruction sets a test has ruled out.
static RULED_OUT: AtomicUsize = AtomicUsize::new(0);

/// The instructions that kernels use.
#[inline(always)]
pub fn instruction_set() -> Arch {
    match RULED_OUT.load(Ordering::Relaxed) {
        0 => Arch::new(),
        count => widest_first()[count],
    }
}

#[cold]
fn widest_first() -> Vec<Arch> {
    let mut sets = vec![Arch::new()];
    #[cfg(target_arch = "x86_64")]
    sets.extend(pulp::x86::V3::try_new().map(Arch::V3));
    sets.push(Arch::Scalar);
    sets.dedup_by_key(|set| std::mem::discriminant(set));
    sets
}

/// For tests: what `job` gives with each of the processor's instruction sets in force, on all
/// threads. The last is the scalar one.
pub fn on_each_instruction_set<R>(mut job: impl FnMut() -> R) -> Vec<R> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let run = |count| {
        RULED_OUT.store(count, Ordering::Relaxed);
        job()
    };
    let results = (0..widest_first().len()).map(run).collect();
    RULED_OUT.store(0, Ordering::Relaxed);
    results
}
