"""ID3 and unpruned CART go on where no test gains, and -M takes fractions."""

from itertools import product

import numpy as np
import pytest
from helpers import DATASETS, random_table, table_of, train
from sklearn.metrics import mutual_info_score

from treecli.kernels.constants import LEAF

XOR = b"a,b,y\nT,T,F\nT,F,T\nF,T,T\nF,F,F\n"
UNPRUNED = [
    {"learner": "id3"},
    {"learner": "id3", "min_leaf": 0},
    {"learner": "id3", "criterion": "gain-ratio"},
    {"learner": "id3", "binary_splits": True},
    {"learner": "cart", "unpruned": True},
]


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        ("id3", "4 leaves"),
        ("cart -U", "4 leaves"),
        ("id3 --min-gain 1e-6", "1 leaf"),
        ("cart", "1 leaf"),
        ("stump", "1 leaf"),
        ("j48 -U -O -M 1", "1 leaf"),
    ],
)
def test_exclusive_or(cli, flags, size):
    assert f"\n{size}" in cli("train", "-", "--learner", *flags.split(), stdin=XOR).out


@pytest.mark.parametrize("options", UNPRUNED)
@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize(("values", "columns", "classes"), [(2, 5, 2), (3, 3, 3), (12, 2, 3), (70, 2, 2)])
def test_parity_is_learned_though_no_first_test_gains(values, columns, classes, numeric, options):
    grid = np.array(list(product(range(values), repeat=columns))).T
    table = table_of(**{"numbers" if numeric else "codes": grid}, classes=grid.sum(axis=0) % classes)
    assert train(table, **options).training.score == 1


@pytest.mark.parametrize("options", UNPRUNED)
@pytest.mark.parametrize("seed", range(8))
def test_only_rows_with_the_same_values_share_a_mixed_leaf(seed, options):
    random = np.random.default_rng(seed)
    cells, classes = random.integers(3, size=(4, 150)), random.integers(2, size=150)
    table = table_of(cells[:2], cells[2:], classes, random.choice([1, 2], 150) if seed % 2 else None)
    tree = train(table, **options).hypothesis
    _, leaves = tree.predict(table, table.all_rows())
    for leaf in np.flatnonzero((tree.kind == LEAF) & (np.count_nonzero(tree.counts, axis=1) > 1)):
        assert np.unique(cells[:, leaves == leaf], axis=1).shape[1] == 1


@pytest.mark.parametrize("weight", [1, 1.5])
def test_the_tree_stays_shallow_where_no_split_ever_gains(weight):
    table = table_of([np.arange(2048) // 2], classes=np.arange(2048) % 2, weights=np.full(2048, weight))
    tree = train(table, "id3").hypothesis
    assert (tree.size, tree.depth.max()) == (1024, 10)


def test_no_test_is_taken_that_could_never_part_the_classes():
    table = table_of([[1, 2, 3, 4, np.nan]], [[0, 0, 1, 1, -1]], classes=[0, 0, 0, 0, 1])
    assert train(table, "id3").hypothesis.size == 1


@pytest.mark.parametrize("seed", range(10))
def test_a_least_gain_stops_where_wekas_id3_does(seed):
    """Weka's Id3 makes a leaf exactly where the best gain is below 1e-6."""
    random = np.random.default_rng(seed)
    codes, classes = random.integers(2, size=(5, 60)), random.integers(2, size=60)
    tree = train(table_of(codes=codes, classes=classes), "id3", min_gain=1e-6).hypothesis
    waiting = [(0, np.arange(60))]
    while waiting:
        node, rows = waiting.pop()
        gains = [mutual_info_score(column[rows], classes[rows]) / np.log(2) for column in codes]
        assert (tree.kind[node] == LEAF) == (max(gains) < 1e-6)
        if tree.kind[node] != LEAF:
            assert gains[tree.attribute[node]] == pytest.approx(max(gains))
            tested = codes[tree.attribute[node], rows]
            waiting += [(child, rows[tested == value]) for value, child in enumerate(tree.children(node))]


@pytest.mark.parametrize("seed", range(5))
def test_a_fraction_of_weight_does_for_light_rows_what_a_whole_does_for_heavy_ones(seed):
    table = random_table(seed, weighted=False)
    heavy = train(table, "id3", min_leaf=3).hypothesis
    table.weights[:] = 0.25
    assert train(table, "id3", min_leaf=0.75).hypothesis.counts == pytest.approx(heavy.counts / 4)


@pytest.mark.parametrize(("typed", "kept"), [("3", "3"), ("3.0", "3"), ("0.5", "0.5")])
def test_the_least_weight_is_printed_and_saved_plainly(cli, typed, kept):
    weather = DATASETS / "weather.arff"
    assert f'"min_leaf": {kept},' in cli("train", weather, "-M", typed, "-o", "-").out
    assert cli("evaluate", weather, "-M", typed).out.startswith(f"j48 -M {kept} on")
    assert f"part -M {kept} " in cli("evaluate", weather, "--learner", "part", "--grid", f"M={typed},9").out
