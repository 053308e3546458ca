"""Telling which kind of delimited text a file holds, from its first lines."""

import re

from treecli.data.formats.delimited.c45 import c45_reader
from treecli.data.formats.delimited.dialect import find_dialect
from treecli.data.formats.delimited.orange import orange_reader
from treecli.data.formats.delimited.reader import DelimitedReader, first_rows
from treecli.data.formats.layout import find_layout
from treecli.data.formats.text_file import TextFile
from treecli.data.options import ReadOptions


def delimited_reader(file: TextFile, options: ReadOptions) -> DelimitedReader:
    delimiter = options.delimiter
    # Excel takes such a first line to name the delimiter.
    if hint := re.match(rb'"?sep=(.)"?[,;\t]*\r?\n', file.sample()):
        delimiter = delimiter or hint[1].decode("latin-1")
        file.go_to(2)
    if delimiter in (None, ",") and (reader := c45_reader(file, options)):
        return reader
    dialect = find_dialect(file.sample(), delimiter)
    rows = first_rows(file, dialect)
    if reader := orange_reader(file, options, dialect, rows):
        return reader
    return DelimitedReader(file, options, dialect, find_layout(rows, file.source, options.header))
