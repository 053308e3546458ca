"""C4.5's files: rows in NAME.data or NAME.test, and the classes and attributes in NAME.names.

In all of them a bar starts a comment, a full stop may end the line, and a backslash makes the next character plain.
"""

import os
import re

from treecli.data.formats.delimited.declared import DeclaredReader
from treecli.data.formats.delimited.dialect import Dialect
from treecli.data.formats.delimited.reader import first_rows
from treecli.data.formats.layout import find_layout
from treecli.data.formats.text_file import Bytes, TextFile
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute, Kind
from treecli.support.errors import notice
from treecli.support.files import read_bytes

_FILE_NAME = re.compile(r"(.*)\.(?:data|test)(?:\.gz)?", re.DOTALL)
_COMMENT = re.compile(rb"\|(?<!\\\|)[^\n]*")
_FULL_STOP = re.compile(rb"\.(?<!\\\.)[ \t\r]*$", re.MULTILINE)
_ESCAPED_FIELD = re.compile(rb"(?<![^,\n])[^,\\\n]*+(?:\\.[^,\\\r\n]*+)++")


class C45Dialect(Dialect):
    def standard(self, text: Bytes) -> Bytes:
        text = _FULL_STOP.sub(b"", _COMMENT.sub(b"", text))
        if b"\\" in text:
            text = _ESCAPED_FIELD.sub(lambda field: b'"%b"' % _unescaped(field[0]).replace(b'"', b'""'), text)
        return super().standard(text)


def c45_reader(file: TextFile, options: ReadOptions) -> DeclaredReader | None:
    """Return None unless a names file, or the rows' own comments and full stops, show that the file is C4.5's."""
    named = _FILE_NAME.fullmatch(file.source)
    path = f"{named[1]}.names" if named else ""
    attributes = _read_names(read_bytes(path), options.encoding) if os.path.isfile(path) else []
    lines = [line for line in map(bytes.strip, _COMMENT.sub(b"", file.sample()).splitlines()) if line]
    stops = sum(line.endswith(b".") for line in lines)
    if not lines or not (attributes or _has_c45_marks(file.sample(), lines, stops, bool(named))):
        return None
    dialect = C45Dialect(",")
    rows = first_rows(file, dialect)
    width = next((len(cells) for _, cells in rows if "".join(cells).strip()), 0)
    if attributes and len(attributes) - width not in (0, 1):  # New rows may lack the class.
        notice(f"{path} is not used, as it declares {len(attributes)} columns and {file.source} has {width}")
        if not _has_c45_marks(file.sample(), lines, stops, True):
            return None
        attributes = []
    attributes = attributes[:width]
    has_header = options.header
    if has_header is None and (attributes or lines[0].endswith(b".")):
        first = next(cells for _, cells in rows if "".join(cells).strip()) if width else [""]
        has_header = bool(attributes) and [cell.strip() for cell in first[:-1]] == [a.name for a in attributes[:-1]]
    layout = find_layout(rows, file.source, has_header)
    if attributes:
        layout.names[:] = [attribute.name for attribute in attributes]
    reader = DeclaredReader(file, options, dialect, layout)
    reader.declare(attributes)
    return reader


def _has_c45_marks(sample: bytes, lines: list[bytes], stops: int, is_named_so: bool) -> bool:
    """`lines` are those of the sample without their comments, and `stops` counts those that end in a full stop."""
    commas = {line.count(b",") - line.count(b"\\,") for line in lines}
    if len(commas) > 1 or commas == {0} or re.search(rb'(?m)^[^|\n]*[;\t"]', sample):
        return False
    if stops == len(lines) > 1 or re.match(rb"\s*\|", sample):
        return True
    return is_named_so and (stops > len(lines) / 2 or (b"|" in sample and commas != {1}))


def _read_names(content: bytes, encoding: str | None) -> list[Attribute]:
    """Return the attributes and then the class. There are none if the file is prose, as many by this name are."""
    text = re.sub(_COMMENT.pattern.decode(), "", content.decode(encoding or "utf-8-sig", "replace"))
    # An entry ends with a full stop before white space or, in many a file, with a line that is plainly complete.
    text = re.sub(r"(?<!\\)([,:])\s+", r"\1", text)
    entries = [entry for entry in map(str.strip, re.split(r"(?<!\\)\.(?:\s|\Z)|[\r\n]", text)) if entry]
    if len(entries) < 2 or len(_split(entries[0], ":")) > 1:
        return []
    attributes = []
    for entry in entries[1:]:
        name, *rest = _split(entry, ":")
        if len(rest) != 1 or not (attribute := _attribute(_plain(name), rest[0].strip())):
            return []
        attributes.append(attribute)
    names = {attribute.name for attribute in attributes}
    name = next(name for count in range(len(names) + 1) if (name := "class" + "_" * count) not in names)
    return [*attributes, Attribute(name, Kind.NOMINAL, _values(entries[0]))] if len(_values(entries[0])) > 1 else []


def _attribute(name: str, declaration: str) -> Attribute | None:
    if declaration == "continuous":
        return Attribute(name, Kind.NUMERIC)
    if declaration == "ignore":
        return Attribute(name, Kind.STRING, left_out="marked to be ignored")
    if re.fullmatch(r"discrete\s+\d+", declaration):  # The values are then found in the data.
        return Attribute(name, Kind.NOMINAL)
    return Attribute(name, Kind.NOMINAL, _values(declaration)) if declaration else None


def _values(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_plain, _split(text, ",")))))


def _split(text: str, mark: str) -> list[str]:
    return re.split(rf"(?<!\\){mark}", text)


def _plain(name: str) -> str:
    return _unescaped(" ".join(name.split()).encode()).decode()


def _unescaped(text: bytes) -> bytes:
    return re.sub(rb"\\(.)", rb"\1", text)
