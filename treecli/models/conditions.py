"""The conditions of rules."""

import math
import sys
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from treecli.data.schema import Attribute
from treecli.kernels.arrays import Floats
from treecli.models.thresholds import shortened


class Bound(NamedTuple):
    value: float
    shown: float  # It has as few decimals as send every training value the same way.
    inclusive: bool

    def last_below(self, is_high: bool) -> float:
        """Return the t for which this bound is `x <= t`, or else `x > t`."""
        return self.value if self.inclusive == is_high else math.nextafter(self.value, -math.inf)


def bound(value: float, values: Floats, is_high: bool, inclusive: bool) -> Bound:
    """Return a rule's bound on an attribute with those training values."""
    if round(value, 6) == value:
        return Bound(value, value, inclusive)
    sign = 1 if inclusive == is_high else -1  # The test x >= t is -x <= -t.
    return Bound(
        value, sign * float(shortened(np.array([sign * value]), values if sign > 0 else -values[::-1])[0]), inclusive
    )


class Condition(NamedTuple):
    """A test of one attribute, for a range of numbers or a set of nominal values."""

    attribute: int
    low: Bound | None = None
    high: Bound | None = None
    values: tuple[int, ...] | None = None
    negated: bool = False  # Then any value but those passes.
    share: float = 0.0  # This much of a row passes if its value is missing.
    or_missing: bool = False  # The learner chose to send missing values this way, so readers are told.

    def __and__(self, other: Condition) -> Condition:
        """Combine two conditions on the same attribute."""
        share, or_missing = self.share * other.share, self.or_missing and other.or_missing
        if self.values is None or other.values is None:
            low = max(filter(None, (self.low, other.low)), key=lambda b: (b.value, not b.inclusive), default=None)
            high = min(filter(None, (self.high, other.high)), key=lambda b: (b.value, b.inclusive), default=None)
            return Condition(self.attribute, low, high, share=share, or_missing=or_missing)
        if self.negated and not other.negated:
            return other & self
        mine, theirs = set(self.values), set(other.values)
        values = mine | theirs if self.negated else mine - theirs if other.negated else mine & theirs
        return Condition(self.attribute, None, None, tuple(sorted(values)), self.negated, share, or_missing)

    def passes_no_value(self, attribute: Attribute) -> bool:
        """Such a condition, if it has a share, is the test that a value is missing."""
        if self.values is None:
            return self.low is not None and self.low.last_below(False) >= sys.float_info.max
        return len(self.values) == (len(attribute.values) if self.negated else 0)

    def passes_every_value(self, attribute: Attribute) -> bool:
        """Such a condition, if it has no share, is the test that a value is known."""
        if self.values is None:
            no_low = self.low is None or self.low.last_below(False) == -math.inf
            return no_low and (self.high is None or self.high.last_below(True) >= sys.float_info.max)
        return len(self.values) == (0 if self.negated else len(attribute.values))


Path = dict[int, Condition]  # It holds one condition for each attribute, in the order in which they were first tested.


def with_condition(path: Path, condition: Condition) -> Path:
    earlier = path.get(condition.attribute)
    return path | {condition.attribute: earlier & condition if earlier else condition}


def merged(conditions: Iterable[Condition]) -> list[Condition]:
    """Join the conditions on each attribute into one."""
    start: Path = {}
    return list(reduce(with_condition, conditions, start).values())
