"""A model file's learner and settings only describe it, so no view may fail on an edit to them."""

import json
from contextlib import suppress

import pytest
from helpers import dataset, train

from treecli.api.formats import OF_MODELS, render_model
from treecli.learn.catalog import LEARNERS
from treecli.models.storage.model import model_text, parse_model
from treecli.render.view import View
from treecli.support.errors import TreecliError

MODELS = [
    *(("weather", learner, {}) for learner in ("j48", "oner", "ripper", "c45rules")),
    *(("weather", learner, {"trees": 2}) for learner in ("adaboost", "bagging", "forest")),
    *(("cpu", learner, {}) for learner in ("cart", "m5p", "m5rules")),
]


def edits(document):
    for value in None, "text", -1.5, True:
        yield document | {"settings": dict.fromkeys(document["settings"], value)}
    yield document | {"settings": {}}
    for learner in *LEARNERS, "":
        yield document | {"learner": learner}


@pytest.mark.parametrize(("data", "learner", "options"), MODELS)
def test_each_format_is_written_or_refused(data, learner, options):
    for document in edits(json.loads(model_text(train(dataset(data), learner, **options)))):
        model = parse_model(json.dumps(document).encode(), "model")
        assert list(render_model(model, "text", View()))
        for name in set(OF_MODELS[model.hypothesis.family].names) - {"text", "png"}:
            with suppress(TreecliError):
                assert list(render_model(model, name, View()))
