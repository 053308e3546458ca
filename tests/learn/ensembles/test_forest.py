"""The random forest."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import random_table, table_of, train, with_numeric_target

from treecli.data.sample import Sample
from treecli.learn.ensembles import forest
from treecli.learn.ensembles.bags import Bootstrap
from treecli.models.storage.model import model_text
from treecli.support.threads import limit_threads


def either_target(seed, **shape):
    table = random_table(seed, **shape)
    return with_numeric_target(table, seed) if seed % 2 else table


def noisy_table(seed, rows=1500):
    """Only x0 matters. x1 is a random number, and c0 has 300 random values."""
    random = np.random.default_rng(seed)
    numbers = random.normal(size=(2, rows))
    return table_of(
        numbers, [random.integers(300, size=rows)], numbers[0] + random.normal(size=rows) > 0, labels=[300, 2]
    )


@pytest.mark.parametrize("seed", range(4))
def test_neither_threads_nor_the_way_of_sorting_change_the_model(seed, monkeypatch):
    table, texts = either_target(seed, rows=300), []
    try:
        for threads, presorted in (1, 8), (3, 8), (3, 0):
            limit_threads(threads)
            monkeypatch.setattr(forest, "PRESORTED_PER_DRAWN", presorted)
            texts.append(model_text(train(table, "forest", trees=8)))
    finally:
        limit_threads(None)
    assert texts[0] == texts[1] == texts[2] != model_text(train(table, "forest", trees=8, learner_seed=2))


@pytest.mark.parametrize("seed", range(10))
def test_it_predicts_the_mean_of_its_trees(seed):
    """The trees alone take the plain way down, and the ensemble the one by keys."""
    table = either_target(seed, sizes=[3, 9, 70])
    ensemble = train(table, "forest", trees=5, min_split=2).hypothesis
    alone = [tree.predict(table, table.all_rows())[0] for tree in ensemble.members]
    assert ensemble.predict(table, table.all_rows())[0] == pytest.approx(np.mean(alone, axis=0))


@pytest.mark.parametrize("seed", range(6))
def test_the_rows_of_a_bag_reach_the_leaves_that_count_them(seed):
    table = either_target(seed, missing=0.3)
    rows = Sample.of(table).labelled
    (tree,) = train(table, "forest", trees=1, min_split=2).hypothesis.members
    weights = Bootstrap(Sample.of(table), rows, 1).bag(0).weights
    reached = np.bincount(tree.predict(table, rows)[1], weights, len(tree))
    assert (reached == tree.weight * (tree.child_count == 0)).all()


@pytest.mark.parametrize("seed", range(4))
def test_with_every_attribute_drawn_the_root_has_the_best_gini_split(seed):
    table = random_table(seed, 200, nominal=0, classes=2, missing=0, weighted=False)
    (tree,) = train(table, "forest", trees=1, drawn_attributes=3, max_depth=1, min_split=2).hypothesis.members
    weights = Bootstrap(Sample.of(table), table.all_rows(), 1).bag(0).weights

    def purity(left):
        sides = [np.bincount(table.classes, weights * side) for side in (left, ~left)]
        return sum((side**2).sum() / max(side.sum(), 1) for side in sides)

    best = max(purity(table.column(a) <= value) for a in range(3) for value in table.distinct(a))
    assert purity(table.column(tree.attribute[0]) <= tree.threshold[0]) == pytest.approx(best)


def test_a_missing_value_can_tell_the_class():
    values = np.r_[np.arange(150.0), np.full(30, np.nan)]
    table = table_of([values], [], ~(values < 120))
    assert train(table, "forest", trees=10).predict(table).scores[-1, 1] > 0.95


def test_noise_with_many_values_is_neither_used_nor_important():
    training, test = noisy_table(1), noisy_table(2, 5000)
    model = train(training, "forest", trees=40)
    assert model.hypothesis.importance(4)[1:].max() < 0.05 * model.hypothesis.importance(4)[0]
    # The best possible accuracy is 75%.
    assert model.score(Sample.of(test)) > 0.73
    assert model.hypothesis.out_of_bag.score == pytest.approx(0.75, abs=0.03)
    assert model.training.score is None


def test_trees_are_cut_back_only_on_noisy_data():
    noisy = noisy_table(1)
    clean = table_of([noisy.column(0), noisy.column(1)], [], noisy.column(0) > noisy.column(1))
    sizes = [[train(t, "forest", trees=40, min_split=m).hypothesis.size for m in ("auto", 5)] for t in (noisy, clean)]
    assert sizes[0][0] < sizes[0][1] / 4 and sizes[1][0] >= sizes[1][1]


def test_a_labelling_forest_has_the_same_trees():
    table = random_table(3)
    (plain, _), measured = forest.labelling_forest(Sample.of(table), trees=6), train(table, "forest", trees=6)
    assert plain.out_of_bag is None
    assert (plain.predict(table, table.all_rows())[0] == measured.predict(table).scores).all()


@pytest.mark.parametrize("learner", ["forest", "bagging", "adaboost"])
def test_one_row_is_enough(learner):
    table = table_of([[1.0]], [], [1], labels=[2])
    model = train(table, learner, trees=3)
    assert model.hypothesis.out_of_bag is None and model.predict(table).predicted.tolist() == [1]


def test_counted_rows_are_judged_as_their_instances_would_be():
    table = replace(table_of([], [[0, 0, 1, 1]], [0, 1, 0, 1], [900, 100, 200, 800]), counted=True)
    assert train(table, "forest", trees=30).hypothesis.out_of_bag.score == pytest.approx(0.85)


@pytest.mark.parametrize("seed", range(4))
def test_a_table_too_wide_for_keys_gives_the_same_forest(monkeypatch, seed):
    table = either_target(seed, rows=200, missing=0.1)
    keyed = train(table, "forest", trees=8)
    scores = keyed.predict(table).scores
    monkeypatch.setattr("treecli.models.keyed_table.MOST_ATTRIBUTES", 0)
    assert model_text(train(table, "forest", trees=8)) == model_text(keyed)
    assert keyed.predict(table).scores.tolist() == scores.tolist()
