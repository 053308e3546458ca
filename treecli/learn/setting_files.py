"""What the settings that name a file stand for. In Python an object can take the place of each file."""

from typing import Any

from treecli.data.cost_objects import attribute_costs_of, cost_matrix_of
from treecli.data.costs import read_attribute_costs, read_cost_matrix
from treecli.data.options import ReadOptions
from treecli.data.reading.matching import read_matching_table
from treecli.data.schema import Schema


def content_of(setting: str, given: Any, schema: Schema, reading: ReadOptions) -> Any:
    is_path = isinstance(given, str)
    match setting:
        case "cost_matrix":
            return (read_cost_matrix if is_path else cost_matrix_of)(given, schema.classes)
        case "attribute_costs":
            return (read_attribute_costs if is_path else attribute_costs_of)(given, schema)
        case "validation":
            return read_matching_table(given, schema, reading, schema.inputs)
    raise AssertionError(f"{setting} names no file")
