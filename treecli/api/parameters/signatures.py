"""Putting the tables of options into signatures and docstrings, where `help`, notebooks and scikit-learn find them."""

import inspect
import textwrap
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from treecli.api.parameters.arguments import in_keywords
from treecli.api.parameters.learners import Grid
from treecli.learn.catalog import ANY_TARGET, LEARNERS, learners_for, options_of
from treecli.learn.options import ClassName, File, Option


class Described(NamedTuple):
    name: str
    annotation: Any
    help: str


TUNING = (
    Described("grid", Grid, "Settings to try, as in {'min_leaf': [2, 10]}."),
    Described("tune", bool, "Pick from the grid by cross-validation on the training rows."),
    Described("metric", str, "The measure that tune goes by, such as 'roc_area'."),
)


def of_keywords(*keywords: Option) -> list[Described]:
    return [Described(k.name, _type(k.kind), k.help_with_default) for k in keywords]


def of_options(options: Iterable[Option]) -> list[Described]:
    """Options of one name become one, which takes all that any of them does."""
    by_name: dict[str, list[Option]] = {}
    for option in options:
        by_name.setdefault(option.name, []).append(option)
    return [Described(name, _annotation(alike), alike[0].help) for name, alike in by_name.items()]


def learner_options(targets: Iterable[str] = ANY_TARGET, learners: Container[str] = LEARNERS) -> list[Described]:
    """Return the options of all the learners for these kinds of target."""
    return of_options(
        option
        for target in targets
        for learner in learners_for(target)
        if learner in learners
        for option in options_of(learner, None, target)
        if target == "nominal" or option.needs_classes is not True
    )


def describe(function: Callable[..., Any], options: Iterable[Described], documented: Any = None) -> None:
    """Spell out a function's `**options`, and list them in its docstring or in that of `documented`."""
    signature = inspect.signature(function)
    declared = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    added = {option.name: option for option in options if option.name not in signature.parameters}.values()
    only = inspect.Parameter.KEYWORD_ONLY
    spelled = [inspect.Parameter(o.name, only, default=None, annotation=o.annotation | None) for o in added]
    function.__signature__ = signature.replace(parameters=[*declared, *spelled])  # type: ignore[attr-defined]
    listed = "\n".join(f"{option.name}\n{textwrap.indent(in_keywords(option.help), '    ')}" for option in added)
    documented = documented or function
    heading = "In these keywords, None stands for the default.\n\nParameters\n----------"  # scikit-learn parses it.
    documented.__doc__ = f"{inspect.getdoc(documented)}\n\n{heading}\n{listed}"


def _annotation(options: list[Option]) -> Any:
    if options[0].kind is File:  # It is a file, or an object that holds the same.
        return Any
    if options[0].kind is ClassName:
        return str | int | float | bool
    words = [word for o in options for word in (o.kind if isinstance(o.kind, tuple) else filter(None, [o.word]))]
    kinds: list[Any] = [option.kind for option in options if not isinstance(option.kind, tuple)]
    annotation, *others = map(_type, [*kinds, *([tuple(dict.fromkeys(words))] if words else [])])
    for other in others:
        annotation |= other
    return annotation


def _type(kind: type | tuple[str, ...]) -> Any:
    return Literal[kind] if isinstance(kind, tuple) else str | Sequence[str] if kind is list else kind
