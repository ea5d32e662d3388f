//! Vectors cross the border as buffers, which NumPy reads and writes with no crate of its own.

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// An array of `float64`.
pub(crate) type Floats = PyBuffer<f64>;

/// The bytes of `values`, for `numpy.frombuffer`.
pub(crate) fn to_bytes<'py>(py: Python<'py>, values: &[f64]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, bytemuck::cast_slice(values))
}
