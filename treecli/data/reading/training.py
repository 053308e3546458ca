"""Reading a table to learn from."""

from functools import partial

from treecli.data.formats.opening import Source, open_reader, rereadable
from treecli.data.options import ReadOptions
from treecli.data.reading.raw_columns import read_columns
from treecli.data.reading.roles import ColumnRoles
from treecli.data.table import Table


def read_table(
    source: Source,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (never changed)
    target_kind: str | None = None,
) -> Table:
    """`target_kind` is the only kind of target that the learner takes. It settles a target that could be either."""
    reopen = partial(open_reader, rereadable(source), options)
    with reopen() as reader:
        reading = ColumnRoles(reader, options, target_kind)
        return reading.table(read_columns(reader, reading.wanted(), reading.as_text(), reopen))
