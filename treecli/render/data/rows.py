"""Rows of a table as cells of text."""

import math

from treecli.data.table import Table
from treecli.kernels.arrays import Ints
from treecli.render.words import name_text, value_text


def row_cells(table: Table, rows: Ints) -> list[list[str]]:
    """Return a heading, then each row's number from 1, its inputs and its target."""
    schema = table.schema
    columns = [["Row", *map(str, (rows + 1).tolist())]]
    for position in (*schema.inputs, schema.target or 0):
        attribute, values = schema.attributes[position], table.column(position, rows).tolist()
        if attribute.is_nominal:
            names = [*map(name_text, attribute.values), "?"]
            cells = [names[code] for code in values]
        else:
            cells = ["?" if math.isnan(value) else value_text(attribute, value) for value in values]
        columns.append([name_text(attribute.name), *cells])
    return [list(row) for row in zip(*columns, strict=True)]
