"""The stages of a query in which several rules can share a row: a column for each rule's share, and then their sums."""

from collections.abc import Sequence

from treecli.export.scoring import votes_at
from treecli.export.sql.expressions import RuleExpressions, case, chained, real, total
from treecli.export.sql.stages import Stages
from treecli.kernels.constants import EPSILON
from treecli.models.hypothesis import Combination, Rule, RuleBased

GROUP = 20  # What this many rules of a list leave of a row is worked out once, for all the later rules.
SAME_SHARE = 1 + 1e-9  # As in the kernels, shares that differ by rounding alone are equal.


class Blend:
    """It takes the rules in blocks, since a stage can have only so many columns."""

    def __init__(self, stages: Stages, spell: RuleExpressions, hypothesis: RuleBased, with_segment: bool) -> None:
        self.stages, self.spell, self.hypothesis, self.with_segment = stages, spell, hypothesis, with_segment
        self.scores = [f"{stages.prefix}score{code + 1}" for code in range(hypothesis.outcomes.counts.shape[1])]
        self.segment, self._left, self._most = map(stages.fresh, ("segment", "left", "most"))
        self._least_left = 1.0  # If the rules so far leave anything of a row, they leave at least this.

    def add(self, rules: Sequence[Rule]) -> None:
        """Add a block of rules to the scores, and perhaps make one of them the segment."""
        stages, in_turn = self.stages, self.hypothesis.combination is Combination.PARTIAL
        shares = {f"{stages.prefix}rule{rule.number}" if rule.number else stages.fresh("empty"): rule for rule in rules}
        coverages = {name: self.spell.coverage(rule.conditions, EPSILON * in_turn) for name, rule in shares.items()}
        stages.add("shares", coverages, comment="This is how much of the row meets each rule.")
        if in_turn:
            self._take_in_turn(shares)
        columns = {score: self._score(code, shares) for code, score in enumerate(self.scores)}
        drop = list(shares)
        if self.with_segment:
            numbers = {self._most: self.segment} if self._most in stages.columns else {}
            numbers |= {name: str(rule.number or "NULL") for name, rule in shares.items()}
            drop.append(most := stages.largest(list(numbers)))
            branches = [(f"{name} * {real(SAME_SHARE)} >= {most}", number) for name, number in numbers.items()]
            columns |= {self.segment: case(branches), self._most: most}
        stages.add("scores", columns, drop)

    def _score(self, code: int, shares: dict[str, Rule]) -> str:
        terms = [self.scores[code]] * (self.scores[code] in self.stages.columns)
        for name, rule in shares.items():
            if vote := votes_at(self.hypothesis, rule.place).constants.item(code):
                terms.append(name if vote == 1 else f"{name} * {real(vote)}")
        return total(terms)

    def _take_in_turn(self, shares: dict[str, Rule]) -> None:
        """Each rule gets its coverage of what those before it left, until no more than EPSILON is left."""
        stages, names = self.stages, list(shares)
        groups = [names[start : start + GROUP] for start in range(0, len(names), GROUP)]
        passed = {stages.fresh("passed"): " * ".join(f"(1 - {name})" for name in group) for group in groups[:-1]}
        stages.add("groups", passed)
        factors, columns = [self._left] * (self._left in stages.columns), {}
        for group, product in zip(groups, [*passed, None], strict=True):
            earlier = len(factors)
            for name in group:
                left = chained(factors, " * ") or "1"
                columns[name] = f"{name} * {left}" if factors else name
                if self._least_left <= EPSILON:
                    columns[name] = case([(f"{name} > 0 AND {left} > {real(EPSILON)}", columns[name])], "0")
                factors.append(f"(1 - {name})")
                self._least_left *= 1 - max((c.share for c in shares[name].conditions if c.share < 1), default=0)
            if product:
                factors[earlier:] = [product]
        if shares[names[-1]].number != self.hypothesis.size:
            columns[self._left] = chained(factors, " * ")
        stages.add("turns", columns, drop=passed, comment="Each rule gets its part of what those before it left.")
