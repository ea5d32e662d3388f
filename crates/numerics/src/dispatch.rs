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

/// In bits. Building with the environment variable `REGRETLESS_NO_AVX512` rules out AVX-512.
const WIDEST: usize = if option_env!("REGRETLESS_NO_AVX512").is_some() { 256 } else { 512 };
/// The width of the widest registers that a test allows.
static ALLOWED: AtomicUsize = AtomicUsize::new(WIDEST);

/// The instructions that kernels use.
#[inline(always)]
pub fn instruction_set() -> Arch {
    of_width(ALLOWED.load(Ordering::Relaxed))
}

/// The instructions of AVX2, if they are in force, for kernels that are written in them.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn avx2() -> Option<pulp::x86::V3> {
    match instruction_set() {
        Arch::V4(wider) => Some(*wider),
        Arch::V3(set) => Some(set),
        _ => None,
    }
}

#[inline(always)]
fn of_width(width: usize) -> Arch {
    match (width, Arch::new()) {
        (..256, _) => Arch::Scalar,
        #[cfg(target_arch = "x86_64")]
        (..512, Arch::V4(set)) => Arch::V3(*set),
        (_, widest) => widest,
    }
}

/// For tests: what `job` gives with each of the processor's instruction sets in force, on all
/// threads. The last is the scalar one.
pub fn on_each_instruction_set<R>(mut job: impl FnMut() -> R) -> Vec<R> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut widths = vec![512, 256, 64];
    widths.dedup_by_key(|&mut width| std::mem::discriminant(&of_width(width)));
    let run = |width| {
        ALLOWED.store(width, Ordering::Relaxed);
        job()
    };
    let results = widths.into_iter().map(run).collect();
    ALLOWED.store(WIDEST, Ordering::Relaxed);
    results
}
