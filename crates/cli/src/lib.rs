//! What the `regretless` command shares with this workspace's own tools. Nothing here is public
//! API: the library is the `regretless` crate.

#[doc(hidden)]
pub mod chart;
