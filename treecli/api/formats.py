"""The formats of each kind of model and result. The code of a format is imported when that format is asked for."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from treecli.render.view import View
from treecli.support.errors import OptionError, notice
from treecli.support.text import printable

if TYPE_CHECKING:
    from treecli.analysis.inspection import Profile
    from treecli.analysis.rule_trace import RuleTrace
    from treecli.analysis.trace import InductionTrace
    from treecli.evaluate.experiment.comparison import Comparison
    from treecli.evaluate.metrics import Evaluation
    from treecli.models.model import Model

EXPORTS = ("sql", "python")
RULE_FILTERS = ("only_class", "min_support", "min_confidence", "sort")


class Formats(NamedTuple):
    """The ways to write one kind of subject."""

    noun: str
    write: Callable[[Any, str, View], Iterable[str]]
    names: tuple[str, ...]
    heeded: Mapping[str, tuple[str, ...]] = {}  # For each field of a `View` that it takes, the formats that heed it.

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


def _export(model: "Model", name: str, view: View) -> Iterable[str]:
    from treecli.render.summary import summary

    if name == "python":
        from treecli.export import python

        return python.lines(model.with_threshold(view.threshold), summary(model))
    assert name == "sql", f"the export {name} has no writer"
    from treecli.export.sql import query

    options = view.table, view.keep, view.dialect, view.probabilities, view.segment
    lines = query.lines(model.with_threshold(view.threshold), summary(model), *options)
    return map(printable, "\n".join(lines).split("\n")) if view.screen.console else lines


def _tree(model: "Model", name: str, view: View) -> Iterable[str]:
    match name:
        case "text":
            from treecli.render.tree import text

            return text.lines(model, view)
        case "weka":
            from treecli.render import m5_weka
            from treecli.render.tree import weka

            return (m5_weka if m5_weka.suits(model) else weka).lines(model, view)
        case "json":
            from treecli.render import model_json

            return model_json.lines(model, view)
        case "dot":
            from treecli.render.drawing import dot

            return dot.lines(model, view)
        case "svg":
            from treecli.render.drawing import svg

            return svg.lines(model, view)
        case "html":
            from treecli.render import page

            return page.of_model(model, view)
    return _export(model, name, view)


def _rules(model: "Model", name: str, view: View) -> Iterable[str]:
    match name:
        case "text":
            from treecli.render.rules import text

            return text.lines(model, view)
        case "weka":
            from treecli.render import m5_weka
            from treecli.render.rules import weka

            return (m5_weka if m5_weka.suits(model) else weka).lines(model, view)
        case "csv" | "markdown" | "json":
            from treecli.render.rules import tables

            return {"csv": tables.as_csv, "markdown": tables.as_markdown, "json": tables.as_json}[name](model, view)
        case "html":
            return _tree(model, name, view)
    return _export(model, name, view)


def _ensemble(model: "Model", name: str, view: View) -> Iterable[str]:
    match name:
        case "text" | "weka":
            from treecli.render import ensemble

            return (ensemble.lines if name == "text" else ensemble.as_weka)(model, view)
        case "json" | "html":
            return _tree(model, name, view)
    return _export(model, name, view)


def _evaluation(evaluation: "Evaluation", name: str, view: View) -> Iterable[str]:
    match name:
        case "text":
            from treecli.render.evaluation import text

            return text.lines(evaluation, view)
        case "weka":
            from treecli.render.evaluation import weka

            assert evaluation.full_model
            model, shown = evaluation.full_model(), []
            with suppress(OptionError):  # A forest has no such layout, but its statistics do.
                shown = list(render_model(model, name, view))
            return weka.lines(evaluation, shown)
        case "json":
            from treecli.render.evaluation import json

            return json.lines(evaluation, view)
        case _:
            from treecli.render import page

            return page.of_evaluation(evaluation, view)


def _experiment(comparison: "Comparison", name: str, view: View) -> Iterable[str]:
    from treecli.render.evaluation.experiment import as_csv, as_json, as_latex, as_markdown, as_text

    writers = {"text": as_text, "csv": as_csv, "json": as_json, "markdown": as_markdown, "latex": as_latex}
    return writers[name](comparison, view)


def _explanation(trace: "InductionTrace", name: str, view: View) -> Iterable[str]:
    if name == "html":
        from treecli.render import page

        return page.of_explanation(trace, view)
    from treecli.render.explain import text

    return (text.lines if name == "text" else text.as_json)(trace, view)


def _rules_explanation(trace: "RuleTrace", name: str, view: View) -> Iterable[str]:
    from treecli.render.explain import rules

    return (rules.lines if name == "text" else rules.as_json)(trace, view)


def _profile(profile: "Profile", name: str, view: View) -> Iterable[str]:
    from treecli.render.data import inspection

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
    return list(dict.fromkeys(name for kind in kinds for name in kind.names))


def check_model_format(family: str, name: str, view: View) -> None:
    """A member of an ensemble has all the formats of a tree."""
    if family == "ensemble" and view.member is not None:
        family, view = "tree", replace(view, member=None)
    OF_MODELS[family].check(name, view)


def _chosen_member(model: "Model", view: View) -> tuple["Model", View]:
    if model.hypothesis.family != "ensemble" or view.member is None:
        return model, view
    from treecli.render.ensemble import member_model

    return member_model(model, view.member), replace(view, member=None)


def render_png(model: "Model", view: View) -> bytes:
    """This is the one format that is not lines of text."""
    check_model_format(model.hypothesis.family, "png", view)
    from treecli.render.drawing import png

    return png.picture(*_chosen_member(model, view))


def render_model(model: "Model", name: str, view: View) -> Iterable[str]:
    model, view = _chosen_member(model, view)
    model = model.as_learned() if name == "weka" else model
    if name == "weka" and model.learner in ("oner", "zeror") and (options := list(view.chosen().values())):
        raise OptionError(f"{options[0]} has no effect on Weka's layout for {model.learner}; choose another --format")
    return OF_MODELS[model.hypothesis.family].lines(model, name, view)
