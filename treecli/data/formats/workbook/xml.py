"""What calamine does not tell about a workbook, taken from the XML inside it. Rows and columns count from 0."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree import ElementTree

Place = tuple[int, int]  # These are a row and a column.
Range = tuple[Place, Place]  # These are its first and last cells.

LARGE_AREA = 1_000_000  # This many cells take calamine 32 MB.
LONGEST_EMPTY_RUN = 30  # A sheet that is squeezed keeps runs of at most this many empty rows or columns.

_ODF_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FORMULA_CELL = re.compile(
    rb"<(?:\w+:)?c (?P<attributes>[^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</(?:\w+:)?f>)"
    rb"\s*(?:<(?:\w+:)?v\b[^>]*>(?P<value>[^<\s]*))?"
)


class SheetFacts(NamedTuple):
    """The merged ranges, unsaved formulas and original positions of one sheet."""

    merged: tuple[Range, ...] = ()  # calamine has none for ods, and would parse an xlsx sheet again for them.
    unsaved: tuple[Place, ...] = ()  # These formulas have no saved value.
    rows: list[int] | None = None  # If the sheet was squeezed, this says where each of its rows had been.
    columns: list[int] | None = None


def inspected(content: bytes) -> tuple[bytes, dict[str, SheetFacts] | None]:
    """Return the workbook to give to calamine and, for xlsx and ods, the facts of each sheet by its name.

    Calamine allocates the whole rectangle around a sheet's cells, so one stray cell far from the table would take
    gigabytes. Such a sheet is *squeezed*: its long runs of empty rows and columns are shortened.
    """
    if not content.startswith(b"PK"):
        return content, None
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            return content, _ods_facts(archive.read("content.xml"))
        if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
            return content, None
        uncalculated = bool(re.search(rb'fullCalcOnLoad="(?:1|true)"', archive.read("xl/workbook.xml")))
        facts, squeezed = {}, {}
        for name, path in _sheet_paths(archive).items():
            xml = archive.read(path)
            facts[name] = SheetFacts(_merged_ranges(xml), _unsaved_formulas(xml, uncalculated))
            if _is_sparse(xml):
                squeezed[path], rows, columns = _squeezed(xml)
                facts[name] = facts[name]._replace(rows=rows, columns=columns)
        if not squeezed:
            return content, facts
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as copy:
            for path in dict.fromkeys(archive.namelist()):
                copy.writestr(path, squeezed.get(path) or archive.read(path))
        return stream.getvalue(), facts


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in relations}
    paths = {
        sheet.get("name", ""): targets.get(value, "")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    return {name: path for name, path in paths.items() if path in archive.NameToInfo}


def _merged_ranges(xml: bytes) -> tuple[Range, ...]:
    found = re.findall(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"', xml)
    return tuple((_place(left, top), _place(right, bottom)) for left, top, right, bottom in found)


def _unsaved_formulas(xml: bytes, uncalculated: bool) -> tuple[Place, ...]:
    """A program that writes formulas cannot work them out. openpyxl saves no value, and XlsxWriter 0 for every one."""
    cells = _FORMULA_CELL.findall(xml) if re.search(rb"f[ >/](?<=[<:]f.)", xml) else []
    if not (uncalculated and all(value == b"0" for _, value in cells)):
        cells = [(attributes, value) for attributes, value in cells if not value and b't="str"' not in attributes]
    places = (re.search(rb'\br="([A-Z]+)(\d+)"', attributes) for attributes, _ in cells)
    return tuple(_place(*found.groups()) for found in places if found)


def _is_sparse(xml: bytes) -> bool:
    letters = re.findall(rb' r="([A-Z]+)\d', xml)
    last = re.compile(rb' r="[A-Z]*(\d+)"').match(xml, max(xml.rfind(b' r="'), 0))  # Rows are stored in order.
    if not (letters and last):
        return False
    area = int(last[1]) * (max(map(_column_number, set(letters))) + 1)
    # A cell or row that does not say where it is follows the one before, and could not be moved.
    return area > max(LARGE_AREA, 4 * len(letters)) and not re.search(rb'<(?:\w+:)?(?:c|row)\b(?![^>]* r=")', xml)


def _squeezed(xml: bytes) -> tuple[bytes, list[int], list[int]]:
    reference = re.compile(rb'(<(?:\w+:)?(?:c|row)\b[^>]*? r=")([A-Z]*)(\d+)"')
    rows = _closed_up(int(found[3]) - 1 for found in reference.finditer(xml))
    columns = _closed_up(_column_number(letters) for letters in {f[2] for f in reference.finditer(xml)} if letters)

    def moved(found: re.Match[bytes]) -> bytes:
        letters = found[2] and _column_letters(columns[_column_number(found[2])])
        return b'%s%s%d"' % (found[1], letters, rows[int(found[3]) - 1] + 1)

    return reference.sub(moved, xml), list(rows), list(columns)


def _closed_up(used: Iterable[int]) -> dict[int, int]:
    """Renumber the rows or columns that are kept: those in use, and the first few of each empty run."""
    numbers = sorted(set(used))
    kept = [
        number
        for before, after in zip([-1, *numbers], numbers, strict=False)
        for number in (*range(before + 1, after)[:LONGEST_EMPTY_RUN], after)
    ]
    return {old: new for new, old in enumerate(kept)}


def _place(letters: bytes, digits: bytes) -> Place:
    return int(digits) - 1, _column_number(letters)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _column_letters(number: int) -> bytes:
    return (_column_letters(number // 26 - 1) if number >= 26 else b"") + bytes([ord("A") + number % 26])


def _ods_facts(xml: bytes) -> dict[str, SheetFacts]:
    """The first cell of a merged range says how far it spans. Equal neighbours are stored once, with a count."""

    def count(element: ElementTree.Element, name: str) -> int:
        return int(element.get(f"{_ODF_TABLE}number-{name}", 1))

    merged: dict[str, list[Range]] = {}
    name, row = "", 0
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")) if b"-spanned" in xml else ():
        if (event, element.tag) == ("start", f"{_ODF_TABLE}table"):
            name, row = element.get(f"{_ODF_TABLE}name", ""), 0
        elif (event, element.tag) == ("end", f"{_ODF_TABLE}table-row"):
            column, repeats = 0, count(element, "rows-repeated")
            for cell in element:
                height, width = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if height * width > 1:
                    merged.setdefault(name, []).append(
                        ((row, column), (row + repeats + height - 2, column + width - 1))
                    )
                column += count(cell, "columns-repeated")
            row += repeats
            element.clear()
    return {name: SheetFacts(tuple(ranges)) for name, ranges in merged.items()}
