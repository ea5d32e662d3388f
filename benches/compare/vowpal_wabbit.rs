//! Vowpal Wabbit as a peer, on the number of cores that suits it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};

use crate::context::Context;
use crate::process::{self, Finished};
use crate::timing::{FEW, in_turn};

/// Its command for a file, with `2^bits` weights.
pub(crate) fn command(context: &Context, input: &Path, bits: u32) -> Result<Command> {
    let mut command = context.python()?;
    command.args(["-m", "vowpalwabbit", "--loss_function", "logistic", "-b", &bits.to_string()]);
    command.arg("-d").arg(input);
    Ok(command)
}

/// The seconds that it takes to do nothing, nearly all of which go to starting Python.
pub(crate) fn start_up(context: &Context) -> Result<f64> {
    let mut idle = command(context, &context.file("empty.vw", |_| Ok(()))?, 1)?;
    Ok(in_turn(FEW, [&mut || Ok(process::run(&mut idle)?.seconds)])?[0])
}

/// Our command and the peer's, timed in turn.
pub(crate) struct Comparison {
    /// Our median, and the peer's.
    pub(crate) seconds: [f64; 2],
    pub(crate) ours: Finished,
    pub(crate) theirs: Finished,
    is_pinned: bool,
}

impl Comparison {
    /// A trial run of the peer on all cores, and one on a single core, settle which is timed.
    pub(crate) fn run(ours: &mut Command, mut peer: Command) -> Result<Self> {
        let (seconds, theirs) = ([0.0; 2], process::run(&mut peer)?);
        let mut result = Self { seconds, ours: process::run(ours)?, theirs, is_pinned: false };
        if let Some(mut pinned) = process::pinned(&peer)
            && process::run(&mut pinned)?.seconds < result.theirs.seconds
        {
            (peer, result.is_pinned) = (pinned, true);
        }
        result.seconds = in_turn(
            FEW,
            [&mut || Ok(process::run(ours)?.seconds), &mut || Ok(process::run(&mut peer)?.seconds)],
        )?;
        Ok(result)
    }

    /// The peer's name, with the `options` that set it apart.
    pub(crate) fn peer(&self, options: &str) -> String {
        let options = if options.is_empty() { String::new() } else { format!(" `{options}`") };
        format!("Vowpal Wabbit{options}{}", if self.is_pinned { ", on one core" } else { "" })
    }

    /// The mean loss that the peer printed. For many classes it is the share of errors.
    pub(crate) fn their_loss(&self) -> Result<f64> {
        let mut lines = self.theirs.log.lines().chain(self.theirs.output.lines());
        let loss = lines.find_map(|line| line.strip_prefix("average loss = "));
        Ok(loss.context("Vowpal Wabbit printed no loss")?.trim().parse()?)
    }
}
