"""What was understood of a file."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from treecli.analysis.attribute_ranking import rank_attributes
from treecli.data.formats.opening import Source
from treecli.data.options import ReadOptions
from treecli.data.reading.training import read_table
from treecli.data.sample import Sample
from treecli.data.schema import Kind
from treecli.data.table import Table
from treecli.kernels.arrays import Floats
from treecli.support.errors import OptionError
from treecli.support.threads import by_column

HISTOGRAM_BINS = 10


@dataclass(frozen=True)
class Profile:
    table: Table
    columns: list[dict[str, Any]]
    criterion: str
    ranking: list[tuple[int, float]]


def profile(source: Source, options: ReadOptions, criterion: str) -> Profile:
    """For a numeric target, the gain is the reduction in variance."""
    table = read_table(source, options)
    if table.schema.target is not None and not table.schema.classes:
        if criterion != "gain":
            target = table.schema.class_attribute.name
            raise OptionError(f"--criterion {criterion} needs classes, but {target!r} is numeric; leave it out")
        criterion = "variance"
    columns = list(by_column(partial(_column, table), range(len(table.schema.attributes)), len(table)))
    ranking = [] if table.schema.target is None else rank_attributes(Sample.of(table), criterion)
    return Profile(table, columns, criterion, ranking)


def _column(table: Table, position: int) -> dict[str, Any]:
    attribute = table.schema.attributes[position]
    facts: dict[str, Any] = {"name": attribute.name, "type": attribute.kind, "left_out": attribute.left_out or None}
    if attribute.kind is Kind.STRING:
        return facts
    codes = table.codes[position]
    counts = np.bincount(codes + 1, minlength=table.value_count(position) + 1)
    facts["missing"], counts = int(counts[0]), counts[1:]
    if attribute.is_nominal:
        distinct = int(np.count_nonzero(counts))
        return facts | {"distinct": distinct, "labels": attribute.values, "histogram": counts.tolist()}
    if not len(values := table.distinct(position)):
        return facts
    low, high = float(values[0]), float(values[-1])
    bins = ((values / 2 - low / 2) / (high / 2 - low / 2 or 1) * HISTOGRAM_BINS).astype(np.int64)
    histogram = np.bincount(np.minimum(bins, HISTOGRAM_BINS - 1), counts, HISTOGRAM_BINS).astype(np.int64)
    known = codes >= 0 if facts["missing"] else slice(None)
    facts |= {"distinct": len(values), "min": low, "max": high}
    facts |= _moments(values.take(codes[known]), table.weights[known], max(-low, high))
    return facts | {"histogram": histogram.tolist()}


def _moments(values: Floats, weights: Floats, magnitude: float) -> dict[str, float | None]:
    """Return the mean and the standard deviation. As in Weka's Explorer, that divides by the weight less 1."""
    total, scale = float(weights.sum()), 2.0 ** (math.frexp(magnitude)[1] - 1)
    if total <= 0:
        return {"mean": None, "deviation": None}
    scaled = values / scale  # So no square overflows.
    first = float(scaled[0])
    mean = first + float(((scaled - first) * weights).sum()) / total
    squares = float(((scaled - mean) ** 2 * weights).sum())
    deviation = scale * math.sqrt(squares / (total - 1)) if total > 1 else math.inf
    return {"mean": scale * mean, "deviation": deviation if math.isfinite(deviation) else None}
