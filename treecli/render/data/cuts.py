"""Each attribute's bins, with the class weights in them."""

from collections.abc import Iterator

import numpy as np

from treecli.data.table import Table
from treecli.models.cuts import Cuts
from treecli.render.screen import Screen, grid
from treecli.render.words import amount, counted, label_text


def lines(cuts: Cuts, table: Table, screen: Screen) -> Iterator[str]:
    bold = screen.paint("bold")
    classes = table.schema.classes if table.schema.target is not None else ()
    codes = table.classes + 1 if classes else np.zeros(len(table), np.int32)
    for index, (name, bins) in enumerate(cuts.bins.items()):
        places = bins.codes(table.column(table.schema.positions[name])) % (len(bins.cuts) + 2)  # missing comes last
        cells = np.bincount(
            places * (len(classes) + 1) + codes, table.weights, (len(bins.cuts) + 2) * (len(classes) + 1)
        )
        rows = [[f"{label_text(name)}: {counted(len(bins.cuts), 'cut')}", "rows", *map(label_text, classes)]]
        for label, weights in zip((*bins.labels(), "missing"), cells.reshape(-1, len(classes) + 1), strict=True):
            if label != "missing" or weights.any():
                rows.append([f"  {label}", amount(weights.sum()), *(amount(w) if w else "." for w in weights[1:])])
        yield from [""] * (index > 0)
        yield from grid(rows, screen, lambda row, _: str if row else bold)
