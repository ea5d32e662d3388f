"""Opening a saved model."""

from os import PathLike

from . import _native
from ._classes import ManyClasses, TwoClasses, parsed
from ._classifier import LOSSES, Classifier
from ._errors import warn
from ._regressor import Regressor


def load(path: str | PathLike[str]) -> Classifier | Regressor:
    """Opens a model that `save` or the command line wrote. It can predict, and go on learning.

    The file keeps labels as text. They come back as numbers or booleans if all of them are spelled so.
    """
    native = _native.Model.load(path)
    saved = native.arguments()
    model = Classifier() if saved["loss"] in LOSSES else Regressor()
    positive, negative = saved.pop("positive", None), saved.pop("negative", None)
    model.set_params(**{name: saved[name] for name in model.get_params() if name in saved})
    model._model = native
    if (markers := saved["missing_values"]) is not None:
        warn(f"the model's files spell a missing cell as one of {markers}; in Python, give None for it instead")
    if (columns := native.columns()) is not None:
        model.n_features_in_ = len(columns)
    if isinstance(model, Classifier):
        model._loss = saved["loss"]
        if model._loss == "softmax":
            names = dict(zip(parsed(native.classes()), native.classes(), strict=True))
            model._classes = ManyClasses(names, {name: label for label, name in names.items()})
        elif positive is None:
            model._classes = TwoClasses(0, 1)
        elif negative is None:
            model.positive = parsed([positive])[0]
            model._classes = TwoClasses.against_rest(model.positive)
        else:
            model._classes = TwoClasses(*parsed([negative, positive]))
        if isinstance(weights := saved.get("class_weight"), list):
            model.class_weight = {model._classes.named(name): weight for name, weight in weights}
    model._heeded = model._revisable()
    return model
