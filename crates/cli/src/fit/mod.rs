//! `regretless fit`.

mod course;
mod outputs;
mod predictions;
mod progress;
mod settings;
mod signals;

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use regretless::data::Options;
use regretless::models::{Fit, Model, Regret, Settings, Training};

use self::outputs::Outputs;
use self::predictions::PredictionFile;
use self::progress::Progress;
use self::settings::SettingFlags;
use self::signals::Signals;
use crate::failure::{Failure, Result, warn, warn_of};
use crate::report::Report;
use crate::source::Source;

#[derive(Debug, clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Arguments {
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    source: Source,
    /// Count bad rows and go on, rather than stop at the first
    #[arg(long, help_heading = "Reading")]
    skip_bad_rows: bool,
    /// Parse on this many threads; the model does not depend on it [default: one a core, up to 4]
    #[arg(long, value_name = "N", help_heading = "Reading")]
    threads: Option<NonZero<usize>>,
    /// Read the file this many times
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "The run")]
    passes: u32,
    /// Write the model here at the end, or on Ctrl-C
    #[arg(long, value_name = "MODEL", help_heading = "The run")]
    save: Option<PathBuf>,
    /// Also write it after every so many rows
    #[arg(long, value_name = "ROWS", requires = "save", help_heading = "The run")]
    save_every: Option<NonZero<u64>>,
    /// Go on training this model, with its settings, on all of FILE
    #[arg(long, value_name = "MODEL", help_heading = "The run")]
    resume: Option<PathBuf>,
    /// Write each prediction, made before its row's update; with -, the summary goes to stderr
    #[arg(long, value_name = "FILE", help_heading = "The run")]
    predictions: Option<PathBuf>,
    /// Find the best fixed weights in --set with further passes, and report regret and its bound
    #[arg(long, conflicts_with = "resume", help_heading = "The run")]
    regret: bool,
    /// Draw the loss, certificate and bound over the rounds; the bound needs --regret
    #[arg(long, value_name = "FILE.svg", help_heading = "The run")]
    plot: Option<PathBuf>,
    /// Write the same as a table
    #[arg(long, value_name = "FILE.csv", help_heading = "The run")]
    trace: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result {
    let started = Instant::now();
    let outputs = Outputs::new(arguments)?;
    let progress = Progress::new();
    let mut training = start(arguments)?.with_passes(arguments.passes)?;
    if outputs.need_trace() {
        training = training.with_trace();
    }
    let mut predictions =
        arguments.predictions.as_deref().map(PredictionFile::create).transpose()?;
    if predictions.is_some() {
        training = training.with_predictions();
    }

    let signals = Signals::catch()?;
    train(
        &mut training,
        arguments.save_every,
        &outputs,
        predictions.as_mut(),
        &signals,
        &progress,
    )?;
    let fit = training.finish()?;
    let signal = signals.received();
    // An interrupt before the first row must not replace a good model with an empty one.
    if signal.is_none() || fit.score().rows() > 0 {
        outputs.save(fit.model())?;
    }
    signals.release();
    progress.pause(|| warn_of(fit.warning_messages()));

    let regret = (arguments.regret && signal.is_none())
        .then(|| fit.regret_with_progress(|pass| progress.show_search(pass)))
        .transpose()?;
    drop(progress);
    outputs.draw(&fit, regret.as_ref())?;
    let summary = summary(&fit, regret.as_ref(), arguments, started)?;
    if arguments.predictions.as_deref().is_some_and(predictions::is_standard_output) {
        summary.write(io::stderr().lock(), json)?;
    } else {
        summary.print(json)?;
    }
    signal.map_or(Ok(()), |signal| {
        warn(format!("interrupted after {} rows", fit.score().rows()));
        Err(Failure::Interrupted(signal))
    })
}

fn start(arguments: &Arguments) -> Result<Training> {
    let options = Options::new()
        .with_skip_bad_rows(arguments.skip_bad_rows)
        .with_threads(arguments.threads.map_or(0, NonZero::get));
    let input = arguments.source.input().with_options(options);
    if let Some(path) = &arguments.resume {
        let model = Model::load(path)?;
        model.require_settings(&arguments.settings.applied_to(model.settings().clone())?)?;
        return Ok(Training::resume(model, input)?);
    }
    let settings = arguments.settings.applied_to(Settings::new())?;
    if arguments.regret {
        Regret::check(&settings, &input)?;
    }
    Ok(Training::new(settings, input)?)
}

fn train(
    training: &mut Training,
    save_every: Option<NonZero<u64>>,
    outputs: &Outputs,
    mut predictions: Option<&mut PredictionFile>,
    signals: &Signals,
    progress: &Progress,
) -> Result {
    // Dense steps can be slow, so control comes back often to look for a signal.
    let mut stride = 256;
    let period = save_every.map_or(u64::MAX, NonZero::get);
    let mut next_save = period;
    while signals.received().is_none() {
        let limit = (next_save - training.score().rows()).min(stride);
        match training.advance(limit as usize) {
            Ok(true) => {}
            Ok(false) => break,
            // Ctrl-C also ends a program that feeds the pipe, perhaps in the middle of a line.
            Err(_) if signals.received().is_some() => break,
            Err(error) => return Err(error.into()),
        }
        if let Some(file) = &mut predictions {
            file.write(training)?;
        }
        if training.score().rows() == next_save {
            outputs.save(&training.checkpoint())?;
            next_save = next_save.saturating_add(period);
        }
        if let Some(slowness) = (stride > 1).then(|| training.slowness_message()).flatten() {
            progress.pause(|| warn_of(&[slowness]));
            stride = 1;
        }
        progress.show(training);
    }
    Ok(())
}

fn summary(
    fit: &Fit,
    regret: Option<&Regret>,
    arguments: &Arguments,
    started: Instant,
) -> Result<Report> {
    let (model, score) = (fit.model(), fit.score());
    let mut report = Report::default();
    report
        .add("rows", score.rows())
        .add_any("total_rows", arguments.resume.as_ref().map(|_| model.rows()))
        .add_any("skipped", arguments.skip_bad_rows.then(|| fit.skipped()))
        .add("method", model.method().name())
        .add("loss", score.loss());
    if model.settings().loss().is_classification() {
        report.add("accuracy", score.accuracy()).add("auc", score.auc());
    }
    if let Some(regret) = regret {
        report
            .add("regret", regret.value())
            .add("bound", regret.bound().ok().map(|bound| bound.value()))
            .add_any("theorem", regret.bound().ok().map(|bound| bound.theorem().to_string()))
            .add_any("bound_reason", regret.bound().err())
            .add("certificate", regret.certificate())
            .add_any("certificate_bound", regret.certificate_bound())
            .add("comparator_loss", regret.comparator_loss())
            .add("comparator_gap", regret.comparator_gap());
    } else if model.settings().set().is_some() {
        let certificate = model.certificate()?;
        let reason = certificate.is_none().then_some("a free intercept is in no bounded set");
        report.add("certificate", certificate).add_any("certificate_reason", reason);
    }
    report.add("seconds", started.elapsed().as_secs_f64());
    Ok(report)
}
