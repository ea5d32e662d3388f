//! Parsing on several threads, with the results in order.
//!
//! Workers take turns to read a chunk. Before a worker ends its turn, it queues the receiving end
//! of a channel for that chunk's rows, so the queue is in file order however the parsing is timed.
//! The queue is bounded, which bounds memory, and every worker ends when it finds it closed.
//!
//! With a worker on each core, one would share the caller's. So the last is a reserve, which takes a
//! turn only when the caller has run out of rows.

use std::{
    io, mem,
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use crate::{
    Error, Format, Layout, Mode, Options, Source,
    columns::{Column, Rules},
    csv,
    input::{Chunk, Chunker, Progress},
    parse::{Libsvm, Parsed, Parser, Vw},
    vocabulary::SharedIds,
};

/// How many chunks may wait for the caller, beyond one for each worker.
const CHUNKS_AHEAD: usize = 6;

/// What the workers need to know.
pub(crate) struct Job {
    pub(crate) format: Format,
    pub(crate) layout: Layout,
    /// The CSV columns, if an earlier file has settled them.
    pub(crate) columns: Vec<Column>,
    pub(crate) rules: Rules,
    pub(crate) ids: SharedIds,
    pub(crate) mode: Mode,
    pub(crate) options: Options,
    pub(crate) progress: Progress,
}

pub(crate) enum Event {
    Idle,
    /// A CSV file's header has been read.
    Columns {
        columns: Vec<Column>,
        warnings: Vec<String>,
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
    pub(crate) fn start(source: Source, job: Job) -> Result<Self, Error> {
        let (sender, queue) = mpsc::sync_channel(job.options.thread_count() + CHUNKS_AHEAD);
        let (spares, recycled) = mpsc::channel();
        let (reserve, calls) = mpsc::sync_channel(1);
        let leader = worker_thread().spawn(move || {
            if let Err(error) = lead(source, &job, &sender, recycled, calls) {
                announce(&sender, Event::Failed(error));
            }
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

/// Queues an event that comes from no chunk, unless the reader is gone.
fn announce(queue: &Queue, event: Event) {
    let (sender, events) = mpsc::sync_channel(1);
    if sender.send(event).is_ok() {
        queue.send(events).ok();
    }
}

/// Opens the source, prepares a parser, and runs the workers to the end.
fn lead(
    source: Source,
    job: &Job,
    queue: &Queue,
    spares: Receiver<Parsed>,
    calls: Receiver<()>,
) -> Result<(), Error> {
    let mut chunker = Chunker::new(source.open(&job.progress)?);
    let layout = Arc::new(job.layout.clone());
    let workers =
        |chunker| Workers { job, queue, chunker: Mutex::new(chunker), spares: Mutex::new(spares) };
    match job.format {
        Format::Libsvm => workers(chunker).run(Libsvm::new(layout, job.mode), calls),
        Format::Vw => workers(chunker).run(Vw::new(layout, job.mode, job.options.tags), calls),
        Format::Csv => {
            let mut warnings = Vec::new();
            if let Some(parser) = csv::prepare(&mut chunker, job, &mut warnings)? {
                announce(queue, Event::Columns { columns: parser.columns().to_vec(), warnings });
                workers(chunker).run(parser, calls);
            }
        }
    }
    Ok(())
}

/// What the workers share.
struct Workers<'a> {
    job: &'a Job,
    queue: &'a Queue,
    chunker: Mutex<Chunker>,
    spares: Mutex<Receiver<Parsed>>,
}

impl Workers<'_> {
    fn run(&self, parser: impl Parser, calls: Receiver<()>) {
        let mut calls = Some(calls);
        thread::scope(|scope| {
            for _ in 1..self.job.options.thread_count() {
                let (parser, calls) = (parser.clone(), calls.take());
                // Fewer threads give the same rows, so failing to start one is no error.
                worker_thread().spawn_scoped(scope, move || self.work(parser, calls.as_ref())).ok();
            }
            self.work(parser, None);
        });
    }

    /// Parses chunks until the input ends or the reader is gone. The reserve waits for `calls`.
    fn work(&self, mut parser: impl Parser, calls: Option<&Receiver<()>>) -> Option<()> {
        let (mut chunk, intercept) = (Chunk::default(), self.job.layout.intercept());
        let finished = |mut rows: Parsed| {
            rows.identify(rows.rows.len(), &self.job.ids, intercept);
            Event::Rows(Box::new(rows))
        };
        loop {
            calls.map_or(Ok(()), Receiver::recv).ok()?;
            let events = self.take_turn(&mut chunk)?;
            let mut rows = self.spare_rows();
            for record in chunk.records() {
                // Crosses can make a chunk's rows far larger than its text.
                if rows.is_full() {
                    events.send(finished(mem::replace(&mut rows, self.spare_rows()))).ok()?;
                }
                let outcome = rows.append(record.line, self.job.mode, intercept, |rows| {
                    parser.parse(record, rows)
                });
                match outcome.map_err(|fault| Error::on_line(record.line, fault)) {
                    Ok(()) => rows.identify_earlier(&self.job.ids, intercept),
                    Err(error) if self.job.options.skip_bad_rows => rows.skip(error),
                    Err(error) => {
                        // The row ends the pass, and is not skipped.
                        rows.gaps.pop();
                        events.send(finished(rows)).ok()?;
                        return events.send(Event::Failed(error)).ok();
                    }
                }
            }
            events.send(finished(rows)).ok()?;
        }
    }

    /// Reads the next chunk and reserves its place in the queue.
    fn take_turn(&self, chunk: &mut Chunk) -> Option<SyncSender<Event>> {
        let mut chunker = self.chunker.lock().ok()?;
        match chunker.next(chunk) {
            Ok(true) => {
                let (sender, events) = mpsc::sync_channel(1);
                self.queue.send(events).ok()?;
                Some(sender)
            }
            Ok(false) => None,
            Err(error) => {
                announce(self.queue, Event::Failed(error));
                None
            }
        }
    }

    fn spare_rows(&self) -> Parsed {
        let spare = self.spares.lock().ok().and_then(|spares| spares.try_recv().ok());
        let mut rows = spare.unwrap_or_default();
        rows.clear();
        rows
    }
}
