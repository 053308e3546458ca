"""`--criterion error` against a search of every test."""

from itertools import combinations

import numpy as np
import pytest
from helpers import dataset, random_table, train


def errors(table, rows):
    counts = np.bincount(table.classes[rows], table.weights[rows], 1)
    return counts.sum() - counts.max()


def ways_to_split(column, is_nominal, known, splits):
    values = np.unique(column[known])
    if is_nominal and splits == "multiway":
        return [[column == value for value in values]]
    if is_nominal:
        lefts = [np.isin(column, part) for size in range(1, len(values)) for part in combinations(values, size)]
    else:
        lefts = [column <= value for value in values[:-1]]
    return [[left, ~left] for left in lefts]


def most_errors_saved(table, position, splits):
    column, is_nominal = table.column(position), table.schema.attributes[position].is_nominal
    known = (column >= 0 if is_nominal else ~np.isnan(column)) & (table.classes >= 0)
    after = [
        sum(errors(table, known & side) for side in sides) for sides in ways_to_split(column, is_nominal, known, splits)
    ]
    return errors(table, known) - min(after, default=np.inf)


@pytest.mark.parametrize("seed", range(30))
def test_the_root_saves_the_most_errors(seed):
    table, splits = (
        random_table(seed, rows=200, classes=2 + seed % 3, sizes=[2, 3, 5]),
        ["multiway", "subset"][seed % 2],
    )
    tree = train(table, "stump", criterion="error", splits=splits, min_leaf=0.01).hypothesis
    saved = [most_errors_saved(table, position, splits) for position in table.schema.inputs]
    assert tree.attribute[0] == np.argmax(np.round(saved, 9))
    if table.schema.attributes[tree.attribute[0]].is_number:
        column = table.column(tree.attribute[0])
        known = ~np.isnan(column) & (table.classes >= 0)
        sides = known & (column <= tree.threshold[0]), known & (column > tree.threshold[0])
        assert errors(table, known) - sum(errors(table, side) for side in sides) == pytest.approx(max(saved))


def test_it_chooses_as_oner_does_on_the_weather():
    """Witten and Frank give 4 errors of 14 to outlook and to humidity, and take the first."""
    model = train(dataset("weather.nominal"), "stump", criterion="error", splits="multiway")
    assert (model.hypothesis.attribute[0], model.training.score) == (0, pytest.approx(10 / 14))
