"""The options that say how to print a model, and printing or saving one."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from treecli.cli.command import FILE, Grouped, given
from treecli.cli.terminal import emit
from treecli.render.formats import View, render_model
from treecli.render.screen import Screen

if TYPE_CHECKING:
    from treecli.models.model import Model

SECTION = "Options"


def view_options() -> list[click.Parameter]:
    """One for each field of `View`."""
    return [
        Grouped(["--depth"], SECTION, type=click.IntRange(0), metavar="N", help="Fold the tree below this depth."),
    ]


def view(ctx: click.Context) -> View:
    return View(Screen(sys.stdout.isatty()), **given(ctx, SECTION))


def save_and_show(ctx: click.Context, model: "Model", output: str | None, name: str, inputs: Iterable[str]) -> None:
    if output:
        from treecli.models.storage.model import save_model

        save_model(model, output, inputs)
    if output != "-":
        emit(render_model(model, name, view(ctx)))


model_output_option = click.option(
    "-o", "-d", "--output", type=FILE, metavar="FILE", help="Save the model; - prints its file and nothing else."
)
