//! The library's reports as plain dictionaries and lists, with the fields of the command line's JSON.

use ciborium::Value;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde::Serialize;

use crate::errors::{Failure, Result};

pub(crate) fn plain<'py>(py: Python<'py>, report: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    let value = Value::serialized(report).map_err(|error| Failure::value(error.to_string()))?;
    Ok(converted(py, &value)?)
}

fn converted<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Integer(integer) => i128::from(*integer).into_bound_py_any(py),
        Value::Float(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            let items = items.iter().map(|item| converted(py, item));
            Ok(PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
        Value::Map(fields) => {
            let all = PyDict::new(py);
            for (key, value) in fields {
                all.set_item(converted(py, key)?, converted(py, value)?)?;
            }
            Ok(all.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}
