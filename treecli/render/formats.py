"""The formats of models and results. Each is a function that yields lines, imported only when it is asked for."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from importlib import import_module
from typing import TYPE_CHECKING, Any

from treecli.render.screen import Screen
from treecli.support.errors import OptionError, notice

if TYPE_CHECKING:
    from treecli.data.table import Table
    from treecli.models.model import Model

EXPORTS = {"sql": "..export.sql:lines", "python": "..export.python:lines"}
RULE_FORMATS = {
    "text": "rules.text:lines",
    "weka": "rules.weka:lines",
    "csv": "rules.tables:as_csv",
    "markdown": "rules.tables:as_markdown",
    "json": "rules.tables:as_json",
    **EXPORTS,
}
FORMATS = {
    "tree": {
        "text": "tree.text:lines",
        "weka": "tree.weka:lines",
        "json": "model_json:lines",
        "dot": "tree.drawing:as_dot",
        "svg": "tree.drawing:as_svg",
        "html": "page:of_model",
        **EXPORTS,
    },
    "tree_rules": RULE_FORMATS,
    "rules": RULE_FORMATS,
    "workings": {"text": "explain.text:lines", "json": "explain.text:as_json", "html": "page:of_workings"},
    "profile": {"text": "data.inspection:text", "json": "data.inspection:as_json"},
    "experiment": {name: f"evaluation.experiment:as_{name}" for name in ("text", "csv", "json", "markdown", "latex")},
    "evaluation": {
        "text": "evaluation.text:lines",
        "weka": "evaluation.weka:lines",
        "json": "evaluation.json:lines",
        "html": "page:of_evaluation",
    },
}
NOUNS = {
    "tree": "a tree",
    "tree_rules": "a rule set",
    "rules": "a rule set",
    "evaluation": "one evaluation",
    "experiment": "an experiment",
    "workings": "the workings",
    "profile": "a profile",
}
RULE_FILTERS = ("only_class", "min_support", "min_confidence", "sort")
SQL_FIELDS = {"table": ("sql",), "keep": ("sql",)}
RULE_FIELDS = {
    **dict.fromkeys(("test", *RULE_FILTERS), ("text", "weka", "csv", "markdown", "json")),
    "importance": ("text",),
    **SQL_FIELDS,
}
# For each kind of subject, the fields of a `View` that it takes, and the formats that heed each.
HEEDED: dict[str, dict[str, tuple[str, ...]]] = {
    "tree": {"depth": ("text", "dot", "svg"), "importance": ("text",), "rows": ("html",), **SQL_FIELDS},
    "tree_rules": RULE_FIELDS,
    "rules": RULE_FIELDS,
    "workings": {"node": ("text", "json"), "depth": ("text", "json"), "rows": ("text", "html")},
    "evaluation": {"rows": ("html",)},
}


@dataclass(frozen=True, eq=False)
class View:
    """How to show something. A field that the format would not heed is refused."""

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

    def chosen(self) -> dict[str, str]:
        """The fields that differ from their defaults, each with its option."""
        names = [f.name for f in fields(View) if f.name != "screen" and getattr(self, f.name) != f.default]
        return {name: f"--{name.replace('_', '-')}" for name in names}


def format_names(*kinds: str) -> list[str]:
    return list(dict.fromkeys(name for kind in kinds for name in FORMATS.get(kind, ())))


def check_format(kind: str, name: str) -> None:
    if name not in FORMATS[kind]:
        raise OptionError(f"{NOUNS[kind]} has no --format {name}; choose from {', '.join(FORMATS[kind])}")


def check_view(kind: str, name: str, view: View) -> None:
    check_format(kind, name)
    for chosen, option in view.chosen().items():
        if not (heeding := HEEDED.get(kind, {}).get(chosen)):
            raise OptionError(f"{option} has no effect on {NOUNS[kind]}")
        if chosen in RULE_FILTERS and name in EXPORTS:  # an export must still decide every row
            notice(f"{option} changes only what is shown; --format {name} has all the rules, in their own order")
        elif name not in heeding:
            raise OptionError(f"{option} needs --format {' or '.join(heeding)}")


def render(kind: str, subject: Any, name: str, view: View) -> Iterable[str]:
    check_view(kind, name, view)
    module, _, function = FORMATS[kind][name].partition(":")
    lines: Iterable[str] = getattr(import_module(module if module[0] == "." else f".{module}", __package__), function)(
        subject, view
    )
    return lines


def render_model(model: "Model", name: str, view: View) -> Iterable[str]:
    if name == "weka" and model.learner in ("oner", "zeror") and (options := list(view.chosen().values())):
        raise OptionError(f"{options[0]} has no effect on Weka's layout for {model.learner}; choose another --format")
    return render(model.hypothesis.family, model, name, view)
