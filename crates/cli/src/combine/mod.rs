//! `regretless combine`.

mod forecasts;
mod plot;
mod run;
mod summary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use regretless::algorithms::{Aggregation, ConformalInterval};
use regretless::models::OutputFile;
use regretless::oracles::Loss;

use self::forecasts::{Forecasts, Reading};
use self::run::Run;
use crate::failure::{Failure, Result, warn};
use crate::lines::write_line;
use crate::report::shortest;
use crate::source::{is_standard, resolved};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    reading: Reading,
    /// squared, absolute, huber:δ, quantile:τ, hinge, logistic (of probabilities) or poisson (of
    /// mean counts)
    #[arg(long, default_value = "squared", help_heading = "Learning")]
    loss: Loss,
    /// How the experts are weighted
    #[arg(long, value_enum, default_value = "ml-poly", help_heading = "Learning")]
    method: Method,
    /// Also write the ends of an interval that covers this share of the outcomes, such as 0.9
    #[arg(long, value_name = "COVERAGE", help_heading = "Learning")]
    interval: Option<f64>,
    /// Write the forecasts here, and the summary to standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    predictions: Option<PathBuf>,
    /// Draw the weights over time, as SVG
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Method {
    MlPoly,
    Boa,
}

impl Method {
    fn named(self) -> (&'static str, Aggregation) {
        match self {
            Self::MlPoly => ("ml-poly", Aggregation::MlPoly),
            Self::Boa => ("boa", Aggregation::Boa),
        }
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result {
    let Arguments { reading, loss, method, interval, .. } = arguments;
    if interval.is_some() && loss.is_classification() {
        let reason = format!("--interval needs outcomes that are numbers, but {loss} has classes");
        return Err(Failure::Arguments(reason));
    }
    let interval = interval.map(ConformalInterval::new).transpose()?;
    let predictions = arguments.predictions.as_deref().filter(|path| !is_standard(path));
    check_distinct(&[
        ("FILE", reading.path().or(Some(Path::new("/dev/stdin"))).filter(|path| path.is_file())),
        ("--predictions", predictions),
        ("--plot", arguments.plot.as_deref()),
    ])?;
    let predictions = predictions.map(OutputFile::new).transpose()?;
    let plot = arguments.plot.as_ref().map(OutputFile::new).transpose()?;

    let forecasts = Forecasts::read(reading)?;
    let (name, aggregation) = method.named();
    let run = Run::over(&forecasts, *loss, aggregation, interval)?;
    let warnings = [forecasts.warnings(), run.warnings(&forecasts)].concat();
    warnings.iter().for_each(warn);

    if let Some(file) = &plot {
        let svg = plot::weights(name, &forecasts, &run)
            .map_err(|error| Failure::Data(format!("cannot draw the plot: {error}")))?;
        file.write(svg.as_bytes())?;
    }
    if let Some(file) = &predictions {
        file.write(&lines(&forecasts, &run)?)?;
    }
    if json {
        let with_rows = predictions.is_none();
        return Ok(summary::print_json(name, &forecasts, &run, &warnings, with_rows)?);
    }
    if predictions.is_some() {
        return Ok(summary::write(io::stdout(), name, &forecasts, &run)?);
    }
    io::stdout().write_all(&lines(&forecasts, &run)?)?;
    Ok(summary::write(io::stderr(), name, &forecasts, &run)?)
}

/// Refuses to write over the input, or twice to one file.
fn check_distinct(files: &[(&str, Option<&Path>)]) -> Result {
    let files: Vec<_> =
        files.iter().filter_map(|(role, it)| Some((role, resolved((*it)?)?))).collect();
    for (at, (role, path)) in files.iter().enumerate() {
        if let Some((other, _)) = files[..at].iter().find(|(_, same)| same == path) {
            let reason = format!("{role} and {other} are the same file, {}", path.display());
            return Err(Failure::Arguments(reason));
        }
    }
    Ok(())
}

/// A line for each row: its id if one was asked for, the forecast, and the ends of any interval.
fn lines(forecasts: &Forecasts, run: &Run) -> io::Result<Vec<u8>> {
    let (mut text, width) = (Vec::new(), if run.interval.is_some() { 3 } else { 1 });
    let cell = |&number: &f64| if number.is_finite() { shortest(number) } else { String::new() };
    for (row, numbers) in run.rows.iter().enumerate() {
        let cells: Vec<_> = numbers[..width].iter().map(cell).collect();
        let id = forecasts.ids().map(|ids| ids[row].as_str());
        write_line(&mut text, id.into_iter().chain(cells.iter().map(String::as_str)))?;
    }
    Ok(text)
}
