"""`explain --attribute`: one attribute at one node."""

from collections.abc import Iterator

import numpy as np

from treecli.analysis.criteria import Split
from treecli.analysis.node_search import Boundaries, Obstacle
from treecli.kernels.constants import MIN_DISTANCE
from treecli.learn.discretize.unsupervised import midpoints
from treecli.render.explain.explainer import MOST_TERMS, TreeExplainer
from treecli.render.explain.text import heading
from treecli.render.grid import grid
from treecli.render.screen import Screen
from treecli.render.words import amount, capitalized, counted, name_text, percent, value_text

MOST_ON_A_TERMINAL = 40
NO_THRESHOLD = "No allowed threshold gains anything"

Rows = list[list[str]]


class AttributeAtNode:
    """An attribute's best test at a node. A nominal attribute that has none gets a branch for each value."""

    def __init__(self, explainer: TreeExplainer, node: int, position: int) -> None:
        self.explainer, self.node, self.position = explainer, node, position
        self.attribute, self.criterion = explainer.schema.attributes[position], explainer.criterion
        self.search = explainer.search(node)
        self.candidate = self.search.candidate(position)
        self.figure = explainer.figures(self.search.impurity)
        self.has_two_branches = self.candidate.test not in (None, ())
        self.value_names = list(map(name_text, self.attribute.values))
        self.branch_names = explainer.two_branches(self.candidate) if self.has_two_branches else self.value_names
        self.split: Split | None = None  # A numeric attribute that has no test has no branches.
        if self.attribute.is_nominal:
            self.split = self.search.split(position, self.candidate.test or ())
        elif self.has_two_branches:
            self.split = self.search.split(position, self.candidate.threshold)

    def lines(self, screen: Screen) -> Iterator[str]:
        yield from (*heading(self.explainer, self.node, screen), "")
        table, notes = self._values() if self.attribute.is_nominal else self._thresholds(screen)
        best = (
            self._branches("Best test", self.branch_names, self.split) if self.split and self.has_two_branches else []
        )
        bold = screen.paint("bold")
        for rows in filter(None, (table, best)):
            paints = [bold, *(bold if row[-1] == "best" else str for row in rows[1:])]
            yield from (*grid(rows, screen, lambda row, _: paints[row]), "")  # noqa: B023 (it is used at once)
        yield from screen.paragraphs(notes)

    def _values(self) -> tuple[Rows, list[str]]:
        config, notes = self.explainer.config, list(self._arithmetic())
        if not self.has_two_branches and (config.one_value or config.subsets):
            notes.insert(
                0, "No allowed two-way test gains anything. These figures are for a test with one branch per value."
            )
        if self.has_two_branches and self.candidate.penalty:
            notes.append(f"The penalty for what the best of its tests would gain by chance is {self._penalty()}.")
        if self.candidate.obstacle is Obstacle.TOO_SMALL:
            least = self.explainer.size(config.min_leaf)
            notes.append(f"The test is not allowed, because two branches must each have at least {least} (-M).")
        split = self.search.split(self.position, ())
        return self._branches(self.explainer.name(self.position), self.value_names, split), notes

    def _branches(self, title: str, names: list[str], split: Split) -> Rows:
        texts, weights = self.explainer.texts_of(split.branches), split.branches.weight
        headings = self.explainer.rows_name, "share", self.criterion.impurity_name
        rows = [[title, *map(capitalized, headings), texts.cell_heading(with_rows=False)]]
        for branch, (name, impurity) in enumerate(zip(names, self.criterion.impurity(split.branches), strict=True)):
            if weight := weights[branch]:
                figures = amount(weight), percent(weight / weights.sum()), self.figure(impurity)
                rows.append([name, *figures, texts.cell(branch, with_rows=False)])
        return rows

    def _arithmetic(self) -> Iterator[str]:
        """Show how the gain follows from the table of branches."""
        split, criterion, figure = self.split, self.criterion, self.figure
        assert split
        weights, impurities = split.branches.weight, criterion.impurity(split.branches)
        terms = [f"{amount(w)} x {figure(impurity)}" for w, impurity in zip(weights, impurities, strict=True) if w]
        before, after, gain = (
            figure(split.before(criterion)),
            figure(split.after(criterion)),
            figure(split.gain(criterion)),
        )
        working = f"({' + '.join(terms)}) / {amount(weights.sum())} = " if 1 < len(terms) <= MOST_TERMS else ""
        difference = f"{before} - {after}"
        if split.known < 1 - 1e-9:
            yield (
                f"The value is known for {percent(split.known)} of the {self.explainer.rows_name}, and gains are "
                f"scaled by that. Where it is known, the {criterion.impurity_name} is {before}."
            )
            difference = f"{percent(split.known)} x ({difference})"
        yield f"After the split, the weighted {criterion.impurity_name} is {working}{after}."
        yield f"The {criterion.gain_name} is {difference} = {gain}."

    def _thresholds(self, screen: Screen) -> tuple[Rows, list[str]]:
        explainer, found = self.explainer, self.search.boundaries(self.position)
        middles = [float(f"{middle:.15g}") for middle in midpoints(found.values[:-1], found.values[1:]).tolist()]
        if not middles:
            return [], ["There are not two values here to put a threshold between."]
        left, right, allowed = explainer.texts_of(found.left), explainer.texts_of(found.right), found.allowed
        shown, has_boundaries = np.arange(len(middles)), bool(found.changes_class.any())
        notes = [f"Each side is given as {left.cell_heading()}."]
        notes[0] += " No threshold gains more than the best class boundary." if has_boundaries else ""
        if screen.width and len(shown) > MOST_ON_A_TERMINAL:
            shown = np.union1d(np.linspace(0, len(shown) - 1, MOST_ON_A_TERMINAL - 1).astype(int), [found.best or 0])
            notes.append(f"These are {len(shown)} of {len(middles):,} midpoints; redirect the output to get them all.")
        headings = (
            "Up to it",
            "Above it",
            "After",
            capitalized(self.criterion.gain_name),
            *["Class boundary"] * has_boundaries,
        )
        rows = [[f"{explainer.name(self.position)} <=", *headings, ""]]
        for i in shown.tolist():
            cells = [left.cell(i), right.cell(i), self.figure(found.after[i]), self.figure(found.gains[i])]
            cells += ["yes" if found.changes_class[i] else ""] * has_boundaries
            remark = "best" if i == found.best else "tied" if found.tied[i] else "" if allowed[i] else "not allowed"
            rows.append([value_text(self.attribute, middles[i]), *cells, remark])
        if found.too_small.any():
            notes.append(f"Each side must have at least {explainer.size(found.minimum)}.")
        if found.too_close.any():
            notes.append(f"No threshold may lie between values that are within {MIN_DISTANCE:.5f} of each other.")
        return rows, [*notes, *self._about_the_best(found, middles)]

    def _about_the_best(self, found: Boundaries, middles: list[float]) -> Iterator[str]:
        if (best := found.best) is None:
            yield f"{NO_THRESHOLD}."
            return
        candidate, gain = self.candidate, found.gains[best]
        low, high, middle, threshold = (
            value_text(self.attribute, value)
            for value in (*found.values[best:][:2], middles[best], candidate.threshold)
        )
        yield f"The best lies between {low} and {high}."
        if found.tied.any():
            choice = "lowest" if not found.tied[:best].any() else "one near the middle"
            yield f"It ties with {counted(int(found.tied.sum()), 'other')}, and the {choice} is taken."
        if not found.changes_class[best] and (found.changes_class & ~found.allowed & (found.gains > gain)).any():
            yield "It is not a class boundary, because the boundaries that gain more are not allowed."
        yield from self._arithmetic()
        if candidate.penalty:
            count = found.allowed.sum()
            working = f"log2({count}) / {amount(self.search.weights.sum())}"
            yield f"The penalty for choosing among {count:,} thresholds is {working} = {self._penalty()}."
        if self.explainer.config.training_thresholds and threshold != middle:
            yield f"The midpoint {middle} becomes {threshold}, because that is the largest training value not above it."

    def _penalty(self) -> str:
        candidate = self.candidate
        net = candidate.gain(self.criterion) - candidate.penalty
        left = "no gain" if candidate.obstacle is Obstacle.PENALTY else self.figure(net)
        return f"{self.figure(candidate.penalty)}, which leaves {left}"
