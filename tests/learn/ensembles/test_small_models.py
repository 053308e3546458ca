"""What `compact` and `pruned` promise beyond accuracy, and that no tree is misled by a column of many values."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import random_table, table_of, train, with_numeric_target

from treecli.data.sample import Sample
from treecli.kernels.constants import LEAF
from treecli.learn.distilled.augmentation import Augmentation, augmented
from treecli.learn.distilled.noise_filter import without_noise


def noisy(seed, rows, values):
    """The first nominal attribute is noise, and the class follows the number, but for one row in five."""
    random = np.random.default_rng(seed)
    numbers = random.random(rows).round(3)
    classes = (numbers > 0.5) ^ (random.random(rows) < 0.2)
    return table_of([numbers], [random.integers(values, size=rows)], classes, labels=[values, 2])


@pytest.mark.parametrize("learner", ["cart", "compact", "pruned"])
@pytest.mark.parametrize(("rows", "values"), [(300, 40), (2000, 400), (1000, 900)])
def test_a_random_column_of_many_values_is_not_tested(learner, rows, values):
    assert train(noisy(rows, rows, values), learner).hypothesis.tested() == {0}


@pytest.mark.parametrize("learner", ["cart", "compact", "pruned"])
@pytest.mark.parametrize("values", [30, 120])
def test_a_column_of_many_values_that_matters_is_used(learner, values):
    random = np.random.default_rng(values)
    codes = random.integers(values, size=2000)
    table = table_of([random.random(2000).round(2)], [codes], codes % 2, labels=[values, 2])
    assert train(table, learner).training.score > 0.98


def test_noise_is_seldom_taken_for_a_signal():
    kept = [1 in without_noise(Sample.of(noisy(seed, 400, 50))).schema.inputs for seed in range(100)]
    assert sum(kept) <= 3


@pytest.mark.parametrize("learner", ["compact", "pruned"])
def test_a_rare_exception_on_a_clean_table_is_kept(learner):
    random = np.random.default_rng(0)
    codes = random.integers(6, size=(4, 4000))
    exception = (codes[1:] == 0).all(axis=0)
    table = table_of(codes=codes, classes=(codes[0] < 3) | exception)
    assert 0 < (exception & (codes[0] >= 3)).sum() < 15
    assert train(table, learner).training.score == 1


@pytest.mark.parametrize("learner", ["compact", "pruned"])
def test_a_class_that_is_nowhere_the_majority_is_still_ranked(learner):
    random = np.random.default_rng(0)
    numbers = random.random((2, 4000)).round(2)
    risky = numbers[0] > 0.7
    table = table_of(numbers, classes=random.random(4000) < np.where(risky, 0.2, 0.01))
    rates = train(table, learner).predict(table).scores[:, 1]
    assert rates[risky].mean() == pytest.approx(0.2, abs=0.04)
    assert rates[~risky].mean() == pytest.approx(0.01, abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_no_two_rules_for_a_class_cover_the_same_rows(seed):
    table = random_table(seed, rows=200)
    rules, rows = train(table, "pruned").hypothesis, Sample.of(table).labelled
    covered, _ = rules.blend(table, rows, np.eye(rules.size))
    assert (
        len({(named, own.tobytes()) for named, own in zip(rules.outcomes.named, covered.T, strict=True)}) == rules.size
    )


def test_a_few_rows_without_errors_do_not_lead_many_with_some():
    random = np.random.default_rng(0)
    few, many = np.arange(1500) < 14, np.arange(1500) >= 1000
    classes = few | (random.random(1500) < np.where(many, 0.9, 0.05))
    rules = train(table_of(codes=[few, many], classes=classes), "pruned").hypothesis
    coverages = rules.outcomes.weight[rules.outcomes.named == 1].tolist()
    assert coverages[:2] == [500, 14]


@pytest.mark.parametrize("learner", ["compact", "pruned"])
def test_whole_weights_count_rows(learner):
    table = table_of(codes=[[0, 0, 1, 1], [0, 1, 0, 1]], classes=[0, 0, 0, 1], weights=[50] * 4)
    assert train(table, learner).training.score == 1


def test_the_unit_of_fractional_weights_does_not_matter():
    table = noisy(0, 400, 3)
    light = replace(table, weights=table.weights / 64)
    assert train(light, "compact").predict(table).scores == pytest.approx(train(table, "compact").predict(table).scores)


def test_the_real_rows_keep_their_share_of_the_weight():
    table = noisy(0, 200, 3)
    more = augmented(Sample.of(table), Augmentation(1400, 5000, candidates=1, clean=0.01), seed=1)
    assert more.sample.weight == pytest.approx(2000)
    assert more.sample.weights[:200] == pytest.approx(3)
    assert more.sample.table.classes[:200].tolist() == table.classes.tolist()


def test_compact_finds_the_steps_of_a_numeric_target():
    random = np.random.default_rng(0)
    numbers = random.random((2, 900)).round(2)
    means = 10.0 * (numbers[0] > 0.3) + 10.0 * (numbers[0] > 0.7)
    table = table_of(numbers, classes=np.zeros(900, int))
    table = with_numeric_target(table, 0, targets=means + random.normal(size=900))
    model = train(table, "compact")
    assert model.hypothesis.size <= 6
    assert np.abs(model.predict(table).predicted - means).mean() < 0.15


@pytest.mark.parametrize("seed", range(6))
def test_a_numeric_leaf_has_the_mean_of_its_real_rows(seed):
    table = with_numeric_target(random_table(seed, rows=150), seed)
    tree = train(table, "compact", max_leaves=6).hypothesis
    leaves = tree.kind == LEAF
    assert tree.size <= 6
    assert tree.measured(Sample.of(table)).mean[leaves] == pytest.approx(tree.outcomes.mean[leaves])


@pytest.mark.parametrize("learner", ["compact", "pruned"])
def test_a_table_too_large_for_synthetic_rows_is_learned_from_its_own(monkeypatch, learner):
    monkeypatch.setattr("treecli.learn.distilled.augmentation.MOST_REAL_CELLS", 0)
    x, y, noise = np.random.default_rng(0).integers(10, size=(3, 600))
    classes = ((x > 3) & (y > 5)).astype(int)
    table = table_of([x, y, noise], classes=np.where(np.arange(600) % 7, classes, -1), weights=np.arange(600) % 3)
    model = train(table, learner)
    assert model.predict(table).predicted.tolist() == classes.tolist()
    assert model.tested() == {0, 1}
