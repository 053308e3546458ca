"""Bagging and AdaBoost.M1, against Weka's recorded results and against their definitions."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATASETS, ROOT, dataset, random_table, table_of, train, with_numeric_target

from treecli.api.formats import render_model
from treecli.data.folds import cross_validation_folds
from treecli.data.sample import Sample
from treecli.learn.ensembles.bags import Bootstrap
from treecli.learn.spec import LearnerSpec
from treecli.render.view import View

RECORDED = sorted((ROOT / "tests" / "weka" / "ensembles").glob("*.txt"))
LEARNERS = {"Bagging": "bagging", "AdaBoostM1": "adaboost"}


def bootstrap_of(table, seed=1, percent=100):
    return Bootstrap(Sample.of(table), table.all_rows(), seed, percent)


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_the_confusion_matrix_is_wekas(path):
    name, method = path.stem.split("_")
    lines = path.read_text().split("Confusion Matrix")[-1].splitlines()
    expected = np.array([line.split("|")[0].split() for line in lines if "|" in line], int)
    table, found = dataset(name), np.zeros_like(expected)
    for training, test in cross_validation_folds(Sample.of(table), 10, 1):
        predicted = LearnerSpec.of(LEARNERS[method]).fit(training).predict(table, test.rows).predicted
        np.add.at(found, (table.classes[test.rows], predicted), 1)
    assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("name", ["iris", "labor"])
def test_boosted_trees_are_printed_as_by_weka(name):
    recorded = (RECORDED[0].parent / f"{name}_AdaBoostM1.txt").read_text()
    expected = re.search(r"AdaBoostM1: .*Iterations: \d+", recorded, re.S)[0]
    assert "\n".join(render_model(train(dataset(name), "adaboost"), "weka", View())) == expected


def test_boosting_stops_at_a_perfect_tree_and_keeps_it():
    table = table_of([range(20)], [], [0] * 10 + [1] * 10)
    model = train(table, "adaboost")
    assert len(model.hypothesis.members) == 1
    assert (model.predict(table).scores == train(table).predict(table).scores).all()


def test_only_given_weights_count_as_several_rows():
    sample = Sample.of(table_of([[1, 2]], [], [0, 1], weights=[50, 50]))
    assert LearnerSpec.of("j48").fit(sample).hypothesis.size == 2
    assert LearnerSpec.of("j48").fit(replace(sample, given_weights=np.ones(2))).hypothesis.size == 1


def test_a_bag_has_the_percentage_that_was_typed():
    assert bootstrap_of(random_table(0, 100, weighted=False), percent=57).bag(0).weights.sum() == 57


def test_neighbouring_seeds_share_no_bags():
    table = random_table(0, 100, weighted=False)
    assert len({bootstrap_of(table, seed).bag(n).weights.tobytes() for seed in range(4) for n in range(5)}) == 20


def test_rows_are_drawn_in_proportion_to_their_weights():
    weights = np.array([0, 1, 5, 0.5, 2, 1, 0.5] * 50)
    bootstrap = bootstrap_of(table_of([range(350)], [], [0, 1] * 175, weights))
    drawn = sum(bootstrap.bag(number).weights for number in range(100)).reshape(50, 7).sum(axis=0)
    assert drawn[0] == 0
    assert drawn / drawn.sum() == pytest.approx(weights[:7] / 10, abs=0.01)


def test_a_group_is_in_a_bag_or_out_of_it_as_a_whole():
    table = replace(random_table(0, 90, weighted=False), groups=np.arange(90, dtype=np.int32) // 3)
    left_out = bootstrap_of(table).bag(0).left_out.reshape(30, 3)
    assert left_out.any() and (left_out == left_out[:, :1]).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_out_of_bag_error_uses_only_the_trees_that_lack_a_row(seed):
    table = with_numeric_target(random_table(seed, weighted=False), seed)
    ensemble = train(table, "bagging", prune="none").hypothesis
    left_out = np.array([bootstrap_of(table).bag(number).left_out for number in range(10)])
    scores = np.array([tree.predict(table, table.all_rows())[0][:, 0] for tree in ensemble.members])
    judged = left_out.any(axis=0) & (table.classes >= 0)
    errors = (scores * left_out).sum(axis=0)[judged] / left_out.sum(axis=0)[judged] - table.target.values[judged]
    assert ensemble.out_of_bag == (judged.sum(), pytest.approx(np.sqrt(np.mean(errors**2))))


@pytest.mark.parametrize("learner", ["forest", "bagging"])
def test_no_score_is_given_on_rows_whose_classes_made_the_cuts(cli, tmp_path, learner):
    path = tmp_path / "model.json"
    trained = cli("train", DATASETS / "iris.arff", "--learner", learner, "-I", 5, "--discretize", "mdl", "-o", path)
    for text in trained.out, cli("show", path).out, cli("show", path, "--format", "html").out:
        assert "No out-of-bag score" in text
        assert not re.search("(Out-of-bag|training) accuracy", text)
    saved = json.loads(path.read_text())
    assert (saved["ensemble"]["out_of_bag"], saved["training"]["accuracy"]) == (None, None)


@pytest.mark.parametrize(("name", "method"), [("iris", "width"), ("vote", "mdl")])
def test_the_out_of_bag_score_stays_where_no_cut_saw_a_class(name, method):
    assert train(dataset(name), "bagging", discretize=method).hypothesis.out_of_bag


@pytest.mark.parametrize(("trees", "is_said"), [(10, True), (50, False)])
def test_the_out_of_bag_score_of_few_trees_says_what_it_is(cli, trees, is_said):
    text = cli("train", DATASETS / "iris.arff", "--learner", "bagging", "-I", trees).out
    assert ("judged by only about a third" in " ".join(text.split())) is is_said
