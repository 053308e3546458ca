"""The formats of models and results. Each is a function that yields lines, imported only when it is asked for."""

from collections.abc import Iterable
from dataclasses import field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from treecli.render.screen import Screen
from treecli.support.errors import OptionError
from treecli.support.records import record

if TYPE_CHECKING:
    from treecli.data.table import Table
    from treecli.models.model import Model

EXPORTS = {"sql": "sql:lines", "python": "python:lines"}
RULE_FORMATS = {
    "text": "rules_text:lines",
    "weka": "rules_weka:lines",
    "csv": "rules_tables:as_csv",
    "markdown": "rules_tables:as_markdown",
    "json": "rules_tables:as_json",
    **EXPORTS,
}
FORMATS = {
    "tree": {
        "text": "tree_text:lines",
        "weka": "tree_weka:lines",
        "json": "model_json:lines",
        "dot": "drawing:as_dot",
        "svg": "drawing:as_svg",
        "html": "page:of_model",
        **EXPORTS,
    },
    "tree_rules": RULE_FORMATS,
    "rules": RULE_FORMATS,
    "workings": {"text": "workings_text:lines", "json": "workings_text:as_json", "html": "page:of_workings"},
    "profile": {"text": "profile:text", "json": "profile:as_json"},
    "experiment": {name: f"experiment:as_{name}" for name in ("text", "csv", "json", "markdown", "latex")},
    "evaluation": {
        "text": "evaluation_text:lines",
        "weka": "evaluation_weka:lines",
        "json": "evaluation_json:lines",
        "html": "page:of_evaluation",
    },
}
NOUNS = {
    "tree": "a tree",
    "tree_rules": "a rule set",
    "rules": "a rule set",
    "evaluation": "one evaluation",
    "experiment": "an experiment",
}


@record
class View:
    """How to show something. Each format takes what applies to it."""

    screen: Screen = field(default_factory=Screen)
    depth: int | None = None  # fold a tree below this
    table: str = "data"  # that exported SQL reads
    keep: tuple[str, ...] = ()  # the columns that it passes on
    test: "Table | None" = None  # measure rules on this, not on the training rows
    rows: "Table | None" = None  # to put in a page
    node: int | None = None  # to explain
    importance: bool = False
    only_class: str | None = None
    min_support: float = 0
    min_confidence: float = 0
    sort: str = "number"


def format_names(*kinds: str) -> list[str]:
    return list(dict.fromkeys(name for kind in kinds for name in FORMATS.get(kind, ())))


def check_format(kind: str, name: str) -> None:
    if name not in FORMATS[kind]:
        raise OptionError(f"{NOUNS[kind]} has no --format {name}; choose from {', '.join(FORMATS[kind])}")


def render(kind: str, subject: Any, name: str, view: View) -> Iterable[str]:
    check_format(kind, name)
    module, _, function = FORMATS[kind][name].partition(":")
    lines: Iterable[str] = getattr(import_module(f"treecli.render.{module}"), function)(subject, view)
    return lines


def render_model(model: "Model", name: str, view: View) -> Iterable[str]:
    return render(model.body.family, model, name, view)
