import numpy as np
import pytest
from helpers import dataset, random_table, table_of, train

from treecli.data.sample import Sample
from treecli.kernels.constants import LEAF, MULTIWAY
from treecli.models.storage.model import model_text
from treecli.support.threads import limit_threads


@pytest.mark.parametrize("seed", range(8))
def test_it_is_an_ordinary_binary_tree_that_counts_the_real_rows(seed):
    table = random_table(seed, rows=300)
    tree = train(table, "compact").hypothesis
    assert MULTIWAY not in tree.kind
    leaves = tree.kind == LEAF
    assert tree.measured(Sample.of(table)).counts[leaves] == pytest.approx(tree.counts[leaves], abs=1e-4)


@pytest.mark.parametrize("rows", [500, 13_000])
def test_a_seed_gives_one_tree_on_any_number_of_threads(rows):
    table, texts = random_table(5, rows=rows, missing=0.02), set()
    for jobs in 1, 3:
        limit_threads(jobs)
        texts.add(model_text(train(table, "compact", learner_seed=4)))
    limit_threads(None)
    assert len(texts) == 1


def test_looking_ahead_sees_past_a_tempting_test():
    random = np.random.default_rng(0)
    first, second = random.random((2, 13_000)) < [[0.5], [0.55]]
    classes = first ^ second
    tempting = classes ^ (random.random(13_000) < 0.4)
    table = table_of(codes=[tempting, first, second], classes=classes)
    assert (train(table, "compact").hypothesis.size, train(table, "cart").hypothesis.size) == (4, 8)


@pytest.mark.parametrize("leaves", [1, 2, 5, 12])
def test_within_a_limit_it_does_at_least_about_as_well_as_best_first_growth(leaves):
    table = dataset("soybean")
    compact = train(table, "compact", max_leaves=leaves)
    assert compact.hypothesis.size <= leaves
    assert compact.training.score >= train(table, "cart", max_leaves=leaves).training.score - 0.02


def test_max_depth():
    assert train(dataset("soybean"), "compact", max_depth=3).hypothesis.depth.max() == 3
