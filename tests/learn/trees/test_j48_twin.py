import numpy as np
import pytest
from helpers import random_table, table_of, train
from slow_j48 import SlowJ48, distribution, in_preorder

from treecli.kernels.constants import LEAF, THRESHOLD

SETTINGS = [
    {},
    {"unpruned": True, "no_mdl": True},
    {"binary_splits": True},
    {"min_leaf": 1, "no_mdl": True, "confidence": 0.4},
    {"min_leaf": 4, "no_raising": True},
]


def assert_same_as_twin(table, settings):
    twin = SlowJ48(table, **{name: value for name, value in settings.items() if name != "unpruned"})
    root = twin.train(pruned="unpruned" not in settings)
    model = train(table, **settings)
    tree = model.hypothesis
    for node, (attribute, operand, counts) in zip(tree.preorder, in_preorder(root), strict=True):
        assert tree.attribute[node] == attribute
        if tree.kind[node] != LEAF:
            assert operand == (tree.threshold[node] if tree.kind[node] == THRESHOLD else tree.values_of(node))
        assert tree.counts[node] == pytest.approx(counts, abs=1e-5)
    probabilities = model.predict(table).scores[table.classes >= 0]
    assert probabilities == pytest.approx(np.array([distribution(root, row[0]) for row in twin.rows]), abs=1e-5)


@pytest.mark.parametrize("seed", range(60))
def test_random_tables(seed):
    assert_same_as_twin(random_table(seed), SETTINGS[seed % len(SETTINGS)])


@pytest.mark.parametrize("seed", range(8))
def test_noisy_labels_where_subtrees_are_raised(seed):
    table = random_table(seed, rows=500, numeric=0, nominal=7, missing=0.03 * (seed % 2))
    assert_same_as_twin(table, {"min_leaf": 1, "confidence": 0.3})


def test_values_that_differ_only_in_their_last_bits():
    random = np.random.default_rng(1)
    steps = random.permutation(150)
    table = table_of([1e15 + steps / 8], classes=(steps + random.normal(size=150) * 20 > 75).astype(int))
    assert_same_as_twin(table, {"no_mdl": True})
