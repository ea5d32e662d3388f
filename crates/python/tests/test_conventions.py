"""scikit-learn's and River's own checks, and their tools on a raw frame."""

import numpy as np
import pytest
from river import checks, compose, datasets, evaluate, metrics, preprocessing
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import regretless

ORDER = "an online learner takes one step on a row of weight 2, and two steps on a repeated row"
EXPECTED_FAILURES = {
    "check_sample_weight_equivalence_on_dense_data": ORDER,
    "check_sample_weight_equivalence_on_sparse_data": ORDER,
}


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("model", [regretless.Classifier(), regretless.Regressor()], ids=repr)
def test_scikit_learns_checks(model):
    results = check_estimator(model, expected_failed_checks=EXPECTED_FAILURES, on_fail=None)
    assert {it["check_name"]: it["exception"] for it in results if it["status"] == "failed"} == {}
    assert {it["check_name"] for it in results if it["status"] == "xfail"} == set(EXPECTED_FAILURES)


@pytest.mark.parametrize("model", [regretless.river.Classifier(), regretless.river.Regressor()], ids=repr)
def test_rivers_checks(model):
    checks.check_estimator(model)


def test_model_selection_takes_a_raw_frame(houses):
    frame, margin = houses
    labels = np.where(margin > 0, "sold", "kept")
    assert cross_val_score(regretless.Classifier(), frame, labels, scoring="roc_auc").min() > 0.8
    assert cross_val_score(regretless.Regressor(), frame, margin).mean() > 0.5
    pipeline = make_pipeline(FunctionTransformer(lambda it: it.drop(columns="rooms")), regretless.Classifier())
    search = GridSearchCV(pipeline, {"classifier__ignore": ["size", None]}, scoring="neg_log_loss").fit(frame, labels)
    assert search.best_params_ == {"classifier__ignore": None}


def test_a_river_pipeline_learns():
    pipeline = compose.Pipeline(preprocessing.StandardScaler(), regretless.river.Classifier())
    assert evaluate.progressive_val_score(datasets.Phishing(), pipeline, metrics.Accuracy()).get() > 0.85


def test_repr_shows_what_was_changed():
    assert repr(regretless.Classifier(l1=0.5, loss="hinge")) == "Classifier(l1=0.5, loss='hinge')"
