"""Rules for people: a table on a terminal, and lines of IF ... THEN ... in a pipe."""

from collections.abc import Iterator

lazy from rich import box
lazy from rich.table import Table
lazy from rich.text import Text

from treecli.models.model import Model
from treecli.render import importance
from treecli.render.rules.listing import RuleListing
from treecli.render.screen import Screen
from treecli.render.summary import advice, summary
from treecli.render.view import View
from treecli.render.words import counted, name_text
from treecli.support.text import printable

MOST_ON_A_TERMINAL = 300
SHORT_HEADINGS = {"Rule": "#", "Coverage": "Cover", "Confidence": "Conf."}


def lines(model: Model, view: View) -> Iterator[str]:
    listing, screen, size = RuleListing(model, view), view.screen, model.hypothesis.size
    yield from screen.wrapped(summary(model))
    yield ""
    yield from _table(listing, screen) if screen.console else _sentences(listing, model)
    shown = min(len(listing.rules), MOST_ON_A_TERMINAL) if screen.console else len(listing.rules)
    count = counted(size, "rule") + (f", {shown:,} shown" if shown < size else "")
    count += " (redirect the output to get them all)" if shown < len(listing.rules) else ""
    count += "" if view.test is None else f", measured on {printable(view.test.source)}"
    yield ""
    yield from importance.chart(model, screen) if view.importance else ()
    *notes, how_to_read = listing.notes()
    yield from screen.paragraphs([*notes, f"{count}. {how_to_read}"])
    yield from screen.paragraphs(advice(model)) if len(listing.rules) == size else ()


def _sentences(listing: RuleListing, model: Model) -> Iterator[str]:
    target = name_text(model.schema.class_attribute.name)
    for rule in listing.rules:
        opening = f"IF {listing.antecedent(rule)} THEN" if rule.conditions else listing.antecedent(rule).upper()
        prediction = listing.outcomes.in_full(rule.place) + (f" +{rule.points}" if listing.has_points else "")
        measures = ", ".join(map("{} {}".format, listing.figure_names, listing.figures(rule), strict=True))
        yield f"{rule.number}. {opening} {target} = {prediction}  ({measures})"


def _table(listing: RuleListing, screen: Screen) -> list[str]:
    assert screen.console
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in (SHORT_HEADINGS.get(heading, heading) for heading in listing.headings):
        is_text = heading in ("If", "Then")
        table.add_column(heading, justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text)
    for rule in listing.rules[:MOST_ON_A_TERMINAL]:
        number, antecedent, prediction, *figures = listing.cells(rule)
        conditions = "\nAND ".join(map(listing.conditions.of, rule.conditions)) or antecedent
        table.add_row(number, Text(conditions), Text(prediction, style=listing.outcomes.colour(rule.place)), *figures)
    with screen.console.capture() as captured:
        screen.console.print(table)
    return captured.get().splitlines()
