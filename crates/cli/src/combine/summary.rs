//! The mixture's loss, and its regret against each expert.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::forecasts::Forecasts;
use super::run::Run;
use crate::report::{Report, rounded, write_table};

/// The regret and its bound are totals over the rows on which the expert was awake.
#[derive(Serialize)]
struct Expert<'a> {
    name: &'a str,
    rows: u64,
    loss: Option<f64>,
    regret: f64,
    bound: f64,
    mean_weight: f64,
}

fn experts<'a>(forecasts: &'a Forecasts, run: &Run) -> Vec<Expert<'a>> {
    let weights = run.mean_weights();
    let regrets = run.experts.regrets().zip(run.experts.regret_bounds());
    let each = forecasts.experts().zip(run.experts.waking_rounds()).zip(regrets).enumerate();
    each.map(|(at, ((name, rows), (regret, bound)))| {
        let loss = (rows > 0).then(|| run.totals.expert_losses[at] / rows as f64);
        Expert { name, rows, loss, regret, bound, mean_weight: weights[at] }
    })
    .collect()
}

fn figures(method: &str, run: &Run) -> Report {
    let (totals, mut report) = (&run.totals, Report::default());
    let mean = |total: f64| total / totals.rounds as f64;
    report
        .add("rows", totals.rounds)
        .add("method", method)
        .add("loss", mean(totals.loss))
        .add("uniform_loss", mean(totals.uniform_loss))
        .add_any(
            "rmse",
            (!run.loss.is_classification()).then(|| mean(totals.squared_error).sqrt()),
        );
    if let Some(interval) = &run.interval {
        report.add("coverage", interval.coverage()).add("radius", interval.radius());
    }
    report
}

/// Writes the figures, and then the experts from the heaviest down.
pub(super) fn write(
    mut output: impl Write,
    method: &str,
    forecasts: &Forecasts,
    run: &Run,
) -> io::Result<()> {
    figures(method, run).write(&mut output, false)?;
    writeln!(output)?;
    let mut experts = experts(forecasts, run);
    experts.sort_by(|left, right| right.mean_weight.total_cmp(&left.mean_weight));
    let row = |it: &Expert<'_>| {
        let (loss, weight) =
            (it.loss.map_or("none".into(), rounded), format!("{:.4}", it.mean_weight));
        [it.name.into(), it.rows.to_string(), loss, rounded(it.regret), rounded(it.bound), weight]
    };
    let header = ["expert", "rows", "loss", "regret", "bound", "mean weight"].map(String::from);
    write_table(output, &[header].into_iter().chain(experts.iter().map(row)).collect::<Vec<_>>())
}

pub(super) fn print_json(
    method: &str,
    forecasts: &Forecasts,
    run: &Run,
    warnings: &[String],
    with_rows: bool,
) -> io::Result<()> {
    let mut report = figures(method, run);
    report.add("experts", json!(experts(forecasts, run))).add("warnings", warnings);
    if with_rows {
        let column = |at: usize| run.rows.iter().map(|row| row[at]).collect::<Value>();
        report.add_any("ids", forecasts.ids()).add("predictions", column(0));
        if run.interval.is_some() {
            report.add("lower", column(1)).add("upper", column(2));
        }
    }
    report.print(true)
}
