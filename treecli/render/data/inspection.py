"""The views of `inspect`."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from treecli.analysis.inspection import HISTOGRAM_BINS, Profile
from treecli.data.sample import Sample
from treecli.data.schema import Attribute, Kind
from treecli.models.impurity import shares_of
from treecli.render.digits import decimals_for, rounded_text
from treecli.render.grid import bar_chart
from treecli.render.screen import padded, shortened, width_of, wrap
from treecli.render.view import View
from treecli.render.words import amount, counted, name_text, percent, value_text

MEASURES = {
    "gain": "information gain",
    "gain-ratio": "gain ratio",
    "gini": "Gini gain",
    "variance": "variance reduction",
}
MOST_VALUES = 12


def text(profile: Profile, view: View) -> Iterator[str]:
    table, screen = profile.table, view.screen
    schema, bold = table.schema, screen.paint("bold")
    weight = f" of total weight {amount(table.weights.sum())}" if (table.weights != 1).any() else ""
    title = f"{name_text(schema.relation)}: {counted(len(table), 'row')}{weight}"
    yield from map(bold, screen.wrapped(f"{title}, {counted(len(schema.attributes), 'column')}"))
    yield ""
    rows = [("Column", "Type", "Missing", "Distinct", "Histogram", "Values")]
    for position, (attribute, facts) in enumerate(zip(schema.attributes, profile.columns, strict=True)):
        kind = attribute.kind if position != schema.target else "class" if schema.classes else "target"
        missing, distinct = (f"{facts[name]:,}" if facts.get(name) else "" for name in ("missing", "distinct"))
        spark = _spark(facts.get("histogram", ()))
        rows.append((name_text(attribute.name), kind, missing, distinct, spark, _values(attribute, facts)))
    name_width = min(max(width_of(row[0]) for row in rows), (screen.width or 999) // 4)
    missing_width, distinct_width = (max(len(row[column]) for row in rows) for column in (2, 3))
    for index, (name, kind, missing, distinct, spark, values) in enumerate(rows):
        counts = f"{missing:>{missing_width}} {distinct:>{distinct_width}}"
        start = f"{padded(shortened(name, name_width), name_width)}  {kind:<7} {counts}  {spark:<10}  "
        first, *more = wrap(values, max((screen.width or 10**6) - width_of(start), 12))
        yield (str if index else bold)(start + first)
        yield from (" " * width_of(start) + line for line in more)
    if schema.target is not None and schema.classes:
        weights = Sample.of(table).class_weights
        figures = [[amount(weight), percent(share)] for weight, share in zip(weights, shares_of(weights), strict=True)]
        yield from ("", bold("Class balance"))
        yield from bar_chart(list(map(name_text, schema.classes)), figures, weights.tolist(), screen)
    if profile.ranking:
        yield from ("", bold(f"Attributes by {MEASURES[profile.criterion]}"))
        names = [name_text(schema.attributes[position].name) for position, _ in profile.ranking]
        scores = [score for _, score in profile.ranking]
        yield from bar_chart(names, [[f"{score:.4f}"] for score in scores], scores, screen)
        yield from screen.paragraphs(_ranking_notes(profile))


def _ranking_notes(profile: Profile) -> Iterator[str]:
    """The scores for a class are Weka's, and differ in two ways from the gains that `explain` shows."""
    if profile.criterion == "variance":
        yield "Each score is the share of the target's variance that the attribute's best two-way test removes."
        return
    attributes = profile.table.schema.attributes
    numeric = [score for position, score in profile.ranking if attributes[position].is_number]
    if numeric:
        yield "Numeric attributes are scored in bins, which are cut by MDL."
    if 0 in numeric:
        yield "An attribute in which MDL finds no cut scores 0, though a threshold of it may still gain something."
    if any(profile.columns[position].get("missing") for position, _ in profile.ranking):
        yield "Rows whose value is missing are shared out among the known values."


def as_json(profile: Profile, view: View) -> list[str]:
    schema = profile.table.schema
    document = {
        "relation": schema.relation,
        "rows": len(profile.table),
        "weight": float(profile.table.weights.sum()),
        "class": None if schema.target is None else schema.class_attribute.name,
        "columns": profile.columns,
        "criterion": profile.criterion,
        "ranking": [{"name": schema.attributes[position].name, "score": score} for position, score in profile.ranking],
    }
    return [json.dumps(document, indent=2)]


def _values(attribute: Attribute, facts: dict[str, Any]) -> str:
    if attribute.left_out:
        return f"left out: {attribute.left_out}"
    if "min" in facts:
        return " to ".join(value_text(attribute, facts[end]) for end in ("min", "max")) + _moments(attribute, facts)
    counts = zip(attribute.values[:MOST_VALUES], facts.get("histogram", ()), strict=False)
    listed = ", ".join(f"{name_text(value)} ({count:,})" for value, count in counts)
    return listed + (", …" if len(attribute.values) > MOST_VALUES else "") or "none"


def _moments(attribute: Attribute, facts: dict[str, Any]) -> str:
    if attribute.kind is not Kind.NUMERIC or not facts["deviation"]:
        return ""
    decimals = decimals_for(facts["deviation"], 4)
    return f"; mean {rounded_text(facts['mean'], decimals)}, sd {rounded_text(facts['deviation'], decimals)}"


def _spark(counts: Sequence[int]) -> str:
    """Draw a small histogram. Of many values, it shows the commonest."""
    shown = sorted(counts, reverse=True)[:HISTOGRAM_BINS] if len(counts) > HISTOGRAM_BINS else counts
    return "".join(" ▁▂▃▄▅▆▇█"[math.ceil(8 * count / (max(shown) or 1))] for count in shown)
