"""Whatever a user gives as `y` and `sample_weight`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks
from ._errors import sklearn_class, warn


def labels_of(y: Any, size: int) -> NDArray[Any]:
    if y is None:
        raise ValueError("learning requires y to be passed, but the target y is None")
    labels = np.asarray(y)
    if labels.dtype.kind == "U" and isinstance(y, list | tuple) and not all(isinstance(it, str) for it in y):
        labels = np.asarray(y, dtype=object)
    if labels.ndim == 2 and labels.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected; it is read as y.ravel()"
        warn(message, sklearn_class("DataConversionWarning", UserWarning))
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(f"y should be a 1d array of labels, but has shape {labels.shape}")
    if len(labels) != size:
        raise ValueError(f"X has {size} rows, but y has {len(labels)}")
    if labels.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    return labels


def weights_of(sample_weight: ArrayLike | None, size: int) -> _checks.Floats | None:
    if sample_weight is None:
        return None
    given = np.asarray(sample_weight)
    weights = _checks.vector("sample_weight", np.full(size, given) if given.ndim == 0 else given)
    if len(weights) != size:
        raise ValueError(f"X has {size} rows, but `sample_weight` has {len(weights)}")
    if not weights.any():
        raise ValueError("every `sample_weight` is zero")
    return weights
