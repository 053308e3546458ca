"""Cut points, and the bins that they make."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treecli.data.parsing import java
from treecli.data.parsing.numbers import number_text
from treecli.data.parsing.values import text_of
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import MISSING_CODE, Table
from treecli.kernels.arrays import Floats, Ints

LABEL_STYLES = ("readable", "weka", "numbered")


class Bins(NamedTuple):
    """A value goes to the first bin whose cut is not below it, or else to the last."""

    cuts: Floats
    shown: Floats  # These are the cuts with as few decimals as put every training value in the same bin.
    kind: Kind

    @classmethod
    def of(cls, cuts: Floats, shown: Floats, kind: Kind) -> Bins:
        fits = len(shown) == len(cuts) and (np.abs(shown - cuts) <= 1e-6).all() and (np.diff(shown) > 0).all()
        return cls(cuts, shown if fits else cuts, kind)

    def codes(self, values: Floats) -> Ints:
        if len(self.cuts) > 32:
            codes = np.searchsorted(self.cuts, values).astype(np.int32)
        else:  # This is several times faster than searching.
            codes = sum(((values > cut).view(np.int8) for cut in self.cuts), np.zeros(len(values), np.int8)).astype(
                np.int32
            )
        codes[np.isnan(values)] = MISSING_CODE
        return codes

    def labels(self, style: str = "readable") -> tuple[str, ...]:
        count = len(self.cuts) + 1
        if count == 1:
            return ("all" if style == "readable" else "'All'",)
        if style == "numbered":
            return tuple(f"'B{number}of{count}'" for number in range(1, count + 1))
        if style == "weka":
            texts, form = [java.fixed(cut, 6) for cut in self.cuts.tolist()], "'({}-{}{}'"
        else:
            texts, form = [text_of(self.kind, cut) for cut in self.shown.tolist()], "({}, {}{}"
        if len(set(texts)) < len(texts):  # Otherwise a bin's two ends would read the same.
            texts = list(map(number_text, self.shown.tolist()))
        ends = pairwise(["-inf", *texts, "inf"])
        return tuple(form.format(low, high, ")" if high == "inf" else "]") for low, high in ends)

    def as_binary(self, name: str) -> dict[str, Bins]:
        """Return an attribute for each cut, by the name that Weka gives it. Without cuts the attribute stays whole."""
        places = range(len(self.cuts))
        parts = {f"{name}_{i + 1}": Bins(self.cuts[i : i + 1], self.shown[i : i + 1], self.kind) for i in places}
        return parts or {name: self}


@dataclass(eq=False, repr=False)
class Cuts:
    bins: dict[str, Bins]  # They go by the attribute's name.
    _attributes: dict[str, dict[str, Attribute]] = field(default_factory=dict)

    def names(self, kind: Kind) -> tuple[str, ...]:
        return tuple(name for name, bins in self.bins.items() if bins.kind is kind)

    def schema(self, raw: Schema, style: str = "readable") -> Schema:
        if style not in self._attributes:
            self._attributes[style] = {
                n: Attribute(n, Kind.NOMINAL, bins.labels(style)) for n, bins in self.bins.items()
            }
        return replace(raw, attributes=tuple(self._attributes[style].get(a.name, a) for a in raw.attributes))

    def apply(self, table: Table, rows: Ints) -> Table:
        """Return a table of just those rows, with bins in place of numbers."""
        codes = table.codes.take(rows, axis=1)
        for position, attribute in enumerate(table.schema.attributes):
            if attribute.name in self.bins:
                codes[position] = self.bins[attribute.name].codes(table.column(position, rows))
        groups = None if table.groups is None else table.groups[rows]
        return replace(table, schema=self.schema(table.schema), codes=codes, weights=table.weights[rows], groups=groups)
