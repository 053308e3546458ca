"""Rules in Weka's layouts. What Weka lacks is laid out as PART's are."""

import math
from collections.abc import Iterator

from treecli.data.formats.reader import LARGEST
from treecli.data.parsing import java
from treecli.data.schema import Schema
from treecli.kernels.constants import EPSILON
from treecli.models.conditions import Condition
from treecli.models.model import Model
from treecli.models.outcomes import Distributions
from treecli.models.rules import RuleSet
from treecli.render.rules.listing import shown_rules
from treecli.render.view import View
from treecli.render.words import label_text, none_of, one_of, weka_full_text, weka_value_text
from treecli.support.text import printable


def lines(model: Model, view: View) -> Iterator[str]:
    schema, body = model.binned_schema("weka"), model.rule_based
    outcomes = body.outcomes
    if model.learner in ("zeror", "oner") and not body.tested():
        yield f"ZeroR predicts class value: {label_text(schema.classes[model.decisions(outcomes)[0]])}"
        yield from ("", f"Number of Rules : {body.size}")
    elif model.learner == "oner":
        yield from _oner(model, schema)
    else:
        yield from _listed(model, view, schema)


def _listed(model: Model, view: View, schema: Schema) -> Iterator[str]:
    rules, body = shown_rules(model, view), model.hypothesis
    is_ripper, is_binary = model.learner == "ripper", bool(model.settings.get("binary_splits"))
    title = "PART decision list" if model.learner == "part" else f"{printable(model.learner).capitalize()} rules"
    yield from ("JRIP rules:", "=" * 11, "") if is_ripper else (title, "-" * 18, "")
    for rule in rules:
        conditions, label, errors = rule.conditions, rule.label, rule.errors
        if (
            isinstance(body, RuleSet) and isinstance(body.outcomes, Distributions) and body.outcomes.named is not None
        ):  # Weka prints the conditions unmerged, and the class that the rule was made for
            conditions = body.conditions[rule.number - 1]
            if model.mistake_costs is None and view.test is None:
                label = body.outcomes.named[rule.number - 1]
                errors = rule.coverage - body.outcomes.counts[rule.number - 1, label]
        tests = [test for condition in conditions for test in _tests(condition, schema, is_binary)]
        verdict = label_text(schema.classes[label])
        if is_ripper:
            target, weights = label_text(schema.class_attribute.name), f"{java.full(rule.coverage)}/{java.full(errors)}"
            yield f"{' and '.join(f'({test})' for test in tests)} => {target}={verdict} ({weights})"
        else:
            weights = _two(rule.coverage) + (f"/{_two(errors)}" if errors > EPSILON else "")
            points = "" if rule.points is None else f" +{rule.points}"
            yield from (" AND\n".join(tests) + f": {verdict}{points} ({weights})", "")
    yield from ("", f"Number of Rules : {body.size}") if is_ripper else [f"Number of Rules  : \t{body.size}"]


def _oner(model: Model, schema: Schema) -> Iterator[str]:
    body, outcomes = model.rule_based, model.rule_based.outcomes
    attribute = schema.attributes[min(body.tested())]
    yield f"{label_text(attribute.name)}:"
    for rule, label, counts in zip(body.rules(schema), model.decisions(outcomes), outcomes.counts, strict=True):
        value = "?"
        for condition in rule.conditions:
            if condition.values:
                value = label_text(schema.attributes[condition.attribute].values[condition.values[0]])
            elif condition.high:
                value = f"< {weka_full_text(attribute, condition.high.value)}"
            elif condition.low:
                value = (
                    "not ?"
                    if condition.low.value == -LARGEST
                    else f">= {weka_full_text(attribute, condition.low.value)}"
                )
        if rule.conditions or counts.any():
            yield f"\t{value}\t-> {label_text(schema.classes[label])}"
    correct = sum(outcomes.counts.max(axis=1))
    yield f"({java.fixed(correct, 2)}/{java.fixed(outcomes.counts.sum(), 2)} instances correct)"
    yield from ("", f"Number of Rules : {body.size}")


def _tests(condition: Condition, schema: Schema, is_binary: bool) -> Iterator[str]:
    attribute = schema.attributes[condition.attribute]
    name, spell = label_text(attribute.name), weka_full_text if is_binary else weka_value_text
    if condition.values is not None:
        labels = [label_text(attribute.values[label]) for label in condition.values]
        yield none_of(name, labels) if condition.negated else one_of(name, labels)
    for sign, bound in (">", condition.low), ("<", condition.high):
        if bound:
            yield f"{name} {sign}{'=' * bound.inclusive} {spell(attribute, bound.shown)}"


def _two(weight: float) -> str:
    return java.full(math.floor(100 * weight + 0.5) / 100)
