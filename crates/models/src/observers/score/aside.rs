//! A score that may be kept on a thread of its own, since no learner waits for it.
//!
//! That thread sees the same rounds in the same order. Whoever reads the score first takes it back.

use std::{
    mem,
    ops::Deref,
    panic,
    sync::{
        Mutex, OnceLock, PoisonError,
        mpsc::{self, SyncSender},
    },
    thread::{self, JoinHandle},
};

use regretless_data::{Batch, Layout, Schema};

use super::Score;
use crate::{
    Task,
    observers::Observer,
    reductions::{Played, Rounds},
};

/// A score leaves once it has not been read for so many rows, and then gets at least half as many at a time.
const ROWS: usize = 4096;
const PARCELS_AHEAD: usize = 4;

#[derive(Debug)]
pub(crate) struct RunningScore {
    /// Exactly one of these has the score.
    here: OnceLock<Score>,
    aside: Mutex<Option<Aside>>,
    /// The rows since it was last taken back, if it may leave.
    unread: Option<usize>,
    rows: u64,
}

#[derive(Debug)]
struct Aside {
    waiting: Rounds,
    parcels: SyncSender<Rounds>,
    thread: JoinHandle<Score>,
}

impl RunningScore {
    /// As [`Score::rows`], without taking it back.
    pub(crate) fn rows(&self) -> u64 {
        self.rows
    }

    /// Says whether there is a core to spare for it.
    pub(crate) fn allow_thread(&mut self, is_allowed: bool) {
        self.unread = is_allowed.then_some(0);
    }
}

impl From<Score> for RunningScore {
    fn from(score: Score) -> Self {
        Self { rows: score.rows(), here: score.into(), aside: Mutex::default(), unread: None }
    }
}

impl Clone for RunningScore {
    fn clone(&self) -> Self {
        Score::clone(self).into()
    }
}

impl Deref for RunningScore {
    type Target = Score;

    fn deref(&self) -> &Score {
        self.here.get_or_init(|| {
            let aside = self.aside.lock().unwrap_or_else(PoisonError::into_inner).take();
            aside.expect("a score that is not here is aside").finish()
        })
    }
}

impl Observer for RunningScore {
    fn observe(&mut self, played: Played<'_>) {
        self.rows += played.labelled().count() as u64;
        let aside = self.aside.get_mut().unwrap_or_else(PoisonError::into_inner);
        let Some(score) = self.here.get_mut() else {
            return aside.iter_mut().for_each(|aside| aside.observe(played));
        };
        score.observe(played);
        self.unread = self.unread.map(|rows| rows + played.iter().len());
        if self.unread > Some(ROWS) {
            (*aside, self.unread) = (Aside::start(score.clone(), played.task.clone()), Some(0));
            aside.is_some().then(|| self.here.take());
        }
    }
}

impl Aside {
    /// There is none if no thread can be started.
    fn start(mut score: Score, task: Task) -> Option<Self> {
        let (parcels, inbox) = mpsc::sync_channel::<Rounds>(PARCELS_AHEAD);
        let keep = move || {
            // A score never looks at the rows themselves.
            let (batch, schema) = (Batch::default(), Schema::new(Layout::new()));
            for rounds in inbox {
                score.observe(rounds.played(&batch, &schema, &task));
            }
            score
        };
        Some(Self {
            waiting: Rounds::default(),
            parcels,
            thread: thread::Builder::new().name("score".into()).spawn(keep).ok()?,
        })
    }

    fn observe(&mut self, played: Played<'_>) {
        self.waiting.append(played);
        if self.waiting.end() >= ROWS / 2 {
            // A thread that is gone has panicked, which shows when it is joined.
            self.parcels.send(mem::replace(&mut self.waiting, Rounds::with_capacity(ROWS))).ok();
        }
    }

    fn finish(self) -> Score {
        self.parcels.send(self.waiting).ok();
        drop(self.parcels);
        self.thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}
