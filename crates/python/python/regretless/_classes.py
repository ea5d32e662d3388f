"""Python's labels, of any type, beside the texts that a model keeps for them."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._cells import is_null


@dataclass
class TwoClasses:
    """The classes of a model with one margin. If it `takes_any`, all but the positive label are negative."""

    negative: Any
    positive: Any
    takes_any: bool = False

    def __post_init__(self) -> None:
        is_plain = not self.takes_any and (self.negative, self.positive) == (0, 1)
        self.name = None if is_plain else str(self.positive)
        # The model compares texts in any letter case, so the negative label is not given as it is.
        self._codes: tuple[object, object] = (0, 1) if is_plain else (f"not {self.name}", self.name)

    @classmethod
    def against_rest(cls, positive: Any) -> "TwoClasses":
        return cls(f"not {positive}", positive, takes_any=True)

    def labels(self) -> list[Any]:
        return [self.negative, self.positive]

    def class_of(self, label: Any) -> Any:
        """The class that `label` counts as."""
        if self.takes_any:
            is_positive = label == self.positive or str(label).strip().lower() == str(self.name).strip().lower()
            return self.positive if is_positive else self.negative
        return self.negative if self.name is None and label == -1 else label

    def named(self, name: str) -> Any:
        """The class of a label as a file spells it."""
        return self.positive if _native.is_positive(name, self.name) else self.negative

    def code(self, label: Any) -> object:
        """What the model is given for `label`."""
        if type(label) not in (bool, int, str) and is_null(label):
            return None
        label = self.class_of(label)
        if label == self.positive:
            return self._codes[1]
        if label == self.negative:
            return self._codes[0]
        raise ValueError(
            f"the label {label!r} is neither of the model's two classes, {self.negative!r} and {self.positive!r}; "
            'to learn more, start with partial_fit(classes=...) or loss="softmax"'
        )


@dataclass
class ManyClasses:
    """The classes of a softmax model, which may grow."""

    names: dict[Any, str] = field(default_factory=dict)
    by_name: dict[str, Any] = field(default_factory=dict)

    def labels(self) -> list[Any]:
        return in_order(self.names)

    def class_of(self, label: Any) -> Any:
        """The class that `label` counts as."""
        return label if label in self.names else self.by_name.get(str(label), label)

    def named(self, name: str) -> Any:
        """The class of a label as a file spells it."""
        return self.by_name.get(_native.class_name(name) or name, name)

    def code(self, label: Any) -> str | None:
        """What the model is given for `label`."""
        if (known := self.names.get(label)) is not None or is_null(label):
            return known
        name = _native.class_name(str(label))
        if name is None:
            raise ValueError(f"the label {label!r} spells a missing value: give its class another name")
        return name

    def add(self, label: Any) -> None:
        if label not in self.names and (name := self.code(label)) is not None:
            if name in self.by_name:
                raise ValueError(f"the labels {label!r} and {self.by_name[name]!r} are spelled alike")
            self.names[label], self.by_name[name] = name, label

    def __copy__(self) -> "ManyClasses":
        return ManyClasses(dict(self.names), dict(self.by_name))


def in_order(labels: Iterable[Any]) -> list[Any]:
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=repr)


def distinct(labels: NDArray[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    """The labels that occur, and the position of each row's among them."""
    if labels.dtype.kind in "biufU":
        levels, codes = np.unique(labels, return_inverse=True)
        return levels.tolist(), codes
    positions: dict[Any, int] = {}
    codes = np.fromiter((positions.setdefault(it, len(positions)) for it in labels), np.intp, len(labels))
    return list(positions), codes


def as_array(labels: list[Any]) -> NDArray[Any]:
    """Numbers as numbers, and anything else as it is."""
    if all(isinstance(it, numbers.Real | np.bool_) for it in labels):
        return np.array(labels)
    return np.fromiter(labels, dtype=object, count=len(labels))


def parsed(names: list[str]) -> list[Any]:
    """Saved names as numbers or as booleans if all of them are spelled so, and otherwise as they are."""
    if set(names) <= {"False", "True"}:
        return [name == "True" for name in names]
    for kind in (int, float):
        try:
            values = [kind(name) for name in names]
        except ValueError:
            continue
        if all(str(value) in (name, f"{name}.0") for value, name in zip(values, names, strict=True)):
            return values if np.isfinite(np.array(values, dtype=float)).all() else names
    return names
