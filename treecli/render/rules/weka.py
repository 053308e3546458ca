"""Rules in Weka's layouts. What Weka lacks is laid out as PART's are."""

from collections.abc import Iterator

from treecli.analysis.rule_measures import measured_rules
from treecli.data.formats.reader import LARGEST
from treecli.data.parsing import java
from treecli.data.schema import Schema
from treecli.models.conditions import Condition
from treecli.models.model import Model
from treecli.render.rules.listing import RuleListing
from treecli.render.view import View
from treecli.render.words import name_text, none_of, one_of, weka_full_text, weka_value_text
from treecli.support.text import printable


def lines(model: Model, view: View) -> Iterator[str]:
    schema, hypothesis = model.binned_schema("weka"), model.rule_based
    if model.learner in ("zeror", "oner") and not hypothesis.tested():
        predicted = measured_rules(model)[0].predicted
        yield f"ZeroR predicts class value: {name_text(predicted) if schema.classes else java.full(predicted)}"
        yield from ("", f"Number of Rules : {hypothesis.size}")
    elif model.learner == "oner":
        yield from _oner(model, schema)
    else:
        yield from _listed(model, view, schema)


def _listed(model: Model, view: View, schema: Schema) -> Iterator[str]:
    listing, hypothesis = RuleListing(model, view), model.rule_based
    is_ripper, is_binary = model.learner == "ripper", bool(model.settings.get("binary_splits"))
    title = "PART decision list" if model.learner == "part" else f"{printable(model.learner).capitalize()} rules"
    yield from ("JRIP rules:", "=" * 11, "") if is_ripper else (title, "-" * 18, "")
    for rule in listing.rules:
        conditions = hypothesis.learned_conditions(rule.place)
        tests = [*_tests(condition, schema, is_binary) for condition in conditions]
        prediction, loss = listing.outcomes.weka_rule(rule, view.test is not None)
        if is_ripper:
            target, weights = name_text(schema.class_attribute.name), f"{java.full(rule.coverage)}/{java.full(loss)}"
            yield f"{' and '.join(f'({test})' for test in tests)} => {target}={prediction} ({weights})"
        else:
            points = f" +{rule.points}" if listing.has_points else ""
            evidence = listing.outcomes.weka_evidence(rule.coverage, loss)
            yield from (" AND\n".join(tests) + f": {prediction}{points} {evidence}", "")
    yield from (
        ("", f"Number of Rules : {hypothesis.size}") if is_ripper else [f"Number of Rules  : \t{hypothesis.size}"]
    )


def _oner(model: Model, schema: Schema) -> Iterator[str]:
    hypothesis, outcomes = model.rule_based, model.rule_based.outcomes
    attribute = schema.attributes[min(hypothesis.tested())]
    yield f"{name_text(attribute.name)}:"
    for rule, predicted, counts in zip(
        hypothesis.rules(schema), model.decisions(outcomes), outcomes.counts, strict=True
    ):
        value = "?"
        for condition in rule.conditions:
            if condition.values:
                value = name_text(schema.attributes[condition.attribute].values[condition.values[0]])
            elif condition.high:
                value = f"< {weka_full_text(attribute, condition.high.value)}"
            elif condition.low:
                value = (
                    "not ?"
                    if condition.low.value == -LARGEST
                    else f">= {weka_full_text(attribute, condition.low.value)}"
                )
        if rule.conditions or counts.any():
            yield f"\t{value}\t-> {name_text(schema.classes[predicted])}"
    correct = sum(outcomes.counts.max(axis=1))
    yield f"({java.fixed(correct, 2)}/{java.fixed(outcomes.counts.sum(), 2)} instances correct)"
    yield from ("", f"Number of Rules : {hypothesis.size}")


def _tests(condition: Condition, schema: Schema, is_binary: bool) -> Iterator[str]:
    attribute = schema.attributes[condition.attribute]
    name, spell = name_text(attribute.name), weka_full_text if is_binary else weka_value_text
    if condition.values is not None:
        values = [name_text(attribute.values[code]) for code in condition.values]
        yield none_of(name, values) if condition.negated else one_of(name, values)
    for sign, bound in (">", condition.low), ("<", condition.high):
        if bound:
            yield f"{name} {sign}{'=' if bound.inclusive else ''} {spell(attribute, bound.shown)}"
