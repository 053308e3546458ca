"""The columns that an export reads, with all the ways in which a table may spell their values."""

import math
import string
from contextlib import suppress
from functools import cached_property

from treecli.data.parsing.numbers import number_text, read_number
from treecli.data.parsing.text import MISSING_NUMBERS, loosely
from treecli.data.schema import Attribute
from treecli.models.cuts import Bins
from treecli.models.model import Model

ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # This is all that SQLite's LOWER does.
BOOLEANS = {"yes": "true", "t": "true", "no": "false", "f": "false"}  # DuckDB loads these words as booleans.


class Input:
    """A cell's *text* is its trimmed text in lower case. A nominal cell that matches no value is missing."""

    def __init__(self, attribute: Attribute, bins: Bins | None) -> None:
        self.attribute, self.bins = attribute, bins
        self.values = [value for value in attribute.values if value not in attribute.missing]

    @cached_property
    def missing_numbers(self) -> list[float]:
        """The numbers, such as -999, that stand for a missing value however they are spelled."""
        return [number for text in self.attribute.missing if math.isfinite(number := read_number(text, "."))]

    @cached_property
    def missing_texts(self) -> list[str]:
        """The texts that are missing among numbers, dates and times. Any other that is no value is an error."""
        return sorted({*MISSING_NUMBERS, *(text for own in self.attribute.missing for text in _lower_cases(own))})

    @cached_property
    def by_text(self) -> dict[str, str]:
        """The nominal value of each text that can mean only one. `predict`'s spellings come before a loader's."""
        found = _unique({value: _stored_as(value) for value in self.values})
        alike = {value: _alike(value) for value in self.values}
        claimed = set().union(*alike.values())
        return _unique(alike) | {text: value for text, value in found.items() if text not in claimed}

    @cached_property
    def exact(self) -> list[str]:
        """The nominal values that share their text with another, and so must be matched as they are spelled."""
        return [value for value in self.values if any(self.by_text.get(t) != value for t in _lower_cases(value))]

    @cached_property
    def needs_text(self) -> bool:
        """Whether two nominal values, such as 1.1 and 1.10, become one in a column of numbers or booleans."""
        stored = [max(texts) for value in self.values if (texts := _stored_as(value))]
        return len(set(stored)) < len(stored)


def inputs_of(model: Model) -> dict[int, Input]:
    """The inputs go by their positions in the schema."""
    bins = model.cuts.bins if model.cuts else {}
    attributes = {position: model.schema.attributes[position] for position in sorted(model.tested())}
    return {position: Input(attribute, bins.get(attribute.name)) for position, attribute in attributes.items()}


def _lower_cases(value: str) -> set[str]:
    value = value.strip(" ")
    return {value.lower(), *(text.translate(ASCII_LOWER) for text in (value, value.upper(), value.capitalize()))}


def _alike(value: str) -> set[str]:
    """The usual texts that `predict` takes for a value."""
    loose = loosely(value)
    whole = {loose, f"{loose}.0"} if loose.removeprefix("-").isdecimal() else set()
    return _lower_cases(value) | whole | {"1": {"true"}, "0": {"false"}}.get(loose, set())


def _stored_as(value: str) -> set[str]:
    """The texts of a value that a loader took for a number or a boolean."""
    text = value.strip().lower()
    with suppress(ValueError):
        if "_" not in text and math.isfinite(number := float(text)):
            return {repr(number), number_text(number)}
    return {BOOLEANS.get(text, text)} & {"true", "false"}


def _unique(texts: dict[str, set[str]]) -> dict[str, str]:
    owners: dict[str, list[str]] = {}
    for value, own in texts.items():
        for text in sorted(own):
            owners.setdefault(text, []).append(value)
    return {text: values[0] for text, values in owners.items() if len(values) == 1}
