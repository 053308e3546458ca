"""What the columns of a table are. A model keeps its schema, so that new data is read as the training data was."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple


class Kind(StrEnum):
    NUMERIC = "numeric"
    DATE = "date"  # It is held as milliseconds since 1970, without a time zone.
    TIME = "time"  # A time of day or a duration is held as milliseconds.
    NOMINAL = "nominal"
    STRING = "string"  # It is passed on as text, and never learned from.


# Nominal values are held as text. Predictions in Python are turned back into the class's own type.
PYTHON_TYPES = ("bool", "int", "float", "bytes", "interval")


class Domain(StrEnum):
    """What all of a numeric attribute's training values were. It changes only how its tests are worded."""

    ANY = ""
    INDICATOR = "0 or 1"
    DAYS = "days"  # These are dates without a time of day.


class Attribute(NamedTuple):
    name: str
    kind: Kind
    values: tuple[str, ...] = ()
    date_format: str = ""
    left_out: str = ""  # If learners must not use this column, this says why.
    python_type: str = ""  # For a typed table it is one of PYTHON_TYPES. It is "" for text and for files of text.
    missing: tuple[str, ...] = ()  # These are the spellings of a missing value that --missing gave it in training.
    domain: Domain = Domain.ANY

    @property
    def is_number(self) -> bool:
        return self.kind in (Kind.NUMERIC, Kind.DATE, Kind.TIME)

    @property
    def is_nominal(self) -> bool:
        return self.kind is Kind.NOMINAL


@dataclass(repr=False)
class Schema:
    """The attributes of a table, and which is the target. It must not be changed once it is made."""

    relation: str
    attributes: tuple[Attribute, ...]
    target: int | None = None  # The attribute at this position is nominal or numeric.

    @property
    def class_attribute(self) -> Attribute:
        assert self.target is not None, "this table was read without a class"
        return self.attributes[self.target]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.class_attribute.values

    @cached_property
    def inputs(self) -> tuple[int, ...]:
        """The positions of the attributes that a learner may test."""
        return tuple(filter(self.is_input, range(len(self.attributes))))

    def is_input(self, position: int) -> bool:
        attribute = self.attributes[position]
        return position != self.target and attribute.kind is not Kind.STRING and not attribute.left_out

    @cached_property
    def positions(self) -> dict[str, int]:
        return {attribute.name: position for position, attribute in enumerate(self.attributes)}
