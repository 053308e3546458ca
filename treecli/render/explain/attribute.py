"""`explain --attribute`: one attribute at one node."""

from collections.abc import Iterator

import numpy as np

from treecli.analysis.node_search import Boundaries, Candidate, NodeSearch
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.learn.discretize.unsupervised import midpoints
from treecli.render.explain.sentences import Narrator
from treecli.render.explain.text import heading
from treecli.render.screen import Screen, grid
from treecli.render.words import amount, counted, label_text, none_of, percent, value_text

MOST_ON_A_TERMINAL = 40

Rows = list[list[str]]


def lines(narrator: Narrator, search: NodeSearch, node: int, position: int, screen: Screen) -> Iterator[str]:
    yield from (*heading(narrator, node, screen), "")
    if narrator.schema.attributes[position].is_nominal:
        tables, notes = _nominal(narrator, search, position)
    else:
        tables, notes = _numeric(narrator, search, position, screen)
    for rows in tables:
        yield from (*_grid(rows, screen), "")
    yield from (line for note in notes for line in screen.wrapped(note))


def branches_of(narrator: Narrator, search: NodeSearch, candidate: Candidate) -> tuple[list[str], FloatGrid]:
    """The name and the class weights of each branch of a test. Without a test, each nominal value is a branch."""
    attribute, test = narrator.schema.attributes[candidate.position], candidate.test
    if isinstance(test, float):
        names = [f"{sign} {value_text(attribute, test)}" for sign in ("<=", ">")]
    elif test:
        listed = [label_text(attribute.values[label]) for label in test]
        names = [narrator.test(candidate), none_of(narrator.name(candidate.position), listed)]
    else:
        names = list(map(label_text, attribute.values))
    return names, search.branches(candidate.position, () if test is None else test)


def _grid(rows: Rows, screen: Screen) -> list[str]:
    bold = screen.paint("bold")
    return grid(rows, screen, lambda row, _: bold if row == 0 or rows[row][-1] == "best" else str)


def _nominal(narrator: Narrator, search: NodeSearch, position: int) -> tuple[list[Rows], list[str]]:
    candidate, rules = search.candidate(position), narrator.config
    names, counts = branches_of(narrator, search, Candidate(position, None))
    tables, notes = [_branch_table(narrator, search, narrator.name(position), names, counts)], []
    if candidate.test:
        names, counts = branches_of(narrator, search, candidate)
        tables.append(_branch_table(narrator, search, "Best test", names, counts))
    elif rules.one_value or rules.subsets:
        notes.append("No allowed test of two branches gains anything. These figures are for a branch for each value.")
    before, after, known = search.impurities(counts)
    change = f"{narrator.impurity_name} is {before:.3f} before the split and on average {after:.3f} after it"
    gain = f"a {narrator.gain_name} of {known * (before - after):.3f}"
    if known < 1 - 1e-9:
        notes.append(f"Where the value is known, the {change}, which is {before - after:.3f} less.")
        notes.append(f"It is known for {percent(known)} of the {narrator.rows_name}, and that share of it is {gain}.")
    else:
        notes.append(f"The {change}: {gain}.")
    if candidate.obstacle == "too small":
        notes.append(f"The test is not allowed, because two branches must each weigh at least {rules.min_leaf:g} (-M).")
    return tables, notes


def _branch_table(narrator: Narrator, search: NodeSearch, title: str, names: list[str], counts: FloatGrid) -> Rows:
    impurity = "Gini" if narrator.is_gini else "Entropy"
    rows = [[title, narrator.rows_name.capitalize(), "Share", impurity, _legend(narrator)]]
    for name, weights in zip(names, counts, strict=True):
        if weight := weights.sum():
            figures = amount(weight), percent(weight / counts.sum()), f"{search.impurity(weights):.3f}"
            rows.append([name, *figures, _counts(weights)])
    return rows


def _numeric(narrator: Narrator, search: NodeSearch, position: int, screen: Screen) -> tuple[list[Rows], list[str]]:
    attribute, found = narrator.schema.attributes[position], search.boundaries(position)
    middles = [float(f"{middle:.15g}") for middle in midpoints(found.values[:-1], found.values[1:]).tolist()]
    if not middles:
        return [], ["There are not two values here to put a threshold between."]
    shown = np.arange(len(middles))
    notes = [f"Counts are {_legend(narrator)}."]
    if found.changes_class.any():
        notes[0] += " No threshold gains more than the best class boundary."
    if screen.width and len(shown) > MOST_ON_A_TERMINAL:
        shown = np.union1d(np.linspace(0, len(shown) - 1, MOST_ON_A_TERMINAL - 1).astype(int), [found.best or 0])
        notes.append(f"These are {len(shown)} of {len(middles):,} midpoints; a pipe gets them all.")
    rows = [[f"{narrator.name(position)} <=", "Up to it", "Above it", narrator.gain_name.capitalize(), "Boundary", ""]]
    allowed = found.allowed
    for i in shown.tolist():
        remark = "best" if i == found.best else "tied" if found.tied[i] else "" if allowed[i] else "not allowed"
        cells = _counts(found.left[i]), _counts(found.right[i]), f"{found.gains[i]:.3f}"
        rows.append([value_text(attribute, middles[i]), *cells, "yes" * bool(found.changes_class[i]), remark])
    if (known := search.impurities(search.branches(position, 0.0))[2]) < 1 - 1e-9:
        notes.append(
            f"The value is known for {percent(known)} of the {narrator.rows_name}, and gains are scaled by that."
        )
    if found.too_light.any():
        notes.append(f"Each side must weigh at least {found.minimum:g}.")
    if found.too_close.any():
        notes.append("No threshold may lie between values that are within 0.00001 of each other.")
    return [rows], [*notes, *_about_the_best(narrator, search.candidate(position), found, middles)]


def _about_the_best(narrator: Narrator, candidate: Candidate, found: Boundaries, middles: list[float]) -> Iterator[str]:
    if (best := found.best) is None:
        yield "No allowed threshold gains anything."
        return
    attribute, gain = narrator.schema.attributes[candidate.position], found.gains[best]
    low, high, middle = (value_text(attribute, value) for value in (*found.values[best:][:2], middles[best]))
    yield f"The best lies between {low} and {high}, with a {narrator.gain_name} of {gain:.3f}."
    if found.tied.any():
        choice = "lowest" if not found.tied[:best].any() else "one near the middle"
        yield f"It ties with {counted(int(found.tied.sum()), 'other')}, and the {choice} is taken."
    if not found.changes_class[best] and (found.changes_class & ~found.allowed & (found.gains > gain)).any():
        yield "It is no class boundary, because the boundaries that gain more are not allowed."
    if candidate.penalty:
        outcome = (
            "which leaves no gain"
            if candidate.obstacle == "penalty"
            else f"which leaves {gain - candidate.penalty:.3f}"
        )
        yield f"Choosing among {found.allowed.sum():,} thresholds costs {candidate.penalty:.3f}, {outcome}."
    if narrator.config.training_thresholds and (threshold := value_text(attribute, candidate.threshold)) != middle:
        yield f"The midpoint {middle} becomes {threshold}, because that is the largest training value not above it."


def _legend(narrator: Narrator) -> str:
    classes = list(map(label_text, narrator.schema.classes))
    return "/".join(classes) if len(classes) <= 6 else f"{narrator.rows_name}/errors"


def _counts(weights: Floats) -> str:
    """Of many classes, all the rows and those outside the majority."""
    return "/".join(
        map(amount, weights.tolist() if len(weights) <= 6 else (weights.sum(), weights.sum() - weights.max()))
    )
