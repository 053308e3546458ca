"""Reading a table to learn from."""

from functools import partial

from treecli.data.formats.opening import Source, open_sheet, rereadable
from treecli.data.gather import gather
from treecli.data.options import ReadOptions
from treecli.data.roles import Reading
from treecli.data.table import Table


def read_table(source: Source, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008 (never changed)
    reopen = partial(open_sheet, rereadable(source), options)
    with reopen() as sheet:
        reading = Reading(sheet, options)
        return reading.table(gather(sheet, reading.wanted(), reading.as_text(), reopen))
