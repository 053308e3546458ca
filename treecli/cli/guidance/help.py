"""The two helps of a command. -h fits on a screen, and --help has everything. Both begin with examples."""

import inspect
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import click

from treecli.support.files import until_reader_leaves

Row = tuple[str, str]

SHORT_EXAMPLES = 4
UNBROKEN = "\N{NON-BREAKING HYPHEN}"  # It stands in for hyphens while text is wrapped, so that flags stay whole.
LONGEST_CHOICES = 20  # A longer list of choices moves from beside the flag into its text.
# These are the options that -h shows.
COMMON = {
    "train": "--learner --class --ignore --min-leaf --confidence --unpruned --max-depth --output --format --plot",
    "predict": "--keep --probabilities --why --threshold --top --output",
    "evaluate": "--learner --class --folds --split --test --model --runs",
    "rules": "--learner --tree --class --ignore --test --only-class --sort --output --format",
    "discretize": "--method --bins --columns --class --cuts --apply --output --format --plot",
    "show": "--depth --member --importance --only-class --sort --format",
    "inspect": "--class --criterion --ignore --nominal --numeric --missing --delimiter --format",
    "explain": "--learner --class --node --depth --attribute --interactive --criterion --format --plot",
}


class Section(NamedTuple):
    """A titled table of the help. The man pages and the reference are written from these too."""

    title: str
    rows: Sequence[Row]
    note: str = ""


class Documented(click.Command):
    """A command whose epilog holds its examples, one on each line."""

    def __init__(self, *arguments: Any, **attributes: Any) -> None:
        super().__init__(*arguments, **attributes)
        if self.add_help_option:
            self.params.append(_short_help_option())

    @property
    def examples(self) -> list[str]:
        return inspect.cleandoc(self.epilog or "").splitlines()

    def choices(self, ctx: click.Context) -> list[Section]:
        """Return the tables of what there is to choose from, such as learners. Both helps have them."""
        return []

    def sections(self, ctx: click.Context) -> list[Section]:
        return option_sections(self.get_params(ctx), ctx)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self._write(ctx, formatter, self.help or "", self.examples, [*self.choices(ctx), *self.sections(ctx)])

    def short_page(self, ctx: click.Context) -> str:
        if self.name not in COMMON:
            return ctx.get_help()
        params = {flag: param for param in self.get_params(ctx) for flag in param.opts}
        common = option_rows((params[flag] for flag in COMMON[self.name].split() if flag in params), ctx)
        summary, formatter = (self.help or "").partition("\n\n")[0], ctx.make_formatter()
        sections = [*self.choices(ctx), Section("Common options (--help shows all)", common)]
        self._write(ctx, formatter, summary, self.examples[:SHORT_EXAMPLES], sections)
        return formatter.getvalue().rstrip("\n")

    def _write(
        self, ctx: click.Context, formatter: click.HelpFormatter, text: str, examples: list[str], parts: list[Section]
    ) -> None:
        self.format_usage(ctx, formatter)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(inspect.cleandoc(text))
        with formatter.section("Examples"):
            formatter.write("".join(_continued(example, formatter.width) for example in examples))
        for title, rows, note in parts:
            with formatter.section(title):
                if note:
                    formatter.write_text(note.replace("-", UNBROKEN))
                if rows:
                    formatter.write_dl([(term, text.replace("-", UNBROKEN)) for term, text in rows], col_max=24)
        formatter.buffer = [part.replace(UNBROKEN, "-") for part in formatter.buffer]

    def invoke(self, ctx: click.Context) -> Any:
        with until_reader_leaves():  # click would treat a closed pipe as a failure.
            return super().invoke(ctx)
        return 0


def option_sections(params: Iterable[click.Parameter], ctx: click.Context) -> list[Section]:
    """Group the options by their `section`. The general ones come first, and end with those that every command has."""
    groups: dict[str, list[click.Parameter]] = {"Options": []}
    for param in sorted(params, key=lambda param: (param.is_eager, param.name == "quiet")):
        groups.setdefault(getattr(param, "section", "Options"), []).append(param)
    return [Section(title, option_rows(members, ctx)) for title, members in groups.items()]


def option_rows(params: Iterable[click.Parameter], ctx: click.Context) -> list[Row]:
    rows = []
    for flags, text in filter(None, (p.get_help_record(ctx) for p in params if isinstance(p, click.Option))):
        if (choices := re.search(r"\[(.*\|.*)]$", flags)) and len(choices[1]) > LONGEST_CHOICES:
            text, bracket, default = text.partition("  [")
            flags = flags.replace(choices[0], "NAME")
            text = f"{text} One of {choices[1].replace('|', ', ')}.{bracket}{default}"
        rows.append((flags, text))
    return rows


def _short_help_option() -> click.Option:
    def show(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
        if wanted and not ctx.resilient_parsing:
            assert isinstance(ctx.command, Documented)
            click.echo(ctx.command.short_page(ctx))
            ctx.exit()

    return click.Option(
        ["-h"], is_flag=True, is_eager=True, expose_value=False, callback=show, help="Show a short help."
    )


def _continued(example: str, width: int) -> str:
    """Break a long example before a long option or a pipe, in a way that a shell joins again."""
    first, *parts = re.split(r" (?=--\w|[|>] )(?=(?:[^']*'[^']*')*[^']*$)", example)
    lines = [f"  {first}"]
    for part in parts:
        if len(lines[-1]) + len(part) < width:
            lines[-1] += f" {part}"
        else:
            lines.append(f"      {part}")
    return " \\\n".join(lines) + "\n"
