"""Delimited text whose columns' types are declared, as Orange's and C4.5's are."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from treecli.data.formats.delimited.reader import DelimitedReader
from treecli.data.formats.reader import Block, Column, TextColumn, finite
from treecli.data.parsing.numbers import read_numbers
from treecli.data.parsing.text import cleaned
from treecli.data.schema import Attribute, Kind
from treecli.kernels.arrays import Ints
from treecli.support.errors import DataError


class DeclaredReader(DelimitedReader):
    def declare(self, attributes: Sequence[Attribute]) -> None:
        """An attribute of kind STRING that is not left out declares nothing, and its kind is found as in any CSV."""
        self._numeric = {column for column, attribute in enumerate(attributes) if attribute.kind is Kind.NUMERIC}
        self.typed = {column for column, attribute in enumerate(attributes) if attribute.kind is not Kind.STRING}
        for column, attribute in enumerate(attributes):
            if attribute.kind is not Kind.STRING or attribute.left_out:
                self.attributes[column] = attribute._replace(name=self.attributes[column].name)
                self._plain_kinds[column] = Kind.NUMERIC if column in self._numeric else Kind.STRING

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        for block in super().blocks(wanted, as_text):
            for column in wanted:
                if isinstance(content := block.columns[column], TextColumn) and self.attributes[column].values:
                    block.columns[column] = self._as_declared(self.attributes[column], content, block.lines)
                elif isinstance(content, TextColumn) and column in self._numeric and column not in as_text:
                    block.columns[column] = self._as_numbers(content)
            yield block

    def _as_numbers(self, content: TextColumn) -> Column:
        """Here 007 is a number too. A stray word leaves them all as text, for the usual message about it."""
        values = read_numbers(list(map(cleaned, content.texts)), self.decimal or ".")
        if all(self._is_missing(content.texts[index]) for index in np.flatnonzero(np.isnan(values)).tolist()):
            return np.asarray(content.spread(finite(values), np.nan))
        return content

    def _as_declared(self, attribute: Attribute, content: TextColumn, lines: Sequence[int] | Ints) -> TextColumn:
        known = {value: code for code, value in enumerate(attribute.values)}
        codes = np.full(len(content.texts), -1, np.int32)
        for index, text in enumerate(map(cleaned, content.texts)):
            codes[index] = known.get(" ".join(text.split()), known.get(text, -1))
            if codes[index] < 0 and not self._is_missing(text):
                allowed = ", ".join(map(repr, attribute.values[:10])) + (", …" if len(known) > 10 else "")
                cause = f"{text[:40]!r} is not declared for {attribute.name!r}, which allows {allowed}"
                raise DataError(cause, self.source, lines[content.first_row(index)])
        return TextColumn(attribute.values, content.recoded(codes))
