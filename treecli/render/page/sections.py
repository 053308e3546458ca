"""The tables of a page that are about its model."""

from collections.abc import Sequence

import numpy as np

from treecli.data.table import Table
from treecli.models.ensemble import Ensemble
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.render import ensemble as ensemble_text
from treecli.render.data.rows import row_cells
from treecli.render.drawing.styles import SCALE_COLOUR
from treecli.render.importance import measure_of, ranked
from treecli.render.outcomes import outcome_texts
from treecli.render.outcomes.means import MeanTexts
from treecli.render.page.nodes import Page
from treecli.render.page.rows import source_name, spread_over
from treecli.render.rules.listing import RuleListing
from treecli.render.view import View
from treecli.render.words import counted, name_text, percent


def section(title: str, rows: Sequence[Sequence[str]], kind: str = "table", **more: object) -> Page:
    """The first row is the heading. A "list" can be sorted and filtered, and its `words` are the columns that wrap."""
    return {"title": title, "rows": rows, "kind": kind, "notes": [], "words": [], "colours": []} | more


def importance(model: Model) -> list[Page]:
    shares = dict(ranked(model))
    rows = [["Attribute", "Share"], *([name, percent(share)] for name, share in shares.items())]
    largest = max(shares.values(), default=1)
    lengths = [round(share / largest, 3) for share in shares.values()]
    notes = [measure_of(model).note]
    return [section("Importance", rows, "bars", lengths=lengths, colours=[SCALE_COLOUR], notes=notes)] if shares else []


def rules(model: Model, view: View) -> Page:
    listing = RuleListing(model, view)
    texts, classes = listing.outcomes, model.schema.classes
    colours = [texts.colour(rule.place) for rule in listing.rules] if classes else []
    whose = "the training rows" if view.test is None else source_name(view.test)
    notes = [*listing.notes(), f"Coverage is the number of rows that a rule is credited with, in {whose}."]
    if "confidence" in listing.figure_names:
        notes.append(
            "Confidence is the share of those that have its class, and lift is that over the class's own share."
        )
    return section("Rules", listing.rows(), "list", words=[1] if classes else [1, 2], colours=colours, notes=notes)


def ensemble(model: Model) -> Page:
    return section("The ensemble", [], "text", notes=list(ensemble_text.facts(model)))


def members(model: Model) -> Page:
    whole, names = model.hypothesis, [name_text(attribute.name) for attribute in model.binned_schema().attributes]
    assert isinstance(whole, Ensemble)
    rows = [["Tree", "First test", "Leaves", "Depth", *["Vote"] * (whole.votes is not None)]]
    for index, tree in enumerate(whole.members):
        assert isinstance(tree, Tree)
        vote = [] if whole.votes is None else [f"{whole.votes[index]:.2f}"]
        first = names[tree.attribute[0]] if len(tree) > 1 else ""
        rows.append([str(index + 1), first, f"{tree.size:,}", str(tree.depth.max()), *vote])
    return section("Its trees", rows, "list", notes=["Add --member N to get the page of one of them."])


def predicted_rows(model: Model, table: Table) -> Page:
    """The rows beside a model that has no tree to put them in."""
    prediction = model.predict(table)
    rows = spread_over(prediction.reasons.astype(np.int64), np.arange(len(table)))
    heading, *cells = row_cells(table, rows)
    predicted = prediction.predicted[rows].tolist()
    if isinstance(texts := outcome_texts(model, model.training.prior), MeanTexts):
        columns = {"Predicted": [texts.digits.mean(value, deviation=0) for value in predicted]}
    else:
        columns = {"Predicted": [name_text(model.schema.classes[code]) for code in predicted]}
    if model.hypothesis.family != "ensemble":
        columns["Rule"] = [
            str(model.rule_based.rule_at(place).number or "") for place in prediction.reasons[rows].tolist()
        ]
    body = [[number, *added, *rest] for (number, *rest), *added in zip(cells, *columns.values(), strict=True)]
    note = f"The page holds {len(rows):,} of the {counted(len(table), 'row')} of {source_name(table)}."
    note += " Predictions for rows that the model was learned from are better than they will be for new ones."
    return section("Rows", [[heading[0], *columns, *heading[1:]], *body], "list", notes=[note])
