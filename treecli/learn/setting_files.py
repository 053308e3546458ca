"""What the settings that name a file stand for. In Python an object can take the place of each file."""

from typing import Any

from treecli.data.cost_objects import attribute_costs_of, cost_matrix_of
from treecli.data.costs import read_attribute_costs, read_cost_matrix
from treecli.data.options import ReadOptions
from treecli.data.reading.matching import read_matching_table
from treecli.data.schema import Schema


def content_of(setting: str, given: Any, schema: Schema, reading: ReadOptions) -> Any:
    match setting:
        case "cost_matrix" if isinstance(given, str):
            return read_cost_matrix(given, schema.classes, reading.encoding)
        case "cost_matrix":
            return cost_matrix_of(given, schema.classes)
        case "attribute_costs" if isinstance(given, str):
            return read_attribute_costs(given, schema, reading.encoding)
        case "attribute_costs":
            return attribute_costs_of(given, schema)
        case "validation":
            return read_matching_table(given, schema, reading, schema.inputs)
    raise AssertionError(f"{setting} names no file")
