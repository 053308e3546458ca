"""Write the man pages and docs/commands.md from the commands' own help: `python man/generate.py`."""

import inspect
from pathlib import Path

import click
from click_man.man import ManPage

from treecli import __version__
from treecli.cli.learning import SECTION, LearnerCommand
from treecli.cli.main import treecli

ROOT = Path(__file__).parents[1]


def contexts() -> list[click.Context]:
    top = click.Context(treecli, info_name="treecli", terminal_width=100, **treecli.context_settings)
    return [top, *(click.Context(treecli.get_command(top, name), top, name) for name in treecli.list_commands(top))]


def learner_options(ctx: click.Context) -> dict[tuple[str, str], list[str]]:
    """The help for each option of a command's learners, with the learners that have it."""
    records: dict[tuple[str, str], list[str]] = {}
    for name in ctx.command.names if isinstance(ctx.command, LearnerCommand) and ctx.info_name != "evaluate" else ():
        own = ctx.command.make_context(ctx.info_name, ["--learner", name], resilient_parsing=True)
        for param in ctx.command.get_params(own):
            if getattr(param, "section", "") == SECTION:
                records.setdefault(param.get_help_record(own), []).append(name)
    return dict(sorted(records.items(), key=lambda item: [flags for flags, _ in records].index(item[0][0])))


def options(ctx: click.Context) -> list[tuple[str, str]]:
    params = [param for param in ctx.command.get_params(ctx) if getattr(param, "section", "") != SECTION]
    own = [record for param in params if (record := param.get_help_record(ctx))]
    return own + [(flags, f"{text}  ({', '.join(names)})") for (flags, text), names in learner_options(ctx).items()]


def man_page(ctx: click.Context) -> str:
    command = ctx.command
    page = ManPage(ctx.command_path)
    page.version, page.date = __version__, ""
    page.short_help, page.description = command.get_short_help_str(100), inspect.cleandoc(command.help)
    page.synopsis, page.options = " ".join(command.collect_usage_pieces(ctx)), options(ctx)
    if isinstance(command, click.Group):
        page.commands = [(c.info_name, c.command.get_short_help_str(100)) for c in contexts()[1:]]
    examples = inspect.cleandoc(command.epilog).replace("-", "\\-").replace("'", "\\(aq")
    return f"{str(page).rstrip()}\n.SH EXAMPLES\n.nf\n{examples}\n.fi\n"


def reference_section(ctx: click.Context) -> str:
    def cell(text: str) -> str:
        return text.replace("|", "\\|").replace("  ", " ")

    usage = " ".join([ctx.command_path, *ctx.command.collect_usage_pieces(ctx)])
    rows = "".join(f"| `{cell(flags)}` | {cell(text)} |\n" for flags, text in options(ctx) if "--help" not in flags)
    table = f"\n| Option | Meaning |\n| --- | --- |\n{rows}" if rows else ""
    examples = inspect.cleandoc(ctx.command.epilog)
    return f"## {ctx.info_name}\n\n`{usage}`\n\n{inspect.cleandoc(ctx.command.help)}\n\n```sh\n{examples}\n```\n{table}"


def pages() -> dict[Path, str]:
    heading = "# Commands\n\nGenerated from `--help` by `python man/generate.py`.\n"
    reference = "\n".join([heading, *map(reference_section, contexts())])
    manual = {ROOT / "man" / f"{ctx.command_path.replace(' ', '-')}.1": man_page(ctx) for ctx in contexts()}
    return manual | {ROOT / "docs" / "commands.md": reference}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
