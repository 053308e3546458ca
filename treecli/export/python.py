"""A model as a Python module without dependencies: its tables, and the few lines that read them."""

from collections.abc import Iterable, Iterator

from treecli.data.parsing.times import TIME
from treecli.data.schema import Kind, Schema
from treecli.kernels.constants import EPSILON, LEAF, MULTIWAY, THRESHOLD
from treecli.models.conditions import Condition
from treecli.models.model import Model
from treecli.models.outcomes import POINTS_PER_NAT, TIE
from treecli.models.rules import RuleSet
from treecli.models.tree import Tree
from treecli.render.tree.outline import Outline, summary
from treecli.render.view import View

PREDICT = f'''
def predict(row):
    """The class of a dict of values. None, and a label that training never saw, count as missing."""
    chances = probabilities(row)
    scores = [{{score}} for choice in CLASSES]
    return next(choice for choice, score in zip(CLASSES, scores) if score >= max(scores) - {TIE})
'''
READ_VALUE = """
def _value(row, name):
    value = row[name]
    if value is None or value != value:
        return None
    if name in LABELS:
        if str(value) in LABELS[name]:
            return str(value)
        alike = [label for label in LABELS[name] if label.lower() == str(value).strip().lower().removesuffix(".0")]
        return alike[0] if len(alike) == 1 else None
    if isinstance(value, str) and value.strip().lower() in ("", "?", "na", "nan"):
        return None"""
READ_DATE = """\
    if name in DATES and not isinstance(value, (int, float)):
        moment = datetime.fromisoformat(str(value))
        value = round(moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() * 1000)"""
READ_TIME = """\
    if name in TIMES and not isinstance(value, (int, float)):
        if not (found := re.fullmatch(TIME, str(value), re.ASCII | re.IGNORECASE)):
            return None
        days, sign, hours, minutes, seconds, fraction, half = found.groups("")
        hours = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
        value = ((hours * 60 + int(minutes or 0)) * 60 + int(seconds or 0)) * 1000 + int(fraction[:3].ljust(3, "0"))
        value = -value if sign == "-" else value + int(days or 0) * 86400000"""
READ_BIN = """\
    if name in CUTS:
        cuts, labels = CUTS[name]
        return labels[bisect_left(cuts, float(value))]"""
WALK_TREE = '''
def probabilities(row):
    """A missing value takes every branch, each in its share."""
    chances = dict.fromkeys(CLASSES, 0.0)
    waiting = [(0, 1.0)]
    while waiting:
        node, part = waiting.pop()
        _, distribution, *test = TREE[node]
        if test:
            name, operator, operand, children = test
            value = _value(row, name)
            if value is None:
                waiting += [(child, part * TREE[child][0]) for child in children]
                continue
            if operator != "one of" or value in operand:
                first = value <= operand if operator == "<=" else value in operand
                waiting.append((children[operand.index(value) if operator == "one of" else not first], part))
                continue
        for label, chance in distribution.items():
            chances[label] += part * chance
    return chances
'''
MATCH_RULES = """
def _coverage(conditions, values):
    coverage = 1.0
    for name, operator, operand, if_missing in conditions:
        coverage *= if_missing if values[name] is None else TESTS[operator](values[name], operand)
        if not coverage:
            break
    return coverage


TESTS = {
    "<": lambda value, limit: value < limit,
    "<=": lambda value, limit: value <= limit,
    ">": lambda value, limit: value > limit,
    ">=": lambda value, limit: value >= limit,
    "in": lambda value, labels: value in labels,
    "not in": lambda value, labels: value not in labels,
}
"""
IN_TURN = f'''
def probabilities(row):
    """Each rule gets its coverage of what those before it left."""
    values = {{name: _value(row, name) for name in COLUMNS}}
    chances, left = dict.fromkeys(CLASSES, 0.0), 1.0
    for conditions, distribution in RULES:
        coverage = _coverage(conditions, values)
        if coverage > {EPSILON}:
            for label, chance in distribution.items():
                chances[label] += left * coverage * chance
            left *= 1 - coverage
            if left <= {EPSILON}:
                break
    return chances
'''
BY_POINTS = f'''
def probabilities(row):
    """Every rule that matches gives its points."""
    values = {{name: _value(row, name) for name in COLUMNS}}
    totals = dict.fromkeys(CLASSES, 0)
    for conditions, votes in RULES:
        for label, points in votes.items():
            totals[label] += points * _coverage(conditions, values)
    odds = [exp((total - max(totals.values())) / {POINTS_PER_NAT}) for total in totals.values()]
    return {{label: chance / sum(odds) for label, chance in zip(CLASSES, odds)}}
'''


