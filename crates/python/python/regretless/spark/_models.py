"""The fitted models, which add their predictions to a DataFrame."""

import copy
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pyarrow as pa
from pyspark.ml import Model
from pyspark.ml.functions import array_to_vector
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLReadable, MLReader, MLWritable, MLWriter
from pyspark.sql import Column, DataFrame, functions, types

import regretless

from .._checks import Floats
from . import _storage
from ._inputs import Inputs, chunks
from ._params import ClassifierParams, SharedParams, respelled
from ._tasks import Learner

_SCORES = "_regretless_scores"


@dataclass(frozen=True)
class Trained:
    local: Learner
    inputs: Inputs
    summary: dict[str, Any]


class FittedModel(SharedParams, Model, MLReadable[Any], MLWritable):
    _trained: Trained

    @abstractmethod
    def _outputs(self, scores: Column) -> list[tuple[str, Column]]:
        """The name and the value of each column to add, given what `_scores` gave."""

    def _holding(self, trained: Trained) -> Self:
        self._trained = trained
        return self

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of the fit: its rows, shards and rounds, the losses, and any warnings."""
        return copy.deepcopy(self._trained.summary)

    def to_local(self) -> Any:
        """A copy as a `regretless.Classifier` or `Regressor`, which predicts, learns and saves without Spark."""
        local = copy.deepcopy(self._trained.local)
        local.summary_ = self.summary
        return local

    def _transform(self, dataset: DataFrame) -> DataFrame:
        local, inputs = self._trained.local, self._trained.inputs
        outputs = [(name, value) for name, value in self._outputs(functions.col(_SCORES)) if name]
        taken = {name.lower() for name in dataset.columns}
        for name, _ in outputs:
            if name.lower() in taken:
                raise ValueError(f"the DataFrame has a column {name!r} already: drop it, or rename the model's output")
        # `mapInArrow` looks each column up by its name, which fails if that has a dot or stands twice.
        own = [f"_regretless_own_{at}" for at in range(len(dataset.columns))]
        rows = dataset.select("*", *inputs.select(dataset)).toDF(*own, *inputs.aliases())
        scores = types.StructField(_SCORES, types.ArrayType(types.DoubleType()))
        scored = rows.mapInArrow(partial(_scored, local, inputs), types.StructType([*rows.select(own).schema, scores]))
        return scored.select(*own, *(value for _, value in outputs)).toDF(*dataset.columns, *(it[0] for it in outputs))

    def write(self) -> MLWriter:
        """A writer for any file system that Spark has."""
        return _Writer(self)

    @classmethod
    def read(cls) -> MLReader[Any]:
        """The reader of what `write` wrote."""
        return _Reader(cls)


class ClassifierModel(ClassifierParams, FittedModel):
    """What `Classifier.fit` gives. `transform` adds three columns, and leaves out any whose name is set to "".

    `prediction` is the likeliest label, as a double if labels are numbers. With `positive`, it is 1 or 0.
    `probability` and `rawPrediction` are vectors, with the probability and the margin of each of `classes`.
    """

    @property
    def classes(self) -> list[Any]:
        """The labels, in the order of the entries of `probability`."""
        return list(self._classifier._classes.labels())

    @property
    def _classifier(self) -> regretless.Classifier:
        assert isinstance(self._trained.local, regretless.Classifier)
        return self._trained.local

    def _outputs(self, scores: Column) -> list[tuple[str, Column]]:
        labels = self.classes if self._classifier.positive is None else [0, 1]
        labels = [it if isinstance(it, str | bool) else float(it) for it in labels]
        margins, chances = (functions.slice(scores, 2 + at * len(labels), len(labels)) for at in (0, 1))
        return [
            (self.getRawPredictionCol(), array_to_vector(margins)),
            (self.getProbabilityCol() if self._classifier._loss != "hinge" else "", array_to_vector(chances)),
            (self.getPredictionCol(), functions.get(functions.lit(labels), scores[0].cast("int"))),
        ]


class RegressorModel(FittedModel):
    """What `Regressor.fit` gives. `transform` adds `prediction`."""

    def _outputs(self, scores: Column) -> list[tuple[str, Column]]:
        return [(self.getPredictionCol(), scores[0])]


def _scored(local: Learner, inputs: Inputs, batches: Iterable[Any]) -> Iterator[Any]:
    """The user's columns of each row, and its scores."""
    for rows in chunks(batches):
        try:
            scores = _scores(local, inputs.table(rows))
        except ValueError as error:
            raise ValueError(respelled(str(error))) from None
        lists = pa.ListArray.from_arrays(np.arange(0, scores.size + 1, scores.shape[1], dtype=np.int32), scores.ravel())
        yield from rows.drop_columns(inputs.aliases()).append_column(_SCORES, lists).to_batches()


def _scores(local: Learner, table: Any) -> Floats:
    """For each row its prediction; or the place of its likeliest class, each class's margin, and each probability."""
    if isinstance(local, regretless.Regressor):
        return local.predict(table)[:, None]
    margins = local.decision_function(table)
    if margins.ndim == 1:
        logits, margins = np.column_stack([np.zeros_like(margins), margins]), np.column_stack([-margins, margins])
    else:
        logits = margins
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.column_stack([logits.argmax(axis=1), margins, odds / odds.sum(axis=1, keepdims=True)])


class _Writer(MLWriter):
    def __init__(self, model: FittedModel) -> None:
        super().__init__()
        self._model = model

    def saveImpl(self, path: str) -> None:
        trained = self._model._trained
        facts = {"inputs": list(trained.inputs.widths.items()), "summary": trained.summary}
        facts |= _storage.write(trained.local, self.sparkSession, path)
        DefaultParamsWriter.saveMetadata(self._model, path, self.sparkSession, {"regretless": facts})


class _Reader(MLReader[Any]):
    def __init__(self, kind: type[FittedModel]) -> None:
        super().__init__()
        self._kind = kind

    def load(self, path: str) -> FittedModel:
        metadata = DefaultParamsReader.loadMetadata(path, self.sparkSession)
        if metadata["class"] != f"{self._kind.__module__}.{self._kind.__name__}":
            raise ValueError(f"{path} holds a {metadata['class'].rpartition('.')[2]}, and not a {self._kind.__name__}")
        model, facts = self._kind()._resetUid(metadata["uid"]), metadata["regretless"]
        DefaultParamsReader.getAndSetParams(model, metadata)
        local = _storage.read(facts, self.sparkSession, path)
        return model._holding(Trained(local, Inputs(dict(facts["inputs"])), facts["summary"]))
