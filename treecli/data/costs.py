"""Files of costs: of each kind of mistake, and of finding out each attribute."""

import csv
import math
import re

import numpy as np

from treecli.data.schema import Schema
from treecli.kernels.arrays import FloatGrid
from treecli.support.errors import DataError, notice
from treecli.support.files import read_bytes

Line = tuple[int, str]


def read_cost_matrix(path: str, classes: tuple[str, ...]) -> FloatGrid:
    """Read the [actual, predicted] costs from either form of Weka's file, its inline `[0 1; 5 0]`, or a CSV with
    headings.
    """
    if path.startswith("[") and path.endswith("]"):
        return _square([(0, row) for row in path[1:-1].split(";")], len(classes), path)
    lines = _lines(path)
    first = lines[0][1].split()
    if len(first) == 2 and all(word.isdecimal() for word in first):
        if [int(word) for word in first] != [len(classes)] * 2:
            raise DataError(f"the matrix is {' by '.join(first)}, but the data has {len(classes)} classes", path)
        return _square(lines[1:], len(classes), path)
    if all(re.fullmatch(r"\d+\s+\d+\s+[-+.\deE]+", text) for _, text in lines):
        return _listed_mistakes(lines, len(classes), path)
    return _labelled(lines, classes, path)


def read_attribute_costs(path: str, schema: Schema) -> dict[str, float]:
    """Read lines of `name,cost` or `name: cost`, under an optional header. Attributes that are not listed are free."""
    costs: dict[str, float] = {}
    for index, (line, text) in enumerate(_lines(path)):
        separator = next((mark for mark in ";\t,:" if mark in text.rpartition('"')[2]), " ")
        name, _, cost = text.rpartition(separator)
        if name not in schema.positions:
            name = next(csv.reader([name.strip(" \t:")]), [""])[0]
        if name not in schema.positions:
            if index == 0 and name and not re.search(r"\d", cost):
                continue
            raise DataError(f"expected the name of a column and its cost, but found {text!r}", path, line)
        if name in costs:
            raise DataError(f"{name!r} has a cost already", path, line)
        costs[name] = _cost(cost.replace(",", "."), path, line)
        if costs[name] < 0:
            raise DataError(f"the cost of {name!r} is negative", path, line)
    free = [name for name in (schema.attributes[position].name for position in schema.inputs) if name not in costs]
    if free:
        more = f" and {len(free) - 5} more" if len(free) > 5 else ""
        notice(f"{path} gives no cost for {', '.join(free[:5])}{more}: counted as free")
    return costs


def _lines(path: str) -> list[Line]:
    text = read_bytes(path).decode("utf-8-sig", "surrogateescape")  # A comment may hold any bytes.
    lines = [(number, line.strip("\r ")) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line.strip(",;\t") and not line.startswith("%")]
    if not lines:
        raise DataError("there are no costs in this file", path)
    for number, line in lines:
        if re.search("[\udc80-\udcff]", line):
            raise DataError("this is not UTF-8 text; save the file as UTF-8", path, number)
    return lines


def _cost(text: str, path: str, line: int) -> float:
    try:
        if math.isfinite(cost := float(text)):
            return cost
    except ValueError:
        pass
    raise DataError(f"{text.strip()!r} is not a cost", path, line)


def _square(lines: list[Line], size: int, path: str) -> FloatGrid:
    if len(lines) != size or any(len(text.split()) != size for _, text in lines):
        raise DataError(f"expected {size} rows of {size} costs, one for each class", path)
    return np.array([[_cost(word, path, line) for word in text.split()] for line, text in lines])


def _listed_mistakes(lines: list[Line], size: int, path: str) -> FloatGrid:
    matrix = 1 - np.eye(size)
    for line, text in lines:
        actual, predicted, cost = text.split()
        if max(int(actual), int(predicted)) >= size or int(actual) == int(predicted):
            raise DataError(
                f"expected two different classes from 0 to {size - 1} and a cost; "
                f"a whole matrix starts with the line '{size} {size}'",
                path,
                line,
            )
        matrix[int(actual), int(predicted)] = _cost(cost, path, line)
    return matrix


def _labelled(lines: list[Line], classes: tuple[str, ...], path: str) -> FloatGrid:
    delimiter = max(",;\t", key=lines[0][1].count)
    header, *rows = ([cell.strip() for cell in next(csv.reader([text], delimiter=delimiter))] for _, text in lines)
    predicted, actual = header[-len(classes) :], [row[0] for row in rows]
    for names, place in (predicted, "first line"), (actual, "first column"):
        if sorted(names) != sorted(classes):
            raise DataError(f"the {place} must name each class once: {', '.join(classes)}", path)
    matrix = np.empty((len(classes), len(classes)))
    for (line, _), (name, *costs) in zip(lines[1:], rows, strict=True):
        if len(costs) != len(classes):
            raise DataError(f"{len(costs)} costs, {len(classes)} expected", path, line)
        for column, cost in zip(predicted, costs, strict=True):
            matrix[classes.index(name), classes.index(column)] = _cost(cost.replace(",", "."), path, line)
    return matrix
