//! `regretless inspect`.

use std::io::{self, Write};
use std::path::PathBuf;

use regretless::models::Model;
use serde::Serialize;
use serde_json::Value;

use crate::failure::Result;
use crate::report::{Report, print_json, print_table, rounded};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// A model that `fit --save` wrote
    model: PathBuf,
    /// Show only this many weights, the largest in size, for each class [default: 20 in the table, all in JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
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
        for (flag, value) in flags {
            let value = if value.is_empty() { Value::Bool(true) } else { value.into() };
            all.settings.add(flag.trim_start_matches('-'), value);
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
