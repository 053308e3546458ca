"""`explain` for the rule learners that are taught step by step: OneR and rule post-pruning."""

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from treecli.analysis.rule_trace import RuleTrace
from treecli.kernels.arrays import Floats
from treecli.learn.rules.c45 import Defaulted, Ranked, Simplified
from treecli.learn.rules.simple import AttributeTried
from treecli.render.conditions import ConditionTexts
from treecli.render.grid import Section, grid
from treecli.render.rules import text as rules_text
from treecli.render.screen import Screen
from treecli.render.view import View
from treecli.render.words import amount, finite, name_text, percent

MOST_ON_A_TERMINAL = 30  # This counts rules, and the values of one attribute.
FATES = {
    "kept": "kept",
    "duplicate": "a duplicate",
    "no rows": "no rows left",
    "other class": "mostly another class",
}


def lines(trace: RuleTrace, view: View) -> Iterator[str]:
    screen, bold = view.screen, view.screen.paint("bold")
    for text, rows in (_post_pruning if trace.events(Defaulted) else _one_attribute)(trace, screen):
        yield from screen.wrapped(text)
        yield from grid(rows, screen, lambda row, _: str if row else bold) if rows else ()
        yield ""
    yield from rules_text.lines(trace.final, View(screen))


def as_json(trace: RuleTrace, view: View) -> list[str]:
    schema = trace.final.binned_schema()
    texts = ConditionTexts(schema)
    document: dict[str, Any] = {"classes": schema.classes}
    if not trace.events(Defaulted):
        document["attributes"] = [
            {"attribute": schema.attributes[tried.position].name, "errors": tried.errors}
            for tried in trace.events(AttributeTried)
        ]
        return [json.dumps(document, indent=2)]
    document["rules"] = [
        {
            "if": texts.joined(rule.path),
            "class": schema.classes[rule.rule_class],
            "steps": [step._asdict() | {"accuracy": finite(step.accuracy)} for step in _steps(rule, texts)],
            "simplified": texts.joined(rule.conditions),
        }
        for rule in trace.events(Simplified)
    ]
    document["order"] = [{"rule": ranked.leaf + 1, "fate": ranked.fate} for ranked in trace.events(Ranked)]
    document["default"] = schema.classes[trace.events(Defaulted)[0].rule_class]
    return [json.dumps(document, indent=2)]


class Step(NamedTuple):
    """A rule as it stood, or without one of its conditions."""

    without: str | None
    coverage: float
    errors: float
    accuracy: float  # The estimate is NaN if the rule covers nothing.
    dropped: bool


def _steps(rule: Simplified, texts: ConditionTexts) -> Iterator[Step]:
    remaining, dropped = list(range(len(rule.path))), [*rule.dropped.tolist(), -1]
    for weighed, goes in zip(rule.weighed.tolist(), dropped, strict=True):
        for position in [-1, *remaining] if len(remaining) > 1 else [-1]:
            coverage, errors, rate = weighed[position]
            without = None if position < 0 else texts.of(rule.path[position])
            yield Step(without, coverage, errors, 1 - rate if rate < math.inf else math.nan, position == goes >= 0)
        remaining = [position for position in remaining if position != goes]


def _post_pruning(trace: RuleTrace, screen: Screen) -> Iterator[Section]:
    model, rules = trace.final, trace.events(Simplified)
    texts, classes = ConditionTexts(model.binned_schema()), list(map(name_text, model.schema.classes))
    estimate = (
        "its accuracy on the validation rows"
        if model.settings["validation"]
        else f"one minus C4.5's pessimistic error rate on the training rows (-C {model.settings['confidence']})"
    )
    yield Section(
        f"Each leaf of the tree gives a rule. A rule's estimated accuracy is {estimate}. The condition whose removal "
        "gives the highest estimate is dropped, as long as the estimate does not fall and one condition is left.",
        [],
    )
    most = MOST_ON_A_TERMINAL if screen.width else len(rules)
    for number, rule in enumerate(rules[:most], 1):
        rows = [["", "Covers", "Errors", "Estimate", ""]]
        for step in _steps(rule, texts):
            name = f"  without {step.without}" if step.without else "What is left" if rows[1:] else "The whole rule"
            rows.append(
                [
                    name,
                    amount(step.coverage),
                    amount(step.errors),
                    percent(step.accuracy),
                    "drop" if step.dropped else "",
                ]
            )
        yield Section(f"Leaf {number}: IF {texts.joined(rule.path)} THEN {classes[rule.rule_class]}", rows)
    rows = [["Leaf", "Estimate", "Rows left", "Errors", ""]]
    for leaf, counts, fate in trace.events(Ranked)[:most]:
        rule = rules[leaf]
        name = f"{leaf + 1}: IF {texts.joined(rule.conditions)} THEN {classes[rule.rule_class]}"
        accuracy = percent(1 - rule.error_rate if rule.error_rate < math.inf else math.nan)
        rows.append([name, accuracy, *_rows_and_errors(counts, rule.rule_class), FATES[fate]])
    yield Section(
        "The rules are put in order of their estimates, and then of their coverage. One is kept if its class is the "
        "majority among its training rows that no earlier rule has taken."
        + (
            f" Only {most} of the {len(rules):,} are shown here and above; redirect the output to get them all."
            if len(rules) > most
            else ""
        ),
        rows if rules else [],
    )
    ((counts, default),) = trace.events(Defaulted)
    among = f"the {amount(counts.sum())} rows that no rule covers" if counts.any() else "all rows, since none is left"
    yield Section(f"The default class is {classes[default]}, the majority of {among}.", [])


def _one_attribute(trace: RuleTrace, screen: Screen) -> Iterator[Section]:
    schema, tried = trace.final.binned_schema(), trace.events(AttributeTried)
    texts, classes = ConditionTexts(schema), list(map(name_text, schema.classes))
    yield Section(
        "OneR makes a rule for each value of an attribute, or each range of a numeric one, which predicts the "
        "majority class of its rows. It takes the attribute whose rules make the fewest errors, or in a tie the "
        "first.",
        [],
    )
    for attribute in tried:
        name, counts = name_text(schema.attributes[attribute.position].name), attribute.counts
        named = [f"{name} is missing", *map(texts.of, attribute.conditions())]
        rows = [
            [text, classes[own.argmax()], *_rows_and_errors(own, own.argmax())]
            for text, own in zip(named, counts, strict=True)
            if own.any()
        ]
        more = [["…", "", "", ""]] if screen.width and len(rows) > MOST_ON_A_TERMINAL else []
        chosen = ", the fewest" if attribute.position in trace.final.tested() else ""
        yield Section(
            f"{name}: {amount(attribute.errors)} errors in {amount(counts.sum())} rows{chosen}",
            [["", "Predicts", "Rows", "Errors"], *(rows[:MOST_ON_A_TERMINAL] if more else rows), *more],
        )


def _rows_and_errors(counts: Floats, predicted: Any) -> tuple[str, str]:
    return amount(counts.sum()), amount(counts.sum() - counts[predicted])
