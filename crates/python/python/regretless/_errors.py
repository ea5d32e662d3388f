"""Warnings, and the classes that scikit-learn expects where it is in use."""

import inspect
import sys
import warnings
from typing import Any


class RegretlessWarning(UserWarning):
    """The model is probably bad, its figures are too good, or the rows were not read as meant."""


class _NotFittedError(ValueError, AttributeError):
    """The model has not learned yet."""


def warn(message: str, category: type[Warning] = RegretlessWarning) -> None:
    """Warns at the nearest caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def sklearn_class(name: str, otherwise: type) -> Any:
    """One of `sklearn.exceptions`. Nobody can catch it without having imported it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


def not_fitted(model: object) -> Any:
    message = f"this {type(model).__name__} is not fitted yet: call fit, partial_fit or learn_one first"
    return sklearn_class("NotFittedError", _NotFittedError)(message)
