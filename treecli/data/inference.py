"""Working out what a column of words is: numbers, dates, labels, or something not to learn from."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from treecli.data.cells import Cells
from treecli.data.formats.sheet import Words
from treecli.data.limits import MAX_LABELS, check_limit
from treecli.data.schema import Attribute, Kind
from treecli.data.spelling.dates import looks_like_date
from treecli.data.spelling.numbers import is_number, number_text
from treecli.data.spelling.words import ALWAYS_MISSING, MISSING_LABELS
from treecli.kernels.arrays import Floats, NDArray
from treecli.support.errors import DataError, notice

_NAMES_AN_ID = (
    r"(?i:(?:.*[\W_])?(?:id|key|index|idx)|id[\W_].*|row.?(?:names?|num|number|id)?|no\.?|nr\.?|#)"
    r"|.*[a-z]I[Dd]|Unnamed: \d+"
)
_CODE = r"0\d+|\d{16,}"


class ContinuousClass(DataError):
    pass


class Typed(NamedTuple):
    attribute: Attribute
    values: NDArray[Any] | None  # numbers or codes; None for a string


def infer(cells: Cells) -> Typed:
    known = [cells.texts[i] for i in cells.known]
    probe = known[:: len(known) // 200 + 1]
    if known and 2 * sum(map(looks_like_date, probe)) > len(probe):
        return as_dates(cells)
    if (
        known
        and 2 * sum(is_number(text) for text in probe) >= len(probe)
        and not any(map(re.compile(_CODE).fullmatch, known))
    ):
        values = cells.try_numbers()
        strays = np.array(cells.known)[np.isnan(values)]
        if not len(strays):
            return Typed(Attribute(cells.name, Kind.NUMERIC), cells.numbers(values))
        # A few whole numbers beside a recurring word, as in 1, 2, 3+, are labels. So are codes of all shapes.
        numbers = values[~np.isnan(values)]
        graded = len(numbers) <= 10 and (numbers == numbers.round()).all() and cells.frequencies[strays].min() > 1
        if not graded and (len(strays) <= 3 or 20 * cells.frequencies[strays].sum() < cells.frequencies.sum()):
            cells.numbers(values)  # names the first stray word
        fix = "so the column is read as labels; if it means no value, use --missing"
        notice(str(cells.error(strays[0], f"is not a number, {fix}")))
    if reason := _not_labels(known, cells.known_rows()):
        return Typed(Attribute(cells.name, Kind.STRING, left_out=reason), None)
    return as_labels(cells)


def as_dates(cells: Cells) -> Typed:
    order = cells.date_order()
    return Typed(Attribute(cells.name, Kind.DATE, date_format=order or ""), cells.dates(order))


def as_labels(cells: Cells, insisted: bool = False) -> Typed:
    """In the order in which they first appear, as Weka has them."""
    missing = frozenset() if cells.sheet.declared else ALWAYS_MISSING if insisted else MISSING_LABELS
    named = set(cells.options.missing)
    labels = Words.of(None if text.lower() in missing or text in named else text for text in cells.texts)
    check_limit(len(labels.texts), MAX_LABELS, f"labels in {cells.name!r}", cells.sheet.source)
    if not cells.sheet.declared:
        _point_out_doubtful_labels(cells, labels, insisted)
    unchanged = len(labels.texts) == len(cells.texts)
    codes = cells.words.codes if unchanged else cells.words.recoded(labels.codes)
    return Typed(Attribute(cells.name, Kind.NOMINAL, tuple(labels.texts)), codes)


def as_class(cells: Cells, insisted: bool) -> Typed:
    known = [cells.texts[i] for i in cells.known]
    if known and all(map(is_number, known)) and not any(map(re.compile(_CODE).fullmatch, known)):
        if insisted and not all(re.fullmatch(r"-?\d+(\.0+)?", text) for text in known):
            return as_labels(cells, insisted)
        return numbers_as_labels(cells.name, cells.numbers(), cells.sheet.source, check=not insisted)
    return as_labels(cells, insisted)


def numbers_as_labels(name: str, values: Floats, source: str, check: bool) -> Typed:
    """In rising order. `check` refuses a class that is a quantity."""
    known = ~np.isnan(values)
    distinct, places = np.unique(values[known], return_inverse=True)
    if check and _is_continuous(distinct, len(places)):
        cause = f"the class {name!r} is a quantity with {len(distinct):,} different values, and trees predict labels"
        fixes = (
            "choose another with --class, bin it with `treecli discretize`, or make each value a class with --nominal"
        )
        raise ContinuousClass(f"{cause}; {fixes}", source)
    check_limit(len(distinct), MAX_LABELS, f"labels in {name!r}", source)
    codes = np.full(len(values), -1, np.int32)
    codes[known] = places
    return Typed(Attribute(name, Kind.NOMINAL, tuple(map(number_text, distinct.tolist()))), codes)


def is_row_number(name: str, unnamed: bool, values: Floats) -> bool:
    """Whole numbers that never repeat: under no name, or one such as `id`."""
    if not (unnamed or re.fullmatch(_NAMES_AN_ID, name)) or len(values) < 3 or not (values == values.round()).all():
        return False
    return len(np.unique(values)) == len(values)


def _is_continuous(distinct: Floats, rows: int) -> bool:
    count = len(distinct)
    if not (distinct == distinct.round()).all():
        return count > min(10, rows / 3)
    numbered = count > 0 and distinct[0] in (0, 1) and distinct[-1] - distinct[0] == count - 1
    return count > max(5, rows / 2) or count > max(30, numbered * rows**0.5)


def _not_labels(texts: Sequence[str], rows: int) -> str:
    wordy = sum(text.count(" ") for text in texts[:200]) >= 3 * len(texts[:200])
    if wordy and len(texts) > max(20, rows / 2):
        return "free text"
    if len(texts) >= max(4, 0.9 * rows):
        return "free text" if wordy else "an identifier"
    return ""


def _point_out_doubtful_labels(cells: Cells, labels: Words, insisted: bool) -> None:
    if "NA" in labels.texts and not insisted:
        first = labels.first_row(labels.texts.index("NA"))
        notice(str(cells.error(first, "is kept as a label; if it means no value, use --missing NA")))
    spellings: dict[str, str] = {}
    for code, label in enumerate(labels.texts):
        if (other := spellings.setdefault(label.casefold(), label)) != label:
            cause = f"differs from {other!r} only in case, and is kept as a label of its own"
            notice(str(cells.error(labels.first_row(code), cause)))
            break
