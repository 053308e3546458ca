"""What was understood of a file."""

import math
from dataclasses import dataclass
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
from treecli.support.threads import in_threads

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
    columns = list(in_threads(lambda position: _column(table, position), range(len(table.schema.attributes))))
    ranking = [] if table.schema.target is None else rank_attributes(Sample.of(table), criterion)
    return Profile(table, columns, criterion, ranking)


def _column(table: Table, position: int) -> dict[str, Any]:
    attribute = table.schema.attributes[position]
    facts: dict[str, Any] = {"name": attribute.name, "type": attribute.kind, "left_out": attribute.left_out or None}
    if attribute.kind is Kind.STRING:
        return facts
    values = table.column(position)
    if attribute.is_nominal:
        missing, *counts = np.bincount(values + 1, minlength=len(attribute.values) + 1).tolist()
        return facts | {
            "missing": missing,
            "distinct": int(np.count_nonzero(counts)),
            "labels": attribute.values,
            "histogram": counts,
        }
    known = values[~np.isnan(values)]
    facts["missing"] = len(values) - len(known)
    if not len(known):
        return facts
    low, high = float(known.min()), float(known.max())
    places = ((known / 2 - low / 2) / (high / 2 - low / 2 or 1) * HISTOGRAM_BINS).astype(np.int64)
    histogram = np.bincount(places.clip(max=HISTOGRAM_BINS - 1), minlength=HISTOGRAM_BINS)
    facts |= {"distinct": len(np.unique(known)), "min": low, "max": high}
    return facts | _moments(known, table.weights[~np.isnan(values)]) | {"histogram": histogram.tolist()}


def _moments(values: Floats, weights: Floats) -> dict[str, float | None]:
    """Return the mean and the standard deviation. As in Weka's Explorer, that divides by the weight less 1."""
    total, scale = float(weights.sum()), 2.0 ** (math.frexp(float(np.abs(values).max()))[1] - 1)
    if total <= 0:
        return {"mean": None, "deviation": None}
    scaled = values / scale  # So no square overflows.
    first = float(scaled[0])
    mean = first + float(((scaled - first) * weights).sum()) / total
    squares = float(((scaled - mean) ** 2 * weights).sum())
    deviation = scale * math.sqrt(squares / (total - 1)) if total > 1 else math.inf
    return {"mean": scale * mean, "deviation": deviation if math.isfinite(deviation) else None}
