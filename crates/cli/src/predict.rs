//! `regretless predict`.

use std::io;
use std::path::PathBuf;

use regretless::data::{Layout, Options};
use regretless::models::{Model, Objective, Predictions, Predictor};

use crate::dialect::DialectFlags;
use crate::failure::{Failure, Result, warn, warn_of};
use crate::lines::{Lines, Style};
use crate::report::Report;
use crate::source::Source;

#[derive(Debug, clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Arguments {
    /// A model that `fit --save` wrote
    model: PathBuf,
    #[command(flatten)]
    source: Source,
    /// Print the loss, accuracy and AUC on the rows' labels, in place of the predictions
    #[arg(long, conflicts_with_all = ["id", "tags", "margin", "probabilities"])]
    score: bool,
    /// Put this CSV column and a comma before each prediction
    #[arg(long, value_name = "COL", conflicts_with = "tags")]
    id: Option<String>,
    /// Put Vowpal Wabbit's tag and a comma before each prediction
    #[arg(long)]
    tags: bool,
    /// Print the value before the link, in place of a probability
    #[arg(long)]
    margin: bool,
    /// Under softmax, print CSV with each class's probability, in place of the likeliest label
    #[arg(long, conflicts_with = "margin")]
    probabilities: bool,
    /// Leave a bad row's prediction empty and go on, rather than stop
    #[arg(long, help_heading = "Reading")]
    skip_bad_rows: bool,
    #[command(flatten)]
    dialect: DialectFlags,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result {
    let predictor = Model::load(&arguments.model)?.into_predictor();
    let is_softmax = predictor.objective() == Objective::Softmax;
    if arguments.probabilities && !is_softmax {
        let reason =
            "--probabilities needs a model of --loss softmax; a logistic one prints them anyway";
        return Err(Failure::Arguments(reason.into()));
    }
    let mut options = Options::new()
        .with_skip_bad_rows(arguments.skip_bad_rows)
        .with_tags(arguments.tags)
        .with_scoring(arguments.score)
        .with_dialect(&arguments.dialect.applied_to(Layout::new())?);
    if let Some(column) = &arguments.id {
        options = options.with_id_column(column);
    }
    let mut predictions =
        predictor.predictions(&arguments.source.input()?.with_options(options))?;
    if arguments.score {
        score(&mut predictions, &predictor, arguments.skip_bad_rows)?.print(json)?;
    } else {
        let tag = arguments.id.as_ref().map(|_| "id").or(arguments.tags.then_some("tag"));
        let style = Style { json, margins: arguments.margin, tag };
        let is_table = is_softmax && (arguments.probabilities || arguments.margin);
        let columns = if is_table { predictor.classes() } else { &[] };
        let mut lines = Lines::start(io::stdout().lock(), style, columns)?;
        while let Some(rows) = predictions.next_rows()? {
            lines.write(rows)?;
        }
        lines.finish()?;
    }
    warn_of(predictions.warning_messages());
    Ok(())
}

fn score(predictions: &mut Predictions<'_>, predictor: &Predictor, skips: bool) -> Result<Report> {
    while predictions.next_rows()?.is_some() {}
    let score = predictions.score();
    if score.rows() == 0 {
        warn("no row has a label to score");
    }
    let mut report = Report::default();
    report
        .add("rows", score.rows())
        .add_any("skipped", skips.then(|| predictions.skipped()))
        .add("loss", score.loss())
        .add_figures(score, predictor.objective(), predictor.classes())
        .add_warnings(predictions.warning_messages());
    Ok(report)
}
