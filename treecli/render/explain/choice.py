"""The choice of a test at one node: a table of the candidates, and why one of them won or none did."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from treecli.analysis.criteria import ENTROPY, TextbookCriterion
from treecli.analysis.node_search import Candidate, Obstacle
from treecli.kernels.constants import AVERAGE_GAIN_SLACK, EPSILON, LEAF
from treecli.render.explain.explainer import MOST_TERMS, TreeExplainer, listed
from treecli.render.grid import grid
from treecli.render.screen import Screen, width_of
from treecli.render.words import capitalized, percent


class Column(NamedTuple):
    heading: str
    cell: Callable[[Candidate], str]
    need: int = 2  # On a narrow terminal the columns with 0 go first, and then those with 1.


def explained(explainer: TreeExplainer, node: int) -> tuple[Choice | None, list[str]]:
    """Return the choice at a node, if the learner got as far as making one, and the sentences about it."""
    if explainer.tree.kind[node] == LEAF and (reason := _why_not_searched(explainer, node)):
        return None, [f"A leaf for {explainer.outcomes.predictions[node]}: {reason}."]
    choice = Choice(explainer, node)
    return choice, choice.sentences()


def _why_not_searched(explainer: TreeExplainer, node: int) -> str:
    return {
        "pure": f"all its rows have {explainer.outcomes.pure}",
        "too small": f"it is too small to give two branches {explainer.size(explainer.config.min_leaf)} each (-M)",
        "too deep": f"it is at the greatest depth, {explainer.tree.depth[node]}",
    }.get(explainer.trace.stopping_rule(node), "")


class Choice:
    def __init__(self, explainer: TreeExplainer, node: int, advising: bool = False) -> None:
        """It marks the test that the node has or, when `advising` a person, the one that the learner would take."""
        self.explainer, self.node, self.config = explainer, node, explainer.config
        self.search = explainer.search(node)
        self.candidates = self.search.ranked()
        self.figure = explainer.figures(self.search.impurity)
        self.costs = explainer.trace.attribute_costs
        self.has_penalties = any(candidate.penalty for candidate in self.candidates)
        self.has_missing = any(candidate.known < 1 - EPSILON for candidate in self.candidates)
        # The tests of `compact` need not be among the candidates.
        tested = int(explainer.tree.attribute[node]) if explainer.trace.is_greedy else None
        self.chosen, self.mark = (self.search.winner, "best") if advising else (tested, "chosen")

    def table(self, least_need: int = 0) -> list[list[str]]:
        """Return the candidates under a heading. The last column has the verdicts."""
        columns = [column for column in self._columns() if column.need >= least_need]
        verdicts = {candidate.position: "tied" for candidate in self.search.tied(self.candidates, self.chosen)}
        rows = [["Test", *(column.heading for column in columns), ""]]
        for candidate in self.candidates:
            cells = ["" if candidate.test is None else column.cell(candidate) for column in columns]
            verdict = (
                self.mark if candidate.position == self.chosen else verdicts.get(candidate.position, candidate.obstacle)
            )
            rows.append([self.explainer.test(candidate), *cells, verdict])
        return rows

    def lines(self, screen: Screen, numbered: bool = False) -> list[str]:
        """On a narrow terminal some columns go, and then names are cut short, but every test and verdict stays."""
        spacing = 1 if (screen.width or math.inf) < 90 else 2
        for least_need in range(3):
            rows = self.table(least_need)
            for number, row in enumerate(rows[1:] if numbered else (), 1):
                row[0] = f"{number}. {row[0]}"
            names, *others = (max(map(width_of, column)) for column in zip(*rows, strict=True))
            if not screen.width or min(names, screen.width // 3) + sum(others) + spacing * len(others) <= screen.width:
                break
        paints = {"": str, "tied": str, self.mark: screen.paint("bold")}
        row_paints = [paints[self.mark], *(paints.get(row[-1]) or screen.paint("dim") for row in rows[1:])]
        return grid(rows, screen, lambda row, _: row_paints[row], spacing, least_name_width=12)

    def _columns(self) -> Iterator[Column]:
        learned_by, figure, by_ratio = self.search.criterion, self.figure, 2 * bool(self.config.by_ratio)

        def gain(criterion: TextbookCriterion, need: int) -> Column:
            return Column(capitalized(criterion.gain_name), lambda c: figure(c.gain(criterion)), need)

        def if_allowed(cell: Callable[[Candidate], str]) -> Callable[[Candidate], str]:
            """A test whose penalty exceeds its gain has no such figure."""
            return lambda candidate: "" if candidate.obstacle is Obstacle.PENALTY else cell(candidate)

        if self.has_missing:
            yield Column("Known", lambda c: percent(c.known), 0)
            yield Column("Before", lambda c: figure(c.before), 0)
        yield Column("After", lambda c: figure(c.after), 0 if self.has_missing else 1)  # It misleads without those.
        yield gain(learned_by, 2)
        if self.has_penalties:
            yield Column("Penalty", lambda c: figure(c.penalty))
        if learned_by is ENTROPY:
            yield Column("Split info", lambda c: figure(c.split_information), by_ratio)
            yield Column("Ratio", if_allowed(lambda c: figure(c.ratio)), by_ratio)
        yield from (gain(criterion, 0) for criterion in self.search.criteria if criterion is not learned_by)
        if self.config.has_costs:
            yield Column("Cost", lambda c: f"{self.costs[c.position]:g}", 1)
            yield Column("Worth", if_allowed(lambda c: self._score(c.worth)))

    def sentences(self) -> list[str]:
        explainer, tree = self.explainer, self.explainer.tree
        leaf, is_leaf = f"A leaf for {explainer.outcomes.predictions[self.node]}", tree.kind[self.node] == LEAF
        if not explainer.trace.is_greedy:
            outcome = leaf if is_leaf else f"It tests {explainer.outline.branches[tree.first_child[self.node]]}"
            return [
                f"{outcome}: compact goes by the whole subtree under each choice, so it may differ from this ranking."
            ]
        if self.search.winner is None:
            verdict = f"{leaf}: each test gains nothing or is ruled out."
        elif is_leaf:
            verdict = f"{leaf}: --max-leaves has no room for the branches of {explainer.test(self.candidates[0])}."
        else:
            verdict = self._why_the_winner()
        return [*self._average(), verdict]

    def definitions(self) -> Iterator[str]:
        """Say how the table's figures come about. This is the same at every node, and so need be shown only once."""
        criterion, rows = self.search.criterion, self.explainer.rows_name
        impurity, gain = criterion.impurity_name, capitalized(criterion.gain_name)
        yield (
            f"After is the {impurity} of the branches, weighted by their {rows}. "
            f"{gain} is how much lower that is than the node's."
        )
        if self.has_missing:
            yield (
                f"Where values are missing, the {criterion.gain_name} is that of the {rows} whose value is known, "
                "times their share of all: Known x (Before - After)."
                + (" The split information counts the rest as a branch." if criterion is ENTROPY else "")
            )
        if self.has_penalties and self.config.subsets:
            yield "Penalty is what the best of an attribute's tests would gain by chance. It is taken off the gain."
        elif self.has_penalties:
            yield (
                f"Penalty = log2(the number of thresholds allowed) / {rows}, the MDL correction for a numeric "
                "attribute. A test whose penalty exceeds its gain is ruled out."
            )
        if criterion is ENTROPY:
            net = "(Gain - Penalty)" if self.has_penalties else "Gain"
            yield f"The gain ratio is {net} / Split info."
        if self.config.has_costs:
            share = " as a share of the node's variance" if criterion.has_target_unit else ""
            yield f"Worth = (2^g - 1) / (1 + Cost), where g is the {self._net_gain_name}{share}."

    def _average(self) -> Iterator[str]:
        """Show C4.5's rule that a test needs the average gain, with the sum behind it."""
        if not self.config.by_ratio:
            return
        if aside := [self.explainer.name(c.position) for c in self.candidates if c.allowed and not c.averaged]:
            yield f"The average leaves out {listed(aside)}, for having so many values."
        terms = [candidate.worth for candidate in self.candidates if candidate.averaged]
        if not terms:
            if aside:
                yield "No other test is allowed, so there is no average to reach."
            return
        mean = self.search.grower.candidates.mean_gain
        total = f"({' + '.join(map(self._score, terms))})" if len(terms) <= MOST_TERMS else self._score(sum(terms))
        working = f"{total} / {len(terms)} = " if len(terms) > 1 else ""
        measure = "worth" if self.config.has_costs else self._net_gain_name
        yield f"To compete, a test needs the average {measure} of those allowed: {working}{self._score(mean)}."
        if any(c.score >= 0 and c.worth < mean - 1e-12 for c in self.candidates):
            yield f"It may fall short by up to {AVERAGE_GAIN_SLACK * self.search.score_unit(self.costs):.3g}."

    def _why_the_winner(self) -> str:
        (best, *others), test = self.candidates, self.explainer.test
        if best.score <= self.search.tolerance(best):
            gains = any(c.gain(self.search.criterion) > EPSILON * self.search.gain_unit for c in self.candidates)
            reason = "No test wins" if gains else "No test gains anything"
            return f"{reason}, but the node is not pure, so {test(best)} is taken: tests below it may gain."
        measure = "gain ratio" if self.config.by_ratio else self._net_gain_name
        if self.config.has_costs:
            measure = "worth / split info" if self.config.by_ratio else "worth"
        figure = self._score(best.score)
        if tied := list(map(test, self.search.tied(self.candidates, best.position))):
            return (
                f"{test(best)} ties with {listed(tied)} for the highest {measure}, {figure}, "
                "and is chosen because its column comes first."
            )
        if others and self._score(others[0].score) == figure:
            first, second = (c.score * self.search.score_unit(self.costs) for c in (best, others[0]))
            digits = 2 + math.floor(math.log10(first)) - math.floor(math.log10(abs(first - second)))
            figure = f"{first:#.{digits}g}, against {second:#.{digits}g}"
        return f"{test(best)} wins, with the highest {measure}: {figure}."

    @property
    def _net_gain_name(self) -> str:
        name = self.search.criterion.gain_name
        return f"{name} less penalty" if any(c.penalty and c.allowed for c in self.candidates) else name

    def _score(self, score: float) -> str:
        """Write one of the grower's scores. High costs make them too small for three decimals."""
        score *= self.search.score_unit(self.costs)
        if not self.config.has_costs:
            return self.figure(score)
        return f"{score:#.3g}" if 0 < score < 0.1 else f"{score:.3f}"
