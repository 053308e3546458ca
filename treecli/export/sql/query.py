"""Putting a query together: read the inputs, find the rule or blend the rules, and decide."""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treecli.export.scoring import Scoring, Votes, blends, votes_at
from treecli.export.sql.blending import Blend
from treecli.export.sql.dialects import DIALECTS
from treecli.export.sql.expressions import RuleExpressions, case, real, total
from treecli.export.sql.reading import read_inputs
from treecli.export.sql.stages import MOST_COMPARED, Stages, leads
from treecli.models.hypothesis import Combination, Rule
from treecli.models.model import Model
from treecli.models.outcomes import POINTS_PER_NAT, TIE
from treecli.support.errors import DataError, OptionError
from treecli.support.text import printable

MOST_COLUMNS = 1_500  # PostgreSQL stops at 1,664, which leaves room for a small block of rules.
MOST_RULES = 500  # A block has no more than this.


class Results(NamedTuple):
    """The expressions that a query can yield."""

    predicted: str
    probabilities: Sequence[str]
    segment: str


def lines(
    model: Model,
    title: str,
    table: str = "data",
    keep: Sequence[str] = (),
    dialect: str = "portable",
    probabilities: bool = False,
    segment: bool = False,
) -> Iterator[str]:
    if probabilities and not model.schema.classes:
        raise OptionError(f"--probabilities needs classes, but {model.schema.class_attribute.name!r} is numeric")
    return Query(Scoring(model), table, keep, dialect, probabilities, segment).lines(title)


