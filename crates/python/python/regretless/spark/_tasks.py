"""What runs on the executors: learning a shard, and merging a few shards' models."""

import copy
import pickle
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import TaskContext

from .._classifier import Classifier
from .._errors import RegretlessWarning
from .._merging import merged_quietly
from .._regressor import Regressor
from ._inputs import Inputs, chunks
from ._rows import LABEL, WEIGHT

Learner = Classifier | Regressor

# The schema of a DataFrame of `Outcome`s. `first` is the number of the first shard that is in one.
OUTCOMES = "first long, outcome binary"


@dataclass
class Tally:
    """The figures of some runs, from the predictions that each made before it learned a row."""

    rows: int = 0
    skipped: int = 0
    total_loss: float = 0.0
    certificate: float = 0.0
    # Each under its text without numbers, since shards say alike things with figures of their own.
    warnings: dict[str, str] = field(default_factory=dict)

    def add(self, other: "Tally") -> None:
        self.rows += other.rows
        self.skipped += other.skipped
        self.total_loss += other.total_loss
        self.certificate += other.certificate
        self.warn(other.warnings.values())

    def warn(self, messages: Iterable[str]) -> None:
        for message in messages:
            self.warnings.setdefault(re.sub(r"(?<!\w)-?\d[\d.,e+-]*", "", message), message)


@dataclass
class Outcome:
    model: Learner
    tally: Tally = field(default_factory=Tally)
    # Why the rows were refused. It is not raised in the task, which Spark would only run again.
    refusal: str | None = None

    def learn(self, inputs: Inputs, rows: Any, **options: Any) -> None:
        """Has the model learn an Arrow table's rows, in their order."""
        X, y, weights = split(inputs, rows)
        y = y.view(_Labels)
        y.name = options.pop("label", None)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RegretlessWarning)
            run = self.model.partial_fit(X, y, sample_weight=weights, **options).summary_
        tally = Tally(run["rows"], run.get("skipped", 0), run["rows"] * (run["loss"] or 0), run.get("certificate") or 0)
        tally.warn(run["warnings"])
        self.tally.add(tally)

    def to_arrow(self, first: int) -> Any:
        return pa.table({"first": [first], "outcome": pa.array([pickle.dumps(self)], pa.binary())})


class _Labels(np.ndarray[Any, Any]):
    """Labels with a name, which a new model keeps."""

    name: str | None = None


def split(inputs: Inputs, rows: Any) -> tuple[Any, Any, Any]:
    """The features, the labels and any weights of an Arrow table."""
    weights = rows[WEIGHT].to_numpy() if WEIGHT in rows.column_names else None
    return inputs.table(rows), rows[LABEL].to_numpy(), weights


def learn_shard(start: Learner, inputs: Inputs, batches: Iterable[Any]) -> Iterator[Any]:
    """Has a copy of `start` learn one partition. It has no other effect, so a retry counts once."""
    outcome, task = Outcome(copy.copy(start)), TaskContext.get()
    try:
        for rows in chunks(batches):
            outcome.learn(inputs, rows)
    except ValueError as error:
        outcome = Outcome(start, refusal=str(error))
    if outcome.tally.rows or outcome.refusal:
        yield from outcome.to_arrow(0 if task is None else task.partitionId()).to_batches()


def merge_group(start: Learner, outcomes: Any) -> Any:
    """One node of the tree."""
    return merged(start, opened(outcomes), None).to_arrow(min(outcomes["first"].to_pylist()))


def opened(outcomes: Any) -> list[Outcome]:
    """Those in an Arrow table, in the order of their shards, whichever came first."""
    return [pickle.loads(it.as_py()) for it in outcomes.sort_by("first")["outcome"]]


def merged(start: Learner, outcomes: Sequence[Outcome], validate: tuple[Any, Any, Any] | None) -> Outcome:
    if refused := [outcome for outcome in outcomes if outcome.refusal]:
        return refused[0]
    try:
        total = Outcome(merged_quietly([("a shard", it.model) for it in outcomes], start, validate))
    except ValueError as error:
        return Outcome(start, refusal=str(error))
    for outcome in outcomes:
        total.tally.add(outcome.tally)
    total.tally.warn(total.model.summary_["warnings"])
    return total
