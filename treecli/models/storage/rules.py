"""A rule set in the model file."""

from itertools import repeat
from typing import Any

from treecli.data.schema import Schema
from treecli.models.conditions import Bound, Condition
from treecli.models.storage import outcomes as outcomes_storage
from treecli.models.storage.fields import integers, member, number, require
lazy from treecli.models.rules import RuleSet

# The key of each kind of bound: (is it the high one, is it inclusive).
BOUNDS = {">": (False, False), ">=": (False, True), "<": (True, False), "<=": (True, True)}
# A scheme names how rules combine together with the flag of their outcomes that is set, if any.
SCHEMES = {"smoothed": "laplace", "certain": "certain", "list": None, "points": None}


def to_document(rules: RuleSet) -> dict[str, Any]:
    """People read a rule's class and points beside its conditions, so those move out of the outcomes' lists."""
    outcomes = outcomes_storage.to_document(rules.outcomes)
    flagged = [scheme for scheme, flag in SCHEMES.items() if flag and outcomes.pop(flag, False)]
    listed: list[dict[str, Any]] = [{"if": list(map(_condition_document, of_rule))} for of_rule in rules.conditions]
    if "then" in outcomes:
        for rule, named, points in zip(listed, outcomes.pop("then"), outcomes.pop("points", repeat(0)), strict=False):
            rule |= {"then": named, "points": points}
    return {"scheme": flagged[0] if flagged else "list" if rules.ordered else "points", "rules": listed, **outcomes}


def from_document(document: Any, schema: Schema) -> RuleSet:
    scheme, rules, inputs = member(document, "scheme", str), member(document, "rules", list), set(schema.inputs)
    require(scheme in SCHEMES, "its scheme is unknown")
    require((scheme == "points") == (document.get("outcomes") == "points"), "its scheme does not suit its outcomes")
    conditions = tuple(tuple(_read_condition(c, schema, inputs) for c in member(rule, "if", list)) for rule in rules)
    require(conditions and not conditions[-1], "the last rule is not a default")
    whole = all(condition.share in (0, 1) for of_rule in conditions for condition in of_rule)
    require(whole or document.get("outcomes") != "linear", "a row can reach several linear models")
    outcomes = document | {flag: name == scheme for name, flag in SCHEMES.items() if flag}
    if schema.classes:
        outcomes |= {key: [member(rule, key, int) for rule in rules] for key in ("then", "points")}
    return RuleSet(conditions, outcomes_storage.from_document(outcomes, len(rules), schema), scheme != "points")


def _condition_document(condition: Condition) -> dict[str, Any]:
    document: dict[str, Any] = {"attribute": condition.attribute}
    for key, (is_high, inclusive) in BOUNDS.items():
        bound = condition.high if is_high else condition.low
        if bound and bound.inclusive == inclusive:
            document |= {key: bound.value} | ({f"shown{key}": bound.shown} if bound.shown != bound.value else {})
    if condition.values is not None:
        document["not in" if condition.negated else "in"] = condition.values
    return document | ({"missing": condition.share} if condition.share else {})


def _read_condition(document: Any, schema: Schema, inputs: set[int]) -> Condition:
    position = member(document, "attribute", int)
    require(position in inputs, "a rule tests an attribute that is not an input")
    attribute, bounds = schema.attributes[position], {}
    for key, (is_high, inclusive) in BOUNDS.items():
        if key in document:
            require(
                attribute.is_number and is_high not in bounds, "a bound is on a nominal attribute, or is there twice"
            )
            shown = number(document, f"shown{key}" if f"shown{key}" in document else key)
            bounds[is_high] = Bound(number(document, key), shown, inclusive)
    values = None
    if key := next((key for key in ("in", "not in") if key in document), ""):
        require(attribute.is_nominal, "a rule lists values of a numeric attribute")
        values = tuple(integers(document, key, None, 0, len(attribute.values) - 1).tolist())
    require(bounds or values is not None, "a condition tests nothing")
    share = number(document, "missing", 0, 1) if "missing" in document else 0.0
    return Condition(position, bounds.get(False), bounds.get(True), values, key == "not in", share)
