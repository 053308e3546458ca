"""Writing a file again with some columns replaced, and all else as it was."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from treecli.data.formats.opening import Source, open_reader
from treecli.data.formats.reader import TextColumn
from treecli.data.options import ReadOptions
from treecli.data.parsing.text import ALWAYS_MISSING, cleaned
from treecli.data.reading.raw_columns import read_texts
from treecli.data.schema import Attribute, Kind
from treecli.data.table import Table
from treecli.data.writing.writers import CsvWriter, arff_column, arff_file, number_texts
from treecli.support.errors import DataError, notice

Replacement = Sequence[tuple[Attribute, TextColumn]]


def rewritten(
    source: Source,
    options: ReadOptions,
    table: Table,
    replacements: Mapping[str, Replacement],
    format: str | None,
    on_terminal: bool,
) -> Iterator[bytes | bytearray]:
    """`table` is what was read from `source`. Without a `format`, ARFF stays ARFF and all else becomes CSV."""
    with open_reader(source, options) as reader:
        declared = {attribute.name: attribute for attribute in reader.attributes}
    as_arff = (format or reader.format) == "arff"
    # ARFF has one spelling for numbers, dates and missing values, so other formats' columns go by their values.
    by_value = {
        a.name for a in table.schema.attributes if as_arff and not reader.declared and a.kind is not Kind.STRING
    }
    texts = read_texts(source, options, set(table.schema.positions) - set(replacements) - by_value)
    columns: list[tuple[Attribute, TextColumn]] = []
    for position, attribute in enumerate(table.schema.attributes):
        if attribute.name in replacements:
            columns += replacements[attribute.name]
        elif attribute.name in by_value:
            columns.append(_by_value(table, position))
        elif as_arff and not reader.declared:
            kept = TextColumn.of(
                None if cleaned(text) in ALWAYS_MISSING else text for text in texts[attribute.name].texts
            )
            columns.append((attribute, TextColumn(kept.texts, texts[attribute.name].recoded(kept.codes))))
        else:
            columns.append((declared[attribute.name], texts[attribute.name]))
    names, contents = [attribute.name for attribute, _ in columns], [content for _, content in columns]
    if len(set(names)) < len(names):
        raise DataError(f"two columns would be named {next(n for n in names if names.count(n) > 1)!r}", table.source)
    weights = table.weights if reader.declared and not options.weight else np.ones(len(table))
    if as_arff:
        yield from arff_file(table.schema.relation, [attribute for attribute, _ in columns], contents, weights)
        return
    unnamed = (
        {reader.attributes[column].name for column in reader.unnamed} if len(reader.unnamed) < len(declared) else ()
    )
    names = ["" if name in unnamed else name for name in names]
    if (weights != 1).any():
        names.insert(0, next(name for n in range(len(names) + 1) if (name := "weight" + "_" * n) not in names))
        contents.insert(0, number_texts(weights))
        notice(f"the rows' weights are in the first column; read them back with --weight {names[0]}")
    writer = CsvWriter(reader.delimiter, on_terminal)
    yield f"{writer.line(names)}\n".encode()
    yield from writer.rows(contents)


def _by_value(table: Table, position: int) -> tuple[Attribute, TextColumn]:
    attribute, values = table.schema.attributes[position], table.column(position)
    if attribute.is_nominal:
        return attribute, TextColumn(attribute.values, values)
    return arff_column(attribute, values)
