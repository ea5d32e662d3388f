//! Where the rows of each pass come from.

use regretless_data::{Batches, Mode, Schema};

use super::Training;
use crate::Result;

/// Encoded rows of up to this many bytes are replayed. A larger input is read again on each pass.
pub(super) const REPLAY_MEMORY: usize = 1 << 29;

impl Training {
    /// Starts a pass, counted from 0.
    pub(super) fn open_pass(&self, schema: &Schema, pass: u32) -> Result<Box<dyn Batches>> {
        if pass > 0 && pass + 1 == self.passes {
            // No later pass would gain from a recording of this one.
            self.recording.set_memory(0);
        }
        let rows = match self.recording.replay() {
            Some(rows) => rows,
            None => self.recording.record(self.input.open(schema.clone(), Mode::Train, pass)?),
        };
        Ok(self.order.arrange(rows, pass))
    }
}
