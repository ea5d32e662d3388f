//! The files that a run writes.

use std::path::{Path, PathBuf};

use regretless::models::{Fit, Model, OutputFile, Regret};

use super::predictions::is_standard_output;
use super::{Arguments, course};
use crate::failure::{Failure, Result};

pub(super) struct Outputs {
    model: Option<OutputFile>,
    plot: Option<OutputFile>,
    trace: Option<OutputFile>,
    title: String,
}

impl Outputs {
    /// Finds out before training that each file can be written, and would replace no other.
    pub(super) fn new(arguments: &Arguments) -> Result<Self> {
        let predictions = arguments.predictions.as_deref().filter(|path| !is_standard_output(path));
        let files = [
            ("FILE", arguments.source.path()),
            ("--resume", arguments.resume.as_deref()),
            ("--validate", arguments.validate.as_deref()),
            ("--save", arguments.save.as_deref()),
            ("--predictions", predictions),
            ("--plot", arguments.plot.as_deref()),
            ("--trace", arguments.trace.as_deref()),
        ];
        let files: Vec<_> =
            files.into_iter().filter_map(|(role, path)| Some((role, resolved(path?)?))).collect();
        for (at, (role, path)) in files.iter().enumerate() {
            let clashes = |(other, same): &&(&str, PathBuf)| {
                same == path && (*other, *role) != ("--resume", "--save") && *role != "--validate"
            };
            if let Some((other, _)) = files[..at].iter().find(clashes) {
                let reason = format!("{role} and {other} are the same file, {}", path.display());
                return Err(Failure::Arguments(reason));
            }
        }
        let open = |path: &Option<PathBuf>| path.as_ref().map(OutputFile::new).transpose();
        let name = arguments.source.path().and_then(Path::file_name);
        Ok(Self {
            model: open(&arguments.save)?,
            plot: open(&arguments.plot)?,
            trace: open(&arguments.trace)?,
            title: name.map_or("standard input".into(), |name| name.display().to_string()),
        })
    }

    pub(super) fn need_trace(&self) -> bool {
        self.plot.is_some() || self.trace.is_some()
    }

    pub(super) fn save(&self, model: &Model) -> Result {
        self.model.as_ref().map_or(Ok(()), |file| Ok(model.save_to(file)?))
    }

    pub(super) fn draw(&self, fit: &Fit, regret: Option<&Regret>) -> Result {
        let points = regret.map_or(fit.trace(), Regret::trace);
        if let Some(file) = &self.trace {
            file.write(course::table(points).as_bytes())?;
        }
        if let Some(file) = &self.plot {
            let svg = course::plot(&self.title, fit.model(), points)
                .map_err(|error| Failure::Data(format!("cannot draw the plot: {error}")))?;
            file.write(svg.as_bytes())?;
        }
        Ok(())
    }
}

/// One name for a file however it is spelled, whether or not it exists yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        let absolute = std::path::absolute(path).ok()?;
        Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?))
    })
}
