//! Other programs, run to their end and measured from outside.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, ensure};

/// A run that succeeded.
pub(crate) struct Finished {
    pub(crate) seconds: f64,
    pub(crate) output: String,
    pub(crate) log: String,
}

pub(crate) fn run(command: &mut Command) -> Result<Finished> {
    let start = Instant::now();
    finish(spawn(command, Stdio::null())?, start)
}

/// Runs `command` with `copies` of a file on its standard input. Also returns its peak resident
/// memory in bytes, on a system that has `/proc`.
pub(crate) fn feed(
    command: &mut Command,
    input: &Path,
    copies: usize,
) -> Result<(Finished, Option<f64>)> {
    let start = Instant::now();
    let mut child = spawn(command, Stdio::piped())?;
    let (id, done) = (child.id(), &AtomicBool::new(false));
    let mut pipe = child.stdin.take().context("no pipe")?;
    thread::scope(|scope| {
        let feeder = scope.spawn(move || {
            (0..copies).try_for_each(|_| io::copy(&mut File::open(input)?, &mut pipe).map(drop))
        });
        let watcher = scope.spawn(move || {
            let mut peak = None;
            while !done.load(Ordering::Relaxed) {
                peak = peak_memory(id).or(peak);
                thread::sleep(Duration::from_millis(2));
            }
            peak
        });
        let finished = finish(child, start);
        done.store(true, Ordering::Relaxed);
        let finished = finished?;
        feeder.join().ok().context("the feeder panicked")??;
        Ok((finished, watcher.join().ok().flatten()))
    })
}

/// The same command, on the first core that this process may use, where `taskset` can arrange it.
pub(crate) fn pinned(command: &Command) -> Option<Command> {
    let cores = status("self", "Cpus_allowed_list:")?;
    Command::new("taskset").arg("--version").output().ok()?;
    let mut pinned = Command::new("taskset");
    pinned.args(["--cpu-list", cores.split([',', '-']).next()?]);
    pinned.arg(command.get_program()).args(command.get_args());
    Some(pinned)
}

fn spawn(command: &mut Command, input: Stdio) -> Result<Child> {
    let child = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    child.with_context(|| format!("cannot start {}", command.get_program().display()))
}

fn finish(child: Child, start: Instant) -> Result<Finished> {
    let result = child.wait_with_output()?;
    let seconds = start.elapsed().as_secs_f64();
    let log = String::from_utf8_lossy(&result.stderr).into_owned();
    ensure!(result.status.success(), "a program ended with {}:\n{log}", result.status);
    Ok(Finished { seconds, output: String::from_utf8(result.stdout)?, log })
}

fn peak_memory(id: u32) -> Option<f64> {
    let kibibytes: f64 = status(&id.to_string(), "VmHWM:")?.strip_suffix(" kB")?.parse().ok()?;
    Some(1024.0 * kibibytes)
}

fn status(process: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    text.lines().find_map(|line| Some(line.strip_prefix(key)?.trim().to_owned()))
}
