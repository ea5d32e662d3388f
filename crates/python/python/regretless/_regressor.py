"""A number."""

import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks
from ._checks import Floats
from ._classifier import LOSSES
from ._columns import Column, column_of
from ._estimator import Estimator, Row
from ._parameters import Parameters
from ._targets import labels_of, weights_of


@dataclass(kw_only=True, eq=False, repr=False)
class Regressor(Estimator):
    """A linear model of a number, with nothing to tune.

    >>> from regretless import Regressor
    >>> sizes = list(range(200))
    >>> model = Regressor().fit({"size": sizes}, [3 * size + 40 for size in sizes])
    >>> round(model.predict_one({"size": 100})), round(model.weights_["size"], 1)
    (340, 3.0)

    `loss` is "squared", "absolute", "huber:δ", "quantile:τ" or "poisson".
    """

    loss: str = "squared"

    def partial_fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learns from more rows, once each and in their order. An error or Ctrl-C changes nothing."""
        return self._become(copy.copy(self)._partial_fit(X, y, sample_weight))

    def learn_one(self, x: Row, y: Any, w: float = 1.0) -> None:
        """Learns from one row, a dict of values by name, with the weight `w`. A refused row changes nothing."""
        try:
            model = self._model
        except AttributeError:
            return self._learn_first(x, y, w)
        return model.learn_one(x if type(x) is dict else dict(x), y, w)

    def predict(self, X: Any) -> Floats:
        """The prediction for each row."""
        return self._predicted(X, margins=False)

    def predict_one(self, x: Row) -> float:
        """The prediction for one row, which is 0 before the model has learned."""
        return self._model.predict_one(x if type(x) is dict else dict(x)) if hasattr(self, "_model") else 0.0

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R²: one less the squared error over that of the labels' mean."""
        predicted = self.predict(X)
        labels, weights = _checks.vector("y", labels_of(y, len(predicted))), weights_of(sample_weight, len(predicted))
        error = np.average((labels - predicted) ** 2, weights=weights)
        spread = np.average((labels - np.average(labels, weights=weights)) ** 2, weights=weights)
        return float(1 - error / spread if spread else error == 0)

    @property
    def weights_(self) -> dict[str, float]:
        """Each feature's weight by its name, leaving out zeros."""
        return dict(self._fitted.weights()[0][1])

    @property
    def intercept_(self) -> float:
        """The constant term."""
        return self._fitted.weights()[0][0]

    def _begin(self, labels: NDArray[Any], *, is_whole: bool) -> dict[str, Any]:
        if _checks.text("loss", self.loss).strip().lower() in LOSSES:
            raise ValueError(f"loss={self.loss!r} is for classes: use Classifier")
        return {"loss": self.loss}

    def _encoded(self, labels: NDArray[Any], *, learns: bool) -> Column:
        return column_of("y", labels)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags


Regressor.__doc__ = f"{Regressor.__doc__}{Parameters.__doc__}"
