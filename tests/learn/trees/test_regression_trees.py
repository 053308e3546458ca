import numpy as np
import pytest
from helpers import numbers_of, random_table, train, with_numeric_target
from sklearn.tree import DecisionTreeRegressor

from treecli.kernels.constants import LEAF, THRESHOLD
from treecli.learn.tree import context
from treecli.support.threads import limit_threads


def squared_error(targets, weights):
    return (weights * (targets - np.average(targets, weights=weights)) ** 2).sum()


def ways_to_split(column, is_nominal):
    """Every way to send the known values left or right."""
    values = np.unique(column[column >= 0] if is_nominal else column[~np.isnan(column)])
    if not is_nominal:
        return [column <= value for value in values[:-1]]
    subsets = range(1, 2 ** max(len(values) - 1, 0))
    return [np.isin(column, [v for place, v in enumerate(values) if subset >> place & 1]) for subset in subsets]


def best_gain(table, weights, min_leaf):
    """The most squared error that any test removes from the rows whose value is known."""
    targets, gains = table.target.values, [0]
    for position in table.schema.inputs:
        column, is_nominal = table.column(position), table.schema.attributes[position].is_nominal
        known = (column >= 0 if is_nominal else ~np.isnan(column)) & (weights > 0)
        for left in ways_to_split(np.where(known, column, -1 if is_nominal else np.nan), is_nominal):
            sides = known & left, known & ~left
            if min(weights[side].sum() for side in sides) > min_leaf - 1e-6:
                errors = [squared_error(targets[rows], weights[rows]) for rows in (known, *sides)]
                gains.append(errors[0] - errors[1] - errors[2])
    return max(gains)


@pytest.mark.parametrize("seed", range(12))
def test_every_node_has_its_rows_mean_and_the_best_test(seed):
    table = with_numeric_target(random_table(seed, rows=90, nominal=2, sizes=[2, 3, 5]), seed)
    tree = train(table, "cart", unpruned=True, min_leaf=3, max_depth=4).hypothesis
    targets = table.target.values
    pending = [(0, table.weights * ~np.isnan(targets))]
    while pending:
        node, weights = pending.pop()
        rows = weights > 0
        assert tree.weight[node] == pytest.approx(weights.sum())
        assert tree.outcomes.mean[node] == pytest.approx(np.average(targets[rows], weights=weights[rows]))
        error = squared_error(targets[rows], weights[rows])
        assert tree.outcomes.deviation[node] ** 2 * weights.sum() == pytest.approx(error, abs=1e-9)
        if tree.kind[node] == LEAF:
            assert tree.depth[node] == 4 or best_gain(table, weights, 3) == pytest.approx(0, abs=1e-9)
            continue
        column = table.column(tree.attribute[node])
        if tree.kind[node] == THRESHOLD:
            known, left = ~np.isnan(column), column <= tree.threshold[node]
        else:
            known, left = column >= 0, np.isin(column, tree.values_of(node))
        sides = rows & known & left, rows & known & ~left
        errors = [squared_error(targets[own], weights[own]) for own in (rows & known, *sides)]
        assert errors[0] - errors[1] - errors[2] == pytest.approx(best_gain(table, weights, 3), abs=1e-9)
        for child, side in zip(tree.children(node), sides, strict=True):
            pending.append((child, weights * (side + ~known * weights[side].sum() / weights[known].sum())))


@pytest.mark.parametrize("seed", range(6))
def test_an_unpruned_tree_is_scikit_learns(seed):
    table = random_table(seed, rows=1500, numeric=4, nominal=0, missing=0, weighted=False)
    inputs = numbers_of(table).T.round(3)  # scikit-learn works in single precision
    table = with_numeric_target(table, seed, numbers=inputs.T)
    theirs = DecisionTreeRegressor(min_samples_leaf=8).fit(inputs, table.target.values)
    ours = train(table, "cart", unpruned=True, min_leaf=8)
    assert ours.hypothesis.size == theirs.get_n_leaves()
    assert ours.predict(table).predicted == pytest.approx(theirs.predict(inputs))


@pytest.mark.parametrize("options", [{}, {"unpruned": True}, {"reduced_error": True}, {"max_leaves": 6}])
@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-9), (-1e9, 1), (0, 1e12)])
@pytest.mark.parametrize("seed", range(3))
def test_the_offset_and_scale_of_the_target_change_no_test(seed, offset, scale, options):
    plain = with_numeric_target(random_table(seed, rows=300), seed, decimals=1)
    moved = with_numeric_target(plain, seed, targets=plain.target.values * scale + offset)
    expected, found = (train(table, "cart", **options).hypothesis for table in (plain, moved))
    for field in "attribute", "threshold", "values":
        assert getattr(found, field).tolist() == getattr(expected, field).tolist()
    assert found.outcomes.deviation / scale == pytest.approx(expected.outcomes.deviation, abs=1e-6)


def test_a_constant_target_is_one_leaf():
    table = with_numeric_target(random_table(1, rows=200), 1, targets=np.full(200, 0.1))
    outcomes = train(table, "cart", unpruned=True).hypothesis.outcomes
    assert (outcomes.mean.tolist(), outcomes.deviation.tolist()) == ([0.1], [0])


def test_an_outlier_does_not_hide_the_other_rows_detail():
    steps = np.arange(200.0)
    targets = np.append(1e-3 * (steps[:-1] >= 100), 1e12)
    table = with_numeric_target(random_table(0, rows=200, numeric=1, nominal=0, weighted=False), 0, [steps], targets)
    assert train(table, "cart", unpruned=True, min_leaf=1).predict(table).predicted == pytest.approx(targets)


def test_threads_and_sorting_at_each_node_change_nothing(monkeypatch):
    table = with_numeric_target(random_table(3, rows=25_000, numeric=5, nominal=5, missing=0.03), 3)
    found = set()
    for jobs, cells in (1, 10**9), (2, 10**9), (3, 0):
        limit_threads(jobs)
        monkeypatch.setattr(context, "MOST_PRESORTED_CELLS", cells)
        tree = train(table, "cart", unpruned=True, min_leaf=5).hypothesis
        found.add((tree.threshold.tobytes(), tree.values.tobytes(), tree.outcomes.mean.tobytes()))
    limit_threads(None)
    assert len(found) == 1


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "options",
    [
        {"learner": "cart"},
        {"learner": "cart", "unpruned": True},
        {"learner": "cart", "prune": "reduced-error"},
        {"learner": "cart", "holdout": 30},
        {"learner": "cart", "discretize": "width"},
        {"learner": "stump"},
        {"learner": "compact"},
        {"learner": "segments"},
        {"learner": "m5p"},
        {"learner": "m5p", "constant_leaves": True},
    ],
    ids=str,
)
def test_the_training_rmse_is_that_of_the_predictions(seed, options):
    """It is taken from the leaves where that is safe."""
    table = with_numeric_target(random_table(seed, rows=200, missing=0, weighted=seed % 2), seed)
    model, known = train(table, **options), table.classes >= 0
    errors = model.predict(table).predicted[known] - table.target.values[known]
    assert model.training.score == pytest.approx(np.average(errors**2, weights=table.weights[known]) ** 0.5)
