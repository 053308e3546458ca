"""A rule set in the model file."""

from typing import Any

from treecli.data.schema import Schema
from treecli.models.conditions import Bound, Condition
from treecli.models.rules import SCHEMES, Rule, RuleSet
from treecli.models.storage.fields import counts_document, integers, member, number, read_counts, require

# The key of each kind of bound: (is it the high one, is it inclusive).
BOUNDS = {">": (False, False), ">=": (False, True), "<": (True, False), "<=": (True, True)}


def to_document(rules: RuleSet) -> dict[str, Any]:
    return {
        "scheme": rules.scheme,
        "rules": [
            {"if": list(map(_condition_document, rule.conditions)), "then": rule.label, "points": rule.points}
            for rule in rules.rules
        ],
        **counts_document(rules.counts),
    }


def from_document(document: Any, schema: Schema) -> RuleSet:
    scheme = member(document, "scheme", str)
    require(scheme in SCHEMES, "its scheme is unknown")
    inputs, rules = set(schema.inputs), []
    for rule in member(document, "rules", list):
        conditions = tuple(_read_condition(condition, schema, inputs) for condition in member(rule, "if", list))
        label, points = member(rule, "then", int), member(rule, "points", int)
        require(0 <= label < len(schema.classes) and 0 <= points < 10**6, "a rule's class or points are out of range")
        rules.append(Rule(conditions, label, points))
    require(rules and not rules[-1].conditions, "the last rule is not a default")
    return RuleSet(tuple(rules), read_counts(document, len(rules), len(schema.classes)), scheme)


def _condition_document(condition: Condition) -> dict[str, Any]:
    document: dict[str, Any] = {"attribute": condition.attribute}
    for key, (is_high, inclusive) in BOUNDS.items():
        bound = condition.high if is_high else condition.low
        if bound and bound.inclusive == inclusive:
            document |= {key: bound.value} | ({f"shown{key}": bound.shown} if bound.shown != bound.value else {})
    if condition.labels is not None:
        document["not in" if condition.negated else "in"] = condition.labels
    return document | ({"missing": condition.share} if condition.share else {})


def _read_condition(document: Any, schema: Schema, inputs: set[int]) -> Condition:
    position = member(document, "attribute", int)
    require(position in inputs, "a rule tests an attribute that is not an input")
    attribute, bounds = schema.attributes[position], {}
    for key, (is_high, inclusive) in BOUNDS.items():
        if key in document:
            require(attribute.is_number and is_high not in bounds, "a bound is on labels, or is there twice")
            shown = number(document, f"shown{key}" if f"shown{key}" in document else key)
            bounds[is_high] = Bound(number(document, key), shown, inclusive)
    labels = None
    if key := next((key for key in ("in", "not in") if key in document), ""):
        require(attribute.is_nominal, "a rule has labels for a number")
        labels = tuple(integers(document, key, None, 0, len(attribute.labels) - 1).tolist())
    require(bounds or labels is not None, "a condition tests nothing")
    share = number(document, "missing", 0, 1) if "missing" in document else 0.0
    return Condition(position, bounds.get(False), bounds.get(True), labels, key == "not in", share)
