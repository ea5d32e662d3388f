"""`regretless.merge`."""

import copy

import numpy as np
import pytest

import regretless
from regretless import Classifier, Regressor, merge


def test_shards_that_met_other_classes_keep_their_labels(houses):
    frame, margin = houses
    grade = np.digitize(margin, [-2, 0, 2])
    parts = [(np.arange(3000) % 3 == at) & (grade != 3 - at) for at in range(3)]
    with pytest.warns(regretless.RegretlessWarning, match="unlike labels"):
        model = merge(Classifier().fit(frame[part], grade[part]) for part in parts)
    assert model.classes_.tolist() == [0, 1, 2, 3]
    assert model.score(frame, grade) > Classifier().fit(frame, grade).score(frame, grade) - 0.05
    assert model.partial_fit(frame[:10], [7] * 10).classes_.tolist() == [0, 1, 2, 3, 7]


def test_copies_of_a_start_share_its_trees_and_are_left_as_they_were(houses, tmp_path):
    frame, margin = houses
    start = Regressor(trees=True).fit(frame[:400], margin[:400])
    shards = [
        copy.deepcopy(start).partial_fit(frame[400 + at : 2400 : 4], margin[400 + at : 2400 : 4]) for at in range(4)
    ]
    before, held_out = shards[0].weights_, (frame[2400:], margin[2400:])
    model = merge(shards, start=start, validate=held_out)
    assert model.summary_["rows"] == 2400
    assert model.summary_["validation_loss"] == model.evaluate(*held_out)["loss"] < start.evaluate(*held_out)["loss"]
    assert shards[0].weights_ == before

    for at, shard in enumerate([start, *shards]):
        shard.save(tmp_path / str(at))
    assert merge([tmp_path / it for it in "1234"], start=tmp_path / "0", validate=held_out).weights_ == model.weights_


def test_what_cannot_be_merged_is_refused(houses):
    frame, margin = houses
    model = Regressor().fit(frame, margin)
    with pytest.raises(ValueError, match=r"models\[1\]: cannot be merged: it was trained with `l2` 3"):
        merge([model, Regressor(l2=3).fit(frame, margin)])
    with pytest.raises(ValueError, match="`loss` squared"):
        merge([Classifier().fit(frame, np.digitize(margin, [0, 1])), model])
    with pytest.raises(ValueError, match="not fitted"):
        merge([Classifier(), model])
    with pytest.raises(ValueError, match="no model"):
        merge([])
    with pytest.raises(TypeError, match="list of models"):
        merge(model)
