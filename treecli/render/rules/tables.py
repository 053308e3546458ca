"""Rules for programs and documents: CSV, Markdown and JSON."""

import json
import math
from collections.abc import Iterator
from typing import Any

from treecli.data.schema import Schema
from treecli.models.conditions import Condition
from treecli.models.hypothesis import Combination
from treecli.models.model import Model
from treecli.render.conditions import ConditionTexts
from treecli.render.rules.listing import HOW_TO_READ, shown_rules
from treecli.render.rules.text import default_word, figures
from treecli.render.tables import csv_lines, markdown_lines
from treecli.render.view import View

MEASURES = ("coverage", "support", "confidence", "lift")


def as_csv(model: Model, view: View) -> Iterator[str]:
    texts, scored = ConditionTexts(model.binned_schema()), model.rule_based.combination is Combination.ALL
    rows = [["rule", "if", "then", *["points"] * scored, *MEASURES]]
    for rule in shown_rules(model, view):
        measures = ["" if math.isnan(value := getattr(rule, name)) else f"{round(value, 6):.12g}" for name in MEASURES]
        verdict = [model.schema.classes[rule.label], *[str(rule.points)] * scored]
        rows.append([str(rule.number), texts.joined(rule.conditions) or default_word(rule), *verdict, *measures])
    return csv_lines(rows, view.screen)


def as_markdown(model: Model, view: View) -> list[str]:
    texts, scored = ConditionTexts(model.binned_schema()), model.rule_based.combination is Combination.ALL
    rows = [["Rule", "If", "Then", *["Points"] * scored, "Coverage", "Confidence", "Lift"]]
    for rule in shown_rules(model, view):
        verdict = [model.schema.classes[rule.label], *[str(rule.points)] * scored]
        rows.append([str(rule.number), texts.joined(rule.conditions) or default_word(rule), *verdict, *figures(rule)])
    return [*markdown_lines(rows, words=3), "", HOW_TO_READ[model.rule_based.combination]]


def as_json(model: Model, view: View) -> list[str]:
    schema, scheme = model.binned_schema(), model.rule_based.combination
    texts = ConditionTexts(schema)
    rules = [
        {
            "number": rule.number,
            "if": texts.joined(rule.conditions),
            "conditions": [_condition(condition, schema) for condition in rule.conditions],
            "class": schema.classes[rule.label],
            **({} if rule.points is None else {"points": rule.points}),
            **{name: value if math.isfinite(value := getattr(rule, name)) else None for name in MEASURES},
        }
        for rule in shown_rules(model, view)
    ]
    heading = {"learner": model.learner, "class": schema.class_attribute.name, "how_to_read": HOW_TO_READ[scheme]}
    return [json.dumps(heading)[:-1] + ', "rules": [', ",\n".join(f"  {json.dumps(rule)}" for rule in rules), "]}"]


def _condition(condition: Condition, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[condition.attribute]
    document: dict[str, Any] = {"attribute": attribute.name}
    for sign, bound in (">", condition.low), ("<", condition.high):
        if bound:
            document[sign + "=" * bound.inclusive] = bound.value
    if condition.values is not None:
        document["not in" if condition.negated else "in"] = [attribute.values[label] for label in condition.values]
    return document | ({"missing": condition.share} if condition.share else {})
