"""The options that several commands have. Most are made from the keywords of the API."""

import csv
import math
import os
from collections.abc import Callable, Iterable
from typing import Any

import click

from treecli.api.parameters.options import JOBS, READING, Keyword
from treecli.cli.command import FILE, OUTPUT, Grouped, given
from treecli.support.errors import OptionError
from treecli.support.threads import limit_threads

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# These are sections of the help. `given` returns the options of one as keywords.
OWN, READING_FILES, SHOWING = "Options", "Reading files", "Showing the model"


def from_keywords(keywords: Iterable[Keyword], section: str = OWN) -> list[click.Parameter]:
    return [
        Grouped([*k.flags, k.name], section, listed if k.kind is list else None, **_attributes(k)) for k in keywords
    ]


def reading_options() -> list[click.Parameter]:
    return from_keywords(READING, READING_FILES)


def reading(ctx: click.Context) -> dict[str, Any]:
    return given(ctx, READING_FILES)


def listed(values: tuple[str, ...]) -> tuple[str, ...]:
    """An option can be repeated, or take a list with commas. An item with a comma goes in double quotes."""
    return tuple(item for value in values for row in csv.reader([value]) for item in row)


def one_source(argument: str | None, option: str | None) -> str:
    """Return the data file, which is named either as the argument or by Weka's option."""
    if (argument is None) == (option is None):
        raise OptionError("name one data file, or - for standard input")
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
    import logging

    os.environ.pop("MPLBACKEND", None)  # Files need no backend, and Jupyter names one that may not be installed here.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    import treecli.render.plots  # noqa: F401


def _attributes(keyword: Keyword) -> dict[str, Any]:
    kind = keyword.kind
    attributes: dict[str, Any] = {"help": keyword.help, "metavar": keyword.metavar or None}
    if isinstance(kind, tuple):
        return attributes | {"type": click.Choice(kind)}
    if kind is bool:
        return attributes | {"is_flag": True}
    if kind is list:
        return attributes | {"multiple": True}
    if keyword.low == -math.inf:
        return attributes | {"type": kind}
    limits: Any = keyword.low, None if keyword.high == math.inf else keyword.high
    return attributes | {"type": click.IntRange(*limits) if kind is int else click.FloatRange(*limits)}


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
