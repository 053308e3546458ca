"""The options that say how to print a model, and printing or saving one."""

import os
import sys
from dataclasses import replace
from importlib import import_module
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from treecli.api.formats import (
    RULE_FILTERS,
    check_model_format,
    render_model,
)
from treecli.cli.command import OUTPUT, Decorator, Grouped, given
from treecli.cli.reading import listed
from treecli.cli.terminal import emit
from treecli.render.screen import Screen
from treecli.render.view import View
from treecli.support.errors import OptionError, notice

if TYPE_CHECKING:
    from treecli.data.table import Table
    from treecli.models.model import Model

SECTION = "Showing the model"
FORMAT_OF_ENDING = {"html": "html", "htm": "html", "dot": "dot", "svg": "svg", "sql": "sql", "py": "python"}
FORMAT_OF_ENDING |= {"csv": "csv", "md": "markdown"}


def view_options(*families: str) -> list[click.Parameter]:
    """One for each field of `View`."""

    def option(flags: list[str], help: str, **attributes: Any) -> Grouped:
        return Grouped(flags, SECTION, help=help, **attributes)

    of_trees = [
        option(["--depth"], "Fold the tree below this depth.", type=click.IntRange(0), metavar="N"),
        option(["--member"], "Show only this tree of an ensemble.", type=click.IntRange(1), metavar="N"),
    ]
    of_rules = [
        option(["--only-class"], "Show only the rules for this class.", metavar="LABEL"),
        option(
            ["--min-support"],
            "Show only rules that cover this many rows or, below 1, this share.",
            type=click.FloatRange(0),
            metavar="N",
        ),
        option(
            ["--min-confidence"],
            "Show only rules that are right this often.",
            type=click.FloatRange(0, 1),
            metavar="SHARE",
        ),
        option(
            ["--sort"],
            "Show the rules in this order.",
            type=click.Choice(["number", "coverage", "confidence", "lift", "class"]),
        ),
    ]
    importance = option(["--importance"], "Also chart how much each attribute matters.", is_flag=True)
    of_sql = [
        option(["--table"], "The table that SQL reads.  [default: data]", metavar="NAME"),
        option(["--keep"], "The columns that SQL passes on.", metavar="COLUMNS", multiple=True),
    ]
    return [*of_trees * ("tree" in families), *of_rules * ("rules" in families), importance, *of_sql]


def view(ctx: click.Context) -> View:
    values = given(ctx, SECTION)
    return replace(View(Screen(sys.stdout.isatty()), **values), keep=listed(values.get("keep", ())))


def check_showing(ctx: click.Context, family: str, output: str | None, name: str) -> None:
    """Refuse, before a model is learned, the options that would not shape what `save_and_show` writes."""
    check_model_format(family, name, view(ctx))
    if wanted := FORMAT_OF_ENDING.get(os.path.splitext(output or "")[1][1:].lower()):
        raise OptionError(f"-o saves the model as JSON; for {output}, use --format {wanted} > {output}")
    if output == "-":
        chosen = view(ctx).chosen()
        if ctx.params.get("test"):
            chosen["test"] = "--test"
        if name not in ("text", "json"):
            chosen["format"] = "--format"
        for field, option in chosen.items():
            message = f"{option} has no effect with -o -, which prints only the model's file"
            if field not in RULE_FILTERS:  # those are documented to leave the model alone
                raise OptionError(message)
            notice(message)


def save_and_show(model: "Model", output: str | None, name: str, view: View) -> None:
    lines = iter(() if output == "-" else render_model(model, name, view))
    first = list(islice(lines, 1))  # a view that refuses does so here, before anything is saved
    if output:
        from treecli.models.storage.model import save_model

        save_model(model, output)
    emit(chain(first, lines))


def plot_option(subject: str) -> Decorator:
    def check(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
        if path and not ctx.resilient_parsing:
            plots().check_plot(path)
        return path

    return click.option("--plot", type=OUTPUT, metavar="FILE", callback=check, help=f"Draw {subject} as SVG or PNG.")


rows_option = click.option("--rows", "with_rows", is_flag=True, help="Put the rows of data in the HTML page.")


def page_view(ctx: click.Context, format_name: str, table: "Table", with_rows: bool) -> View:
    if with_rows and format_name != "html":
        raise OptionError("--rows needs --format html")
    return replace(view(ctx), rows=table if with_rows else None)


def plots() -> Any:
    import logging

    os.environ.pop("MPLBACKEND", None)  # files need no backend, and Jupyter names one that may not be installed here
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    return import_module("treecli.render.plots")


model_output_option = click.option(
    "-o", "-d", "--output", type=OUTPUT, metavar="FILE", help="Save the model; - prints its file and nothing else."
)
