"""Folds that train on earlier rows and test on later ones."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from treecli.data.folds import Fold
from treecli.data.ranks import distinct_values
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import Floats
from treecli.support.errors import DataError


def even_shares(folds: int) -> list[float]:
    """The shares that cut the rows into blocks of one size, of which all but the first are tested."""
    return [(fold + 1) / (folds + 1) for fold in range(folds)]


def most_rolling_folds(sample: Sample) -> int:
    """Every time but the first can begin a fold. A table without times has no such folds."""
    table = sample.table
    return 0 if table.time is None else len(distinct_values(table.codes[table.time][sample.labelled])) - 1


def rolling_folds(sample: Sample, shares: Sequence[float]) -> list[Fold]:
    """Each fold trains on about one of those rising shares of the rows, and tests on the rows up to the next.

    Rows of one time are never parted, and those of no time are refused, since they could leak what came later.
    """
    table, position = sample.table, _time_column(sample.table)
    rows, ranks = sample.in_order(position, sample.labelled)
    name, changes = table.schema.attributes[position].name, np.flatnonzero(np.diff(ranks)) + 1
    if unknown := len(sample.labelled) - len(rows):
        cause = f"--time needs every row's {name!r}, and it is missing in {unknown:,}"
        raise DataError(f"{cause}; fill those in, or remove them", table.source)
    if len(changes) < len(shares):
        cause = f"--time needs {len(shares) + 1} different values of {name!r}, and there are {len(changes) + 1}"
        if len(changes):
            cause += f"; use -x {len(changes)}" if len(changes) > 1 else "; use --split"
        raise DataError(cause, table.source)
    sizes = np.cumsum(np.ones(len(rows)) if sample.instances is None else sample.instances[rows])
    cuts = changes[_nearest(sizes[changes - 1] / sizes[-1], shares)].tolist()
    return [
        Fold(sample.select(rows[:start]), sample.select(rows[start:end])) for start, end in pairwise([*cuts, len(rows)])
    ]


def _nearest(possible: Floats, wanted: Sequence[float]) -> list[int]:
    """Give each wanted share a place of its own among the possible ones, and leave room for those that follow."""
    places: list[int] = []
    for number, share in enumerate(wanted, 1):
        first = places[-1] + 1 if places else 0
        places.append(first + int(np.abs(possible[first : len(possible) - len(wanted) + number] - share).argmin()))
    return places


def _time_column(table: Table) -> int:
    attributes, position = table.schema.attributes, table.time
    assert position is not None, "this table was read without --time"
    if table.groups is not None:
        raise DataError("--time and --group contradict each other, since a group may span several times", table.source)
    if position == table.schema.target:
        raise DataError(f"--time names the target, {attributes[position].name!r}", table.source)
    if not attributes[position].is_number:
        cause = f"--time needs dates or numbers, and {attributes[position].name!r} was not read as those"
        raise DataError(f"{cause}; see --date", table.source)
    return position
