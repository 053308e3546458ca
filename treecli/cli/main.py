"""The table of commands, and how errors become exit statuses."""

import errno
import io
import sys
from importlib import import_module

import click

from treecli.cli import terminal
from treecli.cli.guidance.help import Documented, Section
from treecli.support.errors import TreecliError
from treecli.support.files import until_reader_leaves
from treecli.support.threads import thread_limit
from treecli.support.version import __version__
lazy from treecli.cli.guidance.mistakes import reply
lazy from treecli.kernels import are_compiled

# A command's module is imported when it is asked for, and its part of the API only when it runs.
COMMANDS = (
    "train",
    "predict",
    "evaluate",
    "rules",
    "discretize",
    "show",
    "inspect",
    "explain",
    "sample",
)


class Commands(Documented, click.Group):
    def choices(self, ctx: click.Context) -> list[Section]:
        commands = filter(None, (self.get_command(ctx, name) for name in COMMANDS))
        rows = [(command.name or "", command.get_short_help_str(100)) for command in commands]
        return [Section("Commands (`treecli COMMAND -h` describes one)", rows)]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`treecli help train` is `treecli train --help`."""
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"treecli.cli.commands.{cmd_name}").command if cmd_name in COMMANDS else None


def _print_version(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        kernels = "compiled kernels" if are_compiled() else "kernels not compiled: slow on large files"
        click.echo(f"treecli {__version__} ({kernels})")
        ctx.exit()


@click.group(
    "treecli",
    cls=Commands,
    context_settings={"max_content_width": 100},
    epilog="""
    treecli sample weather | treecli train -
    treecli train customers.csv --class churn -o churn.json
    treecli predict churn.json next-month.csv --keep account
    eval "$(_TREECLI_COMPLETE=bash_source treecli)"  # or zsh_source
    """,
)
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=_print_version, help="Show the version."
)
def treecli() -> None:
    """Decision trees and rules from ARFF and CSV files, with Weka's answers.

    Wherever a file is named, - is standard input or output. The exit status is 1 for bad data and 2 for bad usage.
    """


def _report(error: click.ClickException | TreecliError, arguments: list[str]) -> None:
    """Where the command line has a common mistake, name that and give the command that was meant.

    That is a guess, so it takes the place only of click's complaint, and follows any error of the command itself.
    """
    causes, meant = reply(treecli, arguments)
    if isinstance(error, TreecliError):
        hints = [cause for cause in causes if cause not in str(error)]
        terminal.complain(str(error), "; ".join(hints), meant)
    elif causes:
        terminal.complain("; ".join(causes), command=meant)
    else:
        error.show(usage := io.StringIO())
        terminal.tell(usage.getvalue())


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    status = 0
    try:
        with terminal.attended(), until_reader_leaves(), thread_limit():  # --jobs lasts for this one command.
            status = treecli.main(arguments, "treecli", standalone_mode=False)
        return status or 0
    except (click.ClickException, TreecliError) as error:
        _report(error, sys.argv[1:] if arguments is None else arguments)
        return error.exit_status if isinstance(error, TreecliError) else error.exit_code
    except click.Abort, KeyboardInterrupt:
        return 130
    except MemoryError:
        terminal.complain("there is not enough memory for this")
    except OSError as error:
        cause = "standard output is closed" if error.errno == errno.EBADF else str(error.strerror or error)
        terminal.complain(f"{error.filename}: {cause}" if error.filename else cause)
    return 1
