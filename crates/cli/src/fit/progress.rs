//! The progress bar, which shows only on a terminal.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use regretless::models::Training;

const TICKS: u64 = 1000;

pub(super) struct Progress {
    bar: ProgressBar,
    /// When it is next brought up to date, which takes as long as hundreds of rows.
    due: Cell<Instant>,
}

impl Progress {
    pub(super) fn new() -> Self {
        Self {
            bar: ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear),
            due: Instant::now().into(),
        }
    }

    pub(super) fn show(&self, training: &Training) {
        if self.bar.is_hidden() || Instant::now() < self.due.get() {
            return;
        }
        self.due.set(Instant::now() + Duration::from_millis(100));
        if let Some(share) = training.progress() {
            if self.bar.length().is_none() {
                let style =
                    ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}  {eta} left");
                self.bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                self.bar.set_length(TICKS);
            }
            self.bar.set_position((share * TICKS as f64) as u64);
        }
        let score = training.score();
        let loss = score.loss().map_or_else(String::new, |loss| format!(", loss {loss:.4}"));
        self.bar.set_message(format!("{} rows{loss}", HumanCount(score.rows())));
    }

    pub(super) fn show_search(&self, pass: u64) {
        self.bar.set_style(ProgressStyle::default_spinner());
        self.bar.set_message(format!("measuring regret, pass {pass}"));
        self.bar.tick();
    }

    /// Takes the bar off the screen while `print` runs.
    pub(super) fn pause<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}
