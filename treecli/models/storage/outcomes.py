"""The outcomes of nodes or rules in the model file. They stand beside the structure, which knows nothing of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from treecli.data.schema import Schema
from treecli.kernels.arrays import FloatGrid
from treecli.models.impurity import totals
from treecli.models.linear import LinearModels
from treecli.models.outcomes import Distributions, Means, MEstimates, Outcomes, Points, ShrunkMeans
from treecli.models.storage import linear
from treecli.models.storage.fields import class_factors, integers, member, numbers, require

MAX_COUNT_CELLS = 500_000_000
MAX_POINTS = 10**6 - 1


class Codec(NamedTuple):
    """It writes and reads what one type of outcomes has beyond the training weights."""

    type: type[Outcomes]
    to_document: Callable[[Any], dict[str, Any]]
    from_document: Callable[[Any, FloatGrid, Schema], Outcomes]  # The grid holds the training weights.


def to_document(outcomes: Outcomes) -> dict[str, Any]:
    name = next(name for name, codec in CODECS.items() if type(outcomes) is codec.type)
    return {"outcomes": name, **CODECS[name].to_document(outcomes), **_counts_document(outcomes.counts)}


def from_document(document: Any, places: int, schema: Schema) -> Outcomes:
    name = member(document, "outcomes", str)
    require(name in CODECS, "its type of outcomes is unknown")
    codec = CODECS[name]
    require(issubclass(codec.type, Means) == schema.class_attribute.is_number, "its outcomes do not suit its target")
    outcomes = codec.from_document(document, _read_counts(document, places, len(schema.classes) or 1), schema)
    factors = class_factors(document, len(schema.classes))
    return replace(outcomes, factors=factors) if isinstance(outcomes, Distributions) else outcomes


def _counts_document(counts: FloatGrid) -> dict[str, Any]:
    """The zeros are left out, since they are most of the weights when there are many classes."""
    cells = np.flatnonzero(counts != 0)
    rows, weights = cells // counts.shape[1], counts.take(cells)
    whole = (weights == np.floor(weights)).all() and weights.max(initial=0) < 2**53
    return {
        "class_count": np.bincount(rows, minlength=len(counts)),
        "classes": cells - rows * counts.shape[1],
        "weights": weights.astype(np.int64) if whole else weights,
    }


def _read_counts(document: Any, places: int, class_count: int) -> FloatGrid:
    require(places * class_count <= MAX_COUNT_CELLS, f"it has more than {MAX_COUNT_CELLS:,} class weights")
    present = integers(document, "class_count", places, 0, class_count)
    classes = integers(document, "classes", int(present.sum()), 0, class_count - 1)
    counts = np.zeros((places, class_count))
    counts[np.repeat(np.arange(places), present), classes] = numbers(document, "weights", len(classes), 0, 1e300)
    return counts


def _distributions_document(outcomes: Distributions) -> dict[str, Any]:
    named = {} if outcomes.named is None else {"then": outcomes.named.tolist(), "certain": outcomes.certain}
    return {"laplace": outcomes.laplace, **named}


def _read_distributions(document: Any, counts: FloatGrid, schema: Schema) -> Distributions:
    laplace = member(document, "laplace", bool)
    if "then" not in document:
        require((totals(counts) > 0).all(), "a node or rule has neither weight nor a class")
        return Distributions(counts, laplace)
    named = integers(document, "then", len(counts), 0, len(schema.classes) - 1)
    return Distributions(counts, laplace, named, member(document, "certain", bool))


def _m_estimates_document(outcomes: MEstimates) -> dict[str, Any]:
    return {"prior": outcomes.prior.ravel()}


def _read_m_estimates(document: Any, counts: FloatGrid, schema: Schema) -> MEstimates:
    require((totals(counts) > 0).all(), "a node or rule has no weight")
    return MEstimates(counts, prior=numbers(document, "prior", counts.size, 0, 1e300).reshape(counts.shape))


def _points_document(outcomes: Points) -> dict[str, Any]:
    return {"then": outcomes.named.tolist(), "points": outcomes.points.tolist()}


def _read_points(document: Any, counts: FloatGrid, schema: Schema) -> Points:
    named = integers(document, "then", len(counts), 0, len(schema.classes) - 1)
    return Points(counts, named=named, points=integers(document, "points", len(counts), 0, MAX_POINTS))


def means_document(outcomes: Means) -> dict[str, Any]:
    return {"mean": outcomes.mean, "deviation": outcomes.deviation}


def read_means(document: Any, counts: FloatGrid, schema: Schema) -> Means:
    return Means(counts, numbers(document, "mean", len(counts)), numbers(document, "deviation", len(counts), low=0))


def _read_shrunk_means(document: Any, counts: FloatGrid, schema: Schema) -> ShrunkMeans:
    means = read_means(document, counts, schema)
    return ShrunkMeans(counts, means.mean, means.deviation)


def _linear_document(outcomes: LinearModels) -> dict[str, Any]:
    return means_document(outcomes) | linear.to_document(outcomes)


def _read_linear(document: Any, counts: FloatGrid, schema: Schema) -> LinearModels:
    return linear.from_document(document, read_means(document, counts, schema), schema)


CODECS = {
    "distributions": Codec(Distributions, _distributions_document, _read_distributions),
    "m_estimates": Codec(MEstimates, _m_estimates_document, _read_m_estimates),
    "points": Codec(Points, _points_document, _read_points),
    "means": Codec(Means, means_document, read_means),
    "shrunk_means": Codec(ShrunkMeans, means_document, _read_shrunk_means),
    "linear": Codec(LinearModels, _linear_document, _read_linear),
}
