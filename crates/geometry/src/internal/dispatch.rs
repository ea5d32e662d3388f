//! The choice of vector instructions at run time.
//!
//! Kernels are plain loops, compiled once for each instruction set. None fuses or reorders
//! arithmetic, so each instruction set gives the same bits.

use pulp::Arch;

/// Below this length a loop ends sooner than the call into wider instructions pays for itself.
const SHORT: usize = 16;

/// Runs a loop over `len` entries with the widest instructions that the processor has.
///
/// The closure and all that it calls must be `#[inline(always)]`, or they stay narrow.
#[inline(always)]
pub fn vectorized<R>(len: usize, kernel: impl FnOnce() -> R) -> R {
    if len < SHORT { kernel() } else { instruction_set().dispatch(kernel) }
}

#[cfg(not(test))]
#[inline(always)]
fn instruction_set() -> Arch {
    Arch::new()
}

#[cfg(test)]
thread_local! {
    pub(super) static FORCED: std::cell::Cell<Arch> = std::cell::Cell::new(Arch::new());
}

#[cfg(test)]
fn instruction_set() -> Arch {
    FORCED.get()
}

/// Starts loading the cache line of `slots[index]`. An index past the end is harmless.
#[inline(always)]
pub fn prefetch<T>(slots: &[T], index: usize) {
    let address = slots.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
