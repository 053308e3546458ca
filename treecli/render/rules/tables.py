"""Rules for programs and documents: CSV, Markdown and JSON."""

import json
import math
from collections.abc import Iterator
from typing import Any

from treecli.analysis.rule_measures import measure_names
from treecli.data.parsing.numbers import number_text
from treecli.data.schema import Schema
from treecli.models.conditions import Condition
from treecli.models.model import Model
from treecli.render.rules.listing import RuleListing
from treecli.render.tables import csv_lines, markdown_lines
from treecli.render.view import View
from treecli.render.words import finite
from treecli.support.text import markdown_text

# The other measures are in the target's unit, and keep all digits.
UNITLESS = ("coverage", "support", "confidence", "lift", "rate", "rate_lift")


def as_csv(model: Model, view: View) -> Iterator[str]:
    listing = RuleListing(model, view)
    rows = [["rule", "if", "then", *["points"] * listing.has_points, *measure_names(model)]]
    for rule in listing.rules:
        predicted = rule.predicted if isinstance(rule.predicted, str) else listing.outcomes.in_full(rule.place, True)
        measures = map(_cell, rule.measures, rule.measures.values(), strict=True)
        points = [str(rule.points)] * listing.has_points
        rows.append([str(rule.number), listing.antecedent(rule), predicted, *points, *measures])
    return csv_lines(rows, view.screen)


def as_markdown(model: Model, view: View) -> list[str]:
    listing = RuleListing(model, view)
    return [*markdown_lines(listing.rows(), words=3), "", *map(markdown_text, listing.notes())]


def as_json(model: Model, view: View) -> list[str]:
    listing, schema = RuleListing(model, view), model.binned_schema()
    rules = [
        {
            "number": rule.number,
            "if": listing.conditions.joined(rule.conditions),
            "conditions": [_condition(condition, schema) for condition in rule.conditions],
            listing.outcomes.json_key: rule.predicted,
            **({"points": rule.points} if listing.has_points else {}),
            **{name: finite(value) for name, value in rule.measures.items()},
        }
        for rule in listing.rules
    ]
    heading = {"learner": model.learner, "class": schema.class_attribute.name, "how_to_read": listing.how_to_read}
    return [json.dumps(heading)[:-1] + ', "rules": [', ",\n".join(f"  {json.dumps(rule)}" for rule in rules), "]}"]


def _cell(measure: str, value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{round(value, 6):.12g}" if measure in UNITLESS else number_text(value)


def _condition(condition: Condition, schema: Schema) -> dict[str, Any]:
    attribute = schema.attributes[condition.attribute]
    document: dict[str, Any] = {"attribute": attribute.name}
    for sign, bound in (">", condition.low), ("<", condition.high):
        if bound:
            document[sign + ("=" if bound.inclusive else "")] = bound.value
    if condition.values is not None:
        document["not in" if condition.negated else "in"] = [attribute.values[code] for code in condition.values]
    return document | ({"missing": condition.share} if condition.share else {})
