"""One value of any type, as a number, a text or nothing."""

import datetime
import decimal
import enum
import numbers
import sys
import uuid

import numpy as np


def is_null(value: object) -> bool:
    """Whether `value` is None, NaN, NaT or pandas' NA."""
    if value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
        return True
    return isinstance(value, numbers.Number | datetime.date | np.generic) and bool(value != value)


def is_date(value: object) -> bool:
    return isinstance(value, datetime.date | np.datetime64)


def plain(value: object, column: str) -> float | str | None:
    """The compiled module calls this for every type that it does not know."""
    if is_null(value):
        return None
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return float(np.timedelta64(value) / np.timedelta64(1, "s"))
    if isinstance(value, np.integer | np.bool_):
        return int(value)
    if isinstance(value, numbers.Real | decimal.Decimal):
        return float(value)
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(" ", "seconds")
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, "s")).replace("T", " ")
    if isinstance(value, datetime.date | datetime.time | uuid.UUID | enum.Enum):
        return str(value)
    raise TypeError(
        f"column {column!r} holds a value of type {type(value).__name__}: "
        "the argument must be a string, a number, a date or None"
    )
