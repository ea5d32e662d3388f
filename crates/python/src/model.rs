//! A model: one row at a time, predictions for a table, weights and the saved format.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyByteArray, PyDict, PyString};
use regretless::data::{Record, Schema};
use regretless::models::{self, Objective};

use crate::arrays::to_bytes;
use crate::cell::Cell;
use crate::errors::{Failure, Result, guarded, spelled};
use crate::settings::{Arguments, arguments};
use crate::table::Table;

#[pyclass(module = "regretless._native")]
pub(crate) struct Model(pub(crate) models::Model);

#[pymethods]
impl Model {
    #[new]
    fn from_bytes(py: Python<'_>, saved: &[u8]) -> Result<Self> {
        guarded(|| Ok(Self(py.detach(|| models::Model::from_bytes(saved))?)))
    }

    fn __getnewargs__(&self) -> Result<(Vec<u8>,)> {
        guarded(|| Ok((self.0.to_bytes()?,)))
    }

    #[staticmethod]
    fn untrained(arguments: Arguments) -> Result<Self> {
        guarded(|| Ok(Self(models::Model::new(arguments.settings()?)?)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        guarded(|| Ok(Self(py.detach(|| models::Model::load(path))?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        guarded(|| Ok(py.detach(|| self.0.save(path))?))
    }

    fn learn_one(
        this: &Bound<'_, Self>,
        row: &Bound<'_, PyDict>,
        label: &Bound<'_, PyAny>,
        weight: f64,
    ) -> Result<()> {
        // Reading can run Python, and so another thread, so the model is borrowed only afterwards.
        let (row, label) = (Row::of(row)?, Cell::of(label, "y")?);
        let model = &mut this.try_borrow_mut().map_err(PyErr::from)?.0;
        let has_indices = has_indices(model.schema());
        row.with_record(has_indices, |record| {
            model.learn_one(record.with_label(label.value()).with_weight(weight)).map(drop)
        })
    }

    fn predict_one(this: &Bound<'_, Self>, row: &Bound<'_, PyDict>) -> Result<f64> {
        let (row, model) = (Row::of(row)?, &this.borrow().0);
        row.with_record(has_indices(model.schema()), |record| model.predict_one(record))
    }

    fn probabilities_one(this: &Bound<'_, Self>, row: &Bound<'_, PyDict>) -> Result<Vec<f64>> {
        let (row, model, mut chances) = (Row::of(row)?, &this.borrow().0, Vec::new());
        row.with_record(has_indices(model.schema()), |record| {
            model.probabilities_one(record, &mut chances)
        })?;
        Ok(chances)
    }

    fn quantiles_one(this: &Bound<'_, Self>, row: &Bound<'_, PyDict>) -> Result<Vec<f64>> {
        let (row, model) = (Row::of(row)?, &this.borrow().0);
        row.with_record(has_indices(model.schema()), |record| model.quantiles_one(record))
    }

    /// Each row's margin, or its prediction and any quantiles, or one for each class; and the warnings.
    fn predict<'py>(
        this: &Bound<'py, Self>,
        table: &Table,
        margins: bool,
    ) -> Result<(Bound<'py, PyByteArray>, Vec<String>)> {
        let predictor = guarded(|| Ok(this.borrow().0.predictor()))?;
        let predict = || {
            let (mut pass, mut values) = (predictor.predictions(&table.input())?, Vec::new());
            while let Some(rows) = pass.next_rows()? {
                for row in rows {
                    match (predictor.objective(), margins) {
                        (Objective::Softmax, true) => values.extend(row.class_margins()),
                        (Objective::Softmax, false) => values.extend(row.probabilities()),
                        (_, true) => values.extend(row.margin()),
                        (_, false) => values.extend(row.value().iter().chain(row.quantiles())),
                    }
                }
            }
            Ok((values, pass.warning_messages().iter().map(spelled).collect()))
        };
        let outcome = guarded(|| this.py().detach(predict));
        table.check()?;
        outcome.map(|(values, warnings)| (to_bytes(this.py(), &values), warnings))
    }

    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arguments(py, self.0.settings())
    }

    /// The columns that a row gives, or `None` if rows have indices.
    fn columns(&self) -> Option<Vec<&str>> {
        let schema = self.0.schema();
        (!has_indices(schema)).then(|| schema.input_columns().collect())
    }

    fn classes(&self) -> &[String] {
        self.0.classes()
    }

    /// The intercept and the named weights of the margin, or of each class.
    fn weights(&self) -> Result<Vec<Weights>> {
        guarded(|| {
            Ok(match self.0.settings().objective() {
                Objective::Softmax => self.0.class_weights().collect(),
                _ => vec![(self.0.intercept(), self.0.weights().collect())],
            })
        })
    }

    fn certificate(&self) -> Result<Option<f64>> {
        guarded(|| Ok(self.0.certificate()?))
    }

    fn pooled_certificate(&self) -> Result<Option<f64>> {
        guarded(|| Ok(self.0.pooled_certificate()?))
    }
}

type Weights = (f64, Vec<(String, f64)>);

fn has_indices(schema: &Schema) -> bool {
    schema.format().is_some() && !schema.has_columns()
}

/// The names and the values of a dictionary.
struct Row(Vec<(PyBackedStr, Cell)>);

impl Row {
    fn of(row: &Bound<'_, PyDict>) -> Result<Self> {
        let field = |(key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
            let name = key.cast_into::<PyString>().or_else(|other| other.into_inner().str())?;
            let name = PyBackedStr::try_from(name)?;
            let cell = Cell::of(&value, &name)?;
            Ok((name, cell))
        };
        guarded(|| row.iter().map(field).collect::<Result<_>>().map(Self))
    }

    fn with_record<T>(
        &self,
        has_indices: bool,
        visit: impl FnOnce(Record<'_>) -> models::Result<T>,
    ) -> Result<T> {
        guarded(|| {
            if has_indices {
                let entries = self.0.iter().map(|(name, cell)| entry(name, cell));
                let (indices, values): (Vec<_>, Vec<_>) = entries.collect::<Result<_>>()?;
                return Ok(visit(Record::sparse(&indices, &values))?);
            }
            let fields: Vec<_> =
                self.0.iter().map(|(name, cell)| (&**name, cell.value())).collect();
            Ok(visit(Record::named(&fields))?)
        })
    }
}

fn entry(name: &str, cell: &Cell) -> Result<(u32, f64)> {
    match (name.parse(), cell.value()) {
        (Ok(index), models::Value::Number(number)) => Ok((index, number)),
        (Ok(index), models::Value::Integer(integer)) => Ok((index, integer as f64)),
        _ => Err(Failure::value(format!(
            "the model was trained on sparse rows, so {name:?} must be an index that holds a number"
        ))),
    }
}
