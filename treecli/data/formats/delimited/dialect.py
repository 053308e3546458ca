"""The ways in which programs and people write delimited text, and how each is told and respelled as standard CSV."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treecli.data.formats.delimited.fields import Records
from treecli.data.formats.layout import SAMPLE_ROWS
from treecli.data.formats.text_file import Bytes, is_ascii
from treecli.support.errors import OptionError

# The comma is last because, where two fit equally well, it is more likely to be part of the values.
DELIMITERS = "\t;|,"
POOR_FIT = 0.3  # A delimiter that cuts no more than this share of the lines alike is taken for part of the values.
_DOUBLE_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+(?:"|\Z)'  # A chunk may end inside a quoted field.
_WEKA_ESCAPES = {b"\\\\": b"\\", b"\\'": b"'", b'\\"': b'"', b"\\%": b"%", b"\\t": b"\t", b"''": b"'"}


@dataclass(eq=False, repr=False)
class Dialect:
    delimiter: str
    single_quotes: bool = False  # Weka writes these, with backslash escapes inside them.

    def standard(self, text: Bytes) -> Bytes:
        """Respell whole lines, from the start of a record, as pyarrow takes them.

        pyarrow knows one kind of quote and only at the very start of a field, and a run of spaces is many delimiters.
        """
        delimiter = self.delimiter.encode()
        if not is_ascii(text):  # Files that were joined bring their byte-order marks along.
            text = text.replace("\ufeff".encode(), b"")
        if b'"' not in text and delimiter == b" ":
            text = b"\n".join(b" ".join(filter(None, line.split(b" "))) for line in text.split(b"\n"))
        padded = b" " in text and b'"' in text and (delimiter == b" " or _has_padded_quote(text, delimiter))
        if padded or (self.single_quotes and b"'" in text) or _has_lone_return(text):
            return self._irregularities.sub(self._respelled, text)
        return text

    @cached_property
    def _irregularities(self) -> re.Pattern[bytes]:
        """Fields in double quotes are matched too, so that what they hold stays as it is."""
        delimiter = re.escape(self.delimiter.encode())
        quoted = rb"(?P<double>%b)" % _DOUBLE_QUOTED
        if self.single_quotes:
            quoted += rb"|" + _single_quoted(delimiter)
        pattern = rb"(?<![^\r\n%b]) *+(?:%b)|(?P<end>\r++\n?)" % (delimiter, quoted)
        if self.delimiter == " ":
            pattern += rb"|(?<![^ \r\n]) ++| ++(?=[\r\n])"
        return re.compile(pattern)

    @staticmethod
    def _respelled(found: re.Match[bytes]) -> bytes:
        if found.lastgroup == "single":
            content = re.sub(rb"\\.|''", lambda escape: _WEKA_ESCAPES.get(escape[0], escape[0]), found["single"])
            return b'"%b"' % content.replace(b'"', b'""')
        return b"\n" if found.lastgroup == "end" else found["double"] or b""


def find_dialect(sample: bytes, named: str | None) -> Dialect:
    """Find the dialect from a file's first lines.

    The delimiter is the one that cuts most of them into equally many fields.
    """
    if named:
        return _with_quotes(sample, _named_delimiter(named))
    scores = {}
    for dialect in (_with_quotes(sample, delimiter) for delimiter in DELIMITERS if delimiter.encode() in sample):
        widths = _widths(sample, dialect)
        commonest = max(Counter(width for width in widths if width > 1).values(), default=0)
        scores[dialect.delimiter] = commonest / max(len(widths), 1)
    best = max(scores, key=scores.__getitem__, default=",")
    if b" " in sample and (scores.get(best, 0) <= POOR_FIT or re.match(rb'"[^"\n]*" "', sample)):
        first, *others = _widths(sample, _with_quotes(sample, " ")) or [0]
        if first > 1 and set(others) in (set(), {first}, {first + 1}):  # R gives its row names no heading.
            best = " "
    return _with_quotes(sample, best)


def _named_delimiter(name: str) -> str:
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(name, name)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
        raise OptionError(f"--delimiter must be one ASCII character, tab or space, not {name!r}")
    return delimiter


def _with_quotes(sample: bytes, delimiter: str) -> Dialect:
    """Single quotes count unless a field begins with a double quote, or with a single one that does not end it."""
    escaped = re.escape(delimiter.encode())
    others = (
        re.sub(rb"(?<![^\n%b]) *+%b" % (escaped, _single_quoted(escaped)), b"", sample) if b"'" in sample else sample
    )
    has_quotes = b"'" in others or b'"' in others
    return Dialect(delimiter, not (has_quotes and re.search(rb"""(?<![^\n%b]) *+["']""" % escaped, others)))


def _single_quoted(delimiter: bytes) -> bytes:
    """The names of Weka's bins, such as '(2.5-10]', have the quotes as part of them."""
    return rb"'(?!\([-\w.]+[])]')(?P<single>(?:[^'\\\r\n]++|\\[^\r\n]|'')*+)'(?= *[\r\n%b])" % delimiter


def _widths(sample: bytes, dialect: Dialect) -> list[int]:
    """Count the fields of each record that is not empty."""
    records, blank = (
        Records(dialect.standard(sample), dialect.delimiter, 1, [0]),
        b' \t\r\n"' + dialect.delimiter.encode(),
    )
    widths = records.widths[:SAMPLE_ROWS].tolist()
    return [width for record, width in enumerate(widths) if records.raw(record).strip(blank)]


def _has_padded_quote(text: Bytes, delimiter: bytes) -> bool:
    octets = np.frombuffer(text, np.uint8)
    before = octets[np.flatnonzero((octets[:-1] == ord(" ")) & (octets[1:] == ord('"'))) - 1]
    return not set(before.tobytes()).isdisjoint(delimiter + b" \n")


def _has_lone_return(text: Bytes) -> bool:
    octets = np.frombuffer(text, np.uint8)
    return b"\r" in text and bool(((octets[:-1] == ord("\r")) & (octets[1:] != ord("\n"))).any())
