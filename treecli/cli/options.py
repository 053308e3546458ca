"""The options that several commands have. Most are made from the same declarations as the API's keywords."""

import math
import os
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any
lazy import csv
lazy import logging

import click

from treecli.api.parameters.options import JOBS, READING
from treecli.cli.command import FILE, OUTPUT, Grouped, given
from treecli.learn.options import ClassName, File, Option
from treecli.support.errors import OptionError
from treecli.support.threads import limit_threads

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# These are sections of the help. `given` returns the options of one as keywords.
OWN, READING_FILES, SHOWING = "Options", "Reading files", "Showing the model"
NO_DATA = "name one data file, or - for standard input"
METAVARS: dict[object, str] = {int: "N", float: "N", list: "COLUMNS", File: "FILE", ClassName: "LABEL"}


def from_options(options: Iterable[Option], section: str = OWN) -> list[click.Parameter]:
    return [
        Grouped(_declarations(option), section, listed if option.kind is list else None, **_attributes(option))
        for option in options
    ]


def reading_options() -> list[click.Parameter]:
    return from_options(READING, READING_FILES)


def reading(ctx: click.Context) -> dict[str, Any]:
    return given(ctx, READING_FILES)


def listed(values: tuple[str, ...]) -> tuple[str, ...]:
    """An option can be repeated, or take a list with commas. An item with a comma goes in double quotes."""
    return tuple(*row for value in values for row in csv.reader([value]))


def one_source(argument: str | None, option: str | None) -> str:
    """Return the data file, which is named either as the argument or by Weka's option."""
    if (argument is None) == (option is None):
        raise OptionError(NO_DATA)
    return argument or option or ""


def input_files(*paths: str | None) -> tuple[str, ...]:
    """Return those of a command's inputs that were given."""
    if paths.count("-") > 1:
        raise OptionError("only one file can come from standard input")
    return tuple(filter(None, paths))


def format_option(names: Iterable[str]) -> Decorator:
    choice = click.Choice(list(names))
    return click.option("--format", "format_name", type=choice, default="text", help="The format of the output.")


def plot_option(subject: str) -> Decorator:
    def check(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
        if path and not ctx.resilient_parsing:
            if not path.lower().endswith((".svg", ".png")):
                raise OptionError(f"--plot must name a file that ends in .svg or .png, not {path!r}")
            prepare_plots()
        return path

    return click.option("--plot", type=OUTPUT, metavar="FILE", callback=check, help=f"Draw {subject} as SVG or PNG.")


def prepare_plots() -> None:
    """Import matplotlib now, so that no work is lost if it is not installed."""
    os.environ.pop("MPLBACKEND", None)  # Files need no backend, and Jupyter names one that may not be installed here.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    import_module("treecli.render.plots")


def _declarations(option: Option) -> list[str]:
    flags = [f"{option.long_flag}/{option.negation}"] if option.negation else option.flags
    return [*flags, option.name]


def _attributes(option: Option) -> dict[str, Any]:
    metavar = f"N|{option.word}" if option.word else option.metavar or METAVARS.get(option.kind)
    attributes: dict[str, Any] = {"help": option.help_with_default, "metavar": metavar}
    if option.kind is bool:
        return attributes | {"is_flag": True}
    return attributes | {"type": _type(option), "multiple": option.kind is list}


def _type(option: Option) -> Any:
    if option.word:
        return lambda text: text if text == option.word else int(text)
    if isinstance(option.kind, tuple):
        return click.Choice(option.kind)
    if option.kind not in (int, float):
        return FILE if option.kind is File else str
    if option.low == -math.inf:
        return option.kind
    limits: Any = option.low, None if option.high == math.inf else option.high
    return click.IntRange(*limits) if option.kind is int else click.FloatRange(*limits)


training_file_option = click.option(
    "-t", "--training", type=FILE, metavar="FILE", help="Another way to name DATA, as in Weka."
)
model_output_option = click.option(
    "-o", "-d", "--output", type=OUTPUT, metavar="FILE", help="Save the model; - prints its file and nothing else."
)
rows_option = click.option("--rows", "with_rows", is_flag=True, help="Put the rows of data in the HTML page.")
jobs_option = click.option(
    *JOBS.flags, expose_value=False, callback=lambda ctx, param, jobs: limit_threads(jobs), **_attributes(JOBS)
)
