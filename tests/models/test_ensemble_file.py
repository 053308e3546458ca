"""Ensembles in the model file, and as they are shown."""

import json

import numpy as np
import pytest
from helpers import dataset, random_table, train, with_numeric_target

from treecli.api.formats import render_model
from treecli.models.storage.model import model_text, parse_model
from treecli.models.storage.packing import packed, unpacked
from treecli.render.view import View
from treecli.support.errors import DataError, OptionError


@pytest.mark.parametrize(
    "values", [[], [0, 255], [256], [-1, 70_000], [2**40], [0.5, -1.234567], [0.1 + 0.2], [1e300, -1e-300]]
)
def test_packing_loses_nothing(values):
    assert unpacked(packed(np.array(values)).text).tolist() == values


@pytest.mark.parametrize("learner", ["forest", "bagging", "adaboost"])
@pytest.mark.parametrize("seed", range(4))
def test_a_saved_ensemble_is_the_same_model(learner, seed):
    table = random_table(seed)
    table = with_numeric_target(table, seed) if seed % 2 and learner != "adaboost" else table
    model = train(table, learner, trees=4)
    loaded = parse_model(model_text(model).encode(), "model")
    assert model_text(loaded) == model_text(model)
    assert (loaded.predict(table).scores == model.predict(table).scores).all()


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("members", []),
        ("members", [3]),
        ("votes", [1]),
        ("votes", [0, 0]),
        ("out_of_bag", 3),
        ("out_of_bag", {"rows": 1, "score": 2}),
        ("permutation_importance", [1]),
        ("kind", "u1:0:AQ=="),
        ("kind", "f8:0:AAAAAAAAAAA="),
        ("kind", "u2:0:AQ=="),
        ("kind", "u1:0:é"),
        ("attribute", "text"),
    ],
)
def test_damage_is_refused(key, value):
    document = json.loads(model_text(train(dataset("iris"), "forest", trees=2)))
    ensemble = document["ensemble"]
    (ensemble if key in ensemble else ensemble["members"][0]["tree"])[key] = value
    with pytest.raises(DataError, match="damaged"):
        parse_model(json.dumps(document).encode(), "model")


def test_an_ensemble_shows_a_summary_or_one_member():
    model = train(dataset("iris"), "forest", trees=3)
    assert "Out-of-bag accuracy" in "".join(render_model(model, "text", View()))
    assert next(iter(render_model(model, "dot", View(member=3)))).startswith("digraph")
    for name, view, complaint in ("sql", View(), "no --format sql"), ("text", View(member=4), "from 1 to 3"):
        with pytest.raises(OptionError, match=complaint):
            list(render_model(model, name, view))
