"""Working out what a column of text is: numbers, dates, nominal values, or something not to learn from."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from treecli.data.formats.reader import TextColumn
from treecli.data.limits import MAX_VALUES, check_limit
from treecli.data.parsing.dates import looks_like_date
from treecli.data.parsing.numbers import is_number, number_text
from treecli.data.parsing.text import ALWAYS_MISSING, MISSING_NOMINAL, folded
from treecli.data.parsing.times import looks_like_time, read_times
from treecli.data.ranks import SparseColumn
from treecli.data.reading.notices import ColumnNotice
from treecli.data.reading.text_cells import TextCells
from treecli.data.schema import Attribute, Kind
from treecli.kernels.arrays import Floats, NDArray

_CODE = re.compile(r"0\d+|\d{16,}")


class TypedColumn(NamedTuple):
    attribute: Attribute
    values: NDArray[Any] | SparseColumn | None  # A string attribute has None.
    notices: tuple[ColumnNotice, ...] = ()


def infer(cells: TextCells) -> TypedColumn:
    known = [cells.texts[i] for i in cells.known]
    if _mostly(looks_like_date, known):
        return as_dates(cells)
    notices: list[ColumnNotice] = []
    if _mostly(looks_like_time, known):
        strays = np.array(cells.known)[np.isnan(values := read_times(known))]
        if 20 * (rows := int(cells.frequencies[strays].sum())) < cells.known_rows() or rows == 1:
            return TypedColumn(Attribute(cells.name, Kind.TIME), cells.times(values))
        cause = "is not a time, so the column is read as nominal; if it means no value, use --missing"
        notices.append(cells.notice("time", strays[0], cause, rows))
    elif _half_are_numbers(known) and (code := _first_code(cells)) is not None:
        if all(map(is_number, _probe(known))):
            cause = "looks like a code, so the column is not read as numbers; if it is numeric, use --numeric"
            notices.append(cells.notice("code", code, cause))
    elif _half_are_numbers(known):
        values = cells.try_numbers()
        if not np.isnan(values).any():
            return TypedColumn(Attribute(cells.name, Kind.NUMERIC), cells.numbers(values))
        notices.append(_check_mixture(cells, values, most_grades=10))
    if reason := _reason_to_leave_out(known, cells.known_rows()):
        return TypedColumn(
            Attribute(cells.name, Kind.STRING, left_out=reason), None, tuple(d for d in notices if d.topic == "code")
        )
    typed = as_nominal(cells)
    return typed._replace(notices=(*(notices or _stray_numbers(cells)), *typed.notices))


def as_dates(cells: TextCells) -> TypedColumn:
    order = cells.date_order()
    return TypedColumn(Attribute(cells.name, Kind.DATE, date_format=order or ""), cells.dates(order))


def as_nominal(cells: TextCells, insisted: bool = False) -> TypedColumn:
    """Make the values nominal, in the order in which they first appear, as Weka has them."""
    missing = frozenset() if cells.reader.declared else ALWAYS_MISSING if insisted else MISSING_NOMINAL
    named = set(cells.options.missing)
    values = TextColumn.of(None if text.lower() in missing or text in named else text for text in cells.texts)
    check_limit(len(values.texts), MAX_VALUES, f"values in {cells.name!r}", cells.reader.source)
    unchanged = len(values.texts) == len(cells.texts)
    codes = cells.column.codes if unchanged else cells.column.recoded(values.codes)
    notices = () if cells.reader.declared else tuple(_value_notices(cells, values, insisted))
    return TypedColumn(Attribute(cells.name, Kind.NOMINAL, tuple(values.texts)), codes, notices)


def as_target(cells: TextCells, insisted: bool) -> TypedColumn:
    """Read a target as numbers if that is all it has. `insisted` says that --nominal names it."""
    known = [cells.texts[i] for i in cells.known]
    if _half_are_numbers(known) and _first_code(cells) is None:
        if not all(map(is_number, known)):
            if not insisted:
                _check_mixture(cells, cells.try_numbers(), most_grades=30)
        elif not insisted or all(re.fullmatch(r"-?\d+(\.0+)?", text) for text in known):
            return TypedColumn(Attribute(cells.name, Kind.NUMERIC), cells.numbers())
    return as_nominal(cells, insisted)


def numbers_as_nominal(name: str, values: Floats, source: str) -> TypedColumn:
    """Make each different number a nominal value, in rising order."""
    known = ~np.isnan(values)
    distinct, places = np.unique(values[known], return_inverse=True)
    check_limit(len(distinct), MAX_VALUES, f"values in {name!r}", source)
    codes = np.full(len(values), -1, np.int32)
    codes[known] = places
    return TypedColumn(Attribute(name, Kind.NOMINAL, tuple(map(number_text, distinct.tolist()))), codes)


def _probe(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: len(texts) // 200 + 1]


def _mostly(test: Callable[[str], bool], texts: Sequence[str]) -> bool:
    return 2 * sum(map(test, _probe(texts))) > len(_probe(texts))


def _half_are_numbers(texts: Sequence[str]) -> bool:
    return bool(texts) and not _mostly(lambda text: not is_number(text), texts)


def _first_code(cells: TextCells) -> int | None:
    """Find a text such as 007, or one too long for a double, which would not read back as it was written."""
    return next((text for text in cells.known if _CODE.fullmatch(cells.texts[text])), None)


def _check_mixture(cells: TextCells, values: Floats, most_grades: int) -> ColumnNotice:
    """Refuse numbers with a few stray words, or words with a few stray numbers. Any other mixture is nominal."""
    known, is_word = np.array(cells.known), np.isnan(values)
    words, numbers = known[is_word], values[~is_word]
    word_rows, rows = int(cells.frequencies[words].sum()), cells.frequencies[known].sum()
    # A few whole numbers beside a recurring word, as in 1, 2, 3+, are grades. Codes come in all shapes.
    graded = len(numbers) <= most_grades and (numbers == numbers.round()).all() and (cells.frequencies[words] > 1).all()
    if not graded and (len(words) <= 3 or 20 * word_rows < rows):
        if len(words) > 1 and 5 * word_rows >= 4 * rows:
            raise cells.error(
                known[~is_word][0],
                f"is a number among words, in {rows - word_rows:,} of {rows:,} rows; "
                "correct the numbers, name them with --missing, or use --nominal or --ignore",
            )
        cells.numbers(values)  # This raises an error that names the first stray word.
    cause = "is not a number, so the column is read as nominal; if it means no value, use --missing"
    return cells.notice("word", int(words[0] if len(words) else known[0]), cause, word_rows)


def _stray_numbers(cells: TextCells) -> Iterator[ColumnNotice]:
    """A number or two among a few words that recur, as among yes and no, is likely to be a slip."""
    numbers = [text for text in cells.known if is_number(cells.texts[text])] if len(cells.known) <= 5 else []
    if numbers and cells.frequencies[numbers].max() == 1 and cells.known_rows() >= 10 * len(numbers) + 10:
        cause = "is a number among words, and is kept as a nominal value; if it means a missing one, use --missing"
        yield cells.notice("number", numbers[0], cause, len(numbers))


def _reason_to_leave_out(texts: Sequence[str], rows: int) -> str:
    """Say why a tree could only memorise these texts, if that is so."""
    wordy = sum(text.count(" ") for text in texts[:200]) >= 3 * len(texts[:200])
    if len(texts) >= max(4, 0.9 * rows):
        return "free text" if wordy else "an identifier"
    if wordy and len(texts) > max(20, rows / 2):
        return "free text"
    return "nearly an identifier" if len(texts) > max(20, 0.6 * rows) else ""


def _value_notices(cells: TextCells, values: TextColumn, insisted: bool) -> Iterator[ColumnNotice]:
    def notice(topic: str, codes: list[int], cause: str) -> ColumnNotice:
        rows = cells.frequencies[np.isin(values.codes, codes)].sum()
        return cells.notice(topic, values.first_row(codes[0]), cause, rows)

    if "NA" in values.texts and not insisted:
        yield notice(
            "NA", [values.texts.index("NA")], "is kept as a nominal value; if it means a missing one, use --missing NA"
        )
    firsts: dict[str, str] = {}
    if twins := [code for code, text in enumerate(values.texts) if firsts.setdefault(folded(text), text) != text]:
        twin = values.texts[twins[0]]
        other = firsts[folded(twin)]
        how = "by a final full stop" if twin.endswith(".") != other.endswith(".") else "in the form of its letters"
        how = "in case" if twin.casefold() == other.casefold() else how
        yield notice(how, twins, f"differs from {other!r} only {how}, and is kept as a value of its own")
