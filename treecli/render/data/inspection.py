"""The views of `inspect`."""

import json
import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from treecli.analysis.inspection import HISTOGRAM_BINS, Profile
from treecli.data.sample import Sample
from treecli.data.schema import Attribute
from treecli.render.screen import bar_chart, padded, shortened, width_of
from treecli.render.view import View
from treecli.render.words import amount, counted, label_text, percent, value_text

MEASURES = {"gain": "information gain", "gain-ratio": "gain ratio", "gini": "Gini gain"}


def text(profile: Profile, view: View) -> Iterator[str]:
    table, screen = profile.table, view.screen
    schema, bold = table.schema, screen.paint("bold")
    weight = f" of total weight {amount(table.weights.sum())}" if (table.weights != 1).any() else ""
    title = f"{label_text(schema.relation)}: {counted(len(table), 'row')}{weight}"
    yield from map(bold, screen.wrapped(f"{title}, {counted(len(schema.attributes), 'column')}"))
    yield ""
    rows = [("Column", "Type", "Gaps", "Histogram", "Values")]
    for position, (attribute, facts) in enumerate(zip(schema.attributes, profile.columns, strict=True)):
        kind = "class" if position == schema.target else "labels" if attribute.is_nominal else attribute.kind
        gaps = f"{facts['missing']:,}" if facts.get("missing") else ""
        rows.append(
            (label_text(attribute.name), kind, gaps, _spark(facts.get("histogram", ())), _values(attribute, facts))
        )
    name_width = min(max(width_of(row[0]) for row in rows), (screen.width or 999) * 3 // 8)
    gaps_width = max(len(row[2]) for row in rows)
    for index, (name, kind, gaps, spark, values) in enumerate(rows):
        start = f"{padded(shortened(name, name_width), name_width)}  {kind:<7}  {gaps:>{gaps_width}}  {spark:<10}  "
        first, *more = textwrap.wrap(values, max((screen.width or 10**6) - width_of(start), 12), break_on_hyphens=False)
        yield (str if index else bold)(start + first)
        yield from (" " * width_of(start) + line for line in more)
    if schema.target is None:
        return
    weights = Sample.of(table).class_weights
    shares = weights / (weights.sum() or 1)
    figures = [[amount(weight), percent(share)] for weight, share in zip(weights, shares, strict=True)]
    yield from ("", bold("Class balance"))
    yield from bar_chart(list(map(label_text, schema.classes)), figures, weights.tolist(), screen)
    if profile.ranking:
        yield from ("", bold(f"Attributes by {MEASURES[profile.criterion]}"))
        names = [label_text(schema.attributes[position].name) for position, _ in profile.ranking]
        scores = [score for _, score in profile.ranking]
        yield from bar_chart(names, [[f"{score:.4f}"] for score in scores], scores, screen)
        yield from (line for note in _ranking_notes(profile) for line in screen.wrapped(note))


def _ranking_notes(profile: Profile) -> Iterator[str]:
    """These scores are Weka's, and differ in two ways from the gains that `explain` shows."""
    attributes = profile.table.schema.attributes
    numeric = [score for position, score in profile.ranking if attributes[position].is_number]
    if numeric:
        yield "Numeric attributes are scored in bins, which are cut by MDL."
    if 0 in numeric:
        yield "One in which MDL finds no cut scores 0, though a threshold of it may still gain something."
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
        return f"{value_text(attribute, facts['min'])} to {value_text(attribute, facts['max'])}"
    labels = ", ".join(map(label_text, attribute.values[:12])) + (", …" if len(attribute.values) > 12 else "")
    return f"{len(attribute.values):,}: {labels}" if labels else "none"


def _spark(counts: Sequence[int]) -> str:
    """Of many labels, the commonest."""
    shown = sorted(counts, reverse=True)[:HISTOGRAM_BINS] if len(counts) > HISTOGRAM_BINS else counts
    return "".join(" ▁▂▃▄▅▆▇█"[math.ceil(8 * count / (max(shown) or 1))] for count in shown)
