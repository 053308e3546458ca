"""What linear models add to the means of nodes or rules in the model file."""

from typing import Any

import numpy as np

from treecli.data.schema import Schema
from treecli.models.linear import LinearModels, Term
from treecli.models.outcomes import Means
from treecli.models.storage.fields import integers, member, number, numbers, require


def to_document(models: LinearModels) -> dict[str, Any]:
    return {
        "orders": [{"attribute": attribute, "values": order} for attribute, order in models.orders.items()],
        "terms": [term._asdict() for term in models.terms],
        "error": models.error.tolist(),
        "intercept": models.intercept.tolist(),
        "term_count": models.term_count.tolist(),
        "term": models.term.tolist(),
        "coefficient": models.coefficient.tolist(),
    }


def from_document(document: Any, means: Means, schema: Schema) -> LinearModels:
    places, inputs = len(means), set(schema.inputs)
    orders = dict(_read_order(order, schema, inputs) for order in member(document, "orders", list))
    terms = tuple(_read_term(term, orders, schema, inputs) for term in member(document, "terms", list))
    term_count = integers(document, "term_count", places, 0, len(terms))
    term = integers(document, "term", int(term_count.sum()), 0, len(terms) - 1)
    owner = np.repeat(np.arange(places), term_count)
    require(((np.diff(term) > 0) | (np.diff(owner) > 0)).all(), "the terms of a linear model are not in rising order")
    error, intercept = numbers(document, "error", places, low=0), numbers(document, "intercept", places)
    coefficient = numbers(document, "coefficient", len(term))
    require(coefficient.all(), "a linear model has a coefficient of 0")
    return LinearModels(
        means.counts, means.mean, means.deviation, error, intercept, term_count, term, coefficient, terms, orders
    )


def _read_order(document: Any, schema: Schema, inputs: set[int]) -> tuple[int, tuple[int, ...]]:
    position = member(document, "attribute", int)
    require(position in inputs and schema.attributes[position].is_nominal, "an order is not of a nominal input")
    count = len(schema.attributes[position].values)
    order = integers(document, "values", count, 0, count - 1).tolist()
    require(len(set(order)) == count, "an order has a value twice")
    return position, tuple(order)


def _read_term(document: Any, orders: dict[int, tuple[int, ...]], schema: Schema, inputs: set[int]) -> Term:
    position, first = member(document, "attribute", int), member(document, "first", int)
    require(position in inputs, "a linear model uses an attribute that is not an input")
    fill = number(document, "fill")
    if schema.attributes[position].is_nominal:
        require(0 < first < len(orders.get(position, ())) and fill in (0, 1), "an indicator does not suit its order")
    else:
        require(first == 0, "an indicator is on a numeric attribute")
    return Term(position, first, fill, number(document, "deviation", 0))
