"""Minimizing one convex function."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _checks, _native
from ._checks import Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Solution:
    """What `minimize` found: the function at `point` is at most `gap` above its least value on the set."""

    point: Floats
    gap: float
    rounds: int


def minimize(
    gradient: Callable[[Floats], ArrayLike],
    *,
    set: str,
    dim: int,
    rounds: int = 1000,
    target: float | None = None,
    exact: bool = False,
) -> Solution:
    """Minimizes a convex function over `set` from its gradients, with no step to choose, and bounds the gap.

    Gradients may be unbiased estimates, and the gap then holds at a risk of 5%. If they are `exact`, it always holds.
    With a `target`, it stops at that gap, and raises `ValueError` if the `rounds` run out first.

    >>> solution = minimize(lambda x: x - [3.0, 4.0], set="l2:1", dim=2, exact=True)
    >>> solution.point.round(3).tolist(), solution.gap < 1e-4
    ([0.6, 0.8], True)
    """
    point, gap, taken = _native.minimize(
        lambda at: _checks.vector("gradient", gradient(np.frombuffer(at))),
        _checks.text("set", set),
        _checks.count("dim", dim),
        _checks.count("rounds", rounds, 64),
        target,
        _checks.switch("exact", exact),
    )
    return Solution(point=np.frombuffer(point), gap=gap, rounds=taken)
