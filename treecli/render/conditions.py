"""Conditions as people read them."""

from collections.abc import Iterable
from functools import lru_cache

from treecli.data.formats.reader import LARGEST
from treecli.data.parsing.times import DAY
from treecli.data.schema import Attribute, Domain, Schema
from treecli.models.conditions import Bound, Condition
from treecli.render.words import name_text, none_of, one_of, value_text

OR_MISSING = " or missing"


class ConditionTexts:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.of = lru_cache(maxsize=1 << 16)(self._text)

    def joined(self, conditions: Iterable[Condition]) -> str:
        listed = list(conditions)
        texts = (
            f"({text})" if len(listed) > 1 and text.endswith(OR_MISSING) else text for text in map(self.of, listed)
        )
        return " AND ".join(texts)

    def _text(self, condition: Condition) -> str:
        attribute = self.schema.attributes[condition.attribute]
        name = name_text(attribute.name)
        if condition.passes_no_value(attribute):
            return f"{name} is missing"
        if condition.passes_every_value(attribute) and not condition.share:
            return f"{name} is known"
        text = _range(name, attribute, condition) if condition.values is None else _set(name, attribute, condition)
        return text + OR_MISSING * condition.or_missing


def _set(name: str, attribute: Attribute, condition: Condition) -> str:
    codes, negated = condition.values or (), condition.negated
    if negated and len(attribute.values) - len(codes) <= max(len(codes), 3):
        codes, negated = tuple(sorted(set(range(len(attribute.values))) - set(codes))), False
    texts = [name_text(attribute.values[code]) for code in codes]
    return none_of(name, texts) if negated else one_of(name, texts)


def _range(name: str, attribute: Attribute, condition: Condition) -> str:
    low, high = condition.low, condition.high
    if low and high and high.value == LARGEST and high.inclusive:  # This bound only asks that the number be known.
        high = None
    if attribute.domain is Domain.INDICATOR:
        passed = [
            v for v in (0, 1) if (not low or v > low.last_below(False)) and (not high or v <= high.last_below(True))
        ]
        if len(passed) == 1:
            return f"{name} = {passed[0]}"
    if attribute.domain is Domain.DAYS:
        low, high = low and _on_a_day(low, is_high=False), high and _on_a_day(high, is_high=True)
    upper = f" {'<=' if high.inclusive else '<'} {value_text(attribute, high.shown)}" if high else ""
    if low and high:
        return f"{value_text(attribute, low.shown)} {'<=' if low.inclusive else '<'} {name}{upper}"
    if low:
        return f"{name} {'>=' if low.inclusive else '>'} {value_text(attribute, low.shown)}"
    return name + upper


def _on_a_day(bound: Bound, is_high: bool) -> Bound:
    """A threshold halfway between two dates falls at noon. The day that it falls on parts whole days alike."""
    return bound if bound.shown % DAY == 0 else Bound(bound.value, bound.shown - bound.shown % DAY, is_high)
