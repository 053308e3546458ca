"""Trees that are begun by hand and finished by the learner."""

import re
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATASETS, dataset, random_table, train, with_numeric_target

from treecli.analysis.hand_grown import Continuation, HandGrown
from treecli.analysis.trace import InductionTrace
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.learn.spec import LearnerSpec
from treecli.models.storage.model import load_model, model_text, save_model

SETTINGS = [
    {},
    {"max_leaves": 5},
    {"reduced_error": True},
    {"learner": "id3", "max_depth": 2},
    {"learner": "cart"},
    {"learner": "cart", "holdout": 30, "max_leaves": 4},
    {"learner": "stump"},
    {"learner": "compact", "max_leaves": 5, "max_depth": 3},
]


def by_hand(table, **options):
    return HandGrown(InductionTrace(LearnerSpec.of(**options), Sample.of(table)))


@pytest.mark.parametrize("seed", range(24))
def test_a_threshold_parts_the_rows_by_the_values_of_its_own_column(seed, tmp_path):
    table = random_table(seed)
    attributes, order = list(table.schema.attributes), [6, *range(6)] if seed % 2 else list(range(7))
    if seed % 3:
        attributes[0] = attributes[0]._replace(left_out="ignored")
    schema = replace(table.schema, attributes=tuple(attributes[p] for p in order), target=order.index(6))
    table = Table.of(schema, [table.column(p) for p in order], table.weights)
    hand, position = by_hand(table, learner=["j48", "cart"][seed // 12]), order.index(2)
    hand.split(0, position, 0.1)
    values, weights = table.column(position), table.weights * (table.classes >= 0)
    sides = np.array([weights[values <= 0.1].sum(), weights[values > 0.1].sum()])
    assert hand.tree.weight[1:] == pytest.approx(sides / sides.sum() * weights.sum())
    save_model(hand.model(), str(tmp_path / "model.json"))
    assert load_model(str(tmp_path / "model.json")).hypothesis.counts == pytest.approx(hand.tree.counts)


def test_a_session_with_an_ignored_column(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    typed = b"split humidity 82\nsave models\\mine.json\n"
    text = cli("explain", DATASETS / "weather.arff", "--ignore", "outlook", "--interactive", stdin=typed).out
    assert "humidity <= 82: yes (7/1)" in text
    assert "humidity > 82: no (7/3)" in text
    assert (tmp_path / "models\\mine.json").exists()


@pytest.mark.parametrize("options", [{"max_leaves": 3}, {"learner": "cart"}])
def test_finishing_an_empty_tree_gives_the_learners_own(options):
    hand = by_hand(dataset("soybean"), **options)
    hand.finish()
    assert np.array_equal(hand.tree.counts, train(dataset("soybean"), **options).hypothesis.counts)


@pytest.mark.parametrize("seed", range(21))
def test_the_stages_of_a_continuation_are_the_learners(seed):
    hand = by_hand(random_table(seed), **SETTINGS[seed % 7])
    induction = hand.trace.induction
    tree = Continuation(induction.sample, induction.settings, induction.c45, hand.tree).tree()
    assert tree.counts == pytest.approx(hand.trace.final.hypothesis.counts)


@pytest.mark.parametrize("seed", range(32))
def test_splits_by_hand_stay_and_the_learners_limits_hold(seed):
    options = SETTINGS[seed % 8]
    hand = by_hand(random_table(seed, rows=150), **options)
    hand.split(0, 2, 0.1)
    hand.split(1, 1, 0.1)
    begun = hand.tree
    hand.finish()
    assert hand.tree.attribute[:2].tolist() == [2, 1]
    assert hand.tree.threshold[:2].tolist() == [0.1, 0.1]
    assert hand.tree.counts[:5] == pytest.approx(begun.counts)
    assert hand.tree.size <= options.get("max_leaves", 150)
    assert hand.tree.depth.max() <= max(hand.trace.settings["max_depth"] or 150, 2)


@pytest.mark.parametrize("options", [{}, {"learner": "id3"}, {"reduced_error": True}, {"max_leaves": 20}])
def test_the_learners_own_first_split_leads_to_its_own_tree(options):
    hand = by_hand(dataset("soybean"), **options)
    hand.split(0, int(hand.trace.grown.attribute[0]))
    hand.finish()
    assert hand.tree.counts == pytest.approx(hand.trace.final.hypothesis.counts)


def test_cart_prunes_the_noise_below_a_split_by_hand():
    table = random_table(0, rows=600, classes=2, missing=0)
    sizes = []
    for options in {}, {"unpruned": True}:
        hand = by_hand(table, learner="cart", **options)
        hand.split(0, 2, 0.1)
        hand.finish()
        sizes.append(hand.tree.size)
    assert 2 < sizes[0] < sizes[1] / 2


@pytest.mark.parametrize("seed", range(16))
def test_watching_a_learner_does_not_change_its_model(seed):
    table, options = random_table(seed), SETTINGS[seed % 8]
    assert model_text(by_hand(table, **options).trace.final) == model_text(train(table, **options))


@pytest.mark.parametrize("seed", range(12))
def test_a_regression_tree_is_finished_as_the_learner_would(seed):
    table = with_numeric_target(random_table(seed, rows=120), seed)
    table = with_numeric_target(table, seed, targets=table.target.values * 1e-3 + 1e3)
    hand = by_hand(table, learner="cart", **[{"unpruned": True}, {"holdout": 30}, {"max_leaves": 3}][seed % 3])
    hand.split(0, int(hand.trace.grown.attribute[0]))
    hand.finish()
    if len(hand.trace.pruned) > 1 and seed % 3 != 2:
        assert hand.tree.outcomes.mean - 1e3 == pytest.approx(hand.trace.pruned.outcomes.mean - 1e3)
    assert hand.tree.outcomes.deviation[:3] == pytest.approx(hand.trace.grown.outcomes.deviation[:3])


def test_the_prompt_lists_the_rows_of_a_node(cli):
    text = cli("explain", DATASETS / "weather.arff", "--interactive", stdin=b"split outlook\nnode 2\nrows\n").out
    assert re.findall(r"^(\d+) +overcast", text, re.M) == ["3", "7", "12", "13"]


def test_a_quiz_hides_the_scores_until_a_split_is_chosen(cli):
    text = cli("explain", DATASETS / "weather.arff", "--interactive", "--quiz", stdin=b"4\n").out
    question, answer, _ = re.split(r"node \d> ", text)
    assert "1. outlook\n2. temperature\n3. humidity\n4. windy\n" in question
    assert "0.247" not in question
    assert re.search(r"outlook .* 0.247 .* best\n", answer)
    assert "windy = TRUE" in answer
    assert answer.count("best") == 1


def test_the_prompt_compares_regression_trees_by_their_error(cli):
    text = cli("explain", DATASETS / "cpu.arff", "--interactive", stdin=b"split MMAX 20000\nlook 1\ncompare\n").out
    assert "MMAX <= 20000" in text
    assert "Training RMSE" in text
