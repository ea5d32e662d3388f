//! Ctrl-C, termination and a closed terminal, as a request to stop and save.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::failure::{Failure, Result};

pub(super) struct Signals {
    received: Arc<AtomicUsize>,
    /// Whether the next signal ends the program, as it would have without this.
    is_fatal: Arc<AtomicBool>,
}

impl Signals {
    pub(super) fn catch() -> Result<Self> {
        let signals = Self { received: Arc::default(), is_fatal: Arc::default() };
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            flag::register_conditional_default(signal, Arc::clone(&signals.is_fatal))
                .and_then(|_| {
                    flag::register_usize(signal, Arc::clone(&signals.received), signal as usize)
                })
                .map_err(|error| Failure::Data(format!("cannot catch Ctrl-C: {error}")))?;
        }
        Ok(signals)
    }

    /// The number of the signal that has come, if one has.
    pub(super) fn received(&self) -> Option<u8> {
        Some(self.received.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
    }

    /// Lets later signals end the program again.
    pub(super) fn release(self) {
        self.is_fatal.store(true, Ordering::Relaxed);
    }
}

/// SIGHUP, unless it may be ignored. To catch it under `nohup` would stop a run that should go on.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    use signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    (u128::from_str_radix(ignored.trim(), 16).ok()? >> (SIGHUP - 1) & 1 == 0).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}
