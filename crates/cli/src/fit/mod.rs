//! `regretless fit`.

mod course;

mod outputs;
mod predictions;
mod progress;

mod signals;

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use regretless::data::Message;
use regretless::models::{Entry, Model, Training};

use self::outputs::Outputs;
use self::predictions::PredictionFile;
use self::progress::Progress;
use self::signals::Signals;
use crate::failure::{Failure, Result, warn, warn_of};
use crate::files::{self, is_standard};
use crate::flags::{Flags, Takes, spelled};
use crate::lines::Style;
use crate::report;

#[derive(Debug, clap::Args)]
#[command(allow_negative_numbers = true, args_override_self = true)]
pub(crate) struct Arguments {
    /// The rows: files, which may be compressed, or folders of parts; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write the model here at the end, or on Ctrl-C; an unfinished one goes beside any other that is there
    #[arg(long, value_name = "MODEL")]
    save: Option<PathBuf>,
    /// Also write it after every so many rows
    #[arg(long, value_name = "ROWS", requires = "save", conflicts_with = "--keep-if-better")]
    save_every: Option<NonZero<u64>>,
    /// Go on training this model, with its settings, on all of FILE. --ignore then retires a column,
    /// --categorical or --text retypes one, and --step, --delay and --class-weight may change
    #[arg(long, value_name = "MODEL")]
    resume: Option<PathBuf>,
    /// Score each pass on this file, and keep the best
    #[arg(long, value_name = "FILE")]
    validate: Option<PathBuf>,
    /// Write each prediction, made before its row's update; with -, the summary goes to stderr
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Draw the loss, certificate and bound over the rounds; the bound needs --regret
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Write the same as a table
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Show each column's type and role, and what would be chosen; train nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl Takes for Arguments {
    fn takes(_: &str) -> bool {
        true
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result {
    let started = Instant::now();
    if arguments.dry_run {
        let report = start(arguments, false)?.0.dry_run()?;
        if let Some(Entry::Warnings(warnings)) = report.get("warnings") {
            warn_of(warnings);
        }
        return Ok(report::print(&report, json)?);
    }
    let mut outputs = Outputs::new(arguments)?;
    let progress = Progress::new();
    let (mut training, style) = start(arguments, outputs.need_trace())?;
    let mut predictions = arguments
        .predictions
        .as_deref()
        .map(|path| PredictionFile::create(path, style))
        .transpose()?;

    let signals = Signals::catch()?;
    let ending = train(
        &mut training,
        arguments.save_every,
        &mut outputs,
        predictions.as_mut(),
        &signals,
        &progress,
    )?;
    let fit = training.finish()?;
    let signal = signals.received();
    // An interrupt before the first row must not replace a good model with an empty one.
    if !fit.is_rejected() && (signal.is_none() || fit.score().rows() > 0) {
        progress.pause(|| outputs.save(fit.model(), ending.is_whole))?;
    }
    signals.release();
    let mut warnings = fit.warnings().to_vec();
    warnings.retain(|warning| !ending.told.contains(warning));
    progress.pause(|| warn_of(&warnings));
    if let Some(limit) = ending.limit {
        if arguments.save.is_some() && !fit.is_rejected() {
            warn(format!("saved the model as it was after {} rows", fit.score().rows()));
        }
        return Err(limit);
    }

    let regret = fit.asked_regret(|pass| progress.show_search(pass))?;
    drop(progress);
    outputs.draw(&fit, regret.as_ref())?;
    let mut summary = fit.report(regret.as_ref())?;
    summary.add("seconds", started.elapsed().as_secs_f64());
    if arguments.predictions.as_deref().is_some_and(is_standard) {
        report::write(io::stderr().lock(), &summary, json)?;
    } else {
        report::print(&summary, json)?;
    }
    if let Some(signal) = signal {
        warn(format!("interrupted after {} rows", fit.score().rows()));
        return Err(Failure::Interrupted(signal));
    }
    fit.rejection().map_or(Ok(()), |reason| Err(Failure::Rejected(spelled(&reason))))
}

/// The run, and how its predictions are written.
fn start(arguments: &Arguments, needs_trace: bool) -> Result<(Training, Style)> {
    let (given, resumed) =
        (arguments.flags.spec()?, arguments.resume.as_ref().map(Model::load).transpose()?);
    let spec =
        resumed.as_ref().map_or_else(|| given.clone(), |model| given.added_to(model.settings()));
    let validation = arguments
        .validate
        .is_some()
        .then(|| files::input(arguments.validate.as_slice()))
        .transpose()?;
    let mut training =
        Training::from_spec(&spec, resumed, files::input(&arguments.files)?, validation)?;
    if arguments.save_every.is_some() {
        training = training.with_checkpoints()?;
    }
    if needs_trace {
        training = training.with_trace();
    }
    if arguments.predictions.is_some() {
        training = training.with_predictions();
    }
    Ok((training, Style::of(&spec.settings()?)))
}

/// How training stopped.
#[derive(Default)]
struct Ending {
    /// Whether it came to the end of its rows.
    is_whole: bool,
    /// The warnings that were given as it went.
    told: Vec<Message>,
    /// The memory that the features need, if that is what stopped it.
    limit: Option<Failure>,
}

fn train(
    training: &mut Training,
    save_every: Option<NonZero<u64>>,
    outputs: &mut Outputs,
    mut predictions: Option<&mut PredictionFile>,
    signals: &Signals,
    progress: &Progress,
) -> Result<Ending> {
    let mut ending = Ending::default();
    // Dense steps can be slow, so control comes back often to look for a signal.
    let mut stride = 256;
    let period = save_every.map_or(u64::MAX, NonZero::get);
    let mut next_save = period;
    while signals.received().is_none() {
        let limit = (next_save - training.rows()).min(stride);
        match training.advance(limit as usize) {
            Ok(true) => {}
            // Ctrl-C also ends a program that feeds the pipe, perhaps in the middle of a line.
            Ok(false) => {
                ending.is_whole = signals.received().is_none();
                break;
            }
            Err(_) if signals.received().is_some() => break,
            Err(error) if error.is_out_of_memory() => {
                ending.limit = Some(error.into());
                break;
            }
            Err(error) => return Err(error.into()),
        }
        for warning in training.reading_warnings() {
            if !ending.told.contains(warning) {
                progress.pause(|| warn_of([warning]));
                ending.told.push(warning.clone());
            }
        }
        if let Some(file) = &mut predictions {
            file.write(training)?;
        }
        if training.rows() == next_save {
            progress.pause(|| outputs.save(&training.checkpoint(), false))?;
            next_save = next_save.saturating_add(period);
        }
        if let Some(slowness) = (stride > 1).then(|| training.slowness()).flatten() {
            progress.pause(|| warn_of([&slowness]));
            stride = 1;
        }
        progress.show(training);
    }
    Ok(ending)
}
