//! `cargo xtask quality`: the untuned default's loss beside Vowpal Wabbit's, default and tuned.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use regretless::data::{Format, Labels, Layout, Mode, Options, Reader, Schema, Source};
use serde_json::Value;

use crate::{bench::VOWPAL_WABBIT, tools};

/// Print the loss of `regretless fit` beside Vowpal Wabbit's, for each file in a folder
///
/// Each loss is the mean over one pass, of predictions made before each update. It is logistic if
/// the labels are binary, and otherwise ½(p − y)².
#[derive(clap::Args)]
pub(crate) struct Quality {
    /// A folder of LIBSVM, CSV or Vowpal Wabbit files
    folder: PathBuf,
    /// The label column of a CSV file, if it is not the last. May be repeated
    #[arg(long = "label", value_name = "FILE=COLUMN", value_parser = file_and_column)]
    labels: Vec<(String, String)>,
}

fn file_and_column(text: &str) -> Result<(String, String)> {
    let (file, column) = text.split_once('=').context("expected FILE=COLUMN")?;
    Ok((file.into(), column.into()))
}

/// The two programs, and the file in which rows pass from one's reader to the other.
struct Contest {
    regretless: PathBuf,
    python: PathBuf,
    converted: PathBuf,
}

impl Quality {
    pub(crate) fn run(self) -> Result<()> {
        let mut files: Vec<PathBuf> = fs::read_dir(&self.folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .with_context(|| format!("cannot list {}", self.folder.display()))?;
        files.retain(|path| path.is_file());
        files.sort();
        for (file, _) in &self.labels {
            ensure!(files.iter().any(|path| path.ends_with(file)), "there is no file {file}");
        }
        let contest = Contest {
            regretless: tools::regretless()?,
            python: tools::python(&[VOWPAL_WABBIT])?,
            converted: tools::target()?.join("peers").join("converted.vw"),
        };

        println!("| File | Loss | Ours | Default | Tuned | Tuned with | Ours / tuned |");
        println!("|{}", " --- |".repeat(7));
        let (mut ratios, mut skipped) = (Vec::new(), Vec::new());
        for path in &files {
            let name = path.file_name().unwrap_or_default().display();
            let label = self.labels.iter().find(|(file, _)| path.ends_with(file));
            match contest.hold(path, label.map(|(_, column)| column.as_str())) {
                Ok(Losses { loss, ours, default, tuned, tuning }) => {
                    let ratio = ours / tuned;
                    let [ours, default, tuned] = [ours, default, tuned].map(significant);
                    println!(
                        "| `{name}` | {loss} | {ours} | {default} | {tuned} | `{tuning}` | {ratio:.3} |"
                    );
                    ratios.push((loss, ratio));
                }
                Err(reason) => skipped.push(format!("Skipped `{name}`: {reason}")),
            }
        }
        println!();
        for loss in ["logistic", "squared"] {
            let logs: Vec<f64> =
                ratios.iter().filter(|pair| pair.0 == loss).map(|pair| pair.1.ln()).collect();
            if !logs.is_empty() {
                let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
                println!(
                    "Geometric mean of ours / tuned, {loss} ({} files): {mean:.3}",
                    logs.len()
                );
            }
        }
        for line in skipped {
            println!("{line}");
        }
        ensure!(!ratios.is_empty(), "no file in {} could be used", self.folder.display());
        Ok(())
    }
}

struct Losses {
    loss: &'static str,
    ours: f64,
    default: f64,
    tuned: f64,
    tuning: String,
}

impl Contest {
    fn hold(&self, path: &Path, label: Option<&str>) -> Result<Losses> {
        let convert = |format: Format| {
            let with = |labels| {
                let mut output = BufWriter::new(File::create(&self.converted)?);
                convert(Source::path(path), format, labels, label, &mut output)
            };
            let binary = with(Labels::Binary).map(|features| (format, "logistic", features));
            binary.or_else(|_| with(Labels::Real).map(|features| (format, "squared", features)))
        };
        // Vowpal Wabbit's files have no usual extension.
        let (format, loss, features) = match Format::of_path(path) {
            Format::Libsvm => {
                convert(Format::Libsvm).or_else(|error| convert(Format::Vw).map_err(|_| error))
            }
            format => convert(format),
        }?;

        let mut fit = Command::new(&self.regretless);
        fit.arg("fit").arg(path).args(["--json", "--format", &format.to_string(), "--loss", loss]);
        fit.args(label.iter().flat_map(|column| ["--label", column]));
        let mut peer = Command::new(&self.python);
        let bits = features.next_power_of_two().ilog2().max(20);
        peer.args(["-c", include_str!("quality.py"), loss, &bits.to_string()]).arg(&self.converted);

        let ours: Value = serde_json::from_str(&tools::output(&mut fit)?)?;
        let theirs: Value = serde_json::from_str(&tools::output(&mut peer)?)?;
        let number = |value: &Value| value.as_f64().context("a loss is not a finite number");
        Ok(Losses {
            loss,
            ours: number(&ours["loss"])?,
            default: number(&theirs["default"])?,
            tuned: number(&theirs["tuned"])?,
            tuning: theirs["tuning"].as_str().unwrap_or_default().into(),
        })
    }
}

/// Writes the rows that `fit` would see as Vowpal Wabbit's text, and returns the number of features.
fn convert(
    source: Source,
    format: Format,
    labels: Labels,
    label: Option<&str>,
    output: &mut impl Write,
) -> Result<usize> {
    // Vowpal Wabbit adds an intercept of its own.
    let mut layout = Layout::new().with_labels(labels).with_intercept(false);
    if let Some(column) = label {
        layout = layout.with_label_column(column);
    }
    let mut reader =
        Reader::open(source, format, Schema::new(layout), Mode::Train, Options::new())?;
    let mut rows = 0;
    while let Some(batch) = reader.next_batch()? {
        for (label, row) in batch.iter().filter_map(|row| Some((row.label()?, row))) {
            write!(output, "{label} {} {} |", row.weight(), row.offset())?;
            for (index, value) in row.indices().iter().zip(row.values()) {
                write!(output, " {index}:{value}")?;
            }
            writeln!(output)?;
            rows += 1;
        }
    }
    output.flush()?;
    ensure!(rows > 0, "it has no labelled rows");
    Ok(reader.schema().features())
}

/// Four decimals, or four significant digits for a number above 1.
fn significant(loss: f64) -> String {
    let decimals = 4 - (loss.log10().floor() + 1.0).clamp(0.0, 4.0) as usize;
    format!("{loss:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::{Format, Labels, Source, convert};

    #[test]
    fn a_table_becomes_vowpal_wabbit_text() {
        let source = Source::reader("t.csv", &b"y,age,city\n0,31.5,Oslo\n1,45,Lima\n"[..]);
        let mut text = Vec::new();
        assert_eq!(convert(source, Format::Csv, Labels::Binary, Some("y"), &mut text).unwrap(), 3);
        assert_eq!(text, b"-1 1 0 | 0:31.5 1:1\n1 1 0 | 0:45 2:1\n");
    }
}
