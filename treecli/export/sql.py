"""A model as one SQL query.

A row that one rule decides takes a plain CASE. The rest, which several rules share, go through a recursive query that
visits those rules in turn. So no expression nests deeper for a larger model.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from treecli.export import sql_expressions as sql
from treecli.export.clauses import clauses_of
from treecli.kernels.constants import EPSILON
from treecli.models.conditions import Condition
from treecli.models.model import Model
from treecli.models.outcomes import POINTS_PER_NAT, TIE
from treecli.render.tree.outline import summary
from treecli.render.view import View
from treecli.support.errors import DataError
from treecli.support.text import printable

MOST_COLUMNS = 1_500  # PostgreSQL stops at 1,664


def lines(model: Model, view: View) -> Iterator[str]:
    text = list(Query(model, view).lines())
    return map(printable, text) if view.screen.console else iter(text)


class Query:
    def __init__(self, model: Model, view: View) -> None:
        self.model, self.view, self.schema = model, view, model.binned_schema()
        self.clauses, self.scheme = clauses_of(model), model.rule_based.combination
        self.columns = {
            position: sql.name(self.schema.attributes[position].name) for position in sorted(model.tested())
        }
        if len(self.columns) > MOST_COLUMNS:
            raise DataError(f"the model tests {len(self.columns):,} columns, and SQL can take {MOST_COLUMNS:,}")
        # The query's own names must not be the user's.
        taken = [view.table, *(attribute.name for attribute in self.schema.attributes)]
        self._ = "_" * (1 + max(len(name) - len(name.lstrip("_")) for name in taken))
        self._test = lru_cache(maxsize=None)(self._test_text)

    def lines(self) -> Iterator[str]:
        _, labels = self._, list(map(sql.literal, self.schema.classes))
        blends = self.scheme != "list" and bool(self.columns)
        yield f"WITH {'RECURSIVE ' * blends}-- {printable(summary(self.model))}"
        yield f"{_}inputs AS MATERIALIZED (  -- gaps and unknown labels become NULL"
        yield f"  SELECT ROW_NUMBER() OVER () AS {_}row"
        for index, name in enumerate(self.view.keep):
            yield f"    , source.{sql.name(name)} AS {_}kept{index}"
        for position, column in self.columns.items():
            attribute = self.model.schema.attributes[position]
            bins = self.model.cuts.bins.get(attribute.name) if self.model.cuts else None
            yield f"    , {sql.source_value(f'source.{column}', attribute, bins)} AS {column}"
        yield f"  FROM {sql.name(self.view.table)} AS source"
        yield f"), {_}decided AS MATERIALIZED ("
        yield from self._plain_rules(labels)
        yield f"  FROM {_}inputs"
        if blends:
            yield from self._visits()
            yield from self._scores()
        kept = "".join(f"{_}kept{index} AS {sql.name(name)}, " for index, name in enumerate(self.view.keep))
        if blends:
            cases = " ".join(f"WHEN {code} THEN {label}" for code, label in enumerate(labels))
            yield f") SELECT {kept}COALESCE({_}label, CASE {_}class {cases} END) AS predicted"
            yield f"FROM {_}decided LEFT JOIN {_}winners USING ({_}row)"
        else:
            yield f") SELECT {kept}{_}label AS predicted FROM {_}decided"
        yield f"ORDER BY {_}row"

    def _plain_rules(self, labels: list[str]) -> Iterator[str]:
        if self.scheme == "points" and self.columns:
            yield f"  SELECT *, CAST(NULL AS TEXT) AS {self._}label"
            return
        if self.scheme == "points":
            scores = self.clauses.votes.sum(axis=0, keepdims=True)
            decided = self.model.decide(np.exp((scores - scores.max()) / POINTS_PER_NAT))
        else:
            decided = self.model.decide(self.clauses.votes)
        yield "  SELECT *, CASE"
        if self.scheme == "partial":
            yield f"    WHEN {sql.chained([f'{column} IS NULL' for column in self.columns.values()], ' OR ')} THEN NULL"
        for conditions, label in zip(self.clauses.conditions, decided.tolist(), strict=False):
            yield f"    WHEN {sql.chained(list(map(self._test, conditions)), ' AND ') or 'TRUE'} THEN {labels[label]}"
        yield f"  END AS {self._}label"

    def _visits(self) -> Iterator[str]:
        _, columns = self._, ", ".join(self.columns.values())
        left = f"({_}left - {_}part)" if self.clauses.in_turn else f"{_}left"
        yield f"), {_}visits ({_}row, {columns}, {_}rule, {_}left, {_}part, {_}next) AS ("
        yield "  -- Each row that is still open visits the rules that it may match, and gives each its part."
        yield f"  SELECT {_}row, {columns}, 0, {sql.double(1)}, {sql.double(0)}, 0"
        yield f"  FROM {_}decided WHERE {_}label IS NULL"
        yield "  UNION ALL"
        yield f"  SELECT {_}row, {columns}, {_}next, {left}, {left} * CASE {_}next WHEN 0 THEN 0"
        for number, conditions in enumerate(self.clauses.conditions, 1):
            shares = [(self.columns[c.attribute], c.share) for c in conditions if 0 < c.share < 1]
            if factors := [f"CASE WHEN {column} IS NULL THEN {sql.real(share)} ELSE 1 END" for column, share in shares]:
                yield f"    WHEN {number} THEN {sql.chained(factors, ' * ')}"
        yield "    ELSE 1 END, CASE"
        for number, conditions in enumerate(self.clauses.conditions, 1):
            tests = [f"({self._test(c)}) IS NOT FALSE" if c.share else self._test(c) for c in conditions]
            yield f"    WHEN {sql.chained([f'{_}next < {number}', *tests], ' AND ')} THEN {number}"
        yield f"  END FROM {_}visits WHERE {_}next IS NOT NULL AND {left} > {EPSILON:.0e}"

    def _scores(self) -> Iterator[str]:
        _, costs, votes = self._, self.model.relative_costs, self.clauses.votes
        by_points = self.scheme == "points"
        if costs is not None and not by_points:
            votes = -(votes @ costs)
        votes = votes - votes.min(axis=1, keepdims=True)  # which changes no winner, and leaves more zeros
        yield f"), {_}votes ({_}rule, {_}class, {_}vote) AS (VALUES"
        yield "  " + ", ".join(f"(0, {label}, 0e0)" for label in range(votes.shape[1] if by_points else 1))
        for number, row in enumerate(votes, 1):
            if len(labels := np.flatnonzero(row)):
                yield "  " + " ".join(
                    f", ({number}, {label}, {sql.real(row.item(label))})" for label in labels.tolist()
                )
        yield f"), {_}scores AS ("
        yield f"  SELECT {_}row, {_}class, SUM({_}part * {_}vote) AS {_}score"
        yield f"  FROM {_}visits JOIN {_}votes USING ({_}rule)"
        yield f"  GROUP BY {_}row, {_}class"
        scores = f"{_}scores"
        if costs is not None and by_points:
            yield from self._expected_costs(costs.tolist())
            scores = f"{_}savings"
        yield f"), {_}winners AS ("
        yield f"  SELECT {_}row, MIN({_}class) AS {_}class"
        yield f"  FROM (SELECT *, MAX({_}score) OVER (PARTITION BY {_}row) AS {_}best FROM {scores}) AS ranked"
        yield f"  WHERE {_}score >= {_}best - {TIE:.0e} GROUP BY {_}row"

    def _expected_costs(self, costs: list[list[float]]) -> Iterator[str]:
        _ = self._
        yield f"), {_}costs ({_}class, {_}choice, {_}cost) AS (VALUES"
        for actual, row in enumerate(costs):
            yield (
                "  "
                + ", " * (actual > 0)
                + ", ".join(f"({actual}, {choice}, {sql.real(cost)})" for choice, cost in enumerate(row))
            )
        yield f"), {_}savings AS ("
        yield f"  SELECT {_}row, {_}choice AS {_}class, -SUM({_}odds * {_}cost) / SUM({_}odds) AS {_}score"
        lead = f"({_}score - MAX({_}score) OVER (PARTITION BY {_}row)) / {POINTS_PER_NAT}"
        yield f"  FROM (SELECT *, EXP({lead}) AS {_}odds FROM {_}scores) AS chances JOIN {_}costs USING ({_}class)"
        yield f"  GROUP BY {_}row, {_}choice"

    def _test_text(self, condition: Condition) -> str:
        return sql.test(self.columns[condition.attribute], self.schema.attributes[condition.attribute], condition)
