"""Printing and saving what the API returns."""

import os
import sys
from collections.abc import Mapping
from itertools import chain, islice
from typing import Any

lazy from matplotlib.figure import Figure

from treecli.api.formats import RULE_FILTERS, check_model_format
from treecli.cli.options import prepare_plots
from treecli.cli.terminal import emit, screen
from treecli.render.view import View
from treecli.support.errors import OptionError, notice
from treecli.support.files import output_file
lazy from treecli.api.classifier import Classifier
lazy from treecli.api.result import Result
lazy from treecli.render.plots import picture

FORMAT_OF_ENDING = {"html": "html", "htm": "html", "dot": "dot", "svg": "svg", "png": "png", "sql": "sql"}
FORMAT_OF_ENDING |= {"py": "python", "csv": "csv", "md": "markdown"}


def show(result: Result, format_name: str, options: Mapping[str, Any] = frozendict()) -> None:
    emit(result.lines(format_name, screen(), dict(options)))


def check_showing(family: str, name: str, options: Mapping[str, Any], output: str | None) -> None:
    """Refuse, before a model is learned, the options that would not shape what `save_and_show` writes."""
    view = View(**options)
    check_model_format(family, name, view)
    if name == "png":
        check_png()
    if wanted := FORMAT_OF_ENDING.get(os.path.splitext(output or "")[1][1:].lower()):
        raise OptionError(f"-o saves the model as JSON; for {output}, use --format {wanted} > {output}")
    if output == "-":
        chosen = view.chosen() | ({} if name in ("text", "json") else {"format": "--format"})
        for field, option in chosen.items():
            message = f"{option} has no effect with -o -, which prints only the model's file"
            if field not in RULE_FILTERS:  # Those are documented to leave the model alone.
                raise OptionError(message)
            notice(message)


def check_png() -> None:
    if sys.stdout.isatty():
        raise OptionError("a terminal cannot show a PNG; send it to a file, as in --format png > tree.png")
    prepare_plots()


def save_and_show(model: Classifier, name: str, options: Mapping[str, Any], output: str | None) -> None:
    if name == "png":
        picture = model.png(dict(options))
        if output:
            model.save(output)
        with output_file("-") as stream:
            stream.write(picture)
        return
    lines = iter(() if output == "-" else model.lines(name, screen(), dict(options)))
    first = list(islice(lines, 1))  # A view that refuses does so here, before anything is saved.
    if output:
        model.save(output)
    emit(chain(first, lines))


def save_plot(figure: Figure, path: str) -> None:
    content = picture(figure, path[-3:].lower())
    with output_file(path, is_picture=True) as stream:
        stream.write(content)
