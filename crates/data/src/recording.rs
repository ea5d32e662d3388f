//! The encoded rows of one pass, kept so that later passes need not read and parse them again.

use std::sync::Arc;

use regretless_numerics::table;

use crate::{Batch, Batches, Error, Message, Result, Schema};

/// Free memory is checked each time that this many bytes have been kept.
const GROWTH_STEP: usize = 1 << 25;

/// A recording ends before it leaves less than this for the learner.
const SPARE_BYTES: usize = 1 << 29;

/// Rows, with the name of the part that their lines are counted in.
type Stretch = (Batch, String);

/// The rows of a pass so far, while they fit.
#[derive(Debug, Default)]
pub(crate) struct Recording {
    /// The bytes that may still be kept. With none left, nothing is.
    room: usize,
    /// Those of the schema before the pass.
    features: usize,
    stretches: Vec<Stretch>,
    whole: Option<Arc<WholePass>>,
}

#[derive(Debug)]
struct WholePass {
    stretches: Vec<Stretch>,
    schema: Schema,
    messages: Vec<Message>,
}

impl Recording {
    pub(crate) fn new(room: usize, schema: &Schema) -> Self {
        Self { room, features: schema.features(), ..Self::default() }
    }

    /// Leaves empty a `batch` that has been learned, and keeps its rows if they fit.
    pub(crate) fn keep(&mut self, batch: &mut Batch, part: &str) {
        if self.room > 0 && batch.bytes() > 0 {
            let room = self.room.saturating_sub(batch.bytes() + size_of::<Stretch>() + part.len());
            let is_due = room / GROWTH_STEP < self.room / GROWTH_STEP;
            if room == 0 || batch.cells.rows() > 0 || is_due && !table::has_room(SPARE_BYTES) {
                *self = Self::default();
            } else {
                self.room = room;
                self.stretches.push((batch.take_to_keep(), part.into()));
            }
        }
        batch.clear();
    }

    /// Ends the recording of a `pass` that has come to its end. Where a replay might differ from
    /// reading again, as when rows were skipped, nothing is kept.
    pub(crate) fn finish(self, pass: &dyn Batches) -> Self {
        let Self { room, features, stretches, whole } = self;
        // A column that was blank before it had an id would now be listed as missing.
        let is_outdated = pass.schema().features() > features
            && stretches.iter().any(|it| it.0.has_unlisted_blanks);
        let kept = || WholePass {
            stretches,
            schema: pass.schema().clone(),
            messages: pass.warnings().to_vec(),
        };
        Self {
            whole: whole
                .or((room > 0 && !is_outdated && pass.skipped() == 0).then(kept).map(Arc::new)),
            ..Self::default()
        }
    }

    pub(crate) fn replay(&self) -> Option<Box<dyn Batches>> {
        self.whole.as_ref().map(Replay::of)
    }
}

#[derive(Debug)]
struct Replay {
    pass: Arc<WholePass>,
    /// The number of batches that have been asked for.
    given: usize,
    none: Batch,
}

impl Replay {
    fn of(pass: &Arc<WholePass>) -> Box<dyn Batches> {
        Box::new(Self { pass: Arc::clone(pass), given: 0, none: Batch::default() })
    }

    fn current(&self) -> Option<&Stretch> {
        self.pass.stretches.get(self.given.checked_sub(1)?)
    }
}

impl Batches for Replay {
    fn next_batch(&mut self) -> Result<Option<&Batch>> {
        self.given += 1;
        Ok(self.current().map(|(batch, _)| batch))
    }

    fn batch(&self) -> &Batch {
        self.current().map_or(&self.none, |(batch, _)| batch)
    }

    fn part(&self) -> Option<&str> {
        Some(&self.current()?.1)
    }

    fn schema(&self) -> &Schema {
        &self.pass.schema
    }

    fn schema_after(&self, _: usize) -> Schema {
        self.pass.schema.clone()
    }

    fn skipped(&self) -> u64 {
        0
    }

    fn first_skipped(&self) -> Option<&Error> {
        None
    }

    fn warnings(&self) -> &[Message] {
        &self.pass.messages
    }

    fn replay(&self) -> Option<Box<dyn Batches>> {
        Some(Self::of(&self.pass))
    }

    fn progress(&self) -> Option<f64> {
        Some((self.given as f64 / self.pass.stretches.len().max(1) as f64).min(1.0))
    }
}
