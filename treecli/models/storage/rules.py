"""A rule set in the model file."""

from typing import Any

from treecli.data.schema import Schema
from treecli.models.conditions import Bound, Condition
from treecli.models.outcomes import Distributions, Points
from treecli.models.rules import RuleSet
from treecli.models.storage.fields import counts_document, integers, member, number, read_counts, require

# The key of each kind of bound: (is it the high one, is it inclusive).
BOUNDS = {">": (False, False), ">=": (False, True), "<": (True, False), "<=": (True, True)}


# The file names each pairing of the order of rules with their outcomes.
SCHEMES = ("list", "smoothed", "certain", "points")


def to_document(rules: RuleSet) -> dict[str, Any]:
    outcomes = rules.outcomes
    assert isinstance(outcomes, Distributions) and outcomes.named is not None
    scheme = (
        "smoothed" if outcomes.laplace else "certain" if outcomes.certain else "list" if rules.ordered else "points"
    )
    points = outcomes.points.tolist() if isinstance(outcomes, Points) else [0] * rules.size
    return {
        "scheme": scheme,
        "rules": [
            {"if": list(map(_condition_document, conditions)), "then": named, "points": own}
            for conditions, named, own in zip(rules.conditions, outcomes.named.tolist(), points, strict=True)
        ],
        **counts_document(outcomes.counts),
    }


def from_document(document: Any, schema: Schema) -> RuleSet:
    scheme, rules, inputs = member(document, "scheme", str), member(document, "rules", list), set(schema.inputs)
    require(scheme in SCHEMES, "its scheme is unknown")
    conditions = tuple(tuple(_read_condition(c, schema, inputs) for c in member(rule, "if", list)) for rule in rules)
    require(conditions and not conditions[-1], "the last rule is not a default")
    columns = {key: [member(rule, key, int) for rule in rules] for key in ("then", "points")}
    named = integers(columns, "then", None, 0, len(schema.classes) - 1)
    points = integers(columns, "points", None, 0, 10**6 - 1)
    counts = read_counts(document, len(rules), len(schema.classes))
    if scheme == "points":
        return RuleSet(conditions, Points(counts, named=named, points=points), ordered=False)
    return RuleSet(conditions, Distributions(counts, scheme == "smoothed", named, scheme == "certain"))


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
            require(attribute.is_number and is_high not in bounds, "a bound is on labels, or is there twice")
            shown = number(document, f"shown{key}" if f"shown{key}" in document else key)
            bounds[is_high] = Bound(number(document, key), shown, inclusive)
    labels = None
    if key := next((key for key in ("in", "not in") if key in document), ""):
        require(attribute.is_nominal, "a rule has labels for a number")
        labels = tuple(integers(document, key, None, 0, len(attribute.values) - 1).tolist())
    require(bounds or labels is not None, "a condition tests nothing")
    share = number(document, "missing", 0, 1) if "missing" in document else 0.0
    return Condition(position, bounds.get(False), bounds.get(True), labels, key == "not in", share)
