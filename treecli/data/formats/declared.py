"""Delimited text whose columns' types are declared, as Orange's and C4.5's are."""

from collections.abc import Collection, Sequence

import numpy as np

from treecli.data.formats.delimited import DelimitedSheet, Part
from treecli.data.formats.sheet import Block, Words
from treecli.data.schema import Attribute, Kind
from treecli.data.spelling.words import MISSING_NUMBERS, cleaned
from treecli.kernels.arrays import Ints
from treecli.support.errors import DataError


class DeclaredSheet(DelimitedSheet):
    def declare(self, attributes: Sequence[Attribute]) -> None:
        """An attribute of kind STRING that is not left out declares nothing, and its kind is found as in any CSV."""
        for column, attribute in enumerate(attributes):
            if attribute.kind is not Kind.STRING or attribute.left_out:
                self.attributes[column] = attribute._replace(name=self.attributes[column].name)
                if attribute.kind is not self._plain_kinds[column]:
                    self._plain_kinds[column] = Kind.NUMERIC if attribute.kind is Kind.NUMERIC else Kind.STRING
        self.typed = {column for column, attribute in enumerate(attributes) if attribute.kind is not Kind.STRING}

    def _block(self, wanted: Collection[int], as_text: Collection[int], part: Part) -> Block:
        block = super()._block(wanted, as_text, part)
        for column, content in block.columns.items():
            if self.attributes[column].labels and isinstance(content, Words):
                block.columns[column] = self._as_declared(self.attributes[column], content, block.lines)
        return block

    def _as_declared(self, attribute: Attribute, words: Words, lines: Sequence[int] | Ints) -> Words:
        known = {label: code for code, label in enumerate(attribute.labels)}
        codes = np.full(len(words.texts), -1, np.int32)
        for index, text in enumerate(map(cleaned, words.texts)):
            codes[index] = known.get(" ".join(text.split()), known.get(text, -1))
            if codes[index] < 0 and text.lower() not in MISSING_NUMBERS and text not in self.missing:
                allowed = ", ".join(map(repr, attribute.labels[:10])) + (", …" if len(known) > 10 else "")
                cause = f"{text[:40]!r} is not declared for {attribute.name!r}, which allows {allowed}"
                raise DataError(cause, self.source, lines[words.first_row(index)])
        return Words(attribute.labels, words.recoded(codes))
