"""M5P and M5Rules, against Weka's recorded output and a slow twin."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
import slow_m5
from helpers import DATASETS, ROOT, random_table, train, with_numeric_target

from treecli.data.sample import Sample
from treecli.learn.m5 import induction
from treecli.learn.spec import LearnerSpec

RECORDED = ROOT / "tests" / "weka" / "m5"
MIXED = RECORDED / "mixed.arff"
COMMANDS = {"m5p": "train", "m5rules": "rules"}
SETTINGS = [{}, {"no_smoothing": True}, {"no_pruning": True, "min_split": 12}, {"constant_leaves": True}]
DECIMAL = re.compile(r"\d+(?:\.\d+)?")
both = pytest.mark.parametrize("learner", COMMANDS)


def regression_table(seed, rows=70):
    """A target that is linear in parts, on a table with missing values."""
    table = random_table(seed, rows, numeric=3, nominal=2, weighted=False, sizes=[2, 3, 6])
    table = with_numeric_target(table, seed, numbers=np.random.default_rng(seed).normal(size=(2, rows)).round(2))
    x, z = table.column(0), table.column(1)
    return with_numeric_target(table, seed, targets=(table.target.values + 3 * np.where(x > 0, z, x)).round(2))


def predicted(model, table):
    return model.predict(table).predicted


@pytest.mark.parametrize("path", sorted(RECORDED.glob("*.txt")), ids=lambda path: path.stem)
def test_models_and_cross_validations_are_wekas(cli, path):
    learner, name, *flags = path.stem.split("_")
    arguments = MIXED if name == "mixed" else DATASETS / "cpu.arff", "--learner", learner, *flags, "--format", "weka"
    model, figures = path.read_text().split("set) ===")[1].split("=== Cross-validation ===")
    ours = cli(COMMANDS[learner], *arguments).out
    if "-U" not in flags:  # Weka gives the errors of the models as they were before smoothing.
        model, ours = (re.sub(r"/[\d.]+%", "", text) for text in (model, ours))
    assert DECIMAL.sub("#", ours.strip()) == DECIMAL.sub("#", model.strip())
    for mine, wekas in zip(DECIMAL.findall(ours), DECIMAL.findall(model), strict=True):
        assert mine == wekas or (len(mine) > len(wekas) and float(mine) == pytest.approx(float(wekas), abs=6e-5))
    assert figures.strip() in cli("evaluate", *arguments).out


@both
@pytest.mark.parametrize("seed", range(8))
def test_the_slow_twin_agrees_on_training_rows_and_on_others(learner, seed):
    table, settings = regression_table(seed), SETTINGS[seed % 4]
    sample = Sample.of(table).select(table.all_rows()[:55])
    model = LearnerSpec.of(learner, **settings).fit(sample)
    size, expected = slow_m5.predictions(table, sample.labelled, learner, **settings)
    assert model.hypothesis.size == size
    assert predicted(model, table) == pytest.approx(expected, abs=1e-5)


@both
@pytest.mark.parametrize("seed", range(4))
def test_a_weight_is_so_many_rows(learner, seed):
    table, counts = regression_table(seed, 40), np.random.default_rng(seed).integers(4, size=40)
    rows = table.target.labelled(np.repeat(table.all_rows(), counts))
    model = train(replace(table, weights=counts.astype(float)), learner)
    assert predicted(model, table) == pytest.approx(slow_m5.predictions(table, rows, learner)[1], abs=1e-5)


def test_weights_that_sum_to_one_give_the_same_model():
    table = regression_table(1)
    light = train(replace(table, weights=table.weights / len(table)), "m5p")
    assert predicted(light, table) == pytest.approx(predicted(train(table, "m5p"), table))


@both
@pytest.mark.parametrize(("factor", "offset", "input_factor"), [(1, 1e9, 1), (1e-9, 0, 1), (1, 0, 1e-7), (1, 0, 1e300)])
@pytest.mark.parametrize("seed", range(3))
def test_units_and_offsets_do_not_matter(learner, factor, offset, input_factor, seed):
    table = regression_table(seed, 300)
    numbers, targets = [table.column(0) * input_factor], table.target.values * factor + offset
    moved = with_numeric_target(table, seed, numbers, targets)
    expected, found = (train(own, learner).predict(own) for own in (table, moved))
    assert (found.reasons == expected.reasons).all()
    assert (found.predicted - offset) / factor == pytest.approx(expected.predicted, abs=1e-4)


@both
def test_a_constant_target_and_an_exact_line_need_one_model(learner):
    table = regression_table(2)
    for targets, terms in (np.full(len(table), 0.1), 0), (2 * table.column(0) + 1, 1):
        own = with_numeric_target(table, 2, targets=targets)
        model = train(own, learner)
        assert (model.hypothesis.size, len(model.hypothesis.outcomes.terms)) == (1, terms)
        assert predicted(model, own) == pytest.approx(targets)


@both
def test_without_inputs_the_mean_is_predicted(cli, tmp_path, learner):
    (path := tmp_path / "y.csv").write_text("y\n" + "".join(f"{i + 0.5}\n" for i in range(41)))
    assert "y = 20.5" in cli(COMMANDS[learner], path, "--learner", learner).out


def test_a_node_chooses_from_a_limited_number_of_indicators(monkeypatch):
    table = with_numeric_target(random_table(0, 400, numeric=1, nominal=2, weighted=False, sizes=[40]), 0)
    most = []
    for limit in (500, 3):
        monkeypatch.setattr(induction, "MOST_INDICATORS", limit)
        models = train(table, "m5p", no_smoothing=True).hypothesis.outcomes
        most.append(max(sum(term.first > 0 for _, term in models.terms_at(place)) for place in range(len(models))))
    assert most[0] > 3 >= most[1]


@both
def test_errors_are_those_of_the_models_that_predict(learner):
    table = regression_table(3, 200)
    model, rows = train(table, learner), Sample.of(table).labelled
    prediction = model.predict(table, rows)
    squares = (prediction.predicted - table.target.values[rows]) ** 2
    for outcomes in model.hypothesis.outcomes, model.hypothesis.measured(Sample.of(table)):
        for place in set(prediction.reasons.tolist()):
            assert outcomes.error[place] == pytest.approx(np.sqrt(squares[prediction.reasons == place].mean()))


def test_small_slopes_and_thresholds_are_not_printed_as_zero(cli, tmp_path):
    rows = (f"{i * 1e-5:.5f},{i % 7 * 1e5},{i % 7 + 100.5 * (i >= 30)}" for i in range(60))
    (path := tmp_path / "step.csv").write_text("\n".join(["x,z,y", *rows]))
    assert "x <= 0.00029" in cli("train", path, "--learner", "m5p", "--format", "weka").out
    rows = (f"{i * 1e5},{i + 0.5}" for i in range(60))
    path.write_text("\n".join(["z,y", *rows]))
    assert "0.00001 * z" in cli("train", path, "--learner", "m5p", "--format", "weka").out


@both
def test_a_saved_model_reads_and_predicts_alike(cli, tmp_path, learner):
    path = tmp_path / "model.json"
    shown = cli(COMMANDS[learner], MIXED, "--learner", learner, "-d", path).out
    assert cli("show", path).out == shown != ""
    rmse = json.loads(cli("evaluate", "-l", path, "-T", MIXED, "--format", "json").out)["rmse"]
    again = cli("evaluate", MIXED, "--learner", learner, "-T", MIXED, "--format", "json")
    assert rmse == json.loads(again.out)["rmse"]
    assert " * " in cli("predict", path, MIXED, "--why").out


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r'"term": ?\[\d+', '"term":[999'),
        (r'"first": ?[1-9]', '"first":9'),
        (r'"values": ?\[\d+,\d+', '"values":[0,0'),
        (r'"coefficient": ?\[[^,]+,', '"coefficient":['),
        (r'"share": ?\[1.0,[^,]+,[^,]+', '"share":[1.0,0.5,0.5'),
    ],
)
def test_a_damaged_model_is_refused(cli, tmp_path, pattern, replacement):
    path = tmp_path / "model.json"
    cli("train", MIXED, "--learner", "m5p", "-d", path)
    text, changes = re.subn(pattern, replacement, path.read_text(), count=1)
    path.write_text(text)
    assert (changes, cli("show", path).status) == (1, 1)


def test_drawings_spell_out_the_models(cli):
    for name in "dot", "svg":
        assert "LM5: class = " in cli("train", DATASETS / "cpu.arff", "--learner", "m5p", "--format", name).out


def test_explain_is_refused_by_name(cli):
    run = cli("explain", DATASETS / "cpu.arff", "--learner", "m5p")
    assert run.status == 2
    assert "m5p" in run.err
