"""What the commands share: names of files, and options in sections."""

from collections.abc import Callable, Iterable
from itertools import pairwise, takewhile
from typing import Any
lazy import shlex

import click

from treecli.cli.guidance.help import Documented
from treecli.cli.guidance.weka_flags import WEKA_FLAGS
from treecli.cli.terminal import be_quiet
from treecli.support.errors import OptionError
from treecli.support.files import is_standard_output


class FileName(click.Path):
    """A path that the shell can complete. The readers and writers say what is wrong with the file itself."""

    def __init__(self, is_output: bool) -> None:
        super().__init__(allow_dash=True, readable=False)
        self.is_output = is_output

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # A shell variable that is not set gives this.
            self.fail("the name of the file is empty", param, ctx)
        return "-" if self.is_output and is_standard_output(value) else value


FILE, OUTPUT = FileName(is_output=False), FileName(is_output=True)


def split_words(text: str) -> list[str]:
    """Split at spaces outside quotes, or raise ValueError if a quote is left open.

    A backslash is an ordinary character, because Windows separates folders with it.
    """
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


class Grouped(click.Option):
    """An option with a section of its own in the help. What is given is collected by `given`, not passed on."""

    def __init__(
        self, flags: Iterable[str], section: str, parse: Callable[[Any], Any] | None = None, **attributes: Any
    ) -> None:
        super().__init__(list(flags), expose_value=False, callback=self._collect, **attributes)
        self.section, self.parse = section, parse

    def _collect(self, ctx: click.Context, param: click.Parameter, value: Any) -> None:
        if ctx.get_parameter_source(self.name or "") is click.core.ParameterSource.COMMANDLINE:
            given(ctx, self.section)[self.name or ""] = self.parse(value) if self.parse else value


def given(ctx: click.Context, section: str) -> dict[str, Any]:
    values: dict[str, Any] = ctx.ensure_object(dict).setdefault(section, {})
    return values


def refuse(cause: str, **options: Any) -> None:
    """Refuse by name the first of these options that was given, which is any that is not None, False or empty."""
    for name, value in options.items():
        if value is not None and value is not False and value != ():
            raise OptionError(f"--{name.replace('_', '-')} {cause}")


class Command(Documented):
    """A command that has --quiet, and refuses a second value where only one can count."""

    def __init__(self, *arguments: Any, **attributes: Any) -> None:
        super().__init__(*arguments, **attributes)
        quiet = click.Option(
            ["-q", "--quiet"],
            is_flag=True,
            expose_value=False,
            callback=lambda ctx, param, wanted: be_quiet() if wanted else None,
            help="Print no notices and no progress.",
        )
        self.params.append(quiet)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self._refuse_misread_flags(ctx, args)
        *_, typed = self.make_parser(ctx).parse_args(list(args))
        remaining = super().parse_args(ctx, args)
        single = [p for p in typed if isinstance(p, click.Option) and not (p.multiple or p.is_flag)]
        for place, option in enumerate(single):
            if option in single[:place] and not ctx.resilient_parsing:
                raise OptionError(f"{'/'.join(option.opts)} takes one value, but is given more than once")
        return remaining

    def _refuse_misread_flags(self, ctx: click.Context, args: list[str]) -> None:
        """click would read Weka's -distribution as -d istribution, and -output as -o utput, and write those files."""
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        takes_value = {flag: not option.is_flag for option in options for flag in option.opts}
        for previous, word in pairwise(["", *takewhile("--".__ne__, args)]):
            is_flag = word not in takes_value and not takes_value.get(previous) and not ctx.resilient_parsing
            if is_flag and (word in WEKA_FLAGS or (word.startswith("-") and f"-{word}" in takes_value)):
                raise click.NoSuchOption(word, ctx=ctx)
