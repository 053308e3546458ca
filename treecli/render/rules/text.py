"""Rules for people: a table on a terminal, and lines of IF ... THEN ... in a pipe."""

import math
from collections.abc import Iterator

from treecli.analysis.rule_measures import MeasuredRule
from treecli.models.model import Model
from treecli.render import importance
from treecli.render.conditions import ConditionTexts
from treecli.render.rules.listing import HOW_TO_READ, shown_rules
from treecli.render.screen import Screen, colour_of
from treecli.render.tree.outline import summary
from treecli.render.view import View
from treecli.render.words import amount, counted, label_text
from treecli.support.text import printable

MOST_ON_A_TERMINAL = 300


def lines(model: Model, view: View) -> Iterator[str]:
    rules, screen = shown_rules(model, view), view.screen
    texts, classes = ConditionTexts(model.binned_schema()), list(map(label_text, model.schema.classes))
    yield from screen.wrapped(summary(model))
    yield ""
    if screen.console:
        yield from _table(rules[:MOST_ON_A_TERMINAL], texts, classes, screen)
    else:
        target = label_text(model.schema.class_attribute.name)
        for rule in rules:
            opening = f"IF {texts.joined(rule.conditions)} THEN" if rule.conditions else default_word(rule).upper()
            points = "" if rule.points is None else f" +{rule.points}"
            coverage, confidence, lift = figures(rule)
            measures = f"coverage {coverage}, confidence {confidence}, lift {lift}"
            yield f"{rule.number}. {opening} {target} = {classes[rule.label]}{points}  ({measures})"
    shown = min(len(rules), MOST_ON_A_TERMINAL) if screen.console else len(rules)
    count = counted(model.hypothesis.size, "rule")
    count += f", {shown:,} shown" * (shown < model.hypothesis.size) + " (a pipe gets them all)" * (shown < len(rules))
    count += "" if view.test is None else f", measured on {printable(view.test.source)}"
    yield ""
    yield from importance.chart(model, screen) if view.importance else ()
    cheapest = "" if model.mistake_costs is None else " The class of least expected cost is predicted."
    yield from screen.wrapped(f"{count}. {HOW_TO_READ[model.rule_based.combination]}{cheapest}")


def default_word(rule: MeasuredRule) -> str:
    return "otherwise" if rule.points is None and rule.number > 1 else "always"


def figures(rule: MeasuredRule) -> tuple[str, str, str]:
    confidence, lift = (
        "?" if math.isnan(v) else format(v, spec) for v, spec in ((rule.confidence, ".1%"), (rule.lift, ".2f"))
    )
    return amount(rule.coverage), confidence, lift


def _table(rules: list[MeasuredRule], texts: ConditionTexts, classes: list[str], screen: Screen) -> list[str]:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    assert screen.console
    scored = any(rule.points is not None for rule in rules)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in "#", "If", "Then", *["Points"] * scored, "Cover", "Conf.", "Lift":
        words = heading in ("If", "Then")
        table.add_column(heading, justify="left" if words else "right", overflow="fold", no_wrap=not words)
    for rule in rules:
        conditions = "\nAND ".join(map(texts.of, rule.conditions)) or default_word(rule)
        verdict = Text(classes[rule.label], style=colour_of(rule.label))
        table.add_row(str(rule.number), Text(conditions), verdict, *[f"+{rule.points}"] * scored, *figures(rule))
    with screen.console.capture() as captured:
        screen.console.print(table)
    return captured.get().splitlines()
