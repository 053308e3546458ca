"""Each saved file is a model of labor.arff as a release wrote it, beside what it predicted. Never write them again."""

import json

import pytest
from helpers import DATASETS, ROOT

from treecli.models.storage.model import load_model, model_text, parse_model

SAVED = sorted((ROOT / "tests/models/saved").glob("*.json"))
each_file = pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)


def contains(new, old):
    if isinstance(old, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    return new == old


@each_file
def test_a_released_file_predicts_as_it_did(cli, path):
    expected = path.with_suffix(".csv").read_text()
    flags = ["--probabilities"] if expected.startswith("predicted,") else []
    assert cli("predict", path, DATASETS / "labor.arff", *flags).out == expected


@each_file
def test_saving_it_again_keeps_every_key_and_value(path):
    text = model_text(load_model(str(path)))
    assert contains(json.loads(text), json.loads(path.read_text()) | {"version": 2})
    assert model_text(parse_model(text.encode(), "model.json")) == text


def test_the_saved_files_cover_version_1():
    documents = [json.loads(path.read_text()) for path in SAVED if path.name.startswith("1-")]
    assert {list(document)[-1] for document in documents} == {"tree", "tree_rules", "rules"}
    assert {d["rules"]["scheme"] for d in documents if "rules" in d} == {"list", "smoothed", "certain", "points"}
    assert all(any(document[key] for document in documents) for key in ("bins", "mistake_costs", "attribute_costs"))
