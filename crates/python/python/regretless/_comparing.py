"""What changed between two models."""

from typing import Any

from . import _checks, _native
from ._estimator import Estimator


def diff(old: Estimator, new: Estimator, top: int = 20) -> dict[str, Any]:
    """How `new` differs from `old`, with the fields of `regretless diff --json`.

    They are its `settings`, the statistics and effects of its `columns`, the `top` `weights` that moved most, its
    further `runs`, and the columns whose rows have `changed`.

    >>> import copy, regretless
    >>> old = regretless.Regressor().fit({"size": range(200)}, range(200))
    >>> new = copy.copy(old).partial_fit({"size": range(200)}, range(200))
    >>> regretless.diff(old, new)["rows"]
    [200, 400]
    """
    for name, model in (("old", old), ("new", new)):
        if not isinstance(model, Estimator):
            raise TypeError(f"`{name}` must be a Classifier or a Regressor, but is {model!r}")
    return _native.diff(old._fitted, new._fitted, _checks.count("top", top))
