//! Batches that a thread of their own makes ahead.

use std::{io, panic, sync::mpsc, thread};

/// A reader of Parquet unpacks the next page of all its columns at once, and others need batches meanwhile.
const BATCHES: usize = 8;

/// The same `batches`. The thread ends when they are dropped, and its panic is that of whoever takes them.
pub(super) fn ahead<T: Send + 'static>(
    mut batches: impl Iterator<Item = T> + Send + 'static,
) -> io::Result<impl Iterator<Item = T> + Send> {
    let (sender, made) = mpsc::sync_channel(BATCHES);
    let work = move || batches.try_for_each(|batch| sender.send(batch).ok());
    let mut maker = Some(thread::Builder::new().name("decoder".into()).spawn(work)?);
    Ok(std::iter::from_fn(move || {
        made.recv()
            .ok()
            .or_else(|| maker.take()?.join().err().map(|cause| panic::resume_unwind(cause)))
    }))
}
