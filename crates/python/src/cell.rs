//! A Python object as the value of one cell.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt, PyString};
use regretless::data::{Encoder, Labels, Layout, Record, RowBuffer, Schema, Value};

use crate::errors::{Result, guarded};

/// A text stays in its Python object, and can be read without the GIL.
pub(crate) enum Cell {
    Plain(Value<'static>),
    Text(PyBackedStr),
}

impl Cell {
    /// The value of `object`, which is in `column`.
    pub(crate) fn of(object: &Bound<'_, PyAny>, column: &str) -> PyResult<Self> {
        static PLAIN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if let Some(cell) = Self::of_builtin(object)? {
            return Ok(cell);
        }
        let plain = PLAIN.import(object.py(), "regretless._cells", "plain")?;
        Self::of_builtin(&plain.call1((object, column))?)?
            .ok_or_else(|| PyTypeError::new_err(format!("column {column:?} has an unknown type")))
    }

    fn of_builtin(object: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        Ok(Some(if let Ok(number) = object.cast::<PyFloat>() {
            Self::Plain(Value::Number(number.value()))
        } else if object.is_instance_of::<PyString>() {
            Self::Text(object.extract()?)
        } else if object.is_instance_of::<PyInt>() {
            let integer = object.extract().map(Value::Integer);
            Self::Plain(integer.or_else(|_| object.extract().map(Value::Number))?)
        } else if object.is_none() {
            Self::Plain(Value::Missing)
        } else {
            return Ok(None);
        }))
    }

    pub(crate) fn value(&self) -> Value<'_> {
        match self {
            Self::Plain(value) => *value,
            Self::Text(text) => Value::Text(text),
        }
    }
}

/// The name that a model gives to the class `label`, unless it takes the label for a missing one.
#[pyfunction]
pub(crate) fn class_name(label: &str) -> Result<Option<String>> {
    guarded(|| {
        let encoder = Encoder::new(Schema::new(Layout::new().with_labels(Labels::Classes)));
        let mut buffer = RowBuffer::new();
        let row = encoder.encode(Record::named(&[]).with_label(label), &mut buffer)?;
        Ok(row.class().map(str::to_owned))
    })
}

/// Whether a model of two classes reads `label` as its `positive` one, which is 1 by default.
#[pyfunction]
pub(crate) fn is_positive(label: &str, positive: Option<String>) -> Result<bool> {
    guarded(|| {
        let layout = Layout::new().with_labels(positive.map_or(Labels::Binary, Labels::Positive));
        let (encoder, mut buffer) = (Encoder::new(Schema::new(layout)), RowBuffer::new());
        Ok(encoder.encode(Record::named(&[]).with_label(label), &mut buffer)?.label() > Some(0.0))
    })
}
