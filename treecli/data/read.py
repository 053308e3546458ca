"""Reading a table to learn from."""

from treecli.data.formats.opening import Source, open_sheet, rereadable
from treecli.data.gather import NotAllNumbers, gather
from treecli.data.options import ReadOptions
from treecli.data.roles import Reading
from treecli.data.table import Table


def read_table(source: Source, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008 (never changed)
    source, as_text = rereadable(source), set[int]()
    while True:
        with open_sheet(source, options) as sheet:
            reading = Reading(sheet, options)
            try:
                return reading.table(gather(sheet, options, reading.wanted(), reading.as_text() | as_text))
            except NotAllNumbers as found:  # the second time, keep all the text rather than start a third
                as_text = set(range(len(sheet.attributes))) if as_text else found.columns
