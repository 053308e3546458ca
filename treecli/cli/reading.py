"""The options that say how to read a data file."""

import csv
from typing import TYPE_CHECKING, Any

import click

from treecli.cli.command import FILE, Grouped, given
from treecli.data.reading.options import ReadOptions
from treecli.support.errors import OptionError, notice
from treecli.support.threads import limit_threads

if TYPE_CHECKING:
    from treecli.data.formats.opening import Source
    from treecli.data.table import Table

SECTION = "Reading files"
TOO_SMALL_FOR_THREADS, LARGE_FOR_PLAIN_PYTHON = 10_000, 100_000  # cells


def reading_options(with_class: bool = True) -> list[click.Parameter]:
    def columns(flag: str, help: str, metavar: str = "COLUMNS") -> Grouped:
        return Grouped([flag], SECTION, multiple=True, metavar=metavar, help=help)

    of_format: list[click.Parameter] = [
        Grouped(["--delimiter"], SECTION, metavar="CHARACTER", help="What separates the fields."),
        Grouped(["--decimal"], SECTION, type=click.Choice([".", ","]), help="The decimal mark."),
        Grouped(["--encoding"], SECTION, metavar="NAME", help="The encoding, if it is not UTF-8."),
        Grouped(["--header/--no-header"], SECTION, default=None, help="Whether the first line names the columns."),
        Grouped(["--sheet"], SECTION, metavar="NAME", help="The sheet of a workbook.  [default: the fullest]"),
        columns("--missing", "More spellings of a missing value; COLUMN=WORD is for one column.", "WORDS"),
        columns("--date", "Read these columns as dates; COLUMN=dmy, =mdy or =%d%m%Y says how."),
    ]
    of_meaning: list[click.Parameter] = [
        columns("--nominal", "Read these columns as labels."),
        columns("--numeric", "Read these columns as numbers."),
        columns("--ignore", "Leave these columns out."),
        Grouped(
            ["--group"], SECTION, metavar="COLUMN", help="Keep the rows with one value of this column in one fold."
        ),
        Grouped(["--weight"], SECTION, metavar="COLUMN", help="The column that holds the rows' weights."),
    ]
    target = Grouped(
        ["-c", "--class", "target"],
        SECTION,
        metavar="COLUMN",
        help="The column to predict: a name, a position from 1, first or last.  [default: last]",
    )
    if with_class:
        return [target, *of_format, *of_meaning]
    return [*of_format, columns("--ignore", "Go on without these columns, as if their values were missing.")]


def read_options(ctx: click.Context) -> ReadOptions:
    values: dict[str, Any] = {k: listed(v) if isinstance(v, tuple) else v for k, v in given(ctx, SECTION).items()}
    return ReadOptions(**values)


def listed(values: tuple[str, ...]) -> tuple[str, ...]:
    """An option can be repeated, or take a list with commas. An item with a comma goes in double quotes."""
    return tuple(item for value in values for row in csv.reader([value]) for item in row)


def one_source(argument: str | None, option: str | None) -> str:
    """The data file, named either as the argument or by Weka's -t."""
    if (argument is None) == (option is None):
        raise OptionError("name one data file, or - for standard input")
    return argument or option or ""


def check_one_stdin(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise OptionError("only one file can come from standard input")


def read_data(source: "Source", ctx: click.Context) -> "Table":
    from treecli.data.reading.training import read_table
    from treecli.kernels import are_compiled

    table = read_table(source, read_options(ctx))
    cells = len(table) * len(table.schema.inputs)
    if cells < TOO_SMALL_FOR_THREADS:
        limit_threads(1)
    if cells > LARGE_FOR_PLAIN_PYTHON and not are_compiled():
        notice("treecli was installed without a C compiler, so this will be slow; install one, then treecli again")
    return table


training_file_option = click.option("-t", "--training", type=FILE, metavar="FILE", help="DATA, as in Weka.")
