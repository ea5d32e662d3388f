//! `regretless inspect`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use regretless::models::{Model, OutputFile};
use regretless_cli::chart;
use serde::Serialize;
use serde_json::Value;

use crate::failure::{Failure, Result, warn};
use crate::report::{Report, print_json, print_table, printable, rounded};

/// The plot has this many columns at most.
const PLOTTED: usize = 120;

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// A model that `fit --save` wrote
    model: PathBuf,
    /// Show only this many weights, the largest in size, for each class [default: 20 in the table, all in JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Draw each column's effect on the margin of a typical row
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Under softmax, draw the log odds of this class [default: the first]
    #[arg(long, value_name = "LABEL", requires = "plot")]
    class: Option<String>,
}

#[derive(Default, Serialize)]
struct Inspection {
    #[serde(flatten)]
    summary: Report,
    settings: Report,
    weights: Report,
    means: Report,
    clips: Report,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    classes: Vec<Class>,
}

#[derive(Serialize)]
struct Class {
    label: String,
    intercept: f64,
    weights: Report,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result {
    let model = Model::load(&arguments.model)?;
    if let Some(path) = &arguments.plot {
        draw(&model, arguments, path)?;
    }
    let mut weights: Vec<_> = model.weights().collect();
    let mut by_class: Vec<_> = model.class_weights().collect();
    let mut summary = Report::default();
    summary
        .add("rows", model.rows())
        .add("method", model.method().name())
        .add_any("step", model.chosen_step())
        .add("format", model.schema().format().map(|format| format.to_string()))
        .add_any("label", model.schema().label_column())
        .add(
            "features",
            model.schema().features() - usize::from(model.schema().layout().intercept()),
        )
        .add_choices(&model)
        .add("nonzero_weights", weights.len() + by_class.iter().map(|it| it.1.len()).sum::<usize>())
        .add("intercept", model.intercept())
        .add_any("certificate", model.certificate()?);
    if let Some(top) = arguments.top.or((!json).then_some(20)) {
        for weights in by_class.iter_mut().map(|it| &mut it.1).chain([&mut weights]) {
            weights.sort_by(|(_, left), (_, right)| right.abs().total_cmp(&left.abs()));
            weights.truncate(top);
        }
    }
    let flags = model.settings().flags();

    if json {
        let mut all = Inspection { summary, ..Inspection::default() };
        all.means = model.means().collect();
        all.clips = model.clips().map(|(name, bounds)| (name, <[f64; 2]>::from(bounds))).collect();
        for same in flags.chunk_by(|left, right| left.0 == right.0) {
            let value = match same {
                [("--cross-columns", _), ..] => same.iter().map(|it| it.1.as_str()).collect(),
                _ if same[0].1.is_empty() => Value::Bool(true),
                _ => same[0].1.as_str().into(),
            };
            all.settings.add(same[0].0.trim_start_matches('-'), value);
        }
        all.weights = weights.into_iter().collect();
        for (label, (intercept, weights)) in model.classes().iter().cloned().zip(by_class) {
            all.classes.push(Class { label, intercept, weights: weights.into_iter().collect() });
        }
        return Ok(print_json(&all)?);
    }
    let words = flags.iter().flat_map(|(flag, value)| [*flag, value]).filter(|it| !it.is_empty());
    summary.add("settings", words.collect::<Vec<_>>().join(" ")).print(false)?;
    writeln!(io::stdout())?;
    if !by_class.is_empty() {
        let mut table = vec![["class", "feature", "weight"].map(String::from)];
        for (label, (intercept, weights)) in model.classes().iter().zip(by_class) {
            let weights = [("(intercept)".into(), intercept)].into_iter().chain(weights);
            table.extend(weights.map(|(name, weight)| [label.clone(), name, rounded(weight)]));
        }
        return Ok(print_table(&table)?);
    }
    let mut table = vec![["feature".to_owned(), "weight".to_owned()]];
    table.extend(weights.into_iter().map(|(name, weight)| [name, rounded(weight)]));
    Ok(print_table(&table)?)
}

fn draw(model: &Model, arguments: &Arguments, path: &Path) -> Result {
    let (source, class) = (&arguments.model, arguments.class.as_ref().or(model.classes().first()));
    if path.canonicalize().is_ok_and(|path| source.canonicalize().is_ok_and(|it| it == path)) {
        return Err(Failure::Arguments("--plot and MODEL are the same file".into()));
    }
    let effects = model.effects(PLOTTED, class.map(String::as_str))?;
    if effects.is_empty() {
        let reason = "--plot draws the effects of a table's columns, and this model has none";
        return Err(Failure::Arguments(reason.into()));
    }
    if model.schema().input_columns().count() > PLOTTED {
        warn(format!("--plot draws only the first {PLOTTED} columns"));
    }
    let name = source.file_name().unwrap_or_default().display();
    let title = class.map_or_else(|| name.to_string(), |class| format!("{name}, class {class}"));
    let svg = chart::effects::svg(&title, &effects, printable)
        .map_err(|error| Failure::Data(format!("cannot draw the plot: {error}")))?;
    Ok(OutputFile::new(path)?.write(svg.as_bytes())?)
}
