"""A model as a Python module without dependencies: its tables, and the few functions that read them."""

from collections.abc import Iterable, Iterator, Mapping

from treecli.data.parsing.text import MISSING_NUMBERS
from treecli.data.parsing.times import TIME
from treecli.data.schema import Kind, Schema
from treecli.export import python_source as source
from treecli.export.scoring import Scoring, Votes, votes_at
from treecli.models.conditions import Condition
from treecli.models.hypothesis import RuleBased
from treecli.models.model import Model
from treecli.support.text import printable


def lines(model: Model, title: str) -> Iterator[str]:
    scoring = Scoring(model)
    inputs, decision = scoring.inputs.values(), scoring.decision
    kinds, binned = {column.attribute.kind for column in inputs}, any(column.bins for column in inputs)
    yield '"""A model exported by treecli. `predict(row)` takes a dict with the keys in COLUMNS."""'
    yield f"#\n# {printable(title)}"  # It is not on the second line, where a comment can name an encoding.
    if Kind.DATE in kinds or Kind.TIME in kinds:
        yield "import re"
    if binned:
        yield "from bisect import bisect_left"
    if Kind.DATE in kinds:
        yield "from datetime import datetime, timedelta, timezone"
    yield from ("from math import exp", "from operator import ge, gt, le, lt", "from sys import float_info", "")
    yield from _input_tables(scoring)
    yield from _decision_tables(scoring)
    yield ""
    if any(member.outcomes.attributes() for member in scoring.members):
        yield source.LINEAR
    yield from _members(scoring)
    yield ""
    if scoring.classes:
        yield source.PROBABILITIES if scoring.class_factors is None else source.UNWEIGHTED_PROBABILITIES
        yield source.PREDICT_CLASS
        if decision.positive is not None:
            yield source.BY_THRESHOLD
        if decision.costs:
            yield source.BY_COSTS
        if decision.positive is not None:
            yield source.WITHOUT_POSITIVE
        yield source.FIRST_BEST
    else:
        yield source.PREDICT_NUMBER
    yield source.AVERAGE if scoring.member_votes is None else source.WEIGHTED_VOTE
    yield from (source.MEMBER_SCORES, source.READ_VALUE)
    if Kind.DATE in kinds:
        yield source.READ_DATE
    if Kind.TIME in kinds:
        yield source.READ_TIME
    yield from [source.READ_NUMBER, *[source.READ_BIN] * binned, "    return value"]


def _input_tables(scoring: Scoring) -> Iterator[str]:
    inputs = {column.attribute.name: column for column in scoring.inputs.values()}
    yield f"COLUMNS = {list(inputs)!r}"
    yield "# Each nominal column has the values that must be spelled exactly, and the others by their lower-case text."
    yield from _table(
        "VALUES", {n: (column.exact, column.by_text) for n, column in inputs.items() if column.attribute.is_nominal}
    )
    yield f"MISSING = {_set(sorted(MISSING_NUMBERS))}"
    more = {
        name: [*(text for text in column.missing_texts if text not in MISSING_NUMBERS), *column.missing_numbers]
        for name, column in inputs.items()
        if column.attribute.is_number and column.attribute.missing
    }
    yield f"MORE_MISSING = {more!r}"
    if dates := [name for name, column in inputs.items() if column.attribute.kind is Kind.DATE]:
        yield f"DATES = {_set(dates)}  # These are compared as milliseconds since the epoch."
        yield f"DATE = {source.DATE!r}"
        yield "EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)"
    if times := [name for name, column in inputs.items() if column.attribute.kind is Kind.TIME]:
        yield from (f"TIMES = {_set(times)}  # These are compared as milliseconds.", f"TIME = {TIME!r}")
    if cuts := {
        name: (column.bins.cuts.tolist(), column.bins.labels()) for name, column in inputs.items() if column.bins
    }:
        yield from _table("CUTS", cuts)


def _decision_tables(scoring: Scoring) -> Iterator[str]:
    classes, (_, costs, positive, threshold) = scoring.classes, scoring.decision
    if classes:
        yield f"CLASSES = {list(classes)!r}"
    yield f"WIDTH = {len(classes) or 1}  # A row has this many scores."
    if positive is not None:
        yield f"POSITIVE, THRESHOLD = {classes[positive]!r}, {threshold!r}"
    if scoring.class_factors is not None:
        yield f"FACTORS = {scoring.class_factors.tolist()!r}  # The classes were weighted by these in training."
    if costs:
        yield "# The costs go by the actual class and then the predicted one, and are shares of the largest."
        rows = (dict(zip(classes, row, strict=True)) for row in costs)
        yield from _table("COSTS", dict(zip(classes, rows, strict=True)))
    if scoring.member_votes is not None:
        yield f"VOTES = {scoring.member_votes.tolist()!r}"


def _members(scoring: Scoring) -> Iterator[str]:
    yield "# A member is (how its rules combine, {node: branches}). A branch is (conditions, then), where `then` is"
    yield "# another node or {score: vote}. A condition is (column, operator, operand, what passes of a missing value)."
    yield "MEMBERS = ["
    for member in scoring.members:
        yield f"    ({member.combination.value!r}, {{"
        yield from _nodes(member, scoring.schema)
        yield "    }),"
    yield "]"


def _nodes(member: RuleBased, schema: Schema) -> Iterator[str]:
    for node, branches in member.branches_by_node(schema):
        yield f"        {node}: ["
        for conditions, place, is_final in branches:
            tests = ", ".join(*_tests(schema, condition) for condition in conditions)
            yield f"            ([{tests}], {_votes(schema, votes_at(member, place)) if is_final else place}),"
        yield "        ],"


def _tests(schema: Schema, condition: Condition) -> Iterator[str]:
    attribute, share = schema.attributes[condition.attribute], condition.share
    if condition.values is not None:
        values = _set(attribute.values[code] for code in condition.values)
        yield f"({attribute.name!r}, {'not in' if condition.negated else 'in'!r}, {values}, {share!r})"
    for sign, bound in (">", condition.low), ("<", condition.high):
        if bound:
            yield repr((attribute.name, sign + ("=" if bound.inclusive else ""), bound.value, share))
            share = 1.0  # The share is that of both bounds together.


def _votes(schema: Schema, votes: Votes) -> str:
    if not votes.addends:
        return repr({score: vote for score, vote in enumerate(votes.constants.tolist()) if vote})
    parts = [repr(votes.constants.item())]
    for coefficient, position, codes, fill in votes.addends:
        attribute = schema.attributes[position]
        parts.append(repr((coefficient, attribute.name, tuple(attribute.values[code] for code in codes), fill)))
    return f"{{0: _linear({', '.join(parts)})}}"


def _set(texts: Iterable[str]) -> str:
    """Spell a set in a fixed order, which `repr` does not."""
    return "{" + listed + "}" if (listed := ", ".join(map(repr, texts))) else "set()"


def _table(name: str, entries: Mapping[str, object]) -> list[str]:
    return [f"{name} = {{", *(f"    {key!r}: {value!r}," for key, value in entries.items()), "}"]
