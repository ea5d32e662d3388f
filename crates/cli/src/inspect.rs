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
    /// Show only this many weights, the largest in size [default: 20 in the table, all in JSON]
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
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result {
    let model = Model::load(&arguments.model)?;
    let mut weights: Vec<_> = model.weights().collect();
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
        .add("nonzero_weights", weights.len())
        .add("intercept", model.intercept())
        .add_any("certificate", model.certificate()?);
    if let Some(top) = arguments.top.or((!json).then_some(20)) {
        weights.sort_by(|(_, left), (_, right)| right.abs().total_cmp(&left.abs()));
        weights.truncate(top);
    }
    let flags = model.settings().flags();

    if json {
        let mut all = Inspection { summary, ..Inspection::default() };
        for (name, mean) in model.means() {
            all.means.add(name, mean);
        }
        for (name, bounds) in model.clips() {
            all.clips.add(name, <[f64; 2]>::from(bounds));
        }
        for (flag, value) in flags {
            let value = if value.is_empty() { Value::Bool(true) } else { value.into() };
            all.settings.add(flag.trim_start_matches('-'), value);
        }
        for (name, weight) in weights {
            all.weights.add(name, weight);
        }
        return Ok(print_json(&all)?);
    }
    let words = flags.iter().flat_map(|(flag, value)| [*flag, value]).filter(|it| !it.is_empty());
    summary.add("settings", words.collect::<Vec<_>>().join(" ")).print(false)?;
    writeln!(io::stdout())?;
    let mut table = vec![["feature".to_owned(), "weight".to_owned()]];
    table.extend(weights.into_iter().map(|(name, weight)| [name, rounded(weight)]));
    Ok(print_table(&table)?)
}
