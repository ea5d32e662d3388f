"""What the classifier and the regressor share: reading rows, training on them, and saving."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from ._cells import is_date, is_null
from ._checks import Floats
from ._classes import distinct
from ._columns import Column
from ._errors import not_fitted, warn
from ._frame import Frame, frame_of
from ._parameters import COLUMN_LISTS, REVISABLE, Parameters
from ._progress import progress_line
from ._table import Table
from ._targets import labels_of, weights_of

Row = Mapping[Any, Any]
# A model to go on with and the arguments that have changed, or the settings of a new one.
_Start = tuple[_native.Model, dict[str, Any]] | dict[str, Any]

# With rows to validate on, a run stops when two passes in a row bring nothing.
_MOST_PASSES = 20


class Estimator(Parameters, ABC):
    summary_: dict[str, Any]
    """The figures of the last `fit` or `partial_fit`, under the names of the command line's JSON."""
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    _model: _native.Model
    # The arguments that a trained model can change, as it last heard of them.
    _heeded: dict[str, Any]

    @abstractmethod
    def _begin(self, labels: NDArray[Any], *, is_whole: bool) -> dict[str, Any]:
        """Prepares for a new model, given its first labels or all. Returns its loss and its names for labels."""

    @abstractmethod
    def _encoded(self, labels: NDArray[Any], *, learns: bool) -> Column:
        """The labels as the model reads them."""

    def _revisable(self) -> dict[str, Any]:
        """The arguments that a trained model can change, as the compiled module takes them."""
        arguments = self._checked()
        return {name: arguments[name] for name in REVISABLE}

    def _gains_from_second_pass(self, rows: int) -> bool:
        """Whether the default learner does, on held-out rows. In regression it has not been seen to."""
        return False

    def fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, *, validate: tuple[Any, Any] | None = None
    ) -> Self:
        """Trains a new model on all rows, in a random order.

        `X` is a pandas or polars frame, an Arrow table, an array, a sparse matrix, a dict of columns or a list of
        dicts. With `validate=(X, y)`, it keeps the pass that is best on those rows. An error or Ctrl-C changes nothing.
        """
        new = copy.copy(self)
        for name in ("_model", "n_features_in_", "feature_names_in_"):
            vars(new).pop(name, None)
        arguments = self._checked()
        start, table = new._prepare(X, y, sample_weight, arguments, is_whole=True)
        if not (self.drift or self.delay) if self.shuffle is None else self.shuffle:
            table.order = np.random.default_rng(self.seed).permutation(table.size)
        run = arguments | {"validate": None if validate is None else new._validation(validate, table)}
        if self.passes is not None:
            return self._become(new._train(start, table, run))
        if validate is not None or self.holdout is not None:
            return self._become(new._train(start, table, run | {"passes": _MOST_PASSES}))
        first = new._train(start, table, run | {"passes": 1}).summary_
        is_plain = first["method"] == "auto" and not (self.drift or self.delay or self.certify)
        if self._gains_from_second_pass(table.size) and is_plain:
            # A second pass scores rows that the model knows, so only the first one's figures are reported.
            new._train(start, table, run | {"passes": 2})
            new.summary_ = first | {"total_rows": new.summary_["total_rows"]}
        return self._become(new)

    def _partial_fit(
        self,
        new: Self,
        rows: tuple[Any, ArrayLike, ArrayLike | None],
        validate: tuple[Any, Any] | None,
        keep_if_better: bool,
    ) -> Self:
        """Trains `new`, which is a copy, and becomes it unless it is rejected."""
        arguments = self._checked() | {"keep_if_better": _checks.switch("keep_if_better", keep_if_better)}
        start, table = new._prepare(*rows, arguments, is_whole=False)
        validation = None if validate is None else new._validation(validate, table)
        new._train(start, table, arguments | {"passes": 1, "holdout": None, "validate": validation, "regret": False})
        if new.summary_.get("rejected"):
            new.summary_["warnings"].append("the new model is worse on `validate`, so the old one is kept")
            vars(new).update(vars(self) | {"summary_": new.summary_})
        return self._become(new)

    def _become(self, new: Self) -> Self:
        self.__dict__ = vars(new)
        for message in self.summary_["warnings"]:
            warn(message)
        return self

    def _train(self, start: _Start, table: Table, run: dict[str, Any]) -> Self:
        with table.locating_errors(), progress_line(self.progress) as progress:
            rows = table.native(skip_bad_rows=run["skip_bad_rows"])
            self._model, self.summary_ = _native.train(start, rows, run | {"progress": progress})
        self._heeded = self._revisable()
        self.summary_["warnings"] = [table.located(it) for it in self.summary_["warnings"]]
        return self

    def _prepare(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None, arguments: dict[str, Any], *, is_whole: bool
    ) -> tuple[_Start, Table]:
        """The model to go on with or the settings of a new one, and the rows to learn from."""
        frame = frame_of(X)
        if frame.size == 0 or frame.width == 0:
            lack, shape = "feature(s)" if frame.size else "sample(s)", (frame.size, frame.width)
            raise ValueError(f"X has 0 {lack} (shape={shape}) while a minimum of 1 is required.")
        labels, weights = labels_of(y, frame.size), weights_of(sample_weight, frame.size)
        start: _Start
        if self.__sklearn_is_fitted__():
            changed = {name: it for name, it in self._revisable().items() if it != self._heeded[name]}
            start, table = (self._model, changed), self._matched(frame, changed.get("ignore"), learns=True)
        else:
            table = self._first_table(frame, arguments)
            _warn_of_identifiers(table, arguments)
            start = arguments | self._begin(labels, is_whole=is_whole) | _settings_from(table, y, arguments)
        table.labels, table.weights = self._encoded(labels, learns=True), weights
        return start, table

    def _first_table(self, frame: Frame, arguments: dict[str, Any]) -> Table:
        self.n_features_in_ = frame.width
        if frame.is_sparse:
            return Table("X", frame.size, {}, frame.compressed())
        if frame.matrix is None:
            self.feature_names_in_ = np.array(frame.names, dtype=object)
        known = {name.lower() for name in frame.names}
        for argument in COLUMN_LISTS:
            for name in arguments[argument]:
                if name.lower() not in known:
                    raise ValueError(f"`{argument}` names {name!r}, but the columns of X are {_some(frame.names)}")
        return Table("X", frame.size, frame.columns(set(frame.names), arguments["ignore"]))

    def _matched(self, frame: Frame, ignored: list[str] | None = None, *, learns: bool) -> Table:
        if ignored is None:
            ignored = self._fitted.arguments()["ignore"] or []
        return self._laid_out("X", frame, self._fitted.columns(), ignored, learns=learns)

    def _laid_out(self, name: str, frame: Frame, known: list[str] | None, ignored: Any, *, learns: bool) -> Table:
        """The rows of `frame` under the `known` columns, or with indices if there are none."""
        if frame.matrix is not None:
            if known and len(known) <= len(getattr(self, "feature_names_in_", ())):
                # A model has no column for one that was always missing.
                known = list(self.feature_names_in_)
            width = getattr(self, "n_features_in_", frame.width) if known is None else len(known)
            if frame.width != width:
                expected = f"{type(self).__name__} is expecting {width} features as input"
                raise ValueError(f"X has {frame.width} features, but {expected}")
            frame.names = known or []
        if known is None or frame.is_sparse:
            return Table(name, frame.size, {}, frame.compressed())
        given, wanted = {it.lower() for it in (*frame.names, *ignored)}, {it.lower() for it in known}
        lacking = [it for it in known if it.lower() not in given]
        if lacking and (not frame.has_gaps or len(lacking) == len(known)):
            advice = "; to go on without them, add them to `ignore`" if learns else ""
            raise ValueError(f"{name} lacks columns that the model was trained on: {_some(lacking)}{advice}")
        read = {it for it in frame.names if learns or it.lower() in wanted}
        return Table(name, frame.size, frame.columns(read, ignored))

    def _validation(self, validate: tuple[Any, Any], training: Table) -> _native.Table:
        if not isinstance(validate, tuple | list) or len(validate) != 2:
            raise TypeError("`validate` must be a pair (X, y)")
        frame, known = frame_of(validate[0]), list(training.columns) if training.sparse is None else None
        table = self._laid_out("validate", frame, known, self._checked()["ignore"], learns=False)
        table.labels = self._encoded(labels_of(validate[1], frame.size), learns=False)
        return table.native(skip_bad_rows=bool(self.skip_bad_rows))

    def _learn_first(self, x: Row, y: Any, w: float) -> None:
        """Starts a model on one row."""
        new, labels = copy.copy(self), np.empty(1, dtype=object)
        labels[0] = y
        new._model = _native.Model.untrained(self._checked() | new._begin(labels, is_whole=False))
        new._heeded = new._revisable()
        new.learn_one(x, y, w)
        self.__dict__ = vars(new)
        for name, value in dict(x).items():
            if is_date(value) and not is_null(value) and str(name) not in self._checked()["ignore"]:
                warn(f"each date in {name!r} is a category; start with fit or partial_fit to learn trends and seasons")

    @abstractmethod
    def learn_one(self, x: Row, y: Any, w: float = 1.0) -> None:
        """Learns from one row, a dict of values by name, with the weight `w`. A refused row changes nothing."""

    def _predicted(self, X: Any, *, margins: bool) -> Floats:
        model = self._fitted
        table = self._matched(frame_of(X), learns=False)
        with table.locating_errors():
            values, messages = model.predict(table.native(), margins)
        for message in messages:
            warn(table.located(message))
        return np.frombuffer(values)

    def explain(self, X: Any, top: int | None = None) -> list[dict[str, Any]]:
        """Why each row got its prediction, with the fields of `regretless predict --explain`.

        `contributions` has the `top` columns, or all, that move the row's `margin` most from `base`, a typical row's.
        With `rest`, they add up to the difference.
        """
        most = 2**31 if top is None else _checks.count("top", top)
        table = self._matched(frame_of(X), learns=False)
        with table.locating_errors():
            rows, messages = _native.explain(self._fitted, table.native(), most)
        for message in messages:
            warn(table.located(message))
        return rows

    def evaluate(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, *, by: str | ArrayLike | None = None
    ) -> dict[str, Any]:
        """The figures of `regretless predict --score` on these rows.

        With `by`, a column's name or a value for each row, `groups` has the figures for each value.
        """
        table = self._matched(frame_of(X), learns=False)
        table.labels = self._encoded(labels_of(y, table.size), learns=False)
        table.weights = weights_of(sample_weight, table.size)
        figures = self._figures(table)
        for message in figures["warnings"]:
            warn(message)
        if by is not None:
            values, codes = distinct(_values_of(by, X, table.size))
            groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
            tables = (replace(table, size=len(rows), order=rows) for rows in groups)
            figures["groups"] = dict(zip(values, map(self._figures, tables), strict=False))
        return figures

    def _figures(self, table: Table) -> dict[str, Any]:
        with table.locating_errors():
            return _native.evaluate(self._fitted, table.native(), self._threshold())

    def _threshold(self) -> float | None:
        """The probability above which a row is called positive, if one was given."""
        return None

    @property
    def columns_(self) -> dict[str, dict[str, Any]]:
        """Each column's `type`, statistics and `effect`: how far it moves the margin, whatever its unit."""
        return {column.pop("name"): column for column in _native.memory(self._fitted)[0]}

    @property
    def label_statistics_(self) -> dict[str, Any] | None:
        """The same statistics for the label."""
        return _native.memory(self._fitted)[1]  # type: ignore[no-any-return]

    @property
    def history_(self) -> list[dict[str, Any]]:
        """The rows, the loss and the changed columns of each of the last 512 runs."""
        return list(_native.memory(self._fitted)[2])

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model in the command line's format, which `regretless.load` reads."""
        self._fitted.save(path)

    @property
    def certificate_(self) -> float | None:
        """A bound on total regret: the last run's against `certify`, or else that of all rows against `set`."""
        own = self._fitted.certificate()
        return own if self.certify is None else getattr(self, "summary_", {}).get("certificate", own)

    @property
    def _fitted(self) -> _native.Model:
        try:
            return self._model
        except AttributeError:
            raise not_fitted(self) from None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        takes = InputTags(sparse=True, allow_nan=True)
        return Tags(estimator_type=None, target_tags=TargetTags(required=True), input_tags=takes)


