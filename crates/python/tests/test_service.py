"""A model in service: late labels, bands, explanations, changed rows and revised arguments."""

import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import regretless
from regretless import Classifier, Regressor, RegretlessWarning


@pytest.fixture
def hours():
    random, hour = np.random.default_rng(0), np.arange(4800) % 24
    counts = 10 * (1 + hour) * random.uniform(0.5, 1.5, len(hour)) * np.linspace(1, 2, len(hour))
    return pd.DataFrame({"hour": [f"h{it}" for it in hour]}), counts


def test_a_delay_scores_as_a_loop_that_holds_labels_back(hours):
    frame, counts = hours[0][:600], hours[1][:600]
    rows, model, errors = frame.to_dict("records"), Regressor(), []
    for now, row in enumerate(rows):
        errors.append(model.predict_one(row) - counts[now])
        if now >= 24:
            model.learn_one(rows[now - 24], counts[now - 24])
    assert Regressor(delay=24).fit(frame, counts).summary_["loss"] == pytest.approx(np.mean(np.square(errors)) / 2)


def test_bands_and_quantiles_are_those_of_the_command_line(hours, cli):
    frame, counts = hours
    frame.to_csv("rows.csv", index=False)
    band = Regressor(interval=0.9, delay=24, drift=True).fit(frame, counts)
    several = Regressor(loss="quantile:0.1,0.5,0.9", delay=24).fit(frame, counts)
    assert band.summary_["coverage"] == pytest.approx(0.9, abs=0.02)
    assert several.summary_["coverage"] == pytest.approx(0.8, abs=0.03)
    both = np.column_stack([band.predict(frame), band.predict_interval(frame)])
    for model, expected in [(band, both), (several, several.predict(frame))]:
        model.save("model")
        assert np.loadtxt(cli("predict model rows.csv").splitlines(), delimiter=",") == pytest.approx(expected)
        assert regretless.load("model").predict_interval(frame) == pytest.approx(model.predict_interval(frame))
    assert band.predict_quantiles_one({"hour": "h0"}) == pytest.approx(both[0, 1:])
    with pytest.raises(ValueError, match="interval"):
        Regressor().fit(frame, counts).predict_interval(frame)


@pytest.mark.parametrize("trees", [False, True])
def test_contributions_add_up(houses, trees):
    frame, margin = houses
    model = Classifier(trees=trees).fit(frame, margin > 0)
    rows = model.explain(frame[:30], top=2)
    sums = [it["base"] + sum(it["contributions"].values()) + it["rest"] for it in rows]
    assert sums == pytest.approx(model.decision_function(frame[:30]), abs=1e-9)
    assert set(model.explain(frame[:1])[0]["contributions"]) == set(frame.columns)
    assert max(model.columns_, key=lambda it: model.columns_[it]["effect"]) == "size"


def test_figures_are_those_of_scikit_learn_and_of_the_command_line(houses, cli):
    frame, margin = houses
    sold = (margin > 4).astype(int).rename("sold")
    model = Classifier(threshold=0.2).fit(frame, sold)
    figures, called = model.evaluate(frame, sold, by="heating"), model.predict(frame)
    assert figures["precision"] == pytest.approx(metrics.precision_score(sold, called))
    assert figures["recall"] == pytest.approx(metrics.recall_score(sold, called))
    gas = frame.heating == "gas"
    assert figures["groups"]["gas"]["recall"] == pytest.approx(metrics.recall_score(sold[gas], called[gas]))
    model.save("model")
    frame.assign(sold=sold).to_csv("rows.csv", index=False)
    assert (
        json.loads(cli("predict model rows.csv --score --threshold 0.2 --by heating --json")).keys() >= figures.keys()
    )


def test_class_weights_are_row_weights_and_are_saved(houses, tmp_path):
    frame, margin = houses
    sold = np.where(margin > 4, "sold", "kept")
    model = Classifier(class_weight={"sold": 5.0}).fit(frame, sold)
    expected = Classifier().fit(frame, sold, sample_weight=np.where(sold == "sold", 5.0, 1.0))
    assert model.predict_proba(frame) == pytest.approx(expected.predict_proba(frame))
    model.save(tmp_path / "model")
    assert regretless.load(tmp_path / "model").class_weight == {"sold": 5.0}


def test_a_failed_join_is_named_and_not_kept(houses):
    frame, margin = houses
    model, audited = Classifier().fit(frame[:300], margin[:300] > 0), (frame[2000:], margin[2000:] > 0)
    before = model.predict_proba(frame)
    with pytest.warns(RegretlessWarning) as caught:
        model.partial_fit(frame[300:600], [False] * 300, validate=audited, keep_if_better=True)
    assert "has changed" in str(caught[0].message) and model.summary_["rejected"]
    assert np.array_equal(model.predict_proba(frame), before) and len(model.history_) == 1
    old = copy.copy(model)
    model.partial_fit(frame[300:2000], margin[300:2000] > 0, validate=audited, keep_if_better=True)
    assert [run["rows"] for run in model.history_] == [300, 1700]
    assert regretless.diff(old, model)["runs"] == model.history_[1:]
    with pytest.warns(RegretlessWarning, match="`size` has changed"):
        model.predict(frame.assign(size=1000 * frame["size"]))


def test_a_column_can_be_retired_or_retyped(houses):
    frame, margin = houses
    model = pickle.loads(pickle.dumps(Regressor().fit(frame, margin)))
    later = frame.drop(columns="garden").assign(rooms=frame.rooms.map("{} rooms".format))
    with pytest.raises(ValueError, match=r"'garden'.*`ignore`"):
        model.partial_fit(later, margin)
    weight = model.weights_["size"]
    model.set_params(ignore="garden", categorical="rooms").partial_fit(later, margin)
    assert [model.columns_[it]["type"] for it in ("garden", "rooms")] == ["retired", "category"]
    assert model.weights_["size"] == pytest.approx(weight, rel=0.05)
    assert model.score(later, margin) == pytest.approx(Regressor().fit(later, margin).score(later, margin), abs=0.01)
