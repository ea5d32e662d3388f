//! Asking a model why it predicts as it does, how good it is, and what has changed.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use regretless::data::Options;
use regretless::models::{Change, Explanation, Prediction, Settings};

use crate::errors::{Result, guarded, spelled};
use crate::model::Model;
use crate::plain::plain;
use crate::summary::add_figures;
use crate::table::Table;

/// Each row's explanation, and the warnings.
#[pyfunction]
pub(crate) fn explain<'py>(
    model: &Bound<'py, Model>,
    table: &Table,
    most: usize,
) -> Result<(Vec<Bound<'py, PyDict>>, Vec<String>)> {
    let outcome = guarded(|| {
        let (py, settings) = (model.py(), model.borrow().0.settings().clone());
        let (explainer, mut all) = (model.borrow().0.explainer()?, Vec::new());
        let mut explanations = explainer.explanations(&table.input(), most)?;
        while let Some(rows) = py.detach(|| explanations.next_rows())? {
            py.check_signals()?;
            for (row, explanation) in rows {
                all.extend(explanation.map(|it| explained(py, &row, &it, &settings)).transpose()?);
            }
        }
        Ok((all, explanations.warning_messages().iter().map(spelled).collect()))
    });
    table.check()?;
    outcome
}

fn explained<'py>(
    py: Python<'py>,
    row: &Prediction<'_>,
    explanation: &Explanation,
    settings: &Settings,
) -> PyResult<Bound<'py, PyDict>> {
    let (all, contributions) = (PyDict::new(py), PyDict::new(py));
    match row.class() {
        Some(class) => all.set_item("prediction", class)?,
        None => all.set_item("prediction", row.value())?,
    }
    match row.interval() {
        Some((lower, upper)) if settings.interval().is_some() => {
            all.set_item("lower", lower)?;
            all.set_item("upper", upper)?;
        }
        Some(_) => all.set_item("quantiles", row.quantiles())?,
        None => {}
    }
    for (column, share) in explanation.contributions() {
        contributions.set_item(column, share)?;
    }
    all.set_item("margin", explanation.margin())?;
    all.set_item("base", explanation.base())?;
    all.set_item("contributions", contributions)?;
    all.set_item("rest", explanation.rest())?;
    Ok(all)
}

/// The figures on a table that has labels.
#[pyfunction]
pub(crate) fn evaluate<'py>(
    model: &Bound<'py, Model>,
    table: &Table,
    threshold: Option<f64>,
) -> Result<Bound<'py, PyDict>> {
    let outcome = guarded(|| {
        let (py, predictor) = (model.py(), model.borrow().0.predictor());
        let input = table.input().with_options(Options::new().with_scoring(true));
        let mut pass = predictor.predictions(&input)?;
        if let Some(probability) = threshold {
            pass = pass.with_threshold(probability)?;
        }
        while py.detach(|| pass.next_rows().map(|rows| rows.is_some()))? {}
        let (score, all) = (pass.score(), PyDict::new(py));
        all.set_item("rows", score.rows())?;
        all.set_item("loss", score.loss())?;
        add_figures(&all, score, predictor.objective(), predictor.classes())?;
        if !score.calibration().is_empty() {
            all.set_item("calibration", plain(py, &score.calibration())?)?;
        }
        all.set_item("changed", pass.changes().iter().map(Change::column).collect::<Vec<_>>())?;
        all.set_item("warnings", pass.warning_messages().iter().map(spelled).collect::<Vec<_>>())?;
        Ok(all)
    });
    table.check()?;
    outcome
}

/// What a model remembers of its columns, its label and its runs.
#[pyfunction]
pub(crate) fn memory<'py>(py: Python<'py>, model: &Model) -> Result<Bound<'py, PyAny>> {
    guarded(|| plain(py, &(model.0.columns()?, model.0.label_summary(), model.0.history())))
}

#[pyfunction]
pub(crate) fn diff<'py>(
    py: Python<'py>,
    old: &Model,
    new: &Model,
    most: usize,
) -> Result<Bound<'py, PyAny>> {
    guarded(|| {
        let difference = new.0.difference_from(&old.0, most)?;
        let (all, changes) = (plain(py, &difference)?, difference.changes().iter());
        all.set_item("changed", changes.clone().map(Change::column).collect::<Vec<_>>())?;
        all.set_item("warnings", changes.map(|it| spelled(it.message())).collect::<Vec<_>>())?;
        Ok(all)
    })
}
