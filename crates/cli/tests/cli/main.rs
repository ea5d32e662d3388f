//! The `regretless` command, run as users run it.

mod advise;
mod deploy;
mod failures;
mod features;
mod fit;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod outputs;
mod reading;
mod support;
