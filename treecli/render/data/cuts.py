"""Each attribute's bins, with the class weights in them."""

from collections.abc import Iterator

import numpy as np

from treecli.analysis.evidence import bin_counts, evidence
from treecli.data.table import Table
from treecli.kernels.arrays import Ints
from treecli.models.cuts import Cuts
from treecli.render.grid import grid
from treecli.render.screen import Screen
from treecli.render.words import amount, counted, figure, name_text, share_text


def class_codes(table: Table) -> tuple[tuple[str, ...], Ints]:
    """Return the classes and each row's code. In a table without classes every row has the code 0."""
    classes = () if table.schema.target is None else table.schema.classes
    return classes, table.classes if classes else np.zeros(len(table), np.int32)


def lines(cuts: Cuts, table: Table, screen: Screen, positive: int | None = None) -> Iterator[str]:
    classes, _ = class_codes(table)
    for index, (name, bins) in enumerate(cuts.bins.items()):
        counts = bin_counts(bins, name, table)
        rows = [[f"{name_text(name)}: {counted(len(bins.cuts), 'cut')}", "rows", *map(name_text, classes)]]
        for label, weights in zip((*bins.labels(), "missing"), counts, strict=True):
            rows.append([f"  {label}", amount(weights.sum()), *(amount(w) if w else "." for w in weights[:-1])])
        value = []
        if positive is not None:
            found = evidence(counts, positive)
            cells = [[share_text(rate, 1), figure(weight, 3)] for rate, weight in zip(*found[:2], strict=True)]
            rows = [row + more for row, more in zip(rows, [["rate", "WoE"], *cells], strict=True)]
            value = [f"  Information value {figure(found.information_value, 4)}"]
        if index > 0:
            yield ""
        yield from (*grid(rows if counts[-1].any() else rows[:-1], screen, screen.bold_heading()), *value)
    if positive is not None:
        target = f"{name_text(table.schema.class_attribute.name)} = {name_text(classes[positive])}"
        woe = "WoE, the weight of evidence, is ln(the bin's share of those rows / its share of the others)"
        yield from ("", *screen.wrapped(f"Rate is the share of rows with {target}. {woe}."))
