"""Spark ML estimators that take a DataFrame's raw columns. They need PySpark 4, and this package on every executor.

    model = regretless.spark.Classifier(labelCol="won").fit(frame)
    model.transform(new).select("prediction", "probability")
    model.to_local().save("won.model")

A sample settles the encoder, shards go on from it, and a tree merges their models.
"""

from ._estimators import Classifier, Regressor
from ._models import ClassifierModel, RegressorModel

__all__ = ["Classifier", "ClassifierModel", "Regressor", "RegressorModel"]
