"""Telling which kind of delimited text a file holds, from its first lines."""

import re

from treecli.data.formats.c45 import c45_sheet
from treecli.data.formats.delimited import DelimitedSheet, first_rows
from treecli.data.formats.dialect import find_dialect
from treecli.data.formats.layout import find_layout
from treecli.data.formats.orange import orange_sheet
from treecli.data.formats.text import TextFile
from treecli.data.options import ReadOptions


def delimited_sheet(file: TextFile, options: ReadOptions) -> DelimitedSheet:
    delimiter = options.delimiter
    if hint := re.match(rb'"?sep=(.)"?[,;\t]*\r?\n', file.sample()):  # as Excel takes it
        delimiter = delimiter or hint[1].decode("latin-1")
        file.go_to(2)
    if delimiter in (None, ",") and (sheet := c45_sheet(file, options)):
        return sheet
    dialect = find_dialect(file.sample(), delimiter)
    rows = first_rows(file, dialect)
    if sheet := orange_sheet(file, options, dialect, rows):
        return sheet
    return DelimitedSheet(file, options, dialect, find_layout(rows, file.source, options.header))
