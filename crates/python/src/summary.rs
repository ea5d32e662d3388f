//! A run's figures, under the names that the command line's JSON has.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use regretless::models::{Fit, Objective, Regret};

use crate::errors::{Result, spelled};

pub(crate) fn summary<'py>(
    py: Python<'py>,
    fit: &Fit,
    regret: Option<&Regret>,
) -> Result<Bound<'py, PyDict>> {
    let (model, score, all) = (fit.model(), fit.score(), PyDict::new(py));
    all.set_item("rows", score.rows())?;
    all.set_item("total_rows", model.rows())?;
    all.set_item("skipped", fit.skipped())?;
    all.set_item("method", model.method().name())?;
    all.set_item("step", model.chosen_step())?;
    if model.schema().layout().expand() {
        let (layout, chosen) = (model.schema().chosen(), PyDict::new(py));
        chosen.set_item("text", layout.texts())?;
        chosen.set_item("date", layout.dates())?;
        chosen.set_item("curve", layout.curves())?;
        all.set_item("chosen", chosen)?;
    }
    all.set_item("loss", score.loss())?;
    all.set_item("recent_loss", score.recent_loss())?;
    all.set_item("baseline_loss", score.baseline_loss())?;
    match model.settings().objective() {
        Objective::Scalar(loss) if loss.is_classification() => {
            all.set_item("accuracy", score.accuracy())?;
            all.set_item("auc", score.auc())?;
            all.set_item("average_precision", score.average_precision())?;
        }
        Objective::Scalar(_) => all.set_item("r2", score.r2())?,
        _ => all.set_item("accuracy", score.accuracy())?,
    }
    if let Some(validation) = fit.validation() {
        all.set_item("validation_rows", validation.rows())?;
        all.set_item("validation_loss", validation.loss())?;
        all.set_item("best_pass", fit.best_pass())?;
    }
    all.set_item("certificate", fit.certificate()?)?;
    if let Some(regret) = regret {
        all.set_item("regret", regret.value())?;
        all.set_item("bound", regret.bound().ok().map(|bound| bound.value()))?;
        all.set_item("theorem", regret.bound().ok().map(|bound| bound.theorem().to_string()))?;
        all.set_item("bound_reason", regret.bound().err())?;
        all.set_item("certificate", regret.certificate())?;
        all.set_item("certificate_bound", regret.certificate_bound())?;
        all.set_item("comparator_loss", regret.comparator_loss())?;
        all.set_item("comparator_gap", regret.comparator_gap())?;
    }
    all.set_item("warnings", fit.warning_messages().iter().map(spelled).collect::<Vec<_>>())?;
    Ok(all)
}
