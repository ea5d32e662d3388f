//! Parsing on several threads, with the results in order.
//!
//! Workers take turns to read a chunk. Before a worker ends its turn, it queues the receiving end
//! of a channel for that chunk's rows, so the queue is in file order however the parsing is timed.
//! The queue is bounded, which bounds memory, and every worker ends when it finds it closed.
//!
//! With a worker on each core, one would share the caller's. So the last is a reserve, which takes a
//! turn only when the caller has run out of rows.

mod sink;

use std::{
    io, mem,
    ops::ControlFlow,
    sync::{
        Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use regretless_readers::{
    Cells, Decoder, TableReader,
    csv::Dialect,
    input::{Chunk, Chunker, Content, Part},
    jsonl,
    sparse::{Grammar, Libsvm, Vw},
};

use self::sink::{Bound, Sink};
use crate::{
    Error, Format, Message, Result,
    columns::Column,
    fault,
    job::Job,
    numbering::Numbering,
    parsed::Parsed,
    relay::Relay,
    sparse,
    tables::{Binder, Binding, BlockEncoder, csv},
};

/// How many chunks may wait for the caller, beyond one for each worker.
const CHUNKS_AHEAD: usize = 8;

pub(crate) enum Event {
    Idle,
    /// What follows is from the part of this name.
    Part(String),
    /// A table's header has been read.
    Columns {
        columns: Vec<Column>,
        dialect: Option<Dialect>,
        warnings: Vec<Message>,
    },
    Rows(Box<Parsed>),
    Failed(Error),
    End,
}

type Queue = SyncSender<Receiver<Event>>;

/// The receiving end of the workers.
pub(crate) struct Pipeline {
    queue: Receiver<Receiver<Event>>,
    current: Option<Receiver<Event>>,
    spares: Sender<Parsed>,
    reserve: SyncSender<()>,
    leader: Option<JoinHandle<()>>,
}

impl Pipeline {
    pub(crate) fn start(parts: Vec<Part>, job: Job, numbering: Numbering) -> Result<Self> {
        let (sender, queue) = mpsc::sync_channel(job.options.thread_count() + CHUNKS_AHEAD);
        let (spares, recycled) = mpsc::channel();
        let (reserve, calls) = mpsc::sync_channel(1);
        let leader = worker_thread().spawn(move || {
            let (spares, relay) = (Mutex::new(recycled), &Relay::new(numbering));
            Workers { job: &job, queue: &sender, spares: &spares, relay }.lead(parts, calls);
        });
        Ok(Self {
            queue,
            current: None,
            spares,
            reserve,
            leader: Some(leader.map_err(Error::read)?),
        })
    }

    pub(crate) fn next(&mut self, patience: Duration) -> Event {
        loop {
            let event = self.current.as_ref().map(|events| self.receive(events, Duration::MAX));
            if let Some(Ok(event)) = event {
                return event;
            }
            match self.receive(&self.queue, patience) {
                Ok(events) => self.current = Some(events),
                Err(RecvTimeoutError::Timeout) => return Event::Idle,
                Err(RecvTimeoutError::Disconnected) => return self.end(),
            }
        }
    }

    /// Calls on the reserve before it waits.
    fn receive<T>(&self, from: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
        from.try_recv().or_else(|error| {
            if error == TryRecvError::Empty {
                self.reserve.try_send(()).ok();
            }
            from.recv_timeout(patience)
        })
    }

    pub(crate) fn recycle(&self, rows: Parsed) {
        // Workers that have ended need no buffers.
        self.spares.send(rows).ok();
    }

    /// A panic, say in the caller's `Read`, must not pass for the end of the input.
    fn end(&mut self) -> Event {
        match self.leader.take().map(JoinHandle::join) {
            Some(Err(_)) => Event::Failed(Error::read(io::Error::other("a thread panicked"))),
            _ => Event::End,
        }
    }
}

fn worker_thread() -> thread::Builder {
    thread::Builder::new().name("parser".into())
}

/// What the workers share.
#[derive(Clone, Copy)]
struct Workers<'a> {
    job: &'a Job,
    queue: &'a Queue,
    spares: &'a Mutex<Receiver<Parsed>>,
    relay: &'a Relay<Numbering>,
}

impl<'a> Workers<'a> {
    /// Reads the parts in turn, until one fails or the reader is gone.
    fn lead(self, parts: Vec<Part>, mut calls: Receiver<()>) -> Option<()> {
        let mut binder = Binder::new(self.job, parts);
        loop {
            let part = binder.next_part()?;
            self.announce(Event::Part(part.name.clone()))?;
            if let Err(error) = self.read(part, &mut binder, &mut calls) {
                return self.announce(Event::Failed(error));
            }
        }
    }

    /// Opens a part, prepares a parser, and runs the workers to its end.
    fn read(self, part: Part, binder: &mut Binder<'_>, calls: &mut Receiver<()>) -> Result<()> {
        let (Job { format, layout, rules, .. }, named) =
            (self.job, Format::of_path(part.name.as_ref()));
        let mask = layout.key_mask(*format);
        match (binder.open(part)?, format) {
            (Content::Text { text, is_sheet: false }, Format::Libsvm) => {
                self.parse(text, Libsvm::new(mask), calls)
            }
            (Content::Text { text, is_sheet: false }, Format::Vw) => {
                self.parse(
                    text,
                    Vw::new(mask, layout.ngrams(), layout.crosses().into(), rules.edition),
                    calls,
                );
            }
            (Content::Text { .. }, Format::Libsvm | Format::Vw) => {
                return Err(fault::unexpected_format(Format::Workbook, format));
            }
            (Content::Text { .. }, Format::Parquet) if named == Format::Parquet => {
                return Err(fault::not_parquet());
            }
            (Content::Text { mut text, is_sheet }, _) => {
                if !is_sheet
                    && (named == Format::Jsonl && *format == named || jsonl::starts(&mut text)?)
                {
                    self.read_table(binder.open_lines(text)?, binder, calls);
                } else {
                    self.read_table(csv::open(text, binder)?, binder, calls);
                }
            }
            #[cfg(feature = "arrow-60")]
            (Content::Batches(mut slices), _) if format.in_schema() == Format::Csv => {
                let sample = if binder.is_live() {
                    Cells::new(slices.header())
                } else {
                    slices.sample(&binder.cell_rules())
                };
                let mut binding = binder.bind(sample)?;
                slices.require_readable(&binding.project().read)?;
                self.read_table(Some((slices, binding)), binder, calls);
            }
            _ => return Err(fault::unexpected_format(Format::Parquet, format)),
        }
        Ok(())
    }

    /// Runs the workers to a table's end. They stop before each row that changes its columns, so that
    /// every row is read as it would be on one thread.
    fn read_table<T: TableReader>(
        self,
        table: Option<(T, Binding)>,
        binder: &mut Binder<'_>,
        calls: &mut Receiver<()>,
    ) -> Option<()> {
        let (mut reader, mut binding) = table?;
        loop {
            self.announce_columns(binder)?;
            let (mut decoder, may_grow, mut change) =
                (reader.decoder(binding.project()), reader.may_grow(), None);
            let (bound, mut blocks) =
                (&binding, BlockEncoder::new(&binding, self.job.layout.intercept()));
            let encode = move |chunk: &T::Chunk, sink: &mut Sink<'_>| {
                decoder.decode(chunk, &mut Bound { binding: bound, blocks: blocks.as_mut(), sink })
            };
            let fill = |block: &mut T::Chunk| {
                let has_rows = change.is_none() && reader.next(block)?;
                if has_rows && (may_grow || binding.has_open_columns()) {
                    reader.scan(block, &mut |line, row| {
                        let row = row.ok().filter(|&row| binding.is_changed_by(row, may_grow));
                        change = row.map(|row| Cells::of_row(line, row, &binding.cells));
                        if change.is_some() {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(())
                        }
                    });
                }
                Ok(has_rows)
            };
            self.run(fill, encode, calls);
            let warnings = binding.settle(change?, reader.header(), &self.job.layout);
            binder.warnings.extend(warnings);
            binder.columns.clone_from(&binding.columns);
        }
    }

    /// Queues an event that comes from no chunk, unless the reader is gone.
    fn announce(self, event: Event) -> Option<()> {
        let mut turn = self.relay.next_turn();
        match &event {
            Event::Part(_) => turn.wait()?.start_part(),
            Event::Columns { columns, .. } => turn.wait()?.set_columns(columns),
            _ => {}
        }
        // After a failure there is no turn to wait for.
        if !matches!(event, Event::Failed(_)) {
            turn.wait()?;
            turn.end_with(|_| Some(()));
        }
        let (sender, events) = mpsc::sync_channel(1);
        sender.send(event).ok()?;
        self.queue.send(events).ok()
    }

    fn announce_columns(self, binder: &mut Binder<'_>) -> Option<()> {
        let (columns, warnings) = (binder.columns.clone(), mem::take(&mut binder.warnings));
        self.announce(Event::Columns { columns, dialect: binder.dialect, warnings })
    }

    fn parse<G: Grammar>(self, mut chunker: Chunker, mut grammar: G, calls: &mut Receiver<()>) {
        let parse = move |chunk: &Chunk, sink: &mut Sink<'_>| {
            chunk.records().try_for_each(|record| {
                sink.push(
                    record.line,
                    #[inline(always)]
                    |rows| {
                        sparse::read(&mut grammar, self.job, record, rows)
                            .map_err(|it| G::FORMAT.with_hint(it, record.text))
                    },
                )
            })
        };
        self.run(|chunk| chunker.next(chunk), parse, calls);
    }

    /// Has each worker `fill` a chunk in its turn, and `parse` it with a clone of its own.
    fn run<C: Default>(
        self,
        fill: impl FnMut(&mut C) -> Result<bool> + Send,
        parse: impl FnMut(&C, &mut Sink<'_>) -> Option<()> + Clone + Send,
        calls: &mut Receiver<()>,
    ) {
        let (fill, mut calls) = (&Mutex::new(fill), Some(calls));
        thread::scope(|scope| {
            for _ in 1..self.job.options.thread_count() {
                let (parse, calls) = (parse.clone(), calls.take());
                // Fewer threads give the same rows, so failing to start one is no error.
                worker_thread()
                    .spawn_scoped(scope, move || self.work(fill, parse, calls.as_deref()))
                    .ok();
            }
            self.work(fill, parse, None);
        });
    }

    /// Parses chunks until the input ends or the reader is gone. The reserve waits for `calls`.
    fn work<C: Default>(
        self,
        fill: &Mutex<impl FnMut(&mut C) -> Result<bool>>,
        mut parse: impl FnMut(&C, &mut Sink<'_>) -> Option<()>,
        calls: Option<&Receiver<()>>,
    ) -> Option<()> {
        let mut chunk = C::default();
        loop {
            calls.map_or(Ok(()), Receiver::recv).ok()?;
            // The turn lasts until the chunk has its place in the queue.
            let mut turn = fill.lock().ok()?;
            if !turn(&mut chunk).map_err(|error| self.announce(Event::Failed(error))).ok()? {
                return None;
            }
            let mut sink = self.reserve_place()?;
            drop(turn);
            parse(&chunk, &mut sink)?;
            sink.finish();
        }
    }

    fn reserve_place(self) -> Option<Sink<'a>> {
        let (events, receiver) = mpsc::sync_channel(1);
        self.queue.send(receiver).ok()?;
        Some(Sink {
            workers: self,
            events,
            turn: self.relay.next_turn(),
            ids: self.job.ids.get(),
            rows: self.spare_rows(),
        })
    }

    fn spare_rows(self) -> Parsed {
        let spare = self.spares.lock().ok().and_then(|spares| spares.try_recv().ok());
        let mut rows = spare.unwrap_or_default();
        rows.clear();
        rows
    }
}
