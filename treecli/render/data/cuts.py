"""Each attribute's bins, with the class weights in them."""

from collections.abc import Iterator

import numpy as np

from treecli.data.table import Table
from treecli.kernels.arrays import Ints
from treecli.models.cuts import Cuts
from treecli.render.screen import Screen, grid
from treecli.render.words import amount, counted, label_text


def class_codes(table: Table) -> tuple[tuple[str, ...], Ints]:
    """The classes and each row's code. In a table without classes every row has the code 0."""
    classes = () if table.schema.target is None else table.schema.classes
    return classes, table.classes if classes else np.zeros(len(table), np.int32)


def lines(cuts: Cuts, table: Table, screen: Screen) -> Iterator[str]:
    classes, codes = class_codes(table)
    codes = codes + bool(classes)  # The first column is for the rows without a class.
    for index, (name, bins) in enumerate(cuts.bins.items()):
        places = bins.codes(table.column(table.schema.positions[name])) % (len(bins.cuts) + 2)  # Missing comes last.
        cells = np.bincount(
            places * (len(classes) + 1) + codes, table.weights, (len(bins.cuts) + 2) * (len(classes) + 1)
        )
        rows = [[f"{label_text(name)}: {counted(len(bins.cuts), 'cut')}", "rows", *map(label_text, classes)]]
        for label, weights in zip((*bins.labels(), "missing"), cells.reshape(-1, len(classes) + 1), strict=True):
            if label != "missing" or weights.any():
                rows.append([f"  {label}", amount(weights.sum()), *(amount(w) if w else "." for w in weights[1:])])
        yield from [""] * (index > 0)
        yield from grid(rows, screen, screen.bold_heading())