class Query:
    def __init__(
        self, scoring: Scoring, table: str, keep: Sequence[str], dialect: str, probabilities: bool, segment: bool
    ) -> None:
        if len(scoring.members) > 1 or scoring.member_votes is not None:
            raise OptionError(f"--format sql cannot hold an ensemble such as {scoring.model.learner}; use python")
        self.scoring, self.keep, self.dialect = scoring, keep, DIALECTS[dialect]
        self.with_probabilities, self.with_segment = probabilities, segment
        self.hypothesis = scoring.members[0]
        self.rules = list(self.hypothesis.rules(scoring.schema))
        self.classes = list(map(self.dialect.literal, scoring.classes))
        self.spell = RuleExpressions(scoring.schema, self.dialect)
        path = _path(table)
        self.stages = Stages(self.dialect, ".".join(map(self.dialect.name, path)), [*path, *scoring.schema.positions])

    def lines(self, title: str) -> Iterator[str]:
        name, inputs = self.dialect.name, self.scoring.inputs.values()
        kept = {self.stages.fresh("kept"): column for column in self.keep}
        read_inputs(self.stages, inputs, {alias: f"source.{name(column)}" for alias, column in kept.items()})
        self._check_width(0)
        results = self._blended() if blends(self.rules, self.hypothesis.combination) else self._plain()
        columns = {"predicted": results.predicted if self.classes else self._double(results.predicted)}
        if self.with_probabilities:
            named = zip(self.scoring.classes, results.probabilities, strict=True)
            columns |= {f"p_{value}": self._double(probability) for value, probability in named}
        if self.with_segment:
            columns["segment"] = results.segment
        passed_on = {f"{column} (input)" if column in columns else column: alias for alias, column in kept.items()}
        # In Spark a backslash can carry a comment over to the next line.
        title = printable(title).rstrip("\\")
        return self.stages.lines(title, {name(column): value for column, value in (passed_on | columns).items()})

    def _plain(self) -> Results:
        """The first rule that matches decides, so one CASE does it all."""
        votes = [votes_at(self.hypothesis, rule.place) for rule in self.rules]
        if self.classes:
            scores = self.hypothesis.outcomes.finish(np.array([of_rule.constants for of_rule in votes]))
            votes = [Votes(row, ()) for row in scores]
            predicted = [self.classes[code] for code in self.scoring.model.decide(scores)]
        else:
            predicted = [self.spell.vote(of_rule, 0) for of_rule in votes]
        tests = [self.spell.matches(rule.conditions) for rule in self.rules[:-1]]

        def by_rule(values: Sequence[str], whens: Sequence[str], of: str = "", lines: bool = False) -> str:
            return case(list(zip(whens, values, strict=False)), values[-1], of, lines)

        if not (self.with_probabilities or self.with_segment):
            return Results(by_rule(predicted, tests, lines=True), (), "")
        # Empty branches have no numbers of their own, and get negative ones here.
        keys = [str(rule.number or -index) for index, rule in enumerate(self.rules, 1)]
        rule = self.stages.fresh("rule")
        self.stages.add("rules", {rule: by_rule(keys, tests, lines=True)})
        codes = range(len(self.classes) * self.with_probabilities)
        return Results(
            by_rule(predicted, keys[:-1], rule, lines=not self.classes),
            [by_rule([self.spell.vote(of_rule, code) for of_rule in votes], keys[:-1], rule) for code in codes],
            rule if all(listed.number for listed in self.rules) else case([(f"{rule} > 0", rule)]),
        )

    def _blended(self) -> Results:
        by_points = self.hypothesis.combination is Combination.ALL
        blend = Blend(self.stages, self.spell, self.hypothesis, self.with_segment and not by_points)
        size = min(self._check_width(3 * len(blend.scores)) + 100, MOST_RULES)
        for start in range(0, len(self.rules), size):
            blend.add(self.rules[start : start + size])
        if not self.classes:
            return Results(blend.scores[0], (), blend.segment)
        if not by_points:
            scores = self._unweighted(blend.scores)
            return Results(self._decide(scores), scores, blend.segment)
        decision, scores = self.scoring.decision, blend.scores
        segment = self._strongest(scores) if self.with_segment else ""
        if self.with_probabilities or decision.costs or decision.threshold is not None:
            scores = self._unweighted(self._probabilities(scores))  # Otherwise the points decide alike, without EXP.
        return Results(self._decide(scores), scores, segment)

    def _probabilities(self, points: Sequence[str]) -> list[str]:
        most = self.stages.largest(points)
        # PostgreSQL fails where EXP would round to 0.
        exponents = [f"({total} - {most}) / {real(POINTS_PER_NAT)}" for total in points]
        return self._normalized([case([(f"{power} > -700", f"EXP({power})")], "0") for power in exponents])

    def _unweighted(self, scores: list[str]) -> list[str]:
        if (factors := self.scoring.class_factors) is None:
            return scores
        return self._normalized([f"{score} / {real(f)}" for score, f in zip(scores, factors.tolist(), strict=True)])

    def _normalized(self, expressions: Sequence[str]) -> list[str]:
        odds = {self.stages.fresh("odds"): expression for expression in expressions}
        self.stages.add("odds", odds)
        self.stages.add("totals", {(whole := self.stages.fresh("total")): total(list(odds))})
        return [f"{column} / {whole}" for column in odds]

    def _strongest(self, points: Sequence[str]) -> str:
        """Where all rules vote, the deciding one gives the most points to the class that has the most."""
        winner = self.stages.fresh("winner")
        self.stages.add("winners", {winner: self._first_best(points, list(map(str, range(len(points)))))})
        votes: list[tuple[float, int, Rule]] = [
            (vote, code, rule)
            for rule in self.rules
            for code, vote in enumerate(votes_at(self.hypothesis, rule.place).constants.tolist())
            if vote > 0
        ]
        votes.sort(key=lambda entry: -entry[0])
        tests = [(f"{winner} = {code} AND {self.spell.matches(r.conditions)}", str(r.number)) for _, code, r in votes]
        return case(tests, "1", lines=True)

    def _decide(self, probabilities: Sequence[str]) -> str:
        candidates, costs, positive, threshold = self.scoring.decision
        merits = [probabilities[code] for code in candidates]
        if costs:
            expected = [
                total([f"{p} * {real(-row[code])}" for p, row in zip(probabilities, costs, strict=True) if row[code]])
                for code in candidates
            ]
            merits = [self.stages.fresh("saving") for _ in candidates]
            self.stages.add("savings", dict(zip(merits, expected, strict=True)), comment="These are costs, negated.")
        best = self._first_best(merits, [self.classes[code] for code in candidates])
        if positive is None or threshold is None:
            return best
        return case([(f"{probabilities[positive]} >= {real(threshold)} - {real(TIE)}", self.classes[positive])], best)

    def _first_best(self, merits: Sequence[str], choices: Sequence[str]) -> str:
        if len(merits) <= MOST_COMPARED:
            tests = leads(merits, f" - {real(TIE)}")
        else:
            most = self.stages.largest(merits)
            tests = [f"{merit} >= {most} - {real(TIE)}" for merit in merits[:-1]]
        return case(list(zip(tests, choices, strict=False)), choices[-1], lines=len(merits) > 2)

    def _double(self, expression: str) -> str:
        return f"CAST({expression} AS {self.dialect.double})"

    def _check_width(self, more: int) -> int:
        """Return how many columns are left once there are that many more."""
        if (needed := len(self.stages.columns) + more) > MOST_COLUMNS:
            raise DataError(f"the model needs {needed:,} columns, and SQL can take {MOST_COLUMNS:,}")
        return MOST_COLUMNS - needed


def _path(table: str) -> list[str]:
    """Dots part the catalog, the schema and the table, except within double quotes."""
    try:
        parts = next(csv.reader([table], delimiter=".", strict=True))
    except csv.Error:
        parts = []
    if not parts or not all(parts):
        raise OptionError(f'--table {table!r} is not a name such as customers, main.customers or "v1.2"')
    return parts
