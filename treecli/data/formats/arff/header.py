"""The declarations at the top of an ARFF file, or of a KEEL file, which adds ranges, `@inputs` and `@outputs`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from treecli.data.formats.text_file import TextFile
from treecli.data.limits import MAX_COLUMNS, MAX_RECORD_BYTES, MAX_VALUES, check_limit
from treecli.data.schema import Attribute, Kind
from treecli.kernels.table.arff import Tokens
from treecli.kernels.table.constants import OPEN_QUOTE, WORD
from treecli.support.errors import DataError

DEFAULT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
_DATA = re.compile(rb"^[ \t]*@data(?=[\s%,{])", re.IGNORECASE | re.MULTILINE)
_ROLES = {"@input": "@inputs", "@inputs": "@inputs", "@output": "@outputs", "@outputs": "@outputs"}


class Header(NamedTuple):
    relation: str
    attributes: list[Attribute]
    target: int | None
    is_keel: bool


class Token(NamedTuple):
    text: str
    is_word: bool
    after_comma: bool


def read_header(file: TextFile) -> Header:
    """The file is left just after `@data`."""
    searched = 0
    while not (found := _DATA.search(file.head, searched)):
        searched = max(len(file.head) - 1000, 0)
        if len(file.head) > 8 * MAX_RECORD_BYTES or not file.read_more():
            file.head += b"\n"
            if found := _DATA.search(file.head, searched):
                break
            raise DataError("there is no @data line", file.source)
    relation, attributes, names, has_ranges = None, [], set(), False
    roles: dict[str, list[str]] = {}
    for line, (keyword, *rest) in _lines(file.take(found.end()).text + b"\n", file):
        try:
            if keyword.text.lower() == "@relation" and relation is None and rest:
                relation = " ".join(token.text for token in rest)
            elif keyword.text.lower() == "@attribute" and relation is not None:
                attributes.append(_attribute(rest))
                if attributes[-1].name in names:
                    raise ValueError(f"the attribute {attributes[-1].name!r} is declared twice")
                names.add(attributes[-1].name)
                has_ranges |= attributes[-1].kind is Kind.NUMERIC and any("[" in token.text for token in rest[1:])
            elif keyword.text.lower() in _ROLES and attributes:
                if unknown := [token.text for token in rest if token.text not in names]:
                    raise ValueError(f"{keyword.text} names {unknown[0]!r}, which is not declared above it")
                roles.setdefault(_ROLES[keyword.text.lower()], []).extend(token.text for token in rest)
            elif keyword.text.lower() != "@data" or not attributes:
                expected = (
                    "@relation NAME" if relation is None else "@attribute or @data" if attributes else "@attribute"
                )
                raise ValueError(f"expected {expected}, but found {keyword.text[:40]!r}")
        except ValueError as error:
            raise DataError(str(error), file.source, line) from None
        check_limit(len(attributes), MAX_COLUMNS, "columns", file.source, line)
        check_limit(len(attributes[-1].values) if attributes else 0, MAX_VALUES, "values", file.source, line)
    return Header(relation or "", *_with_roles(attributes, roles), is_keel=bool(roles) or has_ranges)


def _with_roles(attributes: list[Attribute], roles: dict[str, list[str]]) -> tuple[list[Attribute], int | None]:
    """Return the attributes and the class, which is the last output.

    If KEEL is given one list, the other is all the rest.
    """
    if not any(roles.values()):
        return attributes, None
    names = [attribute.name for attribute in attributes]
    inputs = set(roles.get("@inputs") or set(names) - set(roles["@outputs"]))
    outputs = roles.get("@outputs") or [name for name in names if name not in inputs] or names
    used = inputs | {outputs[-1]}
    marked = [a if a.name in used else a._replace(left_out="not among the file's @inputs") for a in attributes]
    return marked, names.index(outputs[-1])


def foreign_comment(line: bytearray) -> str | None:
    """Return what to say of a faulty line that starts as comments do in other formats."""
    found = re.match(rb"\s*(#|//)", line)
    return f"a comment in ARFF starts with %, not with {found[1].decode()}" if found else None


def _lines(text: bytearray, file: TextFile) -> Iterator[tuple[int, list[Token]]]:
    tokens, line = Tokens(memoryview(text), 0), 1
    found: list[Token] = []
    while tokens.position < len(text):
        kind = tokens.advance()
        if kind == OPEN_QUOTE:
            raise DataError("a quote is not closed", file.source, line)
        if kind == WORD and not found and (cause := foreign_comment(text[tokens.start : tokens.end])):
            raise DataError(cause, file.source, line)
        if kind != ord("\n"):
            found.append(Token(file.decoded(text[tokens.start : tokens.end], line), kind == WORD, tokens.after_comma))
            continue
        if found:
            yield line, found
        line, found = line + 1, []


def _attribute(tokens: list[Token]) -> Attribute:
    if len(tokens) < 2 or not tokens[0].is_word:
        raise ValueError("an attribute needs a name and a type")
    name, kind, rest = tokens[0].text, tokens[1].text.lower(), tokens[2:]
    if kind == "{" and not tokens[1].is_word:
        return Attribute(name, Kind.NOMINAL, _nominal(name, rest))
    if kind.partition("[")[0] in ("numeric", "real", "integer"):
        return Attribute(name, Kind.NUMERIC)
    if kind == "string":
        return Attribute(name, Kind.STRING)
    if kind == "date":
        pattern = rest[0].text if rest and rest[0].is_word and rest[0].text else DEFAULT_DATE_FORMAT
        # A time's pattern has neither a day nor a zone.
        is_time = re.fullmatch(r"(?:[HhKkmsSa]|'[^']*'|[^A-Za-z'])+", pattern)
        return Attribute(name, Kind.TIME if is_time else Kind.DATE, date_format=pattern)
    if kind == "relational":
        raise ValueError(f"{name!r} is a relational attribute, which treecli cannot use; flatten it into columns")
    if not any(token.text == "{" for token in rest) and any(token.after_comma and token.is_word for token in rest[:1]):
        listed = ",".join(token.text for token in tokens[1:] if token.is_word)
        raise ValueError(f"the values of {name!r} need braces around them: {{{listed[:60]}}}")
    raise ValueError(f"the type of {name!r} is {tokens[1].text!r}, which is unknown; a name with spaces needs quotes")


def _nominal(name: str, tokens: list[Token]) -> tuple[str, ...]:
    values: dict[str, None] = {}
    has_commas = any(token.after_comma for token in tokens)
    for token in tokens:
        if not token.is_word:
            if token.text == "}":
                return tuple(values)
            break
        if values and has_commas and not token.after_comma:
            raise ValueError(f"a value of {name!r} has a space before {token.text!r}, so it needs quotes")
        if token.text in values:
            raise ValueError(f"{name!r} has the value {token.text!r} twice")
        values[token.text] = None
    raise ValueError(f"the values of {name!r} are not closed by }} on this line; a value with % needs quotes")
