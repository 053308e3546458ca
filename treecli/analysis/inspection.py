"""What was understood of a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from treecli.analysis.attribute_ranking import rank_attributes
from treecli.data.formats.opening import Source, rereadable
from treecli.data.reading.options import ReadOptions
from treecli.data.reading.training import read_table
from treecli.data.sample import Sample
from treecli.data.schema import Kind
from treecli.data.table import Table
from treecli.support.threads import in_threads

HISTOGRAM_BINS = 10


@dataclass(frozen=True)
class Profile:
    table: Table
    columns: list[dict[str, Any]]
    criterion: str
    ranking: list[tuple[int, float]]


def profile(source: Source, options: ReadOptions, criterion: str) -> Profile:
    source = rereadable(source)
    table = read_table(source, options)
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
        return facts | {"missing": missing, "labels": attribute.values, "histogram": counts}
    known = values[~np.isnan(values)]
    facts["missing"] = len(values) - len(known)
    if not len(known):
        return facts
    low, high = float(known.min()), float(known.max())
    places = ((known / 2 - low / 2) / (high / 2 - low / 2 or 1) * HISTOGRAM_BINS).astype(np.int64)
    histogram = np.bincount(places.clip(max=HISTOGRAM_BINS - 1), minlength=HISTOGRAM_BINS)
    return facts | {"min": low, "max": high, "histogram": histogram.tolist()}
