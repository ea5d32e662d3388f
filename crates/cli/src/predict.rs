//! `regretless predict`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use regretless::models::{Model, Predictions};

use crate::failure::{Result, warn, warn_of};
use crate::report::{Report, shortest};
use crate::source::Source;

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    /// A model that `fit --save` wrote
    model: PathBuf,
    #[command(flatten)]
    source: Source,
    /// Print the loss, accuracy and AUC on the rows' labels, in place of the predictions
    #[arg(long)]
    score: bool,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result {
    let model = Model::load(&arguments.model)?;
    let mut predictions = model.predictions(&arguments.source.input())?;
    if arguments.score {
        while predictions.next_batch()?.is_some() {}
        let score = predictions.score();
        if score.rows() == 0 {
            warn("no row has a label to score");
        }
        let mut report = Report::default();
        report.add("rows", score.rows()).add("loss", score.loss());
        report.add_any("accuracy", score.accuracy()).add_any("auc", score.auc()).print(json)?;
    } else {
        stream(&mut predictions, json)?;
    }
    warn_of(predictions.warning_messages());
    Ok(())
}

/// Each batch is flushed, so that a program on the other end of a pipe gets its answers at once.
fn stream(predictions: &mut Predictions<'_>, json: bool) -> Result {
    let mut output = BufWriter::new(io::stdout().lock());
    let mut separator = "";
    if json {
        write!(output, r#"{{"predictions":["#)?;
    }
    while let Some(batch) = predictions.next_batch()? {
        for &prediction in batch {
            if json {
                write!(
                    output,
                    "{}{}",
                    std::mem::replace(&mut separator, ","),
                    shortest(prediction)
                )?;
            } else {
                writeln!(output, "{}", shortest(prediction))?;
            }
        }
        output.flush()?;
    }
    if json {
        writeln!(output, "]}}")?;
    }
    Ok(output.flush()?)
}
