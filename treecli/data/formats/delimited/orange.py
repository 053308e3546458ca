"""Orange's tables, whose header gives each column's type and role in three lines, or as letters before its name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from treecli.data.formats.delimited.declared import DeclaredReader
from treecli.data.formats.delimited.dialect import Dialect
from treecli.data.formats.layout import Layout, Row
from treecli.data.formats.text_file import TextFile
from treecli.data.options import ReadOptions
from treecli.data.parsing.text import cleaned
from treecli.data.schema import Attribute, Kind

TYPES = {"c": "continuous", "d": "discrete", "s": "string", "t": "time"}
ROLES = {"c": "class", "i": "ignore", "m": "meta", "w": "weight"}
_TYPE_WORDS = TYPES | {word: word for word in TYPES.values()} | {"text": "string", "": ""}
_ROLE_WORDS = ROLES | {word: word for word in ROLES.values()}
_LEFT_OUT = {"ignore": "marked to be ignored", "meta": "a meta attribute", "class": "a second class"}


class Heading(NamedTuple):
    name: str
    type: str  # It is one of the words in TYPES, or "" if the type is to be inferred.
    role: str
    values: tuple[str, ...] = ()


def orange_reader(file: TextFile, options: ReadOptions, dialect: Dialect, rows: list[Row]) -> DeclaredReader | None:
    """Return None unless the file has one of Orange's headers."""
    if options.header is False or not rows:
        return None
    headings, height = _three_lines([cells for _, cells in rows]), 3
    if not headings:
        headings, height = _one_line(rows[0][1]), 1
    if not headings:
        return None
    body = [(line, cells) for line, cells in rows[height:] if "".join(cells).strip()]
    names, data_line = [heading.name for heading in headings], rows[height - 1][0] + 1
    layout = Layout(file.source, names, rows[0][1], rows[0][0], body, data_line, ragged=height == 3)
    reader = DeclaredReader(file, options, dialect, layout)
    roles = [heading.role for heading in headings]
    reader.weight = roles.index("weight") if "weight" in roles else None
    ordinary = [column for column, heading in enumerate(headings) if not heading.role and heading.type != "string"]
    if "class" in roles:
        reader.target = roles.index("class")
    elif ordinary and ordinary[-1] < len(roles) - 1:
        reader.target = ordinary[-1]
    reader.declare([_attribute(heading, column == reader.target) for column, heading in enumerate(headings)])
    return reader


def _attribute(heading: Heading, is_target: bool) -> Attribute:
    kind = {"continuous": Kind.NUMERIC, "discrete": Kind.NOMINAL}.get(heading.type, Kind.STRING)
    left_out = _LEFT_OUT.get(heading.role, "a string" if heading.type == "string" else "")
    return Attribute(heading.name, kind, heading.values, left_out="" if is_target else left_out)


def _three_lines(rows: Sequence[list[str]]) -> list[Heading]:
    """Parse a header of three lines: names, then types or lists of values, then roles with any `key=value` notes."""
    if len(rows) < 3 or any("".join(cells[len(rows[0]) :]).strip() for cells in rows[1:3]):
        return []
    names, types, flags = ([*map(cleaned, cells), *[""] * len(rows[0])][: len(rows[0])] for cells in rows[:3])
    headings = []
    for name, kind, flag in zip(names, types, flags, strict=True):
        roles, values = [word for word in _words(flag) if "=" not in word], _words(kind)
        if not _ROLE_WORDS.keys() >= set(roles) or (kind not in _TYPE_WORDS and len(values) < 2):
            return []
        role = _ROLE_WORDS[roles[0]] if roles else ""
        listed = () if kind in _TYPE_WORDS else tuple(dict.fromkeys(values))
        headings.append(Heading(name, _TYPE_WORDS.get(kind, "discrete"), role, listed))
    # Rows of data can look like this too, but their values tend to come again.
    keywords = [(c, word) for c, word in enumerate(types) if word and word in _TYPE_WORDS]
    keywords += [(c, word) for c, word in enumerate(flags) if word in ROLES.values()]
    recur = any(cells[c : c + 1] == [word] for c, word in keywords for cells in rows[3:])
    spelled_out = "class" in flags or any(word in ("continuous", "discrete") for word in types)
    return headings if keywords and (spelled_out or not recur) and (spelled_out or "" in flags) else []


def _one_line(names: list[str]) -> list[Heading]:
    """Parse names such as `cD#species`, in which a small letter is a role and a capital is a type."""
    if "#" not in "".join(names):
        return []
    headings = []
    for name in map(cleaned, names):
        found = re.fullmatch(r"([cimw][CDST]?|[CDST][cimw]?)#(\S.*)", name)
        letters = found[1] if found else ""
        kind = next((TYPES[letter.lower()] for letter in letters if letter.isupper()), "")
        role = next((ROLES[letter] for letter in letters if letter.islower()), "")
        headings.append(Heading(found[2] if found else name, kind, role))
    return headings if any(heading.type or heading.role for heading in headings) else []


def _words(text: str) -> list[str]:
    """Split at the spaces that no backslash escapes."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text) if word]
