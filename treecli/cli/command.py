"""What the commands share: examples in the help, and the groups of options for reading files and for learners."""

import inspect
import shlex
from collections.abc import Callable, Iterable
from typing import Any

import click

from treecli.support.threads import limit_threads

FILE = click.Path(allow_dash=True, readable=False)  # for completion; the readers say what is wrong with a file


def split_words(text: str) -> list[str]:
    """Split at spaces outside quotes, or raise ValueError if a quote is left open.

    A backslash is an ordinary character, because Windows separates folders with it.
    """
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


class Examples(click.Command):
    """Prints the epilog as a list of examples."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in inspect.cleandoc(self.epilog or "").splitlines():
                formatter.write(f"  {example}\n")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # the reader has all that it wants; click would call that a failure
            return 0


class Grouped(click.Option):
    """An option with a section of its own in the help. What is given is collected by `given`, not passed on."""

    def __init__(self, flags: Iterable[str], section: str, **attributes: Any) -> None:
        super().__init__(list(flags), expose_value=False, callback=self._collect, **attributes)
        self.section = section

    def _collect(self, ctx: click.Context, param: click.Parameter, value: Any) -> None:
        if ctx.get_parameter_source(self.name or "") is click.core.ParameterSource.COMMANDLINE:
            given(ctx, self.section)[self.name or ""] = value


def given(ctx: click.Context, section: str) -> dict[str, Any]:
    values: dict[str, Any] = ctx.ensure_object(dict).setdefault(section, {})
    return values


class Command(Examples):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if record := param.get_help_record(ctx):
                sections.setdefault(getattr(param, "section", "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def format_option(names: list[str]) -> Decorator:
    return click.option("--format", "format_name", type=click.Choice(names), default="text", help="How to print it.")


jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    expose_value=False,
    callback=lambda ctx, param, jobs: limit_threads(jobs),
    help="Use at most this many cores.  [default: all]",
)
