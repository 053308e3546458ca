import copy
import json
import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATASETS, INPUTS, dataset, random_table, table_of, train, with_numeric_target

from treecli.api.formats import OF_MODELS, render_model
from treecli.models.storage.model import model_text, parse_model
from treecli.render.view import View
from treecli.support.errors import DataError, TreecliError

ODD_VALUES = [None, True, -1, 0, 1, 2, 3, 7, 2**31, 10**400, 0.5, 1e308, float("nan"), "", "x", "\ud800", [], [[]], {}]


def reloaded(model):
    return parse_model(model_text(model).encode(), "model.json")


def mutated(document, rng):
    document = copy.deepcopy(document)
    for _ in range(rng.randint(1, 2)):
        parent, key = document, rng.choice([*document, *list(document)[-1:] * 8])
        while isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.9:
            parent = parent[key]
            key = rng.choice(list(parent)) if isinstance(parent, dict) else rng.randrange(len(parent))
        choice = rng.random()
        if choice < 0.15:
            del parent[key]
        elif choice < 0.4 and isinstance(parent, list):
            other = rng.randrange(len(parent))
            parent[key], parent[other] = parent[other], parent[key]
        else:
            parent[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return document


def use_mutated(model, table, rng):
    """Say whether the mutated file opened. If it does, it must be fit for every use."""
    try:
        loaded = parse_model(json.dumps(mutated(json.loads(model_text(model)), rng)).encode(), "model.json")
    except DataError:
        return False
    for name in OF_MODELS[loaded.hypothesis.family].names:
        if name != "png":  # It is no text, and only paints the scene that the SVG shows.
            with suppress(TreecliError):
                "\n".join(render_model(loaded, name, View())).encode()
    if loaded.schema == table.schema:
        assert np.isfinite(loaded.predict(table).scores).all()
    return True


@pytest.mark.parametrize("seed", range(12))
def test_a_saved_model_is_the_same_model(seed):
    table = random_table(seed)
    model = train(table, ["j48", "id3", "cart"][seed % 3], laplace=seed % 2 == 0)
    loaded = reloaded(model)
    assert model_text(loaded) == model_text(model)
    assert loaded.predict(table).scores.tolist() == model.predict(table).scores.tolist()


@pytest.mark.parametrize("learner", ["id3", "cart", "tree", "part", "pruned", "ripper", "oner"])
def test_a_mutated_file_opens_or_is_refused(learner):
    table, rng = dataset("labor"), random.Random(0)
    model = train(table, learner, **({"discretize": "mdl"} if learner == "tree" else {}))
    assert 10 < sum(use_mutated(model, table, rng) for _ in range(200)) < 150


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "not valid JSON"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer treecli"),
        (lambda text: text.replace('"kind": [2,1,0,2,0,0,0,0]', '"kind": [0,2,1,2,0,0,0,0]'), "not below the root"),
        (lambda text: text + "[" * 100_000, "not valid JSON"),
        (lambda text: "a,b\n1,2\n", "not a model file"),
    ],
)
def test_damage_is_named(cli, damage, cause):
    run = cli("show", "-", stdin=damage(model_text(train(dataset("weather")))).encode())
    assert (run.status, run.out) == (1, "")
    assert cause in run.err


def test_show_prints_what_train_printed(cli, tmp_path):
    assert cli("train", DATASETS / "labor.arff", "-o", tmp_path / "m.json").out == cli("show", tmp_path / "m.json").out


def test_the_file_holds_no_identifiers(cli):
    assert "A1001" not in cli("train", INPUTS / "churn.csv", "-o", "-").out


@pytest.mark.parametrize("seed", range(4))
def test_a_saved_regression_tree_is_the_same_model(seed):
    table, rng = with_numeric_target(random_table(seed, rows=150), seed), random.Random(seed)
    model = train(table, "cart")
    loaded = reloaded(model)
    assert model_text(loaded) == model_text(model)
    assert loaded.predict(table).predicted.tolist() == model.predict(table).predicted.tolist()
    assert (loaded.training.score, loaded.training.prior.mean) == (model.training.score, model.training.prior.mean)
    for _ in range(100):
        with suppress(DataError):
            changed = parse_model(json.dumps(mutated(json.loads(model_text(model)), rng)).encode(), "model.json")
            assert changed.schema != table.schema or not np.isnan(changed.predict(table).predicted).any()


def test_it_keeps_the_positive_class_and_its_threshold():
    loaded = reloaded(replace(train(dataset("weather")), positive=1, threshold=0.3))
    assert (loaded.positive, loaded.threshold) == (1, 0.3)


def test_explicit_shares_send_a_missing_value_down_one_branch():
    model = train(table_of([[1, 2, 3, 4, 5, 6]], classes=[0, 0, 0, 0, 1, 1]))
    rows = table_of([[1, np.nan, 6]], classes=[0, 0, 1])
    assert model.predict(rows).predicted.tolist() == [0, 0, 1]
    model = reloaded(replace(model, hypothesis=replace(model.hypothesis, explicit_share=np.array([1.0, 0, 1]))))
    assert model.predict(rows).scores.tolist() == [[1, 0], [0, 1], [0, 1]]
    assert [rule.conditions[0].share for rule in model.hypothesis.rules(model.schema)] == [0, 1]
    with pytest.raises(DataError, match="do not add up"):
        parse_model(model_text(model).replace("[1.0,0.0,1.0]", "[1.0,0.0,0.0]").encode(), "model.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_rewritten_model_is_a_model_to_every_command(cli, tmp_path, encoding, sort_keys):
    saved = cli("train", DATASETS / "iris.arff", "--discretize", "width", "--bins", 50, "-o", "-").out
    path = tmp_path / "m.json"
    path.write_text(json.dumps(json.loads(saved), indent=4, sort_keys=sort_keys), encoding)
    for source, stdin in (path, b""), ("-", path.read_bytes()):
        for command in "show", "rules":
            assert cli(command, source, stdin=stdin).out == cli(command, "-", stdin=saved.encode()).out != ""
        for command in "train", "inspect", "evaluate":
            assert "a saved model, not data" in cli(command, source, stdin=stdin).err
    assert cli("train", path).err.endswith(f"Try: treecli show {path}\n")


@pytest.mark.parametrize("command", ["train", "rules"])
def test_other_json_is_neither_a_model_nor_data(cli, tmp_path, command):
    (path := tmp_path / "rows.jsonl").write_text("".join(f'{{"x": {x}, "y": "{x % 2}"}}\n' for x in range(9)))
    assert cli(command, path).err == f"Error: {path}: this is JSON, which treecli does not read as data\n"