def lines(model: Model, view: View) -> Iterator[str]:
    body, raw = model.hypothesis, [model.schema.attributes[position] for position in sorted(model.tested())]
    dates, times = ([a.name for a in raw if a.kind is kind] for kind in (Kind.DATE, Kind.TIME))
    cuts = {a.name: model.cuts.bins[a.name] for a in raw if model.cuts and a.name in model.cuts.bins}
    by_points = isinstance(body, RuleSet) and not body.ordered
    yield '"""A classifier exported by treecli. `predict(row)` takes a dict with the keys in COLUMNS."""'
    yield f"#\n# {summary(model)}"  # not on the second line, where a comment can name an encoding
    yield from ["import re"] * bool(times)
    yield from ["from bisect import bisect_left"] * bool(cuts)
    yield from ["from datetime import datetime, timezone"] * bool(dates)
    yield from ["from math import exp"] * by_points
    yield from ("", f"CLASSES = {list(model.schema.classes)!r}", f"COLUMNS = {[attribute.name for attribute in raw]!r}")
    yield from _table("LABELS", (f"{a.name!r}: {_set(a.values)}" for a in raw if a.is_nominal))
    yield from [f"DATES = {_set(dates)}  # compared as milliseconds since 1970"] * bool(dates)
    yield from [f"TIMES = {_set(times)}  # compared as milliseconds", f"TIME = {TIME.pattern!r}"] * bool(times)
    if cuts:
        yield from _table("CUTS", (f"{name!r}: {bins.cuts.tolist(), bins.labels()!r}" for name, bins in cuts.items()))
    score = "chances[choice]"
    if (costs := model.relative_costs) is not None:
        rows = zip(model.schema.classes, costs.tolist(), strict=True)
        yield "# By actual class, then predicted, as shares of the largest."
        yield from _table("COSTS", (f"{a!r}: {dict(zip(model.schema.classes, row, strict=True))!r}" for a, row in rows))
        score = "-sum(chances[actual] * COSTS[actual][choice] for actual in CLASSES)"
    yield ""
    if isinstance(body, Tree):
        yield from _tree(model, body)
        readers = [WALK_TREE]
    else:
        assert isinstance(body, RuleSet)
        yield from _rules(model.binned_schema(), body)
        readers = [BY_POINTS if by_points else IN_TURN, MATCH_RULES]
    yield from ("", PREDICT.replace("{score}", score), *readers, READ_VALUE)
    yield from [READ_DATE] * bool(dates) + [READ_TIME] * bool(times) + [READ_BIN] * bool(cuts)
    yield "    return float(value)"


def _tree(model: Model, tree: Tree) -> Iterator[str]:
    outline = Outline(model)
    yield "# node: (share of its parent, class probabilities[, column, operator, operand, children])"
    yield "TREE = {"
    for node in tree.preorder.tolist():
        kind, test = tree.kind.item(node), ""
        if kind != LEAF:
            attribute = outline.tested_at(node)
            labels = [attribute.values[label] for label in tree.values_of(node)]
            operation = f"'<=', {tree.threshold.item(node)!r}" if kind == THRESHOLD else f"'in', {_set(labels)}"
            operation = f"'one of', {labels!r}" if kind == MULTIWAY else operation
            test = f", {attribute.name!r}, {operation}, {list(tree.children(node))}"
        can_stop = kind == LEAF or outline.empty_branches[node]
        distribution = _by_class(model.schema, tree.outcomes.votes[node].tolist()) if can_stop else "{}"
        comment = f"  # {outline.branches[node]}" if node else ""
        indent = "  " * min(tree.depth.item(node) + 2, 20)
        yield f"{indent}{node}: ({tree.share.item(node)!r}, {distribution}{test}),{comment}"
    yield "}"


def _rules(schema: Schema, rules: RuleSet) -> Iterator[str]:
    yield "# ([(column, operator, operand, what a missing value passes of it), ...], what the rule gives each class)"
    yield "RULES = ["
    for rule, votes in zip(rules.rules(schema), rules.outcomes.votes.tolist(), strict=True):
        tests = [test for condition in rule.conditions for test in _tests(schema, condition)]
        yield f"    ([{', '.join(tests)}], {_by_class(schema, votes)}),"
    yield "]"


def _tests(schema: Schema, condition: Condition) -> Iterator[str]:
    attribute, share = schema.attributes[condition.attribute], condition.share
    if condition.values is not None:
        labels = _set([attribute.values[label] for label in condition.values])
        yield f"({attribute.name!r}, {'not in' if condition.negated else 'in'!r}, {labels}, {share!r})"
    for sign, bound in (">", condition.low), ("<", condition.high):
        if bound:
            yield repr((attribute.name, sign + "=" * bound.inclusive, bound.value, share))
            share = 1.0  # the share is of both bounds together


def _by_class(schema: Schema, values: list[float]) -> str:
    return repr({label: value for label, value in zip(schema.classes, values, strict=True) if value})


def _set(labels: Iterable[str]) -> str:
    """In a fixed order, which `repr` of a set is not."""
    return "{" + listed + "}" if (listed := ", ".join(map(repr, labels))) else "set()"


def _table(name: str, entries: Iterable[str]) -> list[str]:
    return [f"{name} = {{", *(f"    {entry}," for entry in entries), "}"]
