"""The formats of each kind of model and result. The code of a format is imported when that format is asked for."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from treecli.render.view import View
from treecli.support.errors import OptionError, notice
from treecli.support.text import printable
lazy from treecli.analysis.inspection import Profile
lazy from treecli.analysis.rule_trace import RuleTrace
lazy from treecli.analysis.trace import InductionTrace
lazy from treecli.evaluate.experiment.comparison import Comparison
lazy from treecli.evaluate.metrics import Evaluation
lazy from treecli.export import python
lazy from treecli.export.sql import query
lazy from treecli.models.model import Model
lazy from treecli.render import ensemble, m5_weka, model_json, page
lazy from treecli.render.data import inspection
lazy from treecli.render.drawing import dot, png, svg
lazy from treecli.render.ensemble import member_model
lazy from treecli.render.evaluation import json as evaluation_json
lazy from treecli.render.evaluation import text as evaluation_text
lazy from treecli.render.evaluation import weka as evaluation_weka
lazy from treecli.render.evaluation.experiment import as_csv, as_json, as_latex, as_markdown, as_text
lazy from treecli.render.explain import rules as explain_rules
lazy from treecli.render.explain import text as explain_text
lazy from treecli.render.rules import tables as rules_tables
lazy from treecli.render.rules import text as rules_text
lazy from treecli.render.rules import weka as rules_weka
lazy from treecli.render.summary import summary
lazy from treecli.render.tree import text as tree_text
lazy from treecli.render.tree import weka as tree_weka

EXPORTS = ("sql", "python")
RULE_FILTERS = ("only_class", "min_support", "min_confidence", "sort")


class Formats(NamedTuple):
    """The ways to write one kind of subject."""

    noun: str
    write: Callable[[Any, str, View], Iterable[str]]
    names: tuple[str, ...]
    heeded: Mapping[str, tuple[str, ...]] = (
        frozendict()
    )  # For each field of a `View` that it takes, the formats that heed it.

    def check(self, name: str, view: View) -> None:
        """Refuse a format that the subject lacks, and an option that would have no effect."""
        if name not in self.names:
            raise OptionError(f"{self.noun} has no --format {name}; choose from {', '.join(self.names)}")
        for field, option in view.chosen().items():
            if not (heeding := self.heeded.get(field)):
                raise OptionError(f"{option} has no effect on {self.noun}")
            if field in RULE_FILTERS and name in EXPORTS:  # An export must still decide every row.
                notice(f"{option} changes only what is shown; --format {name} has all the rules, in their own order")
            elif name not in heeding:
                raise OptionError(f"{option} needs --format {' or '.join(heeding)}")

    def lines(self, subject: Any, name: str, view: View) -> Iterable[str]:
        self.check(name, view)
        return self.write(subject, name, view)


def _export(model: Model, name: str, view: View) -> Iterable[str]:
    if name == "python":
        return python.lines(model.with_threshold(view.threshold), summary(model))
    assert name == "sql", f"the export {name} has no writer"
    options = view.table, view.keep, view.dialect, view.probabilities, view.segment
    lines = query.lines(model.with_threshold(view.threshold), summary(model), *options)
    return map(printable, "\n".join(lines).split("\n")) if view.screen.console else lines


def _tree(model: Model, name: str, view: View) -> Iterable[str]:
    match name:
        case "text":
            return tree_text.lines(model, view)
        case "weka":
            return (m5_weka if m5_weka.suits(model) else tree_weka).lines(model, view)
        case "json":
            return model_json.lines(model, view)
        case "dot":
            return dot.lines(model, view)
        case "svg":
            return svg.lines(model, view)
        case "html":
            return page.of_model(model, view)
    return _export(model, name, view)


def _rules(model: Model, name: str, view: View) -> Iterable[str]:
    match name:
        case "text":
            return rules_text.lines(model, view)
        case "weka":
            return (m5_weka if m5_weka.suits(model) else rules_weka).lines(model, view)
        case "csv" | "markdown" | "json":
            writers = {"csv": rules_tables.as_csv, "markdown": rules_tables.as_markdown, "json": rules_tables.as_json}
            return writers[name](model, view)
        case "html":
            return _tree(model, name, view)
    return _export(model, name, view)


def _ensemble(model: Model, name: str, view: View) -> Iterable[str]:
    match name:
        case "text" | "weka":
            return (ensemble.lines if name == "text" else ensemble.as_weka)(model, view)
        case "json" | "html":
            return _tree(model, name, view)
    return _export(model, name, view)


def _evaluation(evaluation: Evaluation, name: str, view: View) -> Iterable[str]:
    match name:
        case "text":
            return evaluation_text.lines(evaluation, view)
        case "weka":
            assert evaluation.full_model
            model, shown = evaluation.full_model(), []
            with suppress(OptionError):  # A forest has no such layout, but its statistics do.
                shown = list(render_model(model, name, view))
            return evaluation_weka.lines(evaluation, shown)
        case "json":
            return evaluation_json.lines(evaluation, view)
        case _:
            return page.of_evaluation(evaluation, view)


def _experiment(comparison: Comparison, name: str, view: View) -> Iterable[str]:
    writers = {"text": as_text, "csv": as_csv, "json": as_json, "markdown": as_markdown, "latex": as_latex}
    return writers[name](comparison, view)


def _explanation(trace: InductionTrace, name: str, view: View) -> Iterable[str]:
    if name == "html":
        return page.of_explanation(trace, view)
    return (explain_text.lines if name == "text" else explain_text.as_json)(trace, view)


def _rules_explanation(trace: RuleTrace, name: str, view: View) -> Iterable[str]:
    return (explain_rules.lines if name == "text" else explain_rules.as_json)(trace, view)


def _profile(profile: Profile, name: str, view: View) -> Iterable[str]:
    return (inspection.text if name == "text" else inspection.as_json)(profile, view)


_OF_SQL = dict.fromkeys(("table", "keep", "dialect", "probabilities", "segment"), ("sql",)) | {"threshold": EXPORTS}
_DRAWN = ("dot", "svg", "png", "html")
_RULE_LISTS = ("text", "weka", "csv", "markdown", "json", "html")

TREE = Formats(
    "a tree",
    _tree,
    ("text", "weka", "json", "dot", "svg", "png", "html", *EXPORTS),
    {"depth": ("text", *_DRAWN), "direction": _DRAWN, "importance": ("text",), "rows": ("html",), **_OF_SQL},
)
RULES = Formats(
    "a rule set",
    _rules,
    (*_RULE_LISTS, *EXPORTS),
    {**dict.fromkeys(("test", *RULE_FILTERS), _RULE_LISTS), "importance": ("text",), "rows": ("html",), **_OF_SQL},
)
ENSEMBLE = Formats(
    "an ensemble without --member",
    _ensemble,
    ("text", "weka", "json", "html", "python"),
    {"importance": ("text",), "rows": ("html",)},
)
EVALUATION = Formats("one evaluation", _evaluation, ("text", "weka", "json", "html"), {"rows": ("html",)})
EXPERIMENT = Formats("an experiment", _experiment, ("text", "csv", "json", "markdown", "latex"))
EXPLANATION = Formats(
    "an explanation",
    _explanation,
    ("text", "json", "html"),
    {"node": ("text", "json"), "depth": ("text", "json"), "rows": ("text", "html")},
)
RULES_EXPLANATION = Formats("an explanation of rules", _rules_explanation, ("text", "json"))
PROFILE = Formats("a profile", _profile, ("text", "json"))

# By the `family` of a model's hypothesis.
OF_MODELS = {"tree": TREE, "tree_rules": RULES, "rules": RULES, "ensemble": ENSEMBLE}


def format_names(*kinds: Formats) -> list[str]:
    return list(dict.fromkeys(*kind.names for kind in kinds))


def check_model_format(family: str, name: str, view: View) -> None:
    """A member of an ensemble has all the formats of a tree."""
    if family == "ensemble" and view.member is not None:
        family, view = "tree", replace(view, member=None)
    OF_MODELS[family].check(name, view)


def _chosen_member(model: Model, view: View) -> tuple[Model, View]:
    if model.hypothesis.family != "ensemble" or view.member is None:
        return model, view
    return member_model(model, view.member), replace(view, member=None)


def render_png(model: Model, view: View) -> bytes:
    """This is the one format that is not lines of text."""
    check_model_format(model.hypothesis.family, "png", view)
    return png.picture(*_chosen_member(model, view))


def render_model(model: Model, name: str, view: View) -> Iterable[str]:
    model, view = _chosen_member(model, view)
    model = model.as_learned() if name == "weka" else model
    if name == "weka" and model.learner in ("oner", "zeror") and (options := list(view.chosen().values())):
        raise OptionError(f"{options[0]} has no effect on Weka's layout for {model.learner}; choose another --format")
    return OF_MODELS[model.hypothesis.family].lines(model, name, view)
