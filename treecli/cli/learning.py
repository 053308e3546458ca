"""Commands that take a learner. Learners reuse letters, so --learner is found first and brings its own options."""

import math
import os
import re
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any
lazy import shlex

import click

from treecli.cli.command import Command, Grouped, given, split_words
from treecli.cli.guidance.help import Section, option_rows, option_sections
from treecli.cli.guidance.scanning import values_of
from treecli.cli.options import from_options
from treecli.learn.catalog import DEFAULT_LEARNERS, LEARNERS, learner_name, options_of
from treecli.learn.options import Option
from treecli.support.errors import OptionError
lazy from treecli.api.parameters.learners import LearnerChoice, training_spec
lazy from treecli.cli.guidance.learner_options import option_groups
lazy from treecli.learn.spec import LearnerSpec

SECTION = "Options of the learner"
TUNING = "Tuning"


class LearnerCommand(Command):
    def __init__(self, *arguments: Any, learners: Iterable[str], default: str, **attributes: Any) -> None:
        super().__init__(*arguments, **attributes)
        self.default = default
        self.names = list(learners)
        shown = default
        if default == DEFAULT_LEARNERS["nominal"]:
            shown += f", or {DEFAULT_LEARNERS['numeric']} for a number"
        choice = click.Option(
            ["--learner"],
            metavar="NAME",
            multiple=True,
            expose_value=False,
            shell_complete=lambda ctx, param, typed: [name for name in self.names if name.startswith(typed)],
            help=f"The learner to use.  [default: {shown}]",
        )
        self.params.insert(0, choice)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for place, (flag, value) in reversed(list(enumerate(pairwise(args), 1))):
            if flag == "--tune" and re.match(r"[\w-]+=[^/]*$", value) and value[0] != "-" and not os.path.exists(value):
                args.insert(place, "--grid")  # A tuned learner's name is printed with its grid straight after --tune.
        try:
            self._find_learners(ctx, args)
        except OptionError:
            if not ctx.resilient_parsing:
                raise
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if "learner_params" not in ctx.meta:
            self._find_learners(ctx, [])
        return [*super().get_params(ctx), *ctx.meta["learner_params"]]

    def choices(self, ctx: click.Context) -> list[Section]:
        return [Section("Learners", [(name, LEARNERS[name].summary) for name in self.names])]

    def sections(self, ctx: click.Context) -> list[Section]:
        """Describe the options of the learner that is named or, if none is, of all."""
        if ctx.meta.get("names_learner"):
            return super().sections(ctx)
        taken = {flag for param in self.params for flag in param.opts}
        return option_sections(super().get_params(ctx), ctx) + learner_sections(self.names, ctx, taken)

    def _find_learners(self, ctx: click.Context, args: list[str]) -> None:
        specifications = [_words(text) for text in values_of("--learner", args)] or [[self.default]]
        tree = next(iter(values_of("--tree", args)), None)
        tables = []
        for name, *words in specifications:
            if learner_name(name) not in self.names:
                raise OptionError(f"{self.name} takes the learners {', '.join(self.names)}, and not {name}")
            tables.append(options_of(learner_name(name), next(iter(values_of("--tree", words)), tree)))
        # A flag that the command has, or that two of the learners read differently, is left out.
        meanings: dict[str, set[str]] = {flag: {""} for param in self.params for flag in param.opts}
        for option in (*table for table in tables):
            for flag in option.flags:
                meanings.setdefault(flag, set()).add(option.name)
        options = {option.name: option for table in reversed(tables) for option in table}.values()
        ambiguous = {flag for flag, names in meanings.items() if len(names) > 1}
        ctx.meta["names_learner"] = bool(values_of("--learner", args))
        ctx.meta["learners"] = list(zip(specifications, tables, strict=True))
        ctx.meta["learner_params"] = parameters(options, ambiguous)


def learner_sections(learners: list[str], ctx: click.Context, taken: Collection[str] = ()) -> list[Section]:
    return [
        Section(title, option_rows(parameters(options, taken), ctx), note)
        for title, options, note in option_groups(learners)
    ]


def tuning_options() -> list[click.Parameter]:
    return [
        Grouped(
            ["--grid"],
            TUNING,
            " ".join,
            multiple=True,
            metavar="GRID",
            help="Settings to try, as in 'C=0.1,0.25 M=2,10'.",
        ),
        Grouped(["--tune"], TUNING, is_flag=True, help="Pick from the grid by cross-validation on the training rows."),
    ]


def metric_option() -> click.Parameter:
    """`evaluate` has a --metric of its own, which is also what it reports."""
    return Grouped(["--metric"], TUNING, metavar="NAME", help="The measure that --tune goes by, such as roc_area.")


def chosen(ctx: click.Context) -> list[LearnerChoice]:
    """Return each --learner with the options inside its quotes. Where none is named, the target will decide."""
    is_named = ctx.get_parameter_source("learner") is click.core.ParameterSource.COMMANDLINE
    return [
        {"learner": name if is_named or name not in DEFAULT_LEARNERS.values() else None}
        | parse_options(name, words, table)
        for (name, *words), table in ctx.meta["learners"]
    ]


def shared(ctx: click.Context) -> dict[str, Any]:
    """Return the options outside the quotes, which go to all the learners that have them."""
    return given(ctx, SECTION) | given(ctx, TUNING)


def spec(ctx: click.Context) -> LearnerSpec:
    """Return the one learner of a command that makes a model."""
    learner, *others = chosen(ctx)
    if others:
        raise OptionError(f"`treecli {ctx.info_name}` makes one model: --tune picks from a grid, `evaluate` compares")
    return training_spec(learner, shared(ctx))


def refuse_learner_options(ctx: click.Context, subject: str, but: Collection[str] = ()) -> None:
    """Refuse them in a run that learns nothing."""
    names = [name for name in shared(ctx) if name not in but]
    if ctx.get_parameter_source("learner") is click.core.ParameterSource.COMMANDLINE and "learner" not in but:
        names.insert(0, "learner")
    if names:
        raise OptionError(f"--{names[0].replace('_', '-')} is for learning, and has no effect on {subject}")


def parse_options(learner: str, words: list[str], table: Iterable[Option]) -> dict[str, Any]:
    if not words:
        return {}
    parser = Command(learner, params=parameters(table), add_help_option=False)
    try:
        return given(parser.make_context(learner, list(words)), SECTION)
    except click.UsageError as error:
        raise OptionError(f"--learner {shlex.quote(shlex.join([learner, *words]))}: {error.format_message()}") from None


def parameters(options: Iterable[Option], taken: Collection[str] = (), section: str = SECTION) -> list[click.Parameter]:
    """Learners that share an option may give it different limits, so each checks its own later."""
    free = ((option, tuple(flag for flag in option.flags if flag not in taken)) for option in options)
    offered = (option._replace(flags=flags, keyword=option.name, low=-math.inf) for option, flags in free if flags)
    return from_options(offered, section)


def _words(specification: str) -> list[str]:
    try:
        return split_words(specification) or [""]
    except ValueError as error:
        raise OptionError(f"--learner {specification!r}: {error}") from None