def _values_of(by: str | ArrayLike, X: Any, size: int) -> NDArray[Any]:
    """The value that puts each row in its group. All missing ones are None."""
    if isinstance(by, str):
        try:
            by = [row.get(by) for row in X] if isinstance(X, list) else X[by]
        except Exception as error:  # Each library has an error of its own for this.
            raise ValueError(f"`by` names {by!r}, which is not a column of X") from error
    values = np.asarray(by, dtype=object)
    if values.shape != (size,):
        raise ValueError(f"`by` must have a value for each of the {size} rows, but has shape {values.shape}")
    return np.fromiter((None if is_null(it) else it for it in values), dtype=object, count=size)


def _undeclared(table: Table, arguments: dict[str, Any]) -> dict[str, Column]:
    declared = {name.lower() for argument in COLUMN_LISTS for name in arguments[argument]}
    return {name: column for name, column in table.columns.items() if name.lower() not in declared}


def _warn_of_identifiers(table: Table, arguments: dict[str, Any]) -> None:
    if table.size < 100 or arguments["expand"] or arguments["trees"]:
        return
    for name, column in _undeclared(table, arguments).items():
        levels = column.levels or ()
        if len(levels) > 0.9 * table.size and isinstance(levels[-1], str) and not column.holds_dates:
            warn(
                f"column {name!r} has another text in nearly every row, and each is a category; "
                "name it in `text`, `date` or `ignore`, convert it to numbers, or set expand=True"
            )


def _settings_from(table: Table, y: object, arguments: dict[str, Any]) -> dict[str, Any]:
    """What a frame knows that a file does not: which columns are dates, and the label's name."""
    dates = [name for name, column in _undeclared(table, arguments).items() if column.holds_dates]
    label = getattr(y, "name", None)
    is_free = isinstance(label, str) and label.strip().lower() not in {"", *(it.lower() for it in table.columns)}
    return {"date": arguments["date"] + dates, "label": label if is_free and table.columns else None}


def _some(names: list[str]) -> str:
    return ", ".join(map(repr, names[:10])) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
