"""The rows that `--rows` puts in a page, and where each goes in the tree."""

import os
from itertools import chain

import numpy as np

from treecli.data.table import Table
from treecli.kernels.arrays import Ints, Longs
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.render.data.rows import row_cells
from treecli.render.drawing.boxes import EMPTY
from treecli.render.page.nodes import Node, Page
from treecli.support.text import printable

MOST_ROWS = 5_000


class Stops:
    """The nodes at which each row of a table stops. It has several where a tested value is missing."""

    def __init__(self, tree: Tree, table: Table, rows: Ints) -> None:
        self.tree, self.of_row = tree, tree.predictor(table).list_stops(rows)
        self.nodes = np.fromiter(chain.from_iterable(self.of_row), np.int64)
        self.rows = np.repeat(np.arange(len(rows)), list(map(len, self.of_row)))

    def stopping(self) -> Longs:
        return np.bincount(self.nodes, minlength=len(self.tree))

    def reaching(self) -> Longs:
        """How many rows reach each node, in whole or in part. A row counts once where two of its ways join."""
        same_row = self.rows[1:] == self.rows[:-1]
        first, second = self.nodes[:-1][same_row], self.nodes[1:][same_row]
        while (apart := first != second).any():  # Of two nodes, the one with the higher number is never the ancestor.
            first, second = np.minimum(first, second), np.maximum(first, second)
            second[apart] = self.tree.parent[second[apart]]
        totals = (self.stopping() - np.bincount(first, minlength=len(self.tree))).tolist()
        for node, parent in zip(range(len(totals) - 1, 0, -1), self.tree.parent[:0:-1].tolist(), strict=True):
            totals[parent] += totals[node]
        return np.array(totals, np.int64)


def spread_over(places: Longs, rows: Longs) -> Ints:
    """Choose the first row of every place, then the second of each, and so on. `rows` has each entry's row."""
    order = np.argsort(places, kind="stable")
    ranks = np.arange(len(order)) - np.searchsorted(places[order], places[order])
    best = np.full(rows.max(initial=-1) + 1, len(order))
    np.minimum.at(best, rows[order], ranks)
    return np.sort(np.argsort(best, kind="stable")[: max(MOST_ROWS, np.count_nonzero(best == 0))]).astype(np.int32)


def source_name(table: Table) -> str:
    """A page is passed around, so it does not say what folder the file was in."""
    return printable(os.path.basename(table.source))


def routed_rows(model: Model, trees: list[Tree], nodes: list[Node], table: Table) -> Page:
    """This also tells each node how many of all the table's rows it is `reached` by."""
    stops = [Stops(tree, *model.binned(table, table.all_rows())) for tree in trees]
    reaching, stopping = [own.reaching().tolist() for own in stops], stops[0].stopping().tolist()
    for node in nodes:
        is_empty = node["id"] == EMPTY
        node["reached"] = stopping[nodes[node["parent"]]["id"]] if is_empty else reaching["cut" in node][node["id"]]
    rows = spread_over(stops[0].nodes, stops[0].rows)
    routes = [
        {
            "parents": own.tree.parent.tolist(),
            "shares": own.tree.share.round(6).clip(1e-6).tolist(),
            "stops": [own.of_row[row] for row in rows.tolist()],
        }
        for own in stops
    ]
    return {"cells": row_cells(table, rows), "routes": routes, "total": len(table), "source": source_name(table)}
