"""Conditions as people read them."""

from collections.abc import Iterable
from functools import lru_cache

from treecli.data.formats.reader import LARGEST
from treecli.data.schema import Schema
from treecli.models.conditions import Condition
from treecli.render.words import label_text, none_of, one_of, value_text


class ConditionTexts:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.of = lru_cache(maxsize=1 << 16)(self._text)

    def joined(self, conditions: Iterable[Condition]) -> str:
        return " AND ".join(map(self.of, conditions))

    def _text(self, condition: Condition) -> str:
        attribute = self.schema.attributes[condition.attribute]
        name, low, high = label_text(attribute.name), condition.low, condition.high
        if condition.values is not None:
            codes, negated = condition.values, condition.negated
            if negated and len(attribute.values) - len(codes) <= max(len(codes), 3):
                codes, negated = tuple(sorted(set(range(len(attribute.values))) - set(codes))), False
            texts = [label_text(attribute.values[code]) for code in codes]
            return none_of(name, texts) if negated else one_of(name, texts)
        upper = f" {'<=' if high.inclusive else '<'} {value_text(attribute, high.shown)}" if high else ""
        if low and high:
            return f"{value_text(attribute, low.shown)} {'<=' if low.inclusive else '<'} {name}{upper}"
        if low and low.value == -LARGEST and low.inclusive:
            return f"{name} is known"
        if low:
            return f"{name} {'>=' if low.inclusive else '>'} {value_text(attribute, low.shown)}"
        return name + upper
