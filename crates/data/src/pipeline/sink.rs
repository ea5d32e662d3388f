//! Where a worker puts the rows of its chunk.

use std::{mem, sync::mpsc::SyncSender};

use regretless_readers::{Found, RowBlock, RowSink, cells::StoredRow};

use super::{Event, Workers};
use crate::{
    Result,
    ids::SharedIds,
    job::Job,
    numbering::Numbering,
    parsed::{Parsed, Target},
    relay::Turn,
    tables::{Binding, BlockEncoder},
};

/// Encodes a table's rows on their way to a sink.
pub(super) struct Bound<'a, 'table, 'sink> {
    pub(super) binding: &'table Binding,
    pub(super) blocks: Option<&'a mut BlockEncoder<'table>>,
    pub(super) sink: &'a mut Sink<'sink>,
}

impl RowSink for Bound<'_, '_, '_> {
    #[inline]
    fn take(&mut self, line: u64, row: &(impl StoredRow + ?Sized), found: Found<'_>) -> Option<()> {
        self.sink.push(line, |rows| self.binding.read(line, row, found, rows))
    }

    fn take_block(&mut self, block: &impl RowBlock) -> Option<()> {
        if let Some(blocks) = &mut self.blocks {
            blocks.look_up(block, &self.sink.ids);
        }
        let mut next = 0;
        while next < block.rows() {
            if let Some(blocks) = &mut self.blocks {
                self.sink.settle()?;
                let Some(refused) = blocks.encode(block, next, &self.sink.ids, &mut self.sink.rows)
                else {
                    break;
                };
                next = refused;
            }
            self.take(block.line(next), &block.row(next), Found::Row(block.numbers(next)))?;
            next += 1;
        }
        Some(())
    }
}

/// Where the rows of one chunk go.
pub(super) struct Sink<'a> {
    pub(super) workers: Workers<'a>,
    pub(super) events: SyncSender<Event>,
    pub(super) turn: Turn<'a, Numbering>,
    pub(super) ids: SharedIds,
    pub(super) rows: Parsed,
}

impl Sink<'_> {
    /// Adds the row that `parse` gives. Returns `None` if that ends the pass, or the reader is gone.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        line: u64,
        parse: impl FnOnce(&mut Parsed) -> Result<Option<Target>>,
    ) -> Option<()> {
        let Job { mode, layout, options, .. } = self.workers.job;
        // Crosses can make a chunk's rows far larger than its text.
        if self.rows.is_full() {
            self.send(self.workers.spare_rows())?;
        }
        let outcome = self.rows.append(line, *mode, layout.intercept(), parse);
        match outcome.map_err(|fault| fault.at_line(line)) {
            Ok(()) => self.rows.identify_earlier(&self.ids, layout.intercept()),
            Err(error) if options.skip_bad_rows => self.rows.bad_rows.add(error),
            Err(error) => {
                // The row ends the pass, and is not skipped.
                self.rows.gaps.pop();
                self.send(Parsed::default())?;
                self.events.send(Event::Failed(error)).ok();
                return None;
            }
        }
        Some(())
    }

    /// Gives all rows so far their ids, and sends them if they are many.
    fn settle(&mut self) -> Option<()> {
        if self.rows.is_full() {
            return self.send(self.workers.spare_rows());
        }
        self.rows.identify(self.rows.rows.len(), &self.ids, self.workers.job.layout.intercept());
        Some(())
    }

    /// Sends the rows so far, and goes on in `next`.
    fn send(&mut self, next: Parsed) -> Option<()> {
        let rows = self.take_rows(next);
        deliver(rows, self.turn.wait()?, &self.events)
    }

    /// Has the last rows sent in their turn, without waiting for that.
    pub(super) fn finish(mut self) {
        let (rows, events) = (self.take_rows(Parsed::default()), self.events);
        self.turn.end_with(move |numbering| deliver(rows, numbering, &events));
    }

    fn take_rows(&mut self, next: Parsed) -> Box<Parsed> {
        self.rows.identify(self.rows.rows.len(), &self.ids, self.workers.job.layout.intercept());
        mem::replace(&mut self.rows, next).into()
    }
}

fn deliver(
    mut rows: Box<Parsed>,
    numbering: &mut Numbering,
    events: &SyncSender<Event>,
) -> Option<()> {
    let outcome = numbering.complete(&mut rows);
    events.send(Event::Rows(rows)).ok()?;
    outcome.map_err(|error| events.send(Event::Failed(error))).ok()
}
