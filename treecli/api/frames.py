"""Results as pandas objects. Classes are held as text, and given back in the type that the training table had."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, cast

import numpy as np
import pandas as pd

from treecli.analysis.evidence import bin_counts, evidence
from treecli.analysis.importance import importance
from treecli.analysis.rule_measures import measure_names
from treecli.api.prediction import Predictions
from treecli.data.formats.opening import Source
from treecli.data.formats.reader import TextColumn
from treecli.data.schema import Attribute
from treecli.data.table import Table
from treecli.learn.discretize.binning import Binning
from treecli.models.cuts import Cuts
from treecli.models.model import Model
from treecli.render.predictions import TARGET_COLUMNS, Columns
from treecli.render.rules.listing import RuleListing
from treecli.render.view import View


def predictions_frame(predictions: Predictions, data: Source) -> pd.DataFrame:
    frame = frame_of(list(predictions.pieces(dict)), predictions.model.schema.class_attribute)
    if predictions.columns.numbered:
        frame["segment"] = frame["segment"].astype("Int64")
    return frame.set_axis(data.index[predictions.rows]) if isinstance(data, pd.DataFrame) else frame


def frame_of(pieces: Sequence[Columns], target: Attribute) -> pd.DataFrame:
    """Put pieces of the same columns one below the other."""

    def joined(name: str) -> Any:
        parts: list[Any] = [piece[name] for piece in pieces]
        if not isinstance(parts[0], TextColumn):
            return np.concatenate(parts)
        if name not in TARGET_COLUMNS:
            return np.concatenate([np.array([*part.texts, None], object)[part.codes] for part in parts])
        codes, classes = np.concatenate([part.codes for part in parts]), class_values(target)
        return classes.take(codes) if (codes >= 0).all() else np.array([*classes, None], object)[codes]

    return pd.DataFrame({name: joined(name) for name in pieces[0]})


def rules_frame(model: Model, view: View) -> pd.DataFrame:
    """Return the columns of `rules --format csv`, with the rules' numbers as the index."""
    listing, target = RuleListing(model, view), model.schema.class_attribute
    classes = dict(zip(target.values, class_values(target), strict=True))
    records = [
        [
            listing.antecedent(rule),
            classes.get(cast(str, rule.predicted), rule.predicted),
            *[rule.points] * listing.has_points,
            *rule.measures.values(),
        ]
        for rule in listing.rules
    ]
    numbers = pd.Index([rule.number for rule in listing.rules], name="rule")
    return pd.DataFrame(records, numbers, ["if", "then", *["points"] * listing.has_points, *measure_names(model)])


def importance_series(model: Model) -> pd.Series[float]:
    shares = pd.Series(importance(model), list(model.schema.positions), name="importance")
    return shares.iloc[list(model.schema.inputs)].sort_values(ascending=False, kind="stable")


def binned_frame(binning: Binning) -> pd.DataFrame:
    columns = {
        attribute.name: pd.Categorical.from_codes(column.codes.tolist(), pd.Index(column.texts), ordered=True)
        for name in binning.saved.cuts.bins
        for attribute, column in binning.columns_for(name)
    }
    index = binning.source.index if isinstance(binning.source, pd.DataFrame) else pd.RangeIndex(len(binning.table))
    return pd.DataFrame(columns, index)


def evidence_frame(cuts: Cuts, table: Table, positive: int) -> pd.DataFrame:
    records = []
    for name, bins in cuts.bins.items():
        counts = bin_counts(bins, name, table)
        rates, weights, value = evidence(counts, positive)
        own = list(zip((*bins.labels(), "missing"), counts.sum(axis=1), rates, weights, strict=True))
        records += [(name, *record, value) for record in (own if counts[-1].any() else own[:-1])]
    return pd.DataFrame(records, columns=["column", "bin", "rows", "rate", "woe", "information_value"])


def class_values(attribute: Attribute) -> pd.Index[Any]:
    """Return one for each class. They stay text if they are not of the type, as intervals of dates are not."""
    readers: dict[str, Callable[[str], Any]] = {
        "": str,
        "bool": {"True": True, "False": False}.__getitem__,
        "int": lambda text: int(Decimal(text)),
        "float": float,
        "bytes": str.encode,
        "interval": _interval,
    }
    try:
        values = list(map(readers[attribute.python_type], attribute.values))
    except ValueError, ArithmeticError, KeyError:
        return pd.Index(attribute.values)
    # pandas can compare a categorical column with intervals only if those are plain objects.
    return pd.Index(values, dtype=object if attribute.python_type == "interval" else None)


def _interval(text: str) -> Any:
    opening, left, right, closing = re.findall(r"[][()]|[^][(), ]+", text)
    closed: Any = {"(]": "right", "[)": "left", "[]": "both", "()": "neither"}[opening + closing]
    return pd.Interval(float(left), float(right), closed)
