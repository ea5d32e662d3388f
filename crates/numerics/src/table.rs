//! Large tables that are read at random, such as a state for each feature.
//!
//! Waiting for memory is most of a sparse step. Prefetching hides the wait for the entry, and huge
//! pages remove the wait for its address to be translated.

use crate::{Error, Result};

/// Starts loading the cache line of `table[index]`. An index past the end is harmless.
#[inline(always)]
pub fn prefetch<T>(table: &[T], index: usize) {
    let address = table.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Starts loading the entries at `indices`.
///
/// A core has room for only a dozen loads at once, so this takes a while. Call it just before or
/// after slow arithmetic, which then runs meanwhile.
#[inline(always)]
pub fn prefetch_each<T>(table: &[T], indices: &[u32]) {
    for &index in indices {
        prefetch(table, index as usize);
    }
}

/// Starts loading `LINES` cache lines, from that of `table[index]` on.
#[inline(always)]
pub fn prefetch_lines<const LINES: usize, T>(table: &[T], index: usize) {
    (0..LINES).for_each(|line| prefetch(table, index + line * (64 / size_of::<T>())));
}

/// Pads `table` with `unseen` to at least `len` entries, unless there is no memory for that.
#[inline(always)]
pub fn grow<T: Copy>(table: &mut Vec<T>, len: usize, unseen: T) -> Result<()> {
    if len > table.len() {
        reserve(table, len - table.len())?;
        table.resize(len, unseen);
    }
    Ok(())
}

/// Makes room for `more` entries, unless there is no memory for that.
#[inline(always)]
pub fn reserve<T: Copy>(table: &mut Vec<T>, more: usize) -> Result<()> {
    let len = table.len().saturating_add(more);
    if len > table.capacity() { relocate(table, len) } else { Ok(()) }
}

/// Whether this many more bytes could be allocated now.
pub fn has_room(bytes: usize) -> bool {
    // An allocation that nothing uses may be optimized away.
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

/// Room that is never touched costs nothing. So the room grows eightfold up to 2¹⁵ entries and then to 2²¹,
/// and a million of them are never held twice.
#[cold]
fn relocate<T: Copy>(table: &mut Vec<T>, len: usize) -> Result<()> {
    let bits = usize::BITS - (len - 1).leading_zeros();
    let mut larger = Vec::new();
    let mut reserve = |bits| larger.try_reserve_exact(2_usize.saturating_pow(bits));
    // Under a cap on address space, it does cost.
    let reserved = reserve(if bits <= 15 { bits.next_multiple_of(3) } else { bits.max(21) });
    reserved.or_else(|_| reserve(bits)).map_err(|_| Error::OutOfMemory)?;
    prefer_huge_pages(larger.spare_capacity_mut());
    larger.extend_from_slice(table);
    *table = larger;
    Ok(())
}

/// Asks the system for huge pages under the parts of `memory` that have not been touched yet.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "no safe call gives this advice; see docs/performance.md")]
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 1 << 21;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies within `memory`, which is borrowed exclusively, and this advice
        // changes neither its contents nor its permissions. A refusal only costs speed.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

/// Does nothing on this system.
#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages<T>(_: &mut [T]) {}
