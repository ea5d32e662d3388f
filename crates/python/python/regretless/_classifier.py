"""Two classes or more."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks
from ._cells import is_null
from ._checks import Floats
from ._classes import ManyClasses, TwoClasses, as_array, distinct, in_order
from ._columns import Column
from ._estimator import Estimator, Row
from ._parameters import Parameters
from ._targets import labels_of, weights_of

LOSSES = ("logistic", "hinge", "softmax")


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(Estimator):
    """A linear classifier for two classes or more, with any labels and nothing to tune.

    >>> from regretless import Classifier
    >>> model = Classifier().fit({"legs": [2, 4, 8] * 100}, ["hen", "cat", "spider"] * 100)
    >>> model.predict({"legs": [8, 2]}).tolist()
    ['spider', 'hen']
    >>> model.learn_one({"legs": 6}, "ant")
    >>> model.classes_.tolist()
    ['ant', 'cat', 'hen', 'spider']

    `loss` is "logistic", "hinge" or "softmax". By default it is logistic for two classes, and softmax for more or
    while their number is unknown. With `positive`, that label is one class and all others are the other.
    `class_weight` weighs the classes in the loss: "balanced", or a dict by label. With two classes, `predict` and
    `evaluate` take the second where its probability is above `threshold`, which needs no new fit.
    """

    loss: str | None = None
    positive: Any = None
    class_weight: Literal["balanced"] | Mapping[Any, float] | None = None
    threshold: float | None = None

    def partial_fit(
        self,
        X: Any,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        validate: tuple[Any, Any] | None = None,
        keep_if_better: bool = False,
    ) -> Self:
        """Learns from more rows, once each and in their order. An error or Ctrl-C changes nothing.

        The first call may list all `classes`. Without them, first rows that show two classes start a model of two.
        With `keep_if_better`, the model stays as it was if it would be worse on `validate=(X, y)`.
        """
        new = copy.copy(self)
        if self.__sklearn_is_fitted__():
            new._classes = copy.copy(self._classes)
        elif classes is not None:
            vars(new)["_announced"] = np.asarray(classes)
        return self._partial_fit(new, (X, y, sample_weight), validate, keep_if_better)

    def learn_one(self, x: Row, y: Any, w: float = 1.0) -> None:
        """Learns from one row, a dict of values by name, with the weight `w`. A refused row changes nothing.

        A first label of True or False starts a model of two classes, and any other one that takes new classes.
        """
        try:
            model, classes = self._model, self._classes
        except AttributeError:
            return self._learn_first(x, y, w)
        code = classes.code(y)
        model.learn_one(x if type(x) is dict else dict(x), code, w)
        if type(classes) is ManyClasses and y not in classes.names and code not in classes.by_name:
            classes.add(y)
        return None

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row."""
        if (threshold := self._threshold()) is not None:
            return self.classes_[(self.predict_proba(X)[:, 1] > threshold).astype(np.intp)]
        margins = self.decision_function(X)
        positions: NDArray[np.intp] = margins.argmax(axis=1) if margins.ndim == 2 else (margins > 0).astype(np.intp)
        return self.classes_[positions]

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`, for each row."""
        self._require_probabilities()
        chances = self._predicted(X, margins=False)
        if isinstance(self._classes, TwoClasses):
            return np.column_stack([1 - chances, chances])
        return self._by_class(chances, unseen=0.0)

    def decision_function(self, X: Any) -> Floats:
        """The margins: with two classes one for each row, in favour of the second, and otherwise one for each class."""
        margins = self._predicted(X, margins=True)
        if isinstance(self._classes, TwoClasses):
            return margins
        margins = self._by_class(margins, unseen=-np.inf)
        return margins[:, 1] - margins[:, 0] if margins.shape[1] == 2 else margins

    def predict_one(self, x: Row) -> Any:
        """The likeliest class of one row, or None before the model has learned."""
        if getattr(self, "_loss", None) == "hinge":
            return self._classes.labels()[self._model.predict_one(dict(x)) > 0]
        chances = self.predict_proba_one(x)
        if chances and (threshold := self._threshold()) is not None:
            negative, positive = chances
            return positive if chances[positive] > threshold else negative
        return max(chances, key=chances.__getitem__, default=None)

    def predict_proba_one(self, x: Row) -> dict[Any, float]:
        """The probability of each class for one row. There are none before the model has learned."""
        if not hasattr(self, "_model"):
            return {}
        self._require_probabilities()
        row, classes = x if type(x) is dict else dict(x), self._classes
        if isinstance(classes, TwoClasses):
            chance = self._model.predict_one(row)
            return {classes.negative: 1 - chance, classes.positive: chance}
        seen = dict(zip(self._model.classes(), self._model.probabilities_one(row), strict=True))
        return {label: seen.get(name, 0.0) for label, name in classes.names.items()}

    def explain(self, X: Any, top: int | None = None) -> list[dict[str, Any]]:
        rows = super().explain(X, top)
        if isinstance(self._classes, ManyClasses):
            for row in rows:
                row["prediction"] = self._classes.by_name[row["prediction"]]
        return rows

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of rows whose class is predicted rightly."""
        predicted = self.predict(X)
        given, codes = distinct(labels_of(y, len(predicted)))
        truths = as_array([self._classes.class_of(label) for label in given])[codes]
        return float(np.average(truths == predicted, weights=weights_of(sample_weight, len(predicted))))

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, in the order of the columns of `predict_proba`."""
        _ = self._fitted
        return as_array(self._classes.labels())

    @property
    def weights_(self) -> dict[Any, Any]:
        """Each feature's weight by its name, leaving out zeros. Under softmax, such a dict for each class."""
        return self._per_class([dict(weights) for _, weights in self._fitted.weights()])  # type: ignore[no-any-return]

    @property
    def intercept_(self) -> Any:
        """The constant term. Under softmax, a dict with that of each class."""
        return self._per_class([intercept for intercept, _ in self._fitted.weights()])

    def _per_class(self, values: list[Any]) -> Any:
        if isinstance(self._classes, TwoClasses):
            return values[0]
        return {self._classes.by_name[name]: it for name, it in zip(self._model.classes(), values, strict=True)}

    def _by_class(self, values: Floats, unseen: float) -> Floats:
        """From the order in which the model met its classes to that of `classes_`."""
        met = self._model.classes()
        places = {self._classes.code(label): at for at, label in enumerate(self._classes.labels())}
        table = np.full((len(values) // max(len(met), 1), len(places)), unseen)
        table[:, [places[name] for name in met]] = values.reshape(len(table), len(met))
        return table

    def _require_probabilities(self) -> None:
        if getattr(self, "_loss", None) == "hinge":
            raise AttributeError('loss="hinge" gives no probabilities: use decision_function')

    def _threshold(self) -> float | None:
        if self.threshold is None:
            return None
        if not 0 <= (threshold := _checks.number("threshold", self.threshold)) <= 1:
            raise ValueError(f"`threshold` must be between 0 and 1, but is {threshold}")
        if getattr(self, "_loss", "logistic") != "logistic":
            raise ValueError(f"`threshold` needs two classes and the logistic loss, but the loss is {self._loss}")
        return threshold

    def _revisable(self) -> dict[str, Any]:
        return super()._revisable() | {"class_weight": self._class_weights()}

    def _class_weights(self) -> str | list[tuple[str, float]] | None:
        """`class_weight`, with its labels as the model is given them."""
        weights = self.class_weight
        if weights is None or isinstance(weights, str):
            return weights
        if not isinstance(weights, Mapping):
            raise TypeError(f'`class_weight` must be "balanced" or a dict, but is {weights!r}')
        return [(str(self._classes.code(it)), _checks.number("class_weight", weights[it])) for it in weights]

    def _gains_from_second_pass(self, rows: int) -> bool:
        return rows < 10_000

    def _begin(self, labels: NDArray[Any], *, is_whole: bool) -> dict[str, Any]:
        loss = None if self.loss is None else _checks.text("loss", self.loss).strip().lower()
        if loss not in (None, *LOSSES):
            raise ValueError(f"a classifier's `loss` must be logistic, hinge or softmax, but is {self.loss!r}")
        announced = vars(self).pop("_announced", None)
        known = in_order([it for it in distinct(labels if announced is None else announced)[0] if not is_null(it)])
        if len(known) > 2 and any(
            isinstance(it, float) and not (math.isfinite(it) and it.is_integer()) for it in known
        ):
            raise ValueError("Unknown label type: y is continuous; use Regressor, or give the classes as strings")
        if any(isinstance(it, float) and math.isinf(it) for it in known):
            raise ValueError("y contains infinity")
        if is_whole and len(known) < 2:
            raise ValueError(f"y must have two classes or more, but has {len(known)} class: {known}")
        self._classes = self._chosen_classes(known, loss)
        if isinstance(self._classes, ManyClasses):
            self._loss = "softmax"
            for label in known:
                self._classes.add(label)
            return {"loss": self._loss, "class_weight": self._class_weights()}
        self._loss, two = loss or "logistic", self._classes
        if is_whole and two.positive not in map(two.class_of, known):
            raise ValueError(f"no label in y is `positive`, {self.positive!r}")
        negative = None if two.takes_any or two.name is None else str(two.negative)
        return {"loss": self._loss, "positive": two.name, "negative": negative, "class_weight": self._class_weights()}

    def _chosen_classes(self, known: list[Any], loss: str | None) -> TwoClasses | ManyClasses:
        if self.positive is not None:
            return TwoClasses.against_rest(self.positive)
        if loss == "softmax" or (loss is None and len(known) > 2):
            return ManyClasses()
        if len(known) > 2:
            raise ValueError(
                f'loss="{loss}" is for two classes, but y has {len(known)}: leave it out, or set `positive`'
            )
        if len(known) == 2:
            return TwoClasses(*known)
        if all(isinstance(it, bool | np.bool_) for it in known):
            return TwoClasses(False, True)
        if (
            loss is None
            and self.method == "auto"
            and not (self.set or self.certify or self.implicit or self.optimistic)
        ):
            return ManyClasses()
        if known[0] in (-1, 0, 1):
            return TwoClasses(-1 if known[0] == -1 else 0, 1)
        raise ValueError(f"one label, {known[0]!r}, cannot tell the two classes: set `positive`, or pass `classes`")

    def _encoded(self, labels: NDArray[Any], *, learns: bool) -> Column:
        levels, codes = distinct(labels)
        if learns and isinstance(self._classes, ManyClasses):
            for label in levels:
                if self._classes.code(label) not in self._classes.by_name:
                    self._classes.add(label)
        return Column(len(codes), codes.__getitem__, [self._classes.code(label) for label in levels])

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags


Classifier.__doc__ = f"{Classifier.__doc__}{Parameters.__doc__}"
