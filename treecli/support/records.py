"""Classes that only hold fields."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Held = TypeVar("Held")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def record(cls: type[Held]) -> type[Held]:
    """A dataclass that mypy keeps frozen. Generating the other methods would lengthen each run's start-up."""
    return dataclass(cls, eq=False, repr=False)
