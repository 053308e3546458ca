"""Write the man pages and docs/commands.md from the commands' own help: `python man/generate.py`."""

import inspect
import re
from pathlib import Path

import click
from click_man.man import ManPage

from treecli import __version__
from treecli.cli.guidance.help import Section, option_sections
from treecli.cli.learning import LearnerCommand, learner_sections
from treecli.cli.main import treecli
from treecli.learn.catalog import LEARNERS

ROOT = Path(__file__).parents[1]


def contexts() -> list[click.Context]:
    top = click.Context(treecli, info_name="treecli", terminal_width=100, **treecli.context_settings)
    return [top, *(click.Context(treecli.get_command(top, name), top, name) for name in treecli.list_commands(top))]


def sections(ctx: click.Context) -> list[Section]:
    return [*ctx.command.choices(ctx), *ctx.command.sections(ctx)]


def man_page(ctx: click.Context) -> str:
    def roff(text: str) -> str:
        return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")

    command = ctx.command
    page = ManPage(ctx.command_path)
    page.version, page.date = __version__, ""
    page.short_help, page.description = command.get_short_help_str(100), inspect.cleandoc(command.help)
    page.synopsis = " ".join(command.collect_usage_pieces(ctx))
    lines = [str(page).rstrip(), ".SH EXAMPLES", ".nf", *map(roff, command.examples), ".fi"]
    for title, rows, note in sections(ctx):
        lines += [f".SH {roff(title.partition(' (')[0].upper())}", *filter(None, [roff(note)])]
        lines += [f".TP\n\\fB{roff(term)}\\fP\n{roff(text)}" for term, text in rows]
    if isinstance(command, click.Group):
        lines += [".SH SEE ALSO", ", ".join(f"\\fBtreecli\\-{name}\\fP(1)" for name in command.list_commands(ctx))]
    return "\n".join(lines) + "\n"


def markdown(section: Section, heading: str = "Option") -> str:
    def cell(text: str) -> str:
        return text.replace("|", "\\|").replace("  ", " ")

    rows = "".join(f"| `{cell(term)}` | {cell(text)} |\n" for term, text in section.rows)
    parts = [f"### {section.title}\n", section.note and re.sub(r"(?<!\S)--?\w[\w-]*", r"`\g<0>`", section.note) + "\n"]
    return "\n".join(filter(None, [*parts, rows and f"| {heading} | Meaning |\n| --- | --- |\n{rows}"]))


def reference_section(ctx: click.Context, first_seen: dict[tuple, str]) -> str:
    """Describe one command. A group of options that an earlier command has is only a link to that."""
    command = ctx.command
    usage = " ".join([ctx.command_path, *command.collect_usage_pieces(ctx)])
    examples = "\n".join(command.examples)
    parts = [f"## {ctx.info_name}\n\n`{usage}`\n\n{inspect.cleandoc(command.help)}\n\n```sh\n{examples}\n```\n"]
    if isinstance(command, LearnerCommand):
        parts.append(f"Its [learners](#learners) are {', '.join(f'`{name}`' for name in command.names)}.\n")
    params = [p for p in command.params if not p.is_eager or p.name == "version"]
    for section in option_sections((param for param in params if param.name != "quiet"), ctx):
        owner = first_seen.setdefault((section.title, *section.rows), ctx.info_name)
        if section.rows and owner == ctx.info_name:
            parts.append(markdown(section))
        elif section.rows:
            parts.append(f"### {section.title}\n\nThe options are those of [`{owner}`](#{owner}).\n")
    return "\n".join(parts)


def learners_section(ctx: click.Context) -> str:
    summaries = Section("What each learns", [(name, entry.summary) for name, entry in LEARNERS.items()])
    opening = (
        "## Learners\n\nA learner's options follow `--learner NAME`, or stand with the name inside quotes. Where the "
        "command has\nthe same flag, as `evaluate` has `--seed`, it is the command's unless it is inside the quotes.\n"
    )
    return "\n".join([opening, markdown(summaries, "Learner"), *map(markdown, learner_sections(list(LEARNERS), ctx))])


def pages() -> dict[Path, str]:
    heading = (
        "# Commands\n\nGenerated from `--help` by `python man/generate.py`. Every command has `-h` for a short help, "
        "and all but\n`sample` have `-q` (`--quiet`), which prints no notices and no progress.\n"
    )
    first_seen: dict[tuple, str] = {}
    commands = [reference_section(ctx, first_seen) for ctx in contexts()]
    reference = "\n".join([heading, *commands, learners_section(contexts()[0])])
    manual = {ROOT / "man" / f"{ctx.command_path.replace(' ', '-')}.1": man_page(ctx) for ctx in contexts()}
    return manual | {ROOT / "docs" / "commands.md": reference}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
